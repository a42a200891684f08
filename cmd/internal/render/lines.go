package render

import (
	"bytes"
	"io"
	"strconv"
	"sync"

	"litscope/corpus"
	"litscope/internal/source"
	"litscope/query"
)

// The formats of matching lines.
const (
	Page    = "page"
	Grep    = "grep"
	Vimgrep = "vimgrep"
	JSON    = "json"
)

// Lines writes the results of one search.
type Lines struct {
	Style
	Out    io.Writer
	Format string
	Query  string // for the page's title

	OneFile   bool // PATH is one file, so the page and counts do not name it
	Context   bool // there may be lines of context, so gaps are marked
	Described bool // JSON gives kind, role and in
	PathsOnly bool
	Counts    bool

	// Matched and Problems are what has been flushed so far.
	Matched  bool
	Problems []corpus.Problem
}

// Batch is the output for some files.
type Batch struct {
	text     *[]byte // from spareTexts, or nil
	problems []corpus.Problem
}

// spareTexts spares a watcher fresh memory for each look-up.
var spareTexts = sync.Pool{New: func() any { return new([]byte) }}

// gap stands between lines that do not follow each other, when context is shown.
const gap = "--\n"

// Add formats a file. Calls with different batches may be concurrent.
func (l *Lines) Add(batch *Batch, file *query.File) {
	if file.Err != nil {
		batch.problems = append(batch.problems, corpus.NewProblem(file.Shown, file.Err))
		return
	}
	if batch.text == nil {
		batch.text = spareTexts.Get().(*[]byte)
	}
	var space [256]byte
	out, path := withRoomFor(*batch.text, file), l.AppendIn(space[:0], Magenta, []byte(file.Shown))
	switch {
	case l.Format == JSON:
		out = l.appendJSON(out, file)
	case l.Counts && !l.PathsOnly:
		if !l.OneFile {
			out = append(append(out, path...), ':')
		}
		out = append(strconv.AppendInt(out, int64(countMatching(file)), 10), '\n')
	case l.PathsOnly || len(file.Lines) == 0:
		out = append(append(out, path...), '\n')
	case l.Format == Page:
		out = l.appendPage(out, path, file)
	default:
		out = l.appendGrep(out, append(path, ':'), file)
	}
	*batch.text = out
}

// withRoomFor grows a batch's text in a few large steps. Append's small ones would touch five times the memory.
func withRoomFor(text []byte, file *query.File) []byte {
	const perLine = 16 // for its number and separators
	needed := len(text) + (len(file.Lines)+1)*(len(file.Shown)+perLine)
	for i := range file.Lines {
		needed += len(file.Lines[i].Text)
	}
	if needed <= cap(text) {
		return text
	}
	return append(make([]byte, 0, max(needed, 4*len(text), 64<<10)), text...)
}

// Flush writes a batch and empties it.
func (l *Lines) Flush(batch *Batch) (err error) {
	held := batch.text
	l.Problems = append(l.Problems, batch.problems...)
	*batch = Batch{}
	if held == nil {
		return nil
	}
	defer spareTexts.Put(held)
	text := *held
	*held = text[:0]
	if !l.Matched && l.Format == Page && !l.PathsOnly && !l.Counts {
		title := l.AppendIn(nil, Bold, []byte("Lines Matching "+l.Query))
		text = append(append(title, "\n\n"...), bytes.TrimPrefix(text, []byte("\n"))...)
	} else if !l.Matched && l.Context {
		text = bytes.TrimPrefix(text, []byte(gap))
	}
	l.Matched = true
	_, err = l.Out.Write(text)
	return err
}

func countMatching(file *query.File) (count int) {
	for i := range file.Lines {
		count += min(1, len(file.Lines[i].Hits))
	}
	return count
}

func (l *Lines) appendPage(out, path []byte, file *query.File) []byte {
	if !l.OneFile {
		out = append(append(append(out, '\n'), path...), '\n')
	}
	for i := range file.Lines {
		line := &file.Lines[i]
		if l.Context && i > 0 && skips(&file.Lines[i-1], line) {
			out = append(out, gap...)
		}
		match, separator := source.Span{}, byte('-')
		if len(line.Hits) > 0 {
			match, separator = line.Hits[0].Span, ' '
		}
		out = append(l.appendNumber(out, line.Number), separator)
		out = l.appendWindow(appendOutputLine(out, line), line, match)
	}
	return out
}

// appendWindow adds the part of a line around a match, and ends the line.
func (l *Lines) appendWindow(out []byte, line *query.Line, match source.Span) []byte {
	window := Window(line.Text, match, PageWidth)
	if window.Start > 0 {
		out = append(out, Ellipsis...)
	}
	if out = l.appendText(out, line, window); window.End < len(line.Text) {
		out = append(out, Ellipsis...)
	}
	return append(out, '\n')
}

// Vimgrep repeats a line for each match. Past so many matches in so long a line it shows
// only windows, or a line of 150,000 characters could fill gigabytes.
const wholeRepeats, longLine = 20, 1000

// appendGrep takes the path with a separator after it.
func (l *Lines) appendGrep(out, path []byte, file *query.File) []byte {
	for i := range file.Lines {
		line := &file.Lines[i]
		if l.Context && (i == 0 || skips(&file.Lines[i-1], line)) {
			out = append(out, gap...)
		}
		separator := byte(':')
		if len(line.Hits) == 0 {
			separator = '-'
		}
		path[len(path)-1] = separator
		for hit := 0; hit == 0 || l.Format == Vimgrep && hit < len(line.Hits); hit++ {
			out = append(l.appendNumber(append(out, path...), line.Number), separator)
			if l.Format == Vimgrep && len(line.Hits) > 0 {
				out = append(strconv.AppendInt(out, int64(line.Hits[hit].Start+1), 10), ':')
			}
			out = appendOutputLine(out, line)
			if hit < wholeRepeats || len(line.Text) <= longLine {
				out = append(l.appendText(out, line, source.Span{End: len(line.Text)}), '\n')
			} else {
				out = l.appendWindow(out, &query.Line{Text: line.Text, Hits: line.Hits[hit : hit+1]}, line.Hits[hit].Span)
			}
		}
	}
	return out
}

// appendOutputLine marks a line that a tool printed, which stands at its RUN line.
func appendOutputLine(out []byte, line *query.Line) []byte {
	if line.InOutput == 0 {
		return out
	}
	return append(strconv.AppendInt(append(out, "output:"...), int64(line.InOutput), 10), ": "...)
}

// skips reports whether some lines lie between two that are shown.
func skips(before, line *query.Line) bool {
	return line.Number > before.Number+1 || line.InOutput > before.InOutput+1 || line.InOutput > 0 && line.Number != before.Number
}

func (l *Lines) appendNumber(out []byte, number int) []byte {
	if !l.Color {
		return strconv.AppendUint(out, uint64(number), 10)
	}
	return append(strconv.AppendUint(append(out, Green...), uint64(number), 10), reset...)
}

// appendText adds the part of a line in window, with its hits coloured.
func (l *Lines) appendText(out []byte, line *query.Line, window source.Span) []byte {
	at := window.Start
	for i := 0; l.Color && i < len(line.Hits); i++ {
		if start, end := max(at, line.Hits[i].Start), min(window.End, line.Hits[i].End); start < end {
			out, at = l.AppendIn(l.Append(out, line.Text[at:start]), Red, line.Text[start:end]), end
		}
	}
	return l.Append(out, line.Text[at:window.End])
}

func (l *Lines) appendJSON(out []byte, file *query.File) []byte {
	type object struct {
		Path       string  `json:"path"`
		Count      int     `json:"count,omitempty"`
		Line       int     `json:"line,omitempty"`
		Column     int     `json:"column,omitempty"`
		Text       *string `json:"text,omitempty"`
		Kind       string  `json:"kind,omitempty"`
		Role       string  `json:"role,omitempty"`
		In         string  `json:"in,omitempty"`
		Negated    bool    `json:"negated,omitempty"`
		OutputLine int     `json:"output_line,omitempty"`
		Context    bool    `json:"context,omitempty"`
	}
	if l.PathsOnly || len(file.Lines) == 0 {
		return l.AppendJSON(out, object{Path: file.Shown})
	} else if l.Counts {
		return l.AppendJSON(out, object{Path: file.Shown, Count: countMatching(file)})
	}
	for i := range file.Lines {
		line := &file.Lines[i]
		o := object{Path: file.Shown, Line: line.Number, OutputLine: line.InOutput, Text: new(string(line.Text)), Context: len(line.Hits) == 0}
		if !o.Context {
			hit := &line.Hits[0]
			if o.Column = hit.Start + 1; l.Described {
				o.Kind, o.Role, o.In, o.Negated = hit.KindName(), hit.Role.String(), hit.Place.String(), hit.Negated
			}
		}
		out = l.AppendJSON(out, &o)
	}
	return out
}
