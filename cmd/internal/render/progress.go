package render

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// Progress returns a function that draws a bar on a terminal, once a job has taken long enough
// to be noticed, and erases it when done reaches total. On any other stream it does nothing.
// The usual library for this links net/http, which every look-up would pay for at start-up.
func Progress(stream io.Writer, label string) func(done, total int64) {
	const width, pause = 30, 100 * time.Millisecond
	next, drawn := time.Now().Add(2*pause), false
	return func(done, total int64) {
		if done >= total && drawn {
			fmt.Fprint(stream, "\r\x1b[K")
			drawn = false
		} else if done < total && time.Now().After(next) && IsTerminal(stream) {
			full := int(done * width / total)
			fmt.Fprintf(stream, "\r%s %s%s %d%%\x1b[K", label, strings.Repeat("█", full), strings.Repeat("░", width-full), done*100/total)
			next, drawn = time.Now().Add(pause), true
		}
	}
}
