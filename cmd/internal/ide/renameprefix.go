package ide

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// prefixIsOurs refuses a prefix that is also named where no edit reaches.
func (d *Document) prefixIsOurs(prefix string) error {
	t := d.Test
	if !t.PrefixesKnown() {
		return errors.New("a substitution from lit's configuration may name this prefix too")
	}
	for i := range t.Calls {
		call := &t.Calls[i]
		switch isDefault := len(call.Options.Prefixes) == 0; {
		case !slices.Contains(call.Options.PrefixNames(), prefix) || isDefault && !t.Reads(call):
		case !d.isOwn(call):
			return fmt.Errorf("%s also reads %s", d.describeCall(call), prefix)
		case !t.Reads(call) || call.Guessed:
			return fmt.Errorf("line %d looks for %s in another check file", call.Line, prefix)
		case isDefault && !call.Program.Spelled:
			return fmt.Errorf("line %d calls FileCheck through a substitution, so no flag can be added", call.Line)
		}
	}
	return nil
}

// flagsForDefault names the new prefix in each call that read the old one by default.
func (d *Document) flagsForDefault(old, name string) (edits []source.Edit) {
	t := d.Test
	reads := make([]bool, len(t.Calls))
	for i := range t.Directives {
		if string(t.Directives[i].Prefix.In(t.Text)) == old {
			for _, call := range t.Readers(&t.Directives[i]) {
				reads[call] = true
			}
		}
	}
	for i := range t.Calls {
		if call := &t.Calls[i]; reads[i] && len(call.Options.Prefixes) == 0 {
			end := call.Program.Span.End
			edits = append(edits, source.Edit{Span: source.Span{Start: end, End: end}, Text: " --check-prefix=" + name})
		}
	}
	return edits
}

// sameDirectives checks that lit and each call would read the same lines. Test.Directives
// is not enough: in "X: [[A:.*]]" it has only X, but a call that knows only A finds A.
func (d *Document) sameDirectives(edited *Document, old symbol.Symbol, name string) error {
	before, after := d.Test, edited.Test
	if len(before.Script.Lines) != len(after.Script.Lines) || len(before.Calls) != len(after.Calls) {
		return errors.New("lit would take it for one of its own keywords")
	}
	compared := map[string]bool{}
	for i := range after.Calls {
		was, is := &before.Calls[i], &after.Calls[i]
		if is.Err != nil && was.Err == nil {
			return fmt.Errorf("FileCheck would refuse line %d: %s", is.Line, strings.TrimPrefix(is.Err.Error(), "error: "))
		}
		sought := slices.Concat(is.Options.PrefixNames(), is.Options.CommentNames())
		matters := slices.ContainsFunc(sought, func(prefix string) bool {
			return strings.Contains(name, prefix) || bytes.Contains(old.Name, []byte(prefix))
		})
		key := fmt.Sprint(is.Part, is.Options.PrefixNames(), sought)
		if !matters || compared[key] || !before.Reads(was) {
			continue
		}
		compared[key] = true
		if line := firstDifference(d.readBy(was), edited.readBy(is), old.Kind == symbol.Prefix); line > 0 {
			return fmt.Errorf("FileCheck would read line %d differently", line)
		}
	}
	return nil
}

// A reading is a directive without its prefix and its place in its line.
type reading struct {
	line    int
	kind    syntax.Kind
	pattern []byte
}

func (d *Document) readBy(call *corpus.Call) (readings []reading) {
	scope := d.Test.Scope(call)
	text, above := scope.In(d.Test.Text), bytes.Count(d.Test.Text[:scope.Start], []byte("\n"))
	for directive := range call.Options.Finder().All(text) {
		readings = append(readings, reading{above + directive.Line, directive.Kind, directive.Pattern.In(text)})
	}
	return readings
}

// firstDifference returns a line, or 0 if there is none.
func firstDifference(a, b []reading, patternsToo bool) int {
	if len(a) > len(b) {
		a, b = b, a
	}
	for i := range a {
		if a[i].line != b[i].line || a[i].kind != b[i].kind || patternsToo && !bytes.Equal(a[i].pattern, b[i].pattern) {
			return min(a[i].line, b[i].line)
		}
	}
	if len(b) > len(a) {
		return b[len(a)].line
	}
	return 0
}
