package ide

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/corpus/symbol"
	"litscope/internal/source"
)

// ErrNothingToRename says that there is no symbol at an offset, or one that is another server's business.
var ErrNothingToRename = errors.New("only a capture, a prefix, a value or an alias can be renamed")

// Renamable returns the name that Rename would change at an offset, or why it would refuse any new one.
func (d *Document) Renamable(offset int) (source.Span, error) {
	i, err := d.renamable(offset)
	if err != nil {
		return source.Span{}, err
	}
	return d.symbols().Symbol(i).Span, nil
}

func (d *Document) renamable(offset int) (i int, err error) {
	i, found := d.symbolAt(offset)
	if !found {
		return 0, ErrNothingToRename
	}
	file := d.symbols()
	s := file.Symbol(i)
	switch {
	case !slices.Contains([]symbol.Kind{symbol.Capture, symbol.Prefix, symbol.Value, symbol.Map, symbol.IRType}, s.Kind):
		return 0, ErrNothingToRename
	case s.Place == corpus.InDead:
		return 0, errors.New("no FileCheck call reads this line, so nothing is bound in it")
	case s.Kind == symbol.Prefix:
		err = d.prefixIsOurs(string(s.Name))
	case s.Kind == symbol.Capture:
		err = d.captureIsOurs(i)
	default:
		err = d.inputNameIsFree(i)
	}
	for _, occurrence := range file.Occurrences(i) {
		if span := file.Symbol(occurrence).Span; err == nil && !bytes.Equal(span.In(d.Test.Text), s.Name) {
			err = fmt.Errorf("line %d does not spell %s plainly, so it cannot be changed there", d.lineOf(span.Start), s.Name)
		}
	}
	return i, err
}

// Rename returns the edits, in order, that give the binding at an offset another name.
// It reads the edited text again, and refuses if anything in it would resolve differently.
func (d *Document) Rename(offset int, name string) ([]source.Edit, error) {
	i, err := d.renamable(offset)
	if err != nil {
		return nil, err
	}
	file := d.symbols()
	s := file.Symbol(i)
	if s.Kind != symbol.Capture && s.Kind != symbol.Prefix && s.Span.Start > 0 {
		name = strings.TrimPrefix(name, string(d.Test.Text[s.Span.Start-1])) // the sigil stays
	}
	if name == string(s.Name) {
		return nil, nil
	} else if err := validName(s.Kind, name); err != nil {
		return nil, err
	}
	var edits []source.Edit
	for _, occurrence := range file.Occurrences(i) {
		edits = append(edits, source.Edit{Span: file.Symbol(occurrence).Span, Text: name})
	}
	if s.Kind == symbol.Prefix {
		edits = append(edits, d.flagsForDefault(string(s.Name), name)...)
		slices.SortFunc(edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	}
	edits = slices.Compact(edits)
	edited := d.around.Read(source.Apply(d.Test.Text, edits))
	switch err = d.sameDirectives(edited, s, name); {
	case err != nil || s.Kind == symbol.Prefix:
	case s.Kind == symbol.Capture:
		err = d.sameCaptures(edited, s, name)
	default:
		err = d.sameBindings(edited, s, name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot become %s: %w", s.Name, name, err)
	}
	return edits, nil
}

func validName(kind symbol.Kind, name string) error {
	rest, more, rule := name, ".$", "letters, digits, '_', '.' and '$'"
	switch kind {
	case symbol.Capture:
		rest, more, rule = strings.TrimPrefix(name, "$"), "", "letters, digits and '_', after a '$' if it is global"
	case symbol.Prefix:
		more, rule = "-", "letters, digits, '_' and '-'"
	case symbol.Map, symbol.IRType:
		more, rule = "", "letters, digits and '_'"
	}
	if rest == "" || len(name) > ir.MaxLength || lastWord(rest, more) != rest || isDigit(rest[0]) || !isWordByte(rest[0], "") || kind == symbol.Prefix && rest[0] == '_' {
		return fmt.Errorf("%q is no valid name here: start with a letter, and use at most %d %s", clip(name, maxQuoted), ir.MaxLength, rule)
	}
	return nil
}

// sameBindings checks that the symbols of the renamed one's kind are grouped as before.
func (d *Document) sameBindings(edited *Document, renamed symbol.Symbol, name string) error {
	before, after := d.symbols(), edited.symbols()
	for i := range before.Len() {
		was := before.Symbol(i)
		if i >= after.Len() || after.Symbol(i).Kind != was.Kind || after.Symbol(i).Role != was.Role {
			return fmt.Errorf("line %d would be read differently", d.lineOf(was.Span.Start))
		}
		if was.Kind != renamed.Kind || string(was.Name) != name && !bytes.Equal(was.Name, renamed.Name) {
			continue
		}
		if before.Binding(i) != after.Binding(i) {
			return fmt.Errorf("the %s on line %d would refer to something else", was.Name, d.lineOf(was.Span.Start))
		}
		if was.Kind == symbol.Value && string(was.Name) == name && was.Place == corpus.InInput && d.shareFunction(was.Span.Start, renamed.Span.Start) {
			return fmt.Errorf("line %d has a %s in the same function", d.lineOf(was.Span.Start), name)
		}
	}
	return nil
}

// shareFunction reports whether no function starts between two offsets of one section. MLIR
// forbids a region to hide a value from around it, even one that it does not use.
func (d *Document) shareFunction(a, b int) bool {
	return d.Test.SectionAt(a) == d.Test.SectionAt(b) && len(d.definitionsIn(source.Span{Start: min(a, b), End: max(a, b)})) == 0
}

// inputNameIsFree refuses a value or an alias whose name a check may depend on.
func (d *Document) inputNameIsFree(i int) error {
	t, s := d.Test, d.symbols().Symbol(i)
	name := string(s.Name)
	switch {
	case s.Place != corpus.InInput:
		return fmt.Errorf("%s is what the tool prints, so no other name would match; capture it instead", name)
	case len(d.symbols().Definitions(i)) == 0:
		return ErrNothingToRename
	}
	language := t.Sections[t.SectionAt(s.Span.Start)].Language
	keepsNames := language != corpus.MLIR // MLIR's tools make up their own when they print
	if keepsNames && isDigit(name[0]) || language == corpus.MIR {
		return fmt.Errorf("the tools number %s themselves, so another name would shift those after it", name)
	}
	spellings := [][]byte{[]byte("%" + name), []byte(" " + name + ":")} // the second is a basic block's
	if !keepsNames {
		spellings = [][]byte{t.Text[s.Span.Start-1 : s.Span.End]}
	}
	for _, region := range t.Regions {
		text := region.In(t.Text)
		spells := slices.ContainsFunc(spellings, func(spelling []byte) bool { return bytes.Contains(text, spelling) })
		if spells && (keepsNames && region.Place == corpus.InCheck || bytes.Contains(text, []byte("expected-"))) {
			return fmt.Errorf("the tools print %s, and the check on line %d may depend on it", name, d.lineOf(region.Start))
		}
	}
	return nil
}
