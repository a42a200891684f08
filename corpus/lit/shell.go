package lit

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"litscope/internal/source"
)

// A Word is a piece of a command, without its quotes, and its place in the
// test. A word from a DEFINE lies in that definition; one from any other
// substitution lies on the substitution's name.
type Word struct {
	Text    string
	Span    source.Span
	Spelled bool // the test has exactly Text at Span, so that it can be edited there
	Unknown bool // it holds what looks like a substitution that nobody defines
	Glob    bool // it has a * or ? outside quotes
	origins []origin
	base    int
}

func newWord(t traced) Word {
	span, spelled, unknown := t.place()
	return Word{Text: t.text, Span: span, Spelled: spelled, Unknown: unknown, origins: t.origins, base: t.base}
}

func (w Word) traced() traced { return traced{w.Text, w.origins, w.base} }

// Slice returns Text[from:to] with its own place, such as one pass of a pipeline.
func (w Word) Slice(from, to int) Word { return newWord(w.traced().cut(from, to)) }

// A Pipeline is programs joined by "|".
type Pipeline struct {
	After  string // what joins it to the pipeline before: "", "&&", "||", ";" or "&"
	Stages []Stage
}

// A Stage is one program of a pipeline. It has at least one argument.
type Stage struct {
	Args      []Word
	Redirects []Redirect
}

// A Redirect is, for example, "2>&1": the descriptor 2, the operator ">&" and the target "1".
type Redirect struct {
	Descriptor int    // -1 where none is written
	Operator   string // "<", ">", ">>", ">&", "&>" or "<&"
	Target     Word
}

// parseShell reads a command as lit's internal shell does, which has no
// variables, comments or subshells. After a fault it goes on with what follows.
func parseShell(text traced) (pipelines []Pipeline, malformed string) {
	fault := func(format, operator string) {
		if malformed == "" {
			malformed = fmt.Sprintf(format, operator)
		}
	}
	lexer := lexer{command: text, literal: literalBytes(text)}
	words := make([]Word, 0, strings.Count(text.text, " ")+1) // the arguments of all stages share it
	var pipeline Pipeline
	var redirects []Redirect
	for last := ""; ; {
		word, operator, descriptor := lexer.next()
		switch operator {
		case aWord:
			words = append(words, word)
			continue
		case "<", ">", ">>", ">&", "&>", "<&":
			before := lexer
			if target, kind, _ := lexer.next(); kind == aWord {
				redirects = append(redirects, Redirect{descriptor, operator, target})
			} else {
				fault("%s needs a file after it", operator)
				lexer = before
			}
			if len(words) == 0 {
				fault("%s needs a program before it", operator)
			}
			continue
		}
		if len(words) > 0 {
			pipeline.Stages = append(pipeline.Stages, Stage{words[:len(words):len(words)], redirects})
		} else if operator == theEnd {
			fault("%s needs a program after it", last)
		} else {
			fault("%s needs a program before it", operator)
		}
		words, redirects, last = words[len(words):], nil, operator
		if operator != "|" && len(pipeline.Stages) > 0 {
			pipelines, pipeline = append(pipelines, pipeline), Pipeline{After: operator}
		}
		if operator == theEnd {
			if lexer.open != 0 {
				fault("the quote %s is never closed", string(rune(lexer.open)))
			}
			return pipelines, malformed
		}
	}
}

// What the lexer returns in place of an operator.
const (
	aWord  = "word"
	theEnd = "end"
)

type lexer struct {
	command traced
	literal []bool // for each byte, or nil if none is
	at      int
	open    byte // the quote that the command ends in, if any
}

func literalBytes(text traced) (literal []bool) {
	used := text.used()
	for i, o := range used {
		if !o.literal {
			continue
		}
		if literal == nil {
			literal = make([]bool, len(text.text))
		}
		end := len(text.text)
		if i+1 < len(used) {
			end = used[i+1].at - text.base
		}
		for at := max(o.at-text.base, 0); at < end; at++ {
			literal[at] = true
		}
	}
	return literal
}

func isBlank(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func isOperator(c byte) bool { return c == '|' || c == '&' || c == ';' || c == '<' || c == '>' }

func (l *lexer) next() (word Word, operator string, descriptor int) {
	text := l.command.text
	for l.at < len(text) && isBlank(text[l.at]) {
		l.at++
	}
	if l.at == len(text) {
		return Word{}, theEnd, -1
	}
	descriptor = -1
	if !isOperator(text[l.at]) {
		word = l.word()
		if l.at == len(text) || text[l.at] != '<' && text[l.at] != '>' {
			return word, aWord, -1
		}
		number, err := strconv.ParseUint(word.Text, 10, 16)
		if err != nil {
			return word, aWord, -1
		}
		descriptor = int(number)
	}
	switch operator = text[l.at:min(l.at+2, len(text))]; operator {
	case "||", "&&", "&>", ">&", ">>", "<&":
	default:
		operator = operator[:1]
	}
	l.at += len(operator)
	return Word{}, operator, descriptor
}

// word reads one word. A quote that is never closed runs to the end of the command.
func (l *lexer) word() Word {
	text, start := l.command.text, l.at
	var unquoted joiner
	var quote byte
	kept, glob := start, false
	drop := func() {
		unquoted.add(l.command.cut(kept, l.at))
		kept = l.at + 1
	}
	for ; l.at < len(text); l.at++ {
		c := text[l.at]
		if c >= 'a' && c != '|' || l.literal != nil && l.literal[l.at] {
			continue
		}
		if quote == 0 && (isBlank(c) || isOperator(c)) {
			break
		}
		switch {
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
			drop()
		case quote != 0 && c == quote:
			quote = 0
			drop()
		case c == '\\' && l.escapes(quote, start):
			drop()
			l.at = min(l.at+1, len(text)-1)
		case quote == 0 && (c == '*' || c == '?'):
			glob = true
		}
	}
	l.open = quote
	whole := l.command.cut(kept, l.at)
	if unquoted.text.Len() > 0 {
		unquoted.add(whole)
		whole = unquoted.joined()
	}
	word := newWord(whole)
	word.Glob = glob
	return word
}

// escapes reports whether the backslash here hides the next byte's meaning.
// Unlike a POSIX shell's, one that starts a word does not.
func (l *lexer) escapes(quote byte, wordStart int) bool {
	if quote == 0 {
		return l.at > wordStart && os.PathSeparator != '\\'
	}
	rest := l.command.text[l.at+1:]
	return quote == '"' && (rest == "" || rest[0] == '"' || rest[0] == '\\')
}
