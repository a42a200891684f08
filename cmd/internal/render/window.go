package render

import (
	"unicode/utf8"

	"litscope/indexer"
	"litscope/internal/source"
)

// PageWidth is the number of characters of a line that a page shows.
const PageWidth = 100

// Ellipsis marks each end at which a line is cut.
const Ellipsis = "…"

// Window returns the part of a line to show in so many characters, with an Ellipsis at
// each cut end. It holds the match whole, and is the line's start where that does.
func Window(line []byte, match source.Span, width int) source.Span {
	if len(line) <= width {
		return source.Span{End: len(line)}
	}
	if end, _ := forward(line, 0, width); end == len(line) {
		return source.Span{End: end}
	}
	if end, _ := forward(line, 0, width-1); end >= match.End {
		return source.Span{End: end}
	}
	room := max(0, width-2-utf8.RuneCount(match.In(line)))
	start, before := backward(line, match.Start, room/2)
	if tail, _ := backward(line, len(line), width-1); tail <= start {
		return source.Span{Start: tail, End: len(line)}
	}
	end, _ := forward(line, match.End, room-before)
	return source.Span{Start: start, End: end}
}

// forward steps over up to count characters, and says how many there were.
func forward(line []byte, at, count int) (end, stepped int) {
	if end = min(at+count, len(line)); indexer.IsASCII(line[at:end]) {
		return end, end - at
	}
	for ; stepped < count && at < len(line); stepped++ {
		_, size := utf8.DecodeRune(line[at:])
		at += size
	}
	return at, stepped
}

func backward(line []byte, at, count int) (start, stepped int) {
	if start = max(at-count, 0); indexer.IsASCII(line[start:at]) {
		return start, at - start
	}
	for ; stepped < count && at > 0; stepped++ {
		_, size := utf8.DecodeLastRune(line[:at])
		at -= size
	}
	return at, stepped
}
