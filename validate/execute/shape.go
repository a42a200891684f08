package execute

import (
	"bytes"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
)

// ShapeOf digests what in a test can change its tools' output: the input, lit's
// lines, and the comments that tools read. Checks and other comments can come
// and go, unless they move input whose line numbers the test looks at.
func ShapeOf(test *corpus.Test) uint64 {
	digest := xxhash.New()
	numbered := bytes.Contains(test.Text, []byte("@LINE")) || bytes.Contains(test.Text, []byte("%(line"))
	add := func(text []byte, line int) {
		if text = bytes.TrimSpace(text); len(text) > 0 {
			_, _ = digest.Write(text)
			if _, _ = digest.WriteString("\n"); numbered {
				fmt.Fprintln(digest, line)
			}
		}
	}
	regions, start, number := test.Regions, 0, 0
	for line := range bytes.Lines(test.Text) {
		end := start + len(line)
		for number++; len(regions) > 0 && regions[0].Start < end; regions = regions[1:] {
			region := regions[0]
			text := region.In(test.Text)
			if region.Place == corpus.InRun || region.Place == corpus.InComment && (bytes.Contains(text, []byte("expected-")) || bytes.Contains(text, []byte("---"))) {
				continue
			}
			add(test.Text[start:region.Start], number)
			start = region.End
		}
		add(test.Text[start:end], number)
		start = end
	}
	return digest.Sum64()
}
