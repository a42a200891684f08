package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// absent is the time of a peer that is not installed.
var absent = math.Inf(1)

func (b *bench) command(argv []string) *exec.Cmd {
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir = b.corpus
	return command
}

// time returns the best of some runs, in milliseconds. A slow command gets fewer runs.
func (b *bench) time(runs int, argv ...string) float64 {
	if _, err := exec.LookPath(argv[0]); err != nil {
		return absent
	}
	best, buffer := absent, make([]byte, 1<<20)
	for begun := time.Now(); runs > 0 && time.Since(begun) < time.Second; runs-- {
		command := b.command(argv)
		out, err := command.StdoutPipe()
		started := time.Now()
		if err == nil {
			err = command.Start()
		}
		for err == nil {
			_, err = out.Read(buffer)
		}
		if err == io.EOF {
			err = command.Wait()
		}
		if err != nil && (command.ProcessState == nil || command.ProcessState.ExitCode() != 1) { // 1 is "no match"
			panic(fmt.Errorf("%s: %w", strings.Join(argv, " "), err))
		}
		best = min(best, time.Since(started).Seconds()*1000)
	}
	return best
}

func (b *bench) lines(argv ...string) []string {
	out, _ := b.command(argv).Output()
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
}

// drawWords draws names as a reader meets them: a random word of a random file.
func (b *bench) drawWords(count int) (names []string) {
	files, word := slices.Sorted(slices.Values(b.lines("rg", "--files"))), regexp.MustCompile(`\b[A-Za-z_]\w*`)
	for tries := 0; len(names) < count && tries < 10*count && len(files) > 0; tries++ {
		text, _ := os.ReadFile(filepath.Join(b.corpus, files[b.random.IntN(len(files))]))
		if words := slices.Compact(slices.Sorted(slices.Values(word.FindAllString(string(text), -1)))); len(words) > 0 {
			if name := words[b.random.IntN(len(words))]; !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		panic(fmt.Errorf("%s has no words", b.corpus))
	}
	return names
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}

// row prints a label and columns of text or milliseconds.
func row(label string, columns ...any) {
	fmt.Printf("%-52.52s", label)
	for _, column := range columns {
		if column == absent {
			column = "-"
		} else if number, ok := column.(float64); ok {
			column = fmt.Sprintf("%.1f", number)
		}
		fmt.Printf("%10v", column)
	}
	fmt.Println()
}
