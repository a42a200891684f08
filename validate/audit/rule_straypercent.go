package audit

import (
	"slices"
	"strings"

	"litscope/corpus/lit"
	"litscope/corpus/litconfig"
	"litscope/internal/source"
)

var strayPercent = Rule{
	Name: "stray-percent", Severity: Warning,
	Summary: "A command writes to %name, where %t.name was meant",
	Text: `lit leaves a name that it does not know as it is, so the file lands in the working folder, where tests that run side by side share it. A name that starts with %s or %p lands among the sources.

    ; RUN: opt %s -o %copy.bc

The rule looks at the word after -o or >. Unless lit's configuration is known not to define the name, the word must end in an extension. All uses of one name are one finding. The fix writes %t. before the name.`,
	check: func(p *pass) {
		reported := map[string]bool{}
		for i := range p.Commands {
			if len(p.Commands[i].Unknown) == 0 || p.role.Data {
				continue
			}
			for stage := range p.Commands[i].Stages {
				for _, output := range outputsOf(stage) {
					name := p.strayName(&p.Commands[i], output)
					if name != "" && !reported[name] {
						reported[name] = true
						p.reportStray(name)
					}
				}
			}
		}
	},
}

// outputsOf returns the words that name the files that a stage writes.
func outputsOf(stage lit.Stage) (outputs []lit.Word) {
	for i, arg := range stage.Args {
		if arg.Text == "-o" && i+1 < len(stage.Args) {
			outputs = append(outputs, stage.Args[i+1])
		} else if strings.HasPrefix(arg.Text, "-o=") || strings.HasPrefix(arg.Text, "-o%") {
			outputs = append(outputs, arg.Slice(len(arg.Text)-len(strings.TrimPrefix(arg.Text[len("-o"):], "=")), len(arg.Text)))
		}
	}
	for _, redirect := range stage.Redirects {
		if redirect.Operator == ">" || redirect.Operator == ">>" || redirect.Operator == "&>" {
			outputs = append(outputs, redirect.Target)
		}
	}
	return outputs
}

// strayName returns the undefined name that an output starts with, or "".
func (p *pass) strayName(command *lit.Command, output lit.Word) string {
	i := slices.IndexFunc(command.Unknown, func(name lit.Word) bool { return name.Span.Start == output.Span.Start })
	if i < 0 || !output.Spelled || strings.HasPrefix(output.Text, "%{") {
		return ""
	}
	name := command.Unknown[i].Text
	settings := p.corpus.Settings.For(p.Path)
	defined := settings.Defines(name)
	if defined == litconfig.No || defined == litconfig.Unknown && strings.HasPrefix(output.Text[len(name):], ".") {
		return name
	}
	return ""
}

func (p *pass) reportStray(name string) {
	var uses []source.Span
	for i := range p.Commands {
		for _, word := range p.Commands[i].Unknown {
			if word.Text == name && p.text(word.Span) == name {
				uses = append(uses, word.Span)
			}
		}
	}
	slices.SortFunc(uses, func(a, b source.Span) int { return a.Start - b.Start })
	uses = slices.Compact(uses)
	meant := "%t." + name[len("%"):]
	fix := rewrite("write "+meant, uses, meant)
	fix.ForTools = true
	p.reportSpans(uses, name+" is no substitution, so this file is not among the test's own; "+meant+" would be", fix)
}
