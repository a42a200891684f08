package rename

import (
	"bytes"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/corpus/symbol"
	"litscope/internal/source"
)

// A judge decides each place in one file: it is the name, it is something else, or it is in doubt.
type judge struct {
	Renaming
	corpus  *corpus.Corpus
	test    *corpus.Test
	edits   []source.Edit
	doubts  []Doubt
	decided map[int]bool // by the start of a word
	others  map[int]bool // the starts of symbols with the same text and another meaning
	rivals  map[int]bool // those too that only may have another
}

func (j *judge) replace(span source.Span, text string) {
	j.edits = append(j.edits, source.Edit{Span: span, Text: text})
	j.decided[span.Start] = true
}

func (j *judge) doubt(span source.Span, reason string) {
	j.doubts = append(j.doubts, Doubt{Span: span, Reason: reason})
	j.decided[span.Start] = true
}

// doubtMeaning is for a place where only the user can say whether the word is the name.
func (j *judge) doubtMeaning(span source.Span, reason string) {
	if j.Force {
		j.replace(span, j.New)
		return
	}
	j.doubt(span, reason)
	j.doubts[len(j.doubts)-1].Whole = true
}

// judgeSymbols renames what the lexers know to be the name.
func (j *judge) judgeSymbols() {
	j.decided, j.others, j.rivals = map[int]bool{}, map[int]bool{}, map[int]bool{}
	if j.isProse() {
		return
	}
	_, short, _ := strings.Cut(j.Old, ".")
	new(symbol.Scanner).Scan(j.test, func(s *symbol.Symbol) {
		spelt := s.Span.In(j.test.Text)
		switch {
		case j.decided[s.Span.Start]:
		case (j.declaresIt(s) || j.isLooselyTyped(s)) && bytes.HasPrefix(spelt, []byte(j.Old)):
			j.replace(source.Span{Start: s.Span.Start, End: s.Span.Start + len(j.Old)}, j.New)
		case s.Kind != j.Kind || string(s.Name) != j.Old:
			if (string(spelt) == j.Old || string(spelt) == short) && !j.mayBeMisread(s) {
				j.others[s.Span.Start] = true
			}
			if string(spelt) == j.Old {
				j.rivals[s.Span.Start] = true
			}
		case s.Role == symbol.Named && s.Place != corpus.InInput && !j.distinctive() && !j.isRare(): // a bare word, for judgeSpellings
		case bytes.HasPrefix(spelt, []byte(j.Old)): // an intrinsic has its types after it
			j.replace(source.Span{Start: s.Span.Start, End: s.Span.Start + len(j.Old)}, j.New)
		case string(spelt) == short:
			j.replace(s.Span, j.shortForm())
		default:
			j.doubt(s.Span, "a substitution or quoting hides how the name is spelt")
		}
	})
}

// declaresIt reports whether a symbol is the function of an intrinsic, which must follow its calls.
func (j *judge) declaresIt(s *symbol.Symbol) bool {
	return j.Kind == symbol.Op && s.Kind == symbol.Func && strings.HasPrefix(j.Old, "llvm.") && string(ir.Intrinsic(s.Name)) == j.Old
}

// isLooselyTyped reports whether a symbol is the intrinsic with a type spelt as in the IR, such as llvm.fma.v2half, which LLVM accepts.
func (j *judge) isLooselyTyped(s *symbol.Symbol) bool {
	if j.Kind != symbol.Op || s.Kind != symbol.Op && s.Kind != symbol.Func || !strings.HasPrefix(j.Old, "llvm.") {
		return false
	}
	suffix, found := strings.CutPrefix(string(s.Name), j.Old+".")
	element := strings.TrimLeft(suffix, "v0123456789")
	return found && slices.Contains([]string{"half", "bfloat", "float", "double"}, element)
}

// mayBeMisread reports whether a symbol may be of the renamed kind after all. A pattern
// shows too little to tell an op from an attribute, and any tool may take a pass as a flag.
func (j *judge) mayBeMisread(s *symbol.Symbol) bool {
	if j.Kind == symbol.Pass && s.Kind == symbol.Flag && string(s.Name) == j.Old {
		return true
	}
	bare := func(kind symbol.Kind) bool { return kind == symbol.Op || kind == symbol.Attr }
	if j.Kind == symbol.Op && s.Kind == symbol.Attr && j.distinctive() && isAloneInBraces(j.test.Text, s.Span) {
		return true
	}
	return s.Role == symbol.Named || s.Place != corpus.InInput && s.Kind != j.Kind && bare(s.Kind) && bare(j.Kind)
}

// isProse reports whether the file is a manual or a copy, which no test reads.
func (j *judge) isProse() bool {
	return corpus.RoleByName(j.test.Path).Document && len(j.test.ForeignCalls()) == 0
}

// shortForm is the new name of an op that leaves out its dialect. It can do so only in the same one.
func (j *judge) shortForm() string {
	dialect, _, _ := strings.Cut(j.Old, ".")
	return strings.TrimPrefix(j.New, dialect+".")
}

// judgeSpellings decides where the name stands as no symbol.
func (j *judge) judgeSpellings() {
	text, isKnownHere := j.test.Text, len(j.edits) > 0
	for span := range j.spellings(text, j.Old) {
		place := j.test.PlaceAt(span.Start)
		if j.decided[span.Start] || j.isProse() || place == corpus.InComment || j.namesAnother(span) {
			continue
		}
		switch {
		case j.mayGoOn(span):
			j.doubt(span, "a regex or a capture beside it may make it a longer name")
		case j.Kind == symbol.Op && isKnownHere && j.rivals[span.Start] && isAloneInBraces(text, span):
			j.replace(span, j.New)
		case j.rivals[span.Start]:
			j.doubtMeaning(span, "this may be a name of another kind")
		case j.Kind == symbol.Pass && isInPipeline(text, span) && (place != corpus.InInput || j.isIR(span)):
			j.replace(span, j.New)
		case j.distinctive() && (place != corpus.InInput || j.isIR(span) || isQuoted(text, span)):
			j.replace(span, j.New)
		case j.inIR() && place == corpus.InDiagnostic && isQuoted(text, span):
			j.replace(span, j.New)
		case j.distinctive():
			j.doubtMeaning(span, "code in another language may be named after it")
		case j.mayMeanIt(span):
			j.doubtMeaning(span, "this word may mean something else")
		}
	}
}

// namesAnother reports whether a word is a name of another kind.
func (j *judge) namesAnother(span source.Span) bool {
	return j.others[span.Start] || j.isMarkedAsAnother(span)
}

// isMarkedAsAnother looks for a sigil or a folder.
func (j *judge) isMarkedAsAnother(span source.Span) bool {
	switch byteAt(j.test.Text, span.Start-1) {
	case '%', '@', '^', '$', '/':
		return true
	case '#':
		return j.Kind != symbol.Attr
	case '!':
		return j.Kind != symbol.IRType
	}
	return byteAt(j.test.Text, span.End) == '/'
}

// mayGoOn reports whether a block of a pattern, or the syntax of a regex, touches a word.
func (j *judge) mayGoOn(span source.Span) bool {
	if j.test.PlaceAt(span.Start) == corpus.InInput {
		return false
	}
	before, after := j.test.Text[:span.Start], j.test.Text[span.End:]
	after = bytes.TrimPrefix(after, []byte("."))
	for _, harmless := range []string{"{{.*}}", "{{$}}", "{{^}}", "{{ *}}", "{{ }}"} {
		before, after = bytes.TrimSuffix(before, []byte(harmless)), bytes.TrimPrefix(after, []byte(harmless))
	}
	follows := span.Start == len(before) && (bytes.HasSuffix(before, []byte("}}")) || bytes.HasSuffix(before, []byte("]]")))
	precedes := len(j.test.Text)-len(after) <= span.End+1 && (bytes.HasPrefix(after, []byte("{{")) || bytes.HasPrefix(after, []byte("[[")))
	return follows || precedes
}

// mayMeanIt is false where a common word is sure to be another language's, such as add in C or in assembly.
func (j *judge) mayMeanIt(span source.Span) bool {
	if j.test.PlaceAt(span.Start) == corpus.InRun || isQuoted(j.test.Text, span) || j.isRare() {
		return true
	}
	return j.isIR(span) || !j.inIR() && j.test.PlaceAt(span.Start) != corpus.InInput
}

// isRare reports whether the name is made of several words, as in_bounds and fastMath are.
func (j *judge) isRare() bool { return strings.Contains(j.Old, "_") || j.Old != strings.ToLower(j.Old) }

func (j *judge) isIR(span source.Span) bool {
	language := j.test.Sections[j.test.SectionAt(span.Start)].Language
	return slices.Contains([]corpus.Language{corpus.MLIR, corpus.LLVM, corpus.MIR}, language)
}

// isAloneInBraces finds {toy.yield}, which is a region with one op or else a unit attribute.
func isAloneInBraces(text []byte, span source.Span) bool {
	before, after := bytes.TrimRight(text[:span.Start], " \t"), bytes.TrimLeft(text[span.End:], " \t")
	return bytes.HasSuffix(before, []byte("{")) && bytes.HasPrefix(after, []byte("}"))
}

// isInPipeline reports whether a word stands as cse does in "func.func(cse,inline)".
func isInPipeline(text []byte, span source.Span) bool {
	return strings.IndexByte("(,", byteAt(text, span.Start-1)) >= 0 && strings.IndexByte("),{", byteAt(text, span.End)) >= 0
}

// isQuoted reports whether a name, with its sigil or dashes, is all of a string.
func isQuoted(text []byte, span source.Span) bool {
	before := bytes.TrimRight(text[:span.Start], "#!-")
	quote := byteAt(text, span.End)
	return strings.IndexByte("\"'`", quote) >= 0 && byteAt(before, len(before)-1) == quote
}

// judgeShortForms finds an op that leaves out its dialect, where the lexer knows it only by its new
// name. Some of those, such as return, are ops even with no result, so this makes a renaming reversible.
func (j *judge) judgeShortForms() {
	_, short, qualified := strings.Cut(j.Old, ".")
	if j.Kind != symbol.Op || !qualified || j.shortForm() == j.New || j.isProse() {
		return
	}
	var trials []source.Edit
	for span := range j.spellings(j.test.Text, short) {
		if !j.decided[span.Start] && !j.isMarkedAsAnother(span) && j.test.PlaceAt(span.Start) != corpus.InComment {
			trials = append(trials, source.Edit{Span: span, Text: j.shortForm()})
		}
	}
	if len(trials) == 0 {
		return
	}
	ops := map[int]bool{}
	new(symbol.Scanner).Scan(j.corpus.WithText(j.test, source.Apply(j.test.Text, trials)), func(s *symbol.Symbol) {
		if s.Kind == symbol.Op && string(s.Name) == j.New {
			ops[s.Span.Start] = true
		}
	})
	growth := len(j.shortForm()) - len(short)
	for i, trial := range trials {
		if ops[trial.Span.Start+i*growth] {
			j.replace(trial.Span, trial.Text)
		}
	}
}
