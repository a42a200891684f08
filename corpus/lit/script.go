// Package lit reads the part of a test that LLVM's lit reads: its RUN lines
// and their kin, their substitutions, and the syntax of lit's internal shell.
// It runs nothing and opens no file. Reading never fails: it returns what was
// understood, and the problems for which lit would refuse the test.
package lit

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"litscope/internal/source"
)

// A Keyword starts a line that lit reads. It counts anywhere in a line, even
// at the end of a longer word.
type Keyword string

// The keywords.
const (
	Run          Keyword = "RUN:"
	Define       Keyword = "DEFINE:"
	Redefine     Keyword = "REDEFINE:"
	Requires     Keyword = "REQUIRES:"
	Unsupported  Keyword = "UNSUPPORTED:"
	XFail        Keyword = "XFAIL:"
	AllowRetries Keyword = "ALLOW_RETRIES:"
	End          Keyword = "END."
)

// A Line is a line that lit reads.
type Line struct {
	Keyword Keyword
	Number  int
	Span    source.Span // from the keyword to the end of the line
}

// A Problem is something for which lit would refuse a test.
type Problem struct {
	Span    source.Span
	Message string
}

// A Script is all that lit reads in one test.
type Script struct {
	Lines                         []Line
	Steps                         []Step
	Requires, Unsupported, XFails []Condition
	Retries                       int
	Problems                      []Problem
}

// A Step is a RUN, DEFINE or REDEFINE line with the lines that continue it.
type Step struct {
	Keyword Keyword
	Line    int
	Span    source.Span
	Name    Word   // what a DEFINE or REDEFINE names, such as %{flags}
	body    traced // the command, or the value
}

// Body is the command of a RUN line or the value of a definition, before substitution.
func (s *Step) Body() Word { return newWord(s.body) }

// Parse reads the script of a test.
func Parse(text []byte) *Script {
	s := &Script{Lines: findLines(text)}
	s.Steps = make([]Step, 0, len(s.Lines))
	byKeyword := map[Keyword][]Line{}
	var steps []Line
	for _, line := range s.Lines {
		if line.Keyword == Run || line.Keyword == Define || line.Keyword == Redefine {
			steps = append(steps, line)
		} else {
			byKeyword[line.Keyword] = append(byKeyword[line.Keyword], line)
		}
	}
	for len(steps) > 0 {
		steps = s.readStep(text, steps)
	}
	s.Requires = s.readConditions(text, byKeyword[Requires])
	s.Unsupported = s.readConditions(text, byKeyword[Unsupported])
	s.XFails = s.readConditions(text, byKeyword[XFail])
	for i, line := range byKeyword[AllowRetries] {
		var err error
		if s.Retries, err = strconv.Atoi(line.body(text).trim().text); err != nil {
			s.complain(line.Span, "ALLOW_RETRIES: needs a whole number")
		} else if i > 0 {
			s.complain(line.Span, "a test can have only one ALLOW_RETRIES: line")
		}
	}
	return s
}

func (s *Script) complain(span source.Span, format string, args ...any) {
	s.Problems = append(s.Problems, Problem{span, fmt.Sprintf(format, args...)})
}

// findLines looks back from each colon, which is far quicker than looking for each keyword.
func findLines(text []byte) (lines []Line) {
	number, counted := 1, 0
	take := func(keyword Keyword, start int) Line {
		number += bytes.Count(text[counted:start], []byte{'\n'})
		counted = start
		rest := text[start:]
		if length := bytes.IndexByte(rest, '\n'); length >= 0 {
			rest = rest[:length]
		}
		return Line{keyword, number, source.Span{Start: start, End: start + len(bytes.TrimRight(rest, "\r"))}}
	}
	for at, done := 0, 0; ; {
		skip := bytes.IndexByte(text[at:], ':')
		if skip < 0 {
			return lines
		}
		at += skip + 1
		keyword := keywordEnding(text[done:at])
		if keyword == "" {
			continue
		}
		start := at - len(keyword)
		for done <= start {
			skip := bytes.Index(text[done:start], []byte(End))
			if skip < 0 {
				lines = append(lines, take(keyword, start))
				done = lines[len(lines)-1].Span.End
				break
			}
			// "END." with more after it ends nothing, but hides the rest of its line.
			end := take(End, done+skip)
			if end.body(text).trim().text == "" {
				return append(lines, end)
			}
			done = end.Span.End
		}
		at = done
	}
}

func keywordEnding(text []byte) Keyword {
	if len(text) < len(Run) {
		return ""
	}
	var candidates [2]Keyword
	switch text[len(text)-2] {
	case 'N':
		candidates[0] = Run
	case 'E':
		candidates = [2]Keyword{Redefine, Define}
	case 'S':
		candidates = [2]Keyword{Requires, AllowRetries}
	case 'D':
		candidates[0] = Unsupported
	case 'L':
		candidates[0] = XFail
	default:
		return ""
	}
	for _, keyword := range candidates {
		if len(text) >= len(keyword) && string(text[len(text)-len(keyword):]) == string(keyword) {
			return keyword
		}
	}
	return ""
}

func (l Line) body(text []byte) traced {
	return spelledAt(text, source.Span{Start: l.Span.Start + len(l.Keyword), End: l.Span.End})
}

// readStep reads the first of lines with its continuations, and returns the others.
func (s *Script) readStep(text []byte, lines []Line) []Line {
	step := Step{Keyword: lines[0].Keyword, Line: lines[0].Number, Span: lines[0].Span}
	var all joiner
	for first := true; ; first = false {
		line := lines[0]
		lines = lines[1:]
		step.Span.End = line.Span.End
		body := withLineNumbers(line.body(text), line.Number).trimEnd()
		continued := strings.HasSuffix(body.text, `\`)
		if first && !continued {
			step.body = body
			break
		}
		if !first && step.Keyword != Run && body.text == "" {
			s.complain(line.Span, "this continuation of %s is empty", step.Keyword)
		}
		if continued {
			body = body.cut(0, len(body.text)-1)
		}
		if step.Keyword != Run { // a definition's lines are joined by exactly one blank
			body = body.trim()
			all.add(standingFor(line.Span, " "))
		}
		all.add(body)
		step.body = all.joined()
		if !continued {
			break
		}
		if len(lines) == 0 || lines[0].Keyword != step.Keyword {
			s.complain(line.Span, `this line ends in \ but no %s line continues it`, step.Keyword)
			break
		}
	}
	if step.Keyword == Run || s.splitDefinition(&step) {
		s.Steps = append(s.Steps, step)
	}
	return lines
}

func (s *Script) splitDefinition(step *Step) bool {
	equals := strings.IndexByte(step.body.text, '=')
	if equals < 0 {
		s.complain(step.Span, "%s needs the form %%{name} = value", step.Keyword)
		return false
	}
	step.Name, step.body = newWord(step.body.cut(0, equals).trim()), step.body.from(equals+1).trim()
	if name := step.Name.Text; name == "" || bracedName(name) != name {
		s.complain(step.Span, "%q is no name for a substitution: write %%{name}, with a letter or _ and then letters, digits, -, _ or :", name)
		return false
	}
	return true
}

// bracedName returns the %{name} that text starts with, if any.
func bracedName(text string) string {
	if !strings.HasPrefix(text, "%{") || len(text) < 4 || !isLetter(text[2]) {
		return ""
	}
	end := 2 + lengthOf(text[2:], "-:")
	if end == len(text) || text[end] != '}' {
		return ""
	}
	return text[:end+1]
}

func isLetter(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// lengthOf counts the letters, digits, underscores and extra bytes that text starts with.
func lengthOf(text, extra string) (n int) {
	for n < len(text) && (isLetter(text[n]) || isDigit(text[n]) || strings.IndexByte(extra, text[n]) >= 0) {
		n++
	}
	return n
}

// withLineNumbers replaces %(line), %(line+N) and %(line-N).
func withLineNumbers(body traced, number int) traced {
	const lead = "%(line"
	return body.replace(lead, math.MaxInt, func(rest traced) (int, traced) {
		inside := rest.text[len(lead):]
		inside = inside[:len(inside)-len(strings.TrimLeft(inside, " +-0123456789"))]
		length := len(lead) + len(inside) + 1
		if !strings.HasPrefix(rest.text[length-1:], ")") {
			return 0, traced{}
		}
		offset := 0
		if inside != "" {
			var err error
			signed := strings.ReplaceAll(inside, " ", "")
			if offset, err = strconv.Atoi(signed); err != nil || isDigit(signed[0]) {
				return 0, traced{}
			}
		}
		return length, standingFor(rest.cut(0, length).span(), strconv.Itoa(number+offset))
	})
}
