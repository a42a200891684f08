package browse

import (
	"context"
	"strings"

	"litscope/corpus"
	"litscope/internal/diff"
	"litscope/validate/update"
)

// An Update is what "litscope update" would do to a failing test, as far as its kept output tells.
type Update struct {
	Diff    []DiffLine
	More    int // lines of the diff that are left out
	Refusal *update.Refusal
}

// A DiffLine is a line of a unified diff, with its mark.
type DiffLine struct {
	Kind string // "hunk", "added", "removed" or "kept"
	Text string
}

// previewUpdate returns nil if the checks hold.
func previewUpdate(ctx context.Context, c *corpus.Corpus, test *corpus.Test, run *Run) (*Update, error) {
	const longest = 400
	if len(run.Failed) == 0 {
		return nil, nil
	}
	text, refusal, err := update.Preview(ctx, c, test, run.Result)
	if text == nil {
		return &Update{Refusal: refusal}, err
	}
	lines := diff.Unified(test.Text, text)
	u := &Update{More: max(len(lines)-longest, 0)}
	kinds := map[byte]string{'@': "hunk", '+': "added", '-': "removed", ' ': "kept"}
	for _, line := range lines[:len(lines)-u.More] {
		mark := strings.TrimPrefix(string(line.Mark), "@")
		u.Diff = append(u.Diff, DiffLine{kinds[line.Mark], mark + strings.TrimRight(line.Text, "\r\n")})
	}
	return u, nil
}
