package explain

import (
	"bytes"
	"slices"

	"litscope/internal/source"
)

// A token of a pattern is a word, any other byte, or a whole regex.
type token struct {
	source.Span // in the spelled pattern
	regex       *piece
}

func (p probe) spell() (marked, []token) {
	var text []byte
	var tokens []token
	for i, piece := range p.pieces {
		start := len(text)
		if text = append(text, piece.text...); piece.regex != nil {
			tokens = append(tokens, token{source.Span{Start: start, End: len(text)}, &p.pieces[i]})
			continue
		}
		for at := start; at < len(text); at++ {
			if last := len(tokens) - 1; at > 0 && tokens[last].regex == nil && isWordByte(text[at-1]) && isWordByte(text[at]) {
				tokens[last].End++
			} else {
				tokens = append(tokens, token{Span: source.Span{Start: at, End: at + 1}})
			}
		}
	}
	return newMarked(text), tokens
}

// The costs of edits. One word for another is the likeliest story.
const (
	costOfOtherWord  = 2
	costOfGap        = 3 // a token on one side only
	costOfOtherToken = 4
)

// rewardFor makes words that agree count for more than blanks and brackets, which agree by chance.
func rewardFor(token []byte) int32 {
	if !isWordByte(token[0]) {
		return 0
	}
	return int32(min(len(token), 6))
}

// maxCells bounds the table of one alignment. Past it, nothing is marked.
const maxCells = 1 << 22

// An alignment fits a pattern to some of a line. The line is taken byte by
// byte, since a regex may end inside a word, but it is edited by whole tokens.
type alignment struct {
	pattern, line marked
	cost          int

	tokens     []token
	tokenStart []int   // of the line's token that ends at each offset, or -1
	table      []int32 // the least cost of fitting the first i tokens so that they end at offset j
}

// A move leads to a cell of the table from the cell (i, j).
type move struct {
	i, j    int
	cost    int32
	differs bool
}

func (a *alignment) cell(i, j int) *int32 { return &a.table[i*len(a.tokenStart)+j] }

// align marks the cheapest edits by which the pattern would match. It lets each
// regex take anything, and only then asks it about what it took.
func align(p probe, line []byte) *alignment {
	a := &alignment{line: newMarked(line)}
	a.pattern, a.tokens = p.spell()
	if (len(a.tokens)+1)*(len(line)+1) > maxCells {
		a.cost = costOfGap * len(a.tokens)
		return a
	}
	a.tokenStart = slices.Repeat([]int{-1}, len(line)+1)
	for start, end := 0, 1; end <= len(line); end++ {
		if end == len(line) || !isWordByte(line[end-1]) || !isWordByte(line[end]) {
			a.tokenStart[end], start = start, end
		}
	}
	a.table = make([]int32, (len(a.tokens)+1)*len(a.tokenStart))
	for i := 1; i <= len(a.tokens); i++ {
		for j := range a.tokenStart {
			*a.cell(i, j) = a.bestMove(i, j).cost
		}
	}
	last := a.table[len(a.tokens)*len(a.tokenStart):]
	a.markEdits(p, slices.Index(last, slices.Min(last)))
	return a
}

func (a *alignment) bestMove(i, j int) move {
	token, line := a.tokens[i-1], a.line.text
	best := move{i - 1, j, *a.cell(i-1, j), false}
	try := func(i, j int, cost int32) {
		if total := *a.cell(i, j) + cost; total < best.cost {
			best = move{i, j, total, cost > 0}
		}
	}
	if token.regex != nil {
		if j > 0 {
			try(i, j-1, 0)
		}
		return best
	}
	text := token.In(a.pattern.text)
	best.cost, best.differs = best.cost+costOfGap, true
	if bytes.HasSuffix(line[:j], text) {
		try(i-1, j-len(text), -rewardFor(text))
	}
	if start := a.tokenStart[j]; start >= 0 {
		if isWordByte(text[0]) && isWordByte(line[start]) {
			try(i-1, start, costOfOtherWord)
		}
		try(i-1, start, costOfOtherToken)
		try(i, start, costOfGap)
	}
	return best
}

// markEdits walks back from the fit that ends at offset j.
func (a *alignment) markEdits(p probe, j int) {
	a.cost = int(*a.cell(len(a.tokens), j))
	if p.fullLine {
		a.line.mark(j, len(a.line.text))
	}
	for i, end := len(a.tokens), j; i > 0; {
		from, token := a.bestMove(i, j), a.tokens[i-1]
		if from.i == i && token.regex != nil { // it takes one more byte
			j = from.j
			continue
		}
		// Beside another regex or an end of the pattern, what a regex took is only a guess.
		bounded := token.regex != nil && i > 1 && i < len(a.tokens) && a.tokens[i-2].regex == nil && a.tokens[i].regex == nil
		if bounded && !p.accepts(*token.regex, a.line.text[j:end]) {
			from.differs, a.cost = true, a.cost+costOfOtherWord
		}
		if from.differs {
			if a.line.mark(from.j, end); from.i < i {
				a.pattern.mark(token.Start, token.End)
			}
		}
		i, j, end = from.i, from.j, from.j
	}
	if p.fullLine {
		a.line.mark(0, j)
	}
}
