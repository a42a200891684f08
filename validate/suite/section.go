package suite

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/internal/source"
	"litscope/validate/execute"
)

// narrow makes a planned test run only the sections that hold its Lines.
func (p *Plan) narrow(t *Planned) error {
	c, lines := p.Corpus, p.Lines[t.Path]
	text, err := c.Read(t.Path)
	if err != nil {
		return err
	}
	p.Sections[t.Path], err = onlySections(c.NewTest(t.Path, text, nil), lines)
	if err != nil {
		return fmt.Errorf("%s:%d: %w", t.Path, lines[0], err)
	}
	// A section that only provokes a diagnostic gives FileCheck nothing to read.
	config := *t.Config
	config.Env = maps.Clone(config.Env)
	if config.Env == nil {
		config.Env = execute.Environment{}
	}
	config.Env["FILECHECK_OPTS"] += " --allow-empty"
	t.Config = &config
	return nil
}

// onlySections empties every line of a test but lit's, and those of the sections that hold some lines. No line moves.
func onlySections(test *corpus.Test, wanted []int) ([]byte, error) {
	lines := source.NewLines(test.Text)
	last := lines.Position(max(len(test.Text)-1, 0)).Line
	chosen := map[int]bool{}
	for _, line := range wanted {
		if line > last {
			return nil, fmt.Errorf("the file ends at line %d", last)
		}
		chosen[test.SectionAt(lines.Span(line).Start)] = true
	}
	if !slices.ContainsFunc(test.Commands, func(command lit.Command) bool { return strings.Contains(command.Quoted, "-split-input-file") }) || test.Sections[len(test.Sections)-1].Part != "" {
		return nil, errors.New("only a test that --split-input-file cuts at // ----- has sections to run; leave out the line")
	}
	forLit := map[int]bool{}
	for _, line := range test.Script.Lines {
		forLit[line.Number] = true
	}
	first := slices.Min(slices.Collect(maps.Keys(chosen)))
	var text []byte
	for number := 1; number <= last; number++ {
		line := lines.Span(number)
		section := test.SectionAt(line.Start)
		opensAll := section == first && section > 0 && line.Start == test.Sections[section].Start // its marker would make an empty section
		if forLit[number] || chosen[section] && !opensAll {
			text = append(text, line.In(test.Text)...)
		}
		text = append(text, '\n')
	}
	return append(text, standIns(test, chosen)...), nil
}

// standIns returns a directive that always holds for each prefix that only other sections use, since FileCheck refuses an unused one.
func standIns(test *corpus.Test, chosen map[int]bool) []byte {
	used := map[string]bool{}
	for _, d := range test.Directives {
		prefix := string(d.Prefix.In(test.Text))
		used[prefix] = used[prefix] || chosen[test.SectionAt(d.Prefix.Start)]
	}
	marker := "//"
	if test.Language == corpus.LLVM {
		marker = ";"
	}
	var text bytes.Buffer
	for _, prefix := range slices.Sorted(maps.Keys(used)) {
		if !used[prefix] {
			fmt.Fprintf(&text, "%s %s-NOT: no-such{{-}}text-in-any-output\n", marker, prefix)
		}
	}
	return text.Bytes()
}
