package litconfig

import "strings"

// Text is a string of which some parts may be unknown. Each of those is
// the name of the value that could not be read, between two private characters.
type Text string

const holeStart, holeEnd = "\uF8F0", "\uF8F1"

func hole(name string) Text { return Text(holeStart + name + holeEnd) }

// Known reports whether no part of the text is unknown.
func (t Text) Known() bool { return !strings.Contains(string(t), holeStart) }

// split returns the known parts, and the names of the unknown ones between them.
func (t Text) split() (known, needs []string) {
	for rest := string(t); ; {
		before, after, found := strings.Cut(rest, holeStart)
		known = append(known, before)
		if !found {
			return known, needs
		}
		var name string
		name, rest, _ = strings.Cut(after, holeEnd)
		needs = append(needs, name)
	}
}

// Needs names the first value in the text that could not be read.
func (t Text) Needs() string {
	_, after, _ := strings.Cut(string(t), holeStart)
	name, _, _ := strings.Cut(after, holeEnd)
	return name
}

// Fill puts something in the place of each unknown part.
func (t Text) Fill(with func(needs string) string) string {
	if t.Known() {
		return string(t)
	}
	known, needs := t.split()
	var filled strings.Builder
	for i, name := range needs {
		filled.WriteString(known[i] + with(name))
	}
	return filled.String() + known[len(needs)]
}

// String shows each unknown part as <its name>.
func (t Text) String() string {
	return t.Fill(func(needs string) string { return "<" + needs + ">" })
}

// MayStartWith reports whether the unknown parts could give the text a prefix.
func (t Text) MayStartWith(prefix string) bool {
	known, _ := t.split()
	return strings.HasPrefix(known[0], prefix) || len(known) > 1 && strings.HasPrefix(prefix, known[0])
}

// MayBe reports whether the unknown parts could make the text equal to another.
func (t Text) MayBe(other string) bool {
	if t.Known() {
		return string(t) == other
	}
	known, _ := t.split()
	rest, possible := strings.CutPrefix(other, known[0])
	for _, part := range known[1 : len(known)-1] {
		if possible {
			_, rest, possible = strings.Cut(rest, part)
		}
	}
	return possible && strings.HasSuffix(rest, known[len(known)-1])
}
