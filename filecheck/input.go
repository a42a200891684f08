package filecheck

import (
	"sort"
	"sync"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// Input is a text as the patterns see it. It has the lines of the original, but
// "\n" for "\r\n" and, without --strict-whitespace, one space for each run of blanks.
type Input struct {
	Text []byte
	gaps func() []gap
}

// A gap is a place where Text lacks bytes of the original.
type gap struct {
	at        int  // in Text, just after them
	dropped   int  // in all, up to there
	hasReturn bool // the last of them is the "\r" of a line end
}

func newInput(original []byte, strict bool) *Input {
	text := syntax.AppendCanonical(nil, original, strict)
	return &Input{text, sync.OnceValue(func() (gaps []gap) {
		for at, from := 0, 0; from < len(original); {
			if at < len(text) && (text[at] == original[from] || text[at] == ' ' && original[from] == '\t') {
				at, from = at+1, from+1
				continue
			}
			if from++; len(gaps) == 0 || gaps[len(gaps)-1].at != at {
				gaps = append(gaps, gap{at: at})
			}
			gaps[len(gaps)-1] = gap{at, from - at, original[from-1] == '\r'}
		}
		return gaps
	})}
}

// Original maps a span of Text to the original input. A space stands for its whole run, and "\n" for "\r\n".
func (in *Input) Original(s source.Span) source.Span {
	return source.Span{Start: in.OriginalOffset(s.Start), End: in.OriginalOffset(s.End)}
}

// OriginalOffset maps an offset in Text to the original input.
func (in *Input) OriginalOffset(at int) int {
	gaps := in.gaps()
	i := sort.Search(len(gaps), func(i int) bool { return gaps[i].at > at })
	if i == 0 {
		return at
	}
	if gaps[i-1].at == at && gaps[i-1].hasReturn {
		return at + gaps[i-1].dropped - 1
	}
	return at + gaps[i-1].dropped
}
