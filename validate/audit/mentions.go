package audit

import (
	"bytes"
	"slices"
	"strings"

	"litscope/corpus/lit"
	"litscope/internal/source"
)

// mentions returns the words by which a test may read lines in a way of its own: those that it gives to
// a text tool or to a flag for prefixes, and those of the comments that look like commands.
func (p *pass) mentions() map[string]bool {
	words := map[string]bool{}
	add := func(text []byte) {
		for _, word := range bytes.FieldsFunc(text, func(r rune) bool { return r > 127 || wordEnd([]byte{byte(r)}, 0) == 0 }) {
			words[string(word)] = true
		}
	}
	for i := range p.Commands {
		for stage := range p.Commands[i].Stages {
			if text := strings.Join(lit.Texts(stage.Args), " "); readsLines(stage) || strings.Contains(text, "prefix") {
				add([]byte(text))
			}
		}
	}
	continued := false
	p.unreadLines(func(line source.Span) {
		text := bytes.TrimSpace(line.In(p.Text))
		call := bytes.Contains(text, []byte("FileCheck"))
		if continued = continued || call || bytes.Contains(text, []byte("check-prefix")); continued {
			add(text)
			words["CHECK"] = words["CHECK"] || call && !bytes.Contains(text, []byte("check-prefix")) && bytes.Contains(text, []byte("%s"))
			continued = bytes.HasSuffix(text, []byte(`\`))
		}
	})
	return words
}

func (p *pass) commandsHave(text string) bool {
	return slices.ContainsFunc(p.Commands, func(command lit.Command) bool { return strings.Contains(command.Text, text) })
}

// turnedOffPrefixes returns those that comments pass to --check-prefix, as a disabled RUN line does.
func (p *pass) turnedOffPrefixes() map[string]bool {
	prefixes := map[string]bool{}
	p.unreadLines(func(line source.Span) { addNamedPrefixes(prefixes, line.In(p.Text)) })
	return prefixes
}

func addNamedPrefixes(prefixes map[string]bool, command []byte) {
	for _, flag := range bytes.Split(command, []byte("-check-prefix"))[1:] {
		list, _, _ := bytes.Cut(bytes.TrimLeft(bytes.TrimPrefix(flag, []byte("es")), `= "'`), []byte(" "))
		for prefix := range bytes.SplitSeq(list, []byte(",")) {
			prefixes[string(prefix[:wordEnd(prefix, 0)])] = true
		}
	}
}

func readsLines(stage lit.Stage) bool {
	args := lit.Unwrap(stage.Args).Args
	return len(args) > 0 && slices.Contains([]string{"sed", "grep", "egrep", "awk", "echo", "printf"}, lit.ToolName(args[0].Text))
}
