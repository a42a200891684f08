package lit

import (
	"sort"
	"strings"

	"litscope/internal/source"
)

// traced is a string that remembers where in the test each of its bytes came
// from, however it is cut, joined and substituted.
type traced struct {
	text    string
	origins []origin // in order; shared with the string that this was cut from
	base    int      // where text starts, in the origins' count
}

// An origin accounts for the bytes from offset at up to the next origin.
type origin struct {
	at      int
	span    source.Span
	spelled bool // the bytes are the test's own, one for one; else they stand for the whole span
	unknown bool // they came from what looks like a substitution that nobody defines
	literal bool // they are a path, whose blanks and quotes must mean nothing to the shell
}

func spelledAt(file []byte, span source.Span) traced {
	return traced{text: string(span.In(file)), origins: []origin{{span: span, spelled: true}}}
}

func standingFor(span source.Span, text string) traced {
	return traced{text: text, origins: []origin{{span: span}}}
}

func (t traced) cut(from, to int) traced {
	return traced{t.text[from:to], t.origins, t.base + from}
}

func (t traced) from(at int) traced { return t.cut(at, len(t.text)) }

func (t traced) trimEnd() traced { return t.cut(0, len(strings.TrimRight(t.text, blanks))) }

func (t traced) trim() traced {
	return t.from(len(t.text) - len(strings.TrimLeft(t.text, blanks))).trimEnd()
}

const blanks = " \t\r\n\v\f"

// used returns the origins of the string's own bytes.
func (t traced) used() []origin {
	first := sort.Search(len(t.origins), func(i int) bool { return t.origins[i].at > t.base }) - 1
	if first < 0 {
		return nil
	}
	end := first + 1
	for end < len(t.origins) && t.origins[end].at < t.base+len(t.text) {
		end++
	}
	return t.origins[first:end]
}

// place returns the string's span in the test, and whether the test spells it
// there. Where its parts lie apart, the span is that of the first.
func (t traced) place() (span source.Span, spelled, unknown bool) {
	used := t.used()
	for i, o := range used {
		part := o.span
		if o.spelled {
			end := t.base + len(t.text)
			if i+1 < len(used) {
				end = used[i+1].at
			}
			part = source.Span{Start: o.span.Start + max(t.base-o.at, 0), End: o.span.Start + end - o.at}
		}
		unknown = unknown || o.unknown
		if i == 0 {
			span, spelled = part, o.spelled
			continue
		}
		spelled = spelled && o.spelled && part.Start == span.End
		if gap := part.Start - span.End; 0 <= gap && gap <= maxQuoteGap {
			span.End = part.End
		}
	}
	return span, spelled, unknown
}

// maxQuoteGap is how many quotes and backslashes may part two pieces of one span.
const maxQuoteGap = 2

func (t traced) span() source.Span {
	span, _, _ := t.place()
	return span
}

// A joiner builds a traced string from pieces of others.
type joiner struct {
	text    strings.Builder
	origins []origin
}

func (j *joiner) add(t traced) {
	if t.text == "" {
		return
	}
	for _, o := range t.used() {
		skipped := max(t.base-o.at, 0)
		if o.spelled {
			o.span.Start += skipped
		}
		o.at += skipped - t.base + j.text.Len()
		j.origins = append(j.origins, o)
	}
	j.text.WriteString(t.text)
}

func (j *joiner) joined() traced { return traced{text: j.text.String(), origins: j.origins} }

// replace rewrites t from left to right. At each occurrence of lead, match
// returns how many bytes of rest to replace, or 0, and with what. It stops
// adding once the result is longer than limit.
func (t traced) replace(lead string, limit int, match func(rest traced) (int, traced)) traced {
	var out joiner
	copied := 0
	for at := 0; out.text.Len() <= limit; {
		skip := strings.Index(t.text[at:], lead)
		if skip < 0 {
			break
		}
		at += skip
		length, with := match(t.from(at))
		if length == 0 {
			at++
			continue
		}
		if copied == 0 {
			out.text.Grow(len(t.text) + len(with.text))
		}
		out.add(t.cut(copied, at))
		out.add(with)
		at += length
		copied = at
	}
	if copied == 0 {
		return t
	}
	out.add(t.from(copied))
	return out.joined()
}
