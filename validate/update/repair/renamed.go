package repair

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// A function's name follows an "@" in IR, and stands before a ":" at the start of a line of assembly.
var functionName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@([\w.$-]+)|^([\w$][\w.$]*):`) })

// localLabel matches the labels inside a function on targets that start them with no ".".
var localLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\$|[0-9]|L?BB[0-9]|L(?:tmp|loh|func_|exception|CPI|JTI)[\w]*[0-9]:)`)
})

// nameIn returns the span of the first function's name in a span of a text, which is empty if it has none.
func nameIn(text []byte, within source.Span) source.Span {
	at := functionName().FindSubmatchIndex(within.In(text))
	if at == nil {
		return source.Span{}
	}
	return source.Span{Start: within.Start + max(at[2], at[4]), End: within.Start + max(at[3], at[5])}
}

// A renaming is a label, and the name that its function has now.
type renaming struct {
	label *entry
	from  source.Span // the old name, in the label's pattern
	to    string
}

// renamings finds the lost labels whose functions are in their places under other names.
func (p *plan) renamings() (found []renaming) {
	for _, b := range p.failing() {
		for i, e := range b.entries {
			if !p.isLost(e) {
				continue
			}
			r, ok := p.renamingOf(e, b.entries[i+1:])
			if ok && !slices.ContainsFunc(found, func(other renaming) bool { return other.to == r.to }) {
				found = append(found, r)
			}
		}
	}
	return found
}

// renamingOf goes by where the checks after a label have found their output, since the label itself no longer tells.
func (p *plan) renamingOf(label *entry, rest []*entry) (renaming, bool) {
	end := slices.IndexFunc(rest, p.isLost)
	if end >= 0 {
		rest = rest[:end]
	}
	checks := slices.DeleteFunc(slices.Clone(rest), func(e *entry) bool { return e.kind == syntax.Not })
	holding := slices.DeleteFunc(slices.Clone(checks), func(e *entry) bool { return e.check.Fate != align.Holds })
	if 2*len(holding) < len(checks) {
		return renaming{}, false
	}
	inside := label
	if len(holding) > 0 {
		inside = holding[len(holding)/2]
	}
	if !inside.isPlaced() {
		return renaming{}, false
	}
	old := nameIn(p.File.Text, label.check.Pattern)
	from, to := old.In(p.File.Text), p.unlabelledAbove(label, inside.line)
	// If the input defines both, one function is gone and the other had no checks.
	if len(from) == 0 || len(to) == 0 || bytes.Equal(from, to) || p.inputHas(from) && p.inputHas(to) {
		return renaming{}, false
	}
	return renaming{label, old, string(to)}, true
}

// unlabelledAbove returns the name of the function that holds a line of the output, unless another label has that function.
func (p *plan) unlabelledAbove(label *entry, line int) []byte {
	first := p.Output.LineAt(label.block.Region.Start)
	for ; line >= first; line-- {
		code := p.code(line)
		name := nameIn(p.Output.Text, code)
		opens := p.isFunctionHeader(line) || name.Start == p.Output.Lines[line].Start
		if name.Len() == 0 || !opens || localLabel().Match(code.In(p.Output.Text)) {
			continue
		}
		if !p.mayLabel(label, code) {
			return nil
		}
		return name.In(p.Output.Text)
	}
	return nil
}

// inputHas reports whether the test has a function's name outside its directives and comments.
func (p *plan) inputHas(name []byte) bool {
	text := p.File.Text
	if p.call.Test != nil {
		text = p.call.Test.Text
	}
	return regexp.MustCompile(`(?m)^[^;/#\n]*@` + regexp.QuoteMeta(string(name)) + `\(`).Match(text)
}

// followRenamings plans to give labels their functions' new names. It reports whether there is any. All else waits for the next round.
func (p *plan) followRenamings() bool {
	renamings := p.renamings()
	p.early = script{}
	for _, r := range renamings {
		directive := r.label.check.Directive
		renamed, start := lineOfDirective(p.File.Text, directive), directive.Pattern.Start
		renamed.Pattern = renamed.Pattern[:r.from.Start-start] + r.to + renamed.Pattern[r.from.End-start:]
		wish := p.early.at(directive)
		wish.isRewritten, wish.parts[itself] = true, []line{renamed}
	}
	return len(renamings) > 0
}
