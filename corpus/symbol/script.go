package symbol

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/corpus/lit"
	"litscope/internal/source"
)

// readScript queues the symbols of the lines that lit reads, and notes what each call is given to check.
func (s *Scanner) readScript() {
	t := s.test
	s.script.clear()
	s.captures.clear()
	s.names = s.names[:0]
	s.outputs = append(s.outputs[:0], make([]ir.Language, len(t.Calls))...)
	printed, call := unknownOutput, 0
	for i := range t.Commands {
		for _, pipeline := range t.Commands[i].Pipelines {
			for _, stage := range pipeline.Stages {
				tool := s.readStage(stage)
				printed = outputAfter(printed, tool, s.flags)
				for ; call < len(t.Calls) && startsIn(t, &t.Calls[call], i, stage); call++ {
					s.outputs[call] = printed
				}
			}
		}
		for ; call < len(t.Calls) && isOwn(t, &t.Calls[call]) && t.Calls[call].Command <= i; call++ {
			s.outputs[call] = printed
		}
	}
	for ; call < len(t.Calls); call++ {
		s.outputs[call] = unknownOutput
	}
	s.weighPatterns()
	for i := range t.Calls {
		if call := &t.Calls[i]; isOwn(t, call) {
			s.readCall(call)
		}
	}
	for _, condition := range t.Script.Requires {
		for _, feature := range condition.Features {
			s.queueWord(Requires, Use, feature, "")
		}
	}
	s.sortScript()
}

// isOwn reports whether one of the test's RUN lines makes a call.
func isOwn(t *corpus.Test, call *corpus.Call) bool { return call.Test == t.Path && call.Line > 0 }

func startsIn(t *corpus.Test, call *corpus.Call, command int, stage lit.Stage) bool {
	return isOwn(t, call) && call.Command == command &&
		slices.ContainsFunc(stage.Args, func(arg lit.Word) bool { return arg.Span == call.Program.Span })
}

// readStage returns the name of the stage's tool, and leaves its flags in s.flags.
func (s *Scanner) readStage(stage lit.Stage) (tool string) {
	args := lit.Unwrap(stage.Args).Args
	for _, wrapper := range stage.Args[:len(stage.Args)-len(args)] {
		if wrapper.Text == "not" || wrapper.Text == "env" {
			s.queueWord(Tool, Use, wrapper, "")
		}
	}
	if s.flags = s.flags[:0]; len(args) == 0 {
		return ""
	}
	program := args[0]
	tool = strings.TrimPrefix(lit.ToolName(program.Text), "%")
	start := strings.LastIndex(program.Text, tool)
	s.queueWord(Tool, Use, program.Slice(start, start+len(tool)), "")
	s.queueSubstitution(program)
	s.flags = readFlags(s.flags, args[1:])
	queued := len(s.script.symbols)
	passes(tool, s.flags, func(pass lit.Word) { s.queueWord(Pass, Use, pass, "") })
	named := s.script.symbols[queued:]
	readsTest := slices.ContainsFunc(args, func(arg lit.Word) bool { return arg.Text == "%s" }) || len(stage.Redirects) > 0
	for i := range s.flags {
		f := &s.flags[i]
		value := f.value.Text
		isPass := len(named) > 0 && named[0].Span == f.name.Span
		if isPass {
			named = named[1:]
		} else if f.mayTakeNext(readsTest) {
			value = f.next.Text
		}
		s.queueWord(Flag, Use, f.name, value)
	}
	return tool
}

// queueSubstitution queues as a tool the name that the test has for a program, such as %clang_cc1, where lit replaces that.
func (s *Scanner) queueSubstitution(program lit.Word) {
	if program.Spelled {
		return
	}
	written := program.Span.In(s.test.Text)
	name := bytes.TrimPrefix(written, []byte("%"))
	if len(name) > 0 && !bytes.ContainsAny(name, `%/\"'{ `) {
		s.queueWord(Tool, Use, lit.Word{Text: string(name), Span: source.Span{Start: program.Span.End - len(name), End: program.Span.End}}, "")
	}
}

// readCall queues the prefixes and the variables that a call's flags define.
func (s *Scanner) readCall(call *corpus.Call) {
	for _, prefix := range call.Options.Prefixes {
		if word, written := call.Word(prefix); written && !word.Unknown {
			s.queueWord(Prefix, Definition, word, "")
		}
	}
	for _, define := range call.Options.Defines {
		if name, trait, written := definedName(call, define); written && s.queueWord(Capture, Definition, name, "") {
			s.script.symbols[len(s.script.symbols)-1].trait = trait
		}
	}
}

func (s *Scanner) queueWord(kind Kind, role Role, word lit.Word, value string) (queued bool) {
	if word.Text == "" || len(word.Text) > ir.MaxLength || word.Span.Len() == 0 {
		return false
	}
	if len(value) > ir.MaxLength {
		value = ""
	}
	start := len(s.names) // if names grows, earlier symbols keep its old array
	s.names = append(append(s.names, word.Text...), value...)
	s.script.symbols = append(s.script.symbols, Symbol{
		Kind: kind, Role: role, Place: corpus.InRun, Span: word.Span,
		Name: s.names[start : start+len(word.Text)], Value: s.names[start+len(word.Text):],
	})
	return true
}

// sortScript also drops repeats: a word in a DEFINE, or around a %if, is in many commands.
func (s *Scanner) sortScript() {
	order := func(a, b Symbol) int {
		if a.Span.Start != b.Span.Start {
			return a.Span.Start - b.Span.Start
		}
		return cmp.Or(int(a.Kind)-int(b.Kind), bytes.Compare(a.Name, b.Name), bytes.Compare(a.Value, b.Value))
	}
	slices.SortFunc(s.script.symbols, order)
	s.script.symbols = slices.CompactFunc(s.script.symbols, func(a, b Symbol) bool { return order(a, b) == 0 })
}
