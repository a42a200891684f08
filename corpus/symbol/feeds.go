package symbol

import (
	"bytes"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/corpus/lit"
)

// A Feed is what one FileCheck call is given to check.
type Feed struct {
	Passes   []string // those that made it, in order
	Language ir.Language
}

// Feeds returns one for each of a test's calls. It follows pipes, and the temporary files that
// one command writes and another reads. A harness's call gets every pass, and another test's none.
func Feeds(t *corpus.Test) []Feed {
	var s Scanner
	s.test = t
	s.readScript()
	feeds := make([]Feed, len(t.Calls))
	var all []string
	inFile, call := map[string][]string{}, 0
	for i := range t.Commands {
		for _, pipeline := range t.Commands[i].Pipelines {
			var made []string
			for _, stage := range pipeline.Stages {
				read, written := temporaryFiles(stage)
				for _, file := range read {
					made = appendNew(made, inFile[file]...)
				}
				for ; call < len(t.Calls) && startsIn(t, &t.Calls[call], i, stage); call++ {
					feeds[call].Passes = slices.Clone(made)
				}
				tool := s.readStage(stage)
				passes(tool, s.flags, func(pass lit.Word) { made, all = appendNew(made, pass.Text), appendNew(all, pass.Text) })
				for _, file := range read {
					if inFile[file] == nil { // some flag of the tool's may name its output
						written = append(written, file)
					}
				}
				for _, file := range written {
					inFile[file] = slices.Clone(made)
				}
			}
		}
		for ; call < len(t.Calls) && isOwn(t, &t.Calls[call]) && t.Calls[call].Command <= i; call++ {
			feeds[call].Passes = slices.Clone(all) // it is in no stage that can be told, so any pass so far may feed it
		}
	}
	var named []string // by the input, for an interpreter to run
	for call := range t.Calls {
		feeds[call].Language = s.outputOf(call, t.Sections[t.SectionAt(t.Scope(&t.Calls[call]).Start)].Language)
		if t.Calls[call].Line == 0 {
			feeds[call].Passes = slices.Clone(all)
		}
	}
	if bytes.Contains(t.Text, []byte(`_pass "`)) {
		s.Scan(t, func(symbol *Symbol) {
			if symbol.Kind == Pass && symbol.Role == Named {
				named = appendNew(named, string(symbol.Name))
			}
		})
	}
	for call := range feeds {
		if len(feeds[call].Passes) > 0 {
			feeds[call].Passes = appendNew(feeds[call].Passes, named...)
		}
	}
	return feeds
}

// appendNew joins two lists that have no repeats into a third.
func appendNew(list []string, more ...string) []string {
	if len(list) == 0 {
		return slices.Clone(more)
	}
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// temporaryFiles returns those that a stage mentions: what it surely writes, and the others.
func temporaryFiles(stage lit.Stage) (read, written []string) {
	note := func(word string, writes bool) {
		start := strings.Index(strings.ToLower(word), "%t")
		switch {
		case start < 0 && !writes:
		case writes:
			written = append(written, word[max(start, 0):])
		default:
			read = append(read, word[start:])
		}
	}
	for i, arg := range stage.Args {
		note(arg.Text, i > 0 && stage.Args[i-1].Text == "-o" || strings.HasPrefix(arg.Text, "-o="))
	}
	for _, redirect := range stage.Redirects {
		note(redirect.Target.Text, redirect.Operator == ">" || redirect.Operator == "&>")
	}
	return read, written
}

// PassesFeedAll reports whether a test has at most one pipeline, so that its passes feed all of its own calls.
func PassesFeedAll(t *corpus.Test) bool {
	return len(t.Commands) == 0 || len(t.Commands) == 1 && len(t.Commands[0].Pipelines) <= 1
}
