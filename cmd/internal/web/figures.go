package web

import (
	"github.com/dustin/go-humanize"

	"fmt"
	"math"
)

func number(n int) string { return humanize.Comma(int64(n)) }

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// percent is the length of a bar.
func percent(part, whole int) string {
	return fmt.Sprintf("%.2f%%", 100*float64(part)/float64(max(whole, 1)))
}

// shade is a step from 1 to 6 on a logarithmic scale, since a few cells of a heat map dwarf the rest.
func shade(value, largest int) int {
	return 1 + int(5*math.Log(float64(value))/math.Log(float64(max(largest, 2)))+0.5)
}
