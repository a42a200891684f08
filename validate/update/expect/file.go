package expect

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A file is a test as lines that can move, with each expectation tied to the line that it means.
type file struct {
	lines   []*line // as they were
	lineEnd string
	model   expectation // how the file writes one
}

type line struct {
	text, end string
	number    int
	section   int
	expects   *expectation
	dropped   bool
	above     []*line // new lines that go before it
}

// An expectation is a comment such as "// expected-error-re @+1 {{text}}", in pieces.
type expectation struct {
	lead     string // all that precedes "expected-"
	severity string
	regex    string // "-re" or nothing
	gap      string
	place    string // "@+1", "@below", or nothing for its own line
	padding  string
	text     string
	tail     string

	target *line // nil if it has none, as with "@unknown"
}

var expectationForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.*?)expected-(error|note|remark|warning)(-re)?( *)(@(?:[+-]\d+|above|below|unknown))?( *)\{\{(.*)\}\}(\s*)$`)
})

func parse(text []byte) *file {
	f := &file{lineEnd: "\n", model: expectation{gap: " ", place: "@+1", padding: " "}}
	section := 0
	for whole := range strings.Lines(string(text)) {
		content := strings.TrimRight(whole, "\r\n")
		if strings.HasPrefix(strings.TrimSpace(content), "// -----") {
			section++
		}
		f.lines = append(f.lines, &line{text: content, end: whole[len(content):], number: len(f.lines) + 1, section: section, expects: expectationIn(content)})
	}
	if len(f.lines) > 0 && f.lines[0].end != "" {
		f.lineEnd = f.lines[0].end
	}
	for _, l := range slices.Backward(f.lines) {
		if l.expects == nil {
			continue
		}
		l.expects.target = f.targetOf(l)
		if l.expects.target != nil && l.expects.target != l {
			f.model = *l.expects
		}
	}
	return f
}

func expectationIn(text string) *expectation {
	if !strings.Contains(text, "expected-") {
		return nil
	}
	p := expectationForm().FindStringSubmatch(text)
	if p == nil {
		return nil
	}
	return &expectation{lead: p[1], severity: p[2], regex: p[3], gap: p[4], place: p[5], padding: p[6], text: p[7], tail: p[8]}
}

// at returns nil for a number that no line has.
func (f *file) at(number int) *line {
	if number < 1 || number > len(f.lines) {
		return nil
	}
	return f.lines[number-1]
}

// targetOf reads a place as the verifier does: "@above" and "@below" pass over other expectations.
func (f *file) targetOf(l *line) *line {
	step := 1
	switch l.expects.place {
	case "":
		return l
	case "@unknown":
		return nil
	case "@above":
		step = -1
	case "@below":
	default:
		offset, _ := strconv.Atoi(l.expects.place[1:]) // one too large has no line either way
		return f.at(l.number + offset)
	}
	for l != nil && l.expects != nil {
		l = f.at(l.number + step)
	}
	return l
}

// alone reports whether a line holds nothing but its expectation.
func (l *line) alone() bool { return l.expects != nil && strings.Trim(l.expects.lead, " \t/") == "" }

// drop takes out a line's expectation.
func (l *line) drop() {
	l.dropped = l.alone()
	l.text, l.expects = strings.TrimRight(l.expects.lead, " \t/"), nil
}

// put adds an expectation on a line of its own, in the manner that it had: above its target, or below.
func (f *file) put(e expectation, target *line) {
	if e.place == "" {
		e.gap, e.place, e.padding = f.model.gap, f.model.place, f.model.padding
	}
	e.lead, e.target = target.text[:len(target.text)-len(strings.TrimLeft(target.text, " \t"))]+"// ", target
	next := f.at(target.number + 1)
	if next == nil || e.place != "@above" && e.place[1] != '-' {
		next = target
	}
	next.above = append(next.above, &line{end: f.lineEnd, expects: &e})
}

func (f *file) bytes() []byte {
	var lines []*line
	for _, l := range f.lines {
		lines = append(lines, l.above...)
		if !l.dropped {
			lines = append(lines, l)
		}
	}
	now := &file{lines: lines}
	for i, l := range lines {
		l.number = i + 1
	}
	var text []byte
	for _, l := range lines {
		e := l.expects
		if e == nil {
			text = append(append(text, l.text...), l.end...)
			continue
		}
		if e.target != nil && !e.target.dropped && now.targetOf(l) != e.target {
			e.place = fmt.Sprintf("@%+d", e.target.number-l.number)
		}
		text = fmt.Append(text, e.lead, "expected-", e.severity, e.regex, e.gap, e.place, e.padding, "{{", e.text, "}}", e.tail, l.end)
	}
	return text
}
