package ide

import (
	"errors"
	"fmt"
	"strings"

	"litscope/corpus"
	"litscope/corpus/symbol"
)

// captureIsOurs refuses a capture that is also named where no edit reaches.
func (d *Document) captureIsOurs(i int) error {
	t, s := d.Test, d.symbols().Symbol(i)
	for _, occurrence := range d.symbols().Occurrences(i) {
		start := d.symbols().Symbol(occurrence).Span.Start
		for at := 0; at < len(t.Calls) && t.PlaceAt(start) == corpus.InRun; at++ {
			call := &t.Calls[at]
			for _, define := range call.Options.Defines {
				if word, written := call.Word(define); written && d.isOwn(call) && word.Span.Holds(start) && !t.Reads(call) {
					return fmt.Errorf("line %d defines %s for another check file", call.Line, s.Name)
				}
			}
		}
	}
	return d.unusedInFlags(string(s.Name))
}

// unusedInFlags refuses a name in the pattern of an --implicit-check-not or the expression of a -D, where nothing is bound.
func (d *Document) unusedInFlags(name string) error {
	for i := range d.Test.Calls {
		call := &d.Test.Calls[i]
		var patterns []string
		for _, not := range call.Options.ImplicitNots {
			_, blocks, _ := strings.Cut(not.Value, "[[")
			patterns = append(patterns, blocks)
		}
		for _, define := range call.Options.Defines {
			if head, expression, _ := strings.Cut(define.Value, "="); strings.HasPrefix(head, "#") {
				patterns = append(patterns, expression)
			}
		}
		if hasWord(strings.Join(patterns, " "), name) {
			return fmt.Errorf("%s is also in a flag of %s", name, d.describeCall(call))
		}
	}
	return nil
}

// sameCaptures checks that under every call each use takes its value from where it did.
func (d *Document) sameCaptures(edited *Document, renamed symbol.Symbol, name string) error {
	if err := d.unusedInFlags(name); err != nil {
		return err
	}
	before, isTaken := d.symbols(), false
	for i := range before.Len() {
		// FileCheck ties a number's name to one format for the whole file, and lets no string share it.
		if s := before.Symbol(i); s.Kind == symbol.Capture && s.Place != corpus.InDead && string(s.Name) == name {
			if isTaken = true; s.Numeric() || renamed.Numeric() {
				return fmt.Errorf("line %d has a %s, and a number cannot share its name", d.lineOf(s.Span.Start), name)
			}
		}
	}
	changesReach := (name[0] == '$') != (renamed.Name[0] == '$')
	for i := range d.Test.Calls {
		call := &d.Test.Calls[i]
		// To a name that is new in the file only a -D flag can give or take a definition.
		if !d.Test.Reads(call) || !isTaken && !changesReach && len(call.Options.Defines) == 0 {
			continue
		}
		err := d.sameUses(edited.symbols(), i, call.Options.EnableVarScope)
		if err == nil && changesReach { // lit's configuration may turn scoping on, unseen
			err = d.sameUses(edited.symbols(), i, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *Document) sameUses(after *symbol.File, call int, scoped bool) (err error) {
	if after.Len() != d.symbols().Len() {
		return errors.New("the patterns would be read differently")
	}
	var definitions []int
	d.symbols().Captures(call, scoped, func(_, definition int) { definitions = append(definitions, definition) })
	after.Captures(call, scoped, func(use, definition int) {
		if definitions[0] != definition && err == nil {
			fate := "lose its definition"
			if definition == symbol.Outside {
				fate = "take its value from a flag"
			} else if definition >= 0 {
				fate = fmt.Sprint("take its value from line ", d.lineOf(d.symbols().Symbol(definition).Span.Start))
			}
			err = fmt.Errorf("the use on line %d would then %s", d.lineOf(d.symbols().Symbol(use).Span.Start), fate)
		}
		definitions = definitions[1:]
	})
	return err
}
