package audit

import (
	"bytes"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/internal/source"
)

// A family is the lookalikes under one prefix that no call names.
type family struct {
	prefix string
	lines  []*lookalike
}

// families returns those whose lines are directives beyond doubt, in order of their first lines.
func (p *pass) families() (families []family) {
	if p.role.Data {
		return nil
	}
	written := p.flawed(unnamed, func(l *lookalike) bool {
		return l.end == colon && (l.rest.Len() > 0 || l.suffix == "-EMPTY") && (l.suffix != "" || !p.commentedOut(l))
	})
	for _, lines := range groupBy(written, func(l *lookalike) string { return l.prefix }) {
		families = append(families, family{lines[0].prefix, lines})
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
			switch rest := l.rest.In(p.Text); {
			case string(rest) == "{{.*}}" || bytes.HasPrefix(rest, []byte("expected-")): // a script's list of unused prefixes; "PR123: expected-error"
				return false
			case l.suffix != "" || l.prefix == "CHECK":
				return true
			default:
				return inCapitals(l.prefix) && (hasBlock(rest) || kin[clan(l.prefix)] && !readsAsProse(rest, false))
			}
		})
	})
}

// inCapitals allows for a small letter here and there, as in VFPv4.
func inCapitals(word string) bool {
	for i := range len(word) {
		if word[i] >= 'a' && (i == 0 || word[i-1] >= 'a') {
			return false
		}
	}
	return true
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

// turnedOffPrefixes returns those that comments pass to --check-prefix, as a disabled RUN line does.
func (p *pass) turnedOffPrefixes() map[string]bool {
	prefixes := map[string]bool{}
	p.unreadLines(func(line source.Span) {
		for _, flag := range bytes.Split(line.In(p.Text), []byte("-check-prefix"))[1:] {
			list, _, _ := bytes.Cut(bytes.TrimLeft(bytes.TrimPrefix(flag, []byte("es")), `= "'`), []byte(" "))
			for prefix := range bytes.SplitSeq(list, []byte(",")) {
				prefixes[string(prefix[:wordEnd(prefix, 0)])] = true
			}
		}
	})
	return prefixes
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
