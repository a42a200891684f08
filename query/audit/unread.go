package audit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/corpus/source"
)

// A family is the lookalikes under one prefix that no call names.
type family struct {
	prefix string
	lines  []*lookalike
}

// families returns those whose lines are directives beyond doubt, in order of their first lines.
func (p *pass) families() (families []family) {
	// What lies in Inputs is read in ways that the tests beside it decide.
	if strings.Contains("/"+p.Path, "/Inputs/") {
		return nil
	}
	numbers, all := map[string]int{}, p.lookalikes()
	for i := range all {
		if l := &all[i]; l.flaw == unnamed && l.end == colon && (l.rest.Len() > 0 || l.suffix == "-EMPTY") {
			if _, found := numbers[l.prefix]; !found {
				numbers[l.prefix], families = len(families), append(families, family{prefix: l.prefix})
			}
			families[numbers[l.prefix]].lines = append(families[numbers[l.prefix]].lines, l)
		}
	}
	if len(families) == 0 {
		return nil
	}
	kin := map[string]bool{"CHECK": true}
	for _, prefix := range p.prefixes() {
		kin[clan(prefix)] = true
	}
	return slices.DeleteFunc(families, func(f family) bool {
		return !slices.ContainsFunc(f.lines, func(l *lookalike) bool {
			rest, capitals := l.rest.In(p.Text), l.prefix[0] < 'a' && l.prefix[len(l.prefix)/2] < 'a'
			return l.suffix != "" && (capitals || l.suffix != "-NOT") || capitals && (hasBlock(rest) || kin[clan(l.prefix)] && !readsAsProse(rest))
		})
	})
}

// clan returns the letters that open a prefix, which its siblings share.
func clan(prefix string) string {
	if end := strings.IndexAny(prefix, "-_0123456789"); end > 0 {
		return prefix[:end]
	}
	return prefix
}

// mentions returns the words of the test's commands, and of the comments that look like commands.
func (p *pass) mentions() map[string]bool {
	words := map[string]bool{}
	add := func(text []byte) {
		for _, word := range bytes.FieldsFunc(text, func(r rune) bool { return r > 127 || wordEnd([]byte{byte(r)}, 0) == 0 }) {
			words[string(word)] = true
		}
	}
	for _, line := range p.Script.Lines {
		add(line.Span.In(p.Text))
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

// hidesFileCheck reports whether a command may call FileCheck out of sight: in a script, or behind a substitution.
func (p *pass) hidesFileCheck() bool {
	for i := range p.Commands {
		for _, pipeline := range p.Commands[i].Pipelines {
			if slices.ContainsFunc(pipeline.Stages, opaque) {
				return true
			}
		}
		if p.Commands[i].Malformed != "" {
			return true
		}
	}
	return false
}

func opaque(stage lit.Stage) bool {
	args := lit.Unwrap(stage.Args).Args
	if len(args) == 0 || slices.ContainsFunc(args, func(arg lit.Word) bool { return corpus.IsFileCheck(arg.Text) }) {
		return false
	}
	name := lit.ToolName(args[0].Text)
	if slices.ContainsFunc(args, func(arg lit.Word) bool { return arg.Unknown && strings.Contains(strings.ToLower(arg.Text), "check") }) {
		return true
	} else if args[0].Unknown {
		compilers := []string{"%clang", "%flang", "%llc", "%lli", "%lld", "%opt", "%llvm", "%ld", "%gold", "%no-", "%ptxas"}
		return !slices.ContainsFunc(compilers, func(start string) bool { return strings.HasPrefix(name, start) })
	}
	return name == "sh" || name == "bash" || strings.HasPrefix(name, "python") || strings.HasSuffix(name, ".py") || strings.HasSuffix(name, ".sh")
}

// reportLines reports lookalikes as one finding, at the first.
func (p *pass) reportLines(lines []*lookalike, message string, fix *Fix) {
	var offsets []int
	for _, l := range lines {
		offsets = append(offsets, l.head.Start)
	}
	p.report(slices.MinFunc(lines, func(a, b *lookalike) int { return a.head.Start - b.head.Start }).head, message, fix, offsets...)
}

func countLines(n int) string {
	if n == 1 {
		return "this line"
	}
	return fmt.Sprintf("its %d lines", n)
}
