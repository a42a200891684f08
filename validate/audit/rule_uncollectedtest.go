package audit

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"litscope/corpus/lit"
	"litscope/corpus/litconfig"
)

var uncollectedTest = Rule{
	Name: "uncollected-test", Severity: Error,
	Summary: "A test never runs, because lit does not collect its suffix",
	Text: `lit runs only the files whose suffix is among those of its configuration, whatever they hold.

    config.suffixes = [".ll"]      and a file lost.lll with a RUN line

Rename the file, or add the suffix in a lit.local.cfg. The rule leaves alone a file that is excluded, one that another file names or that is named after a test, one that a build file beside it takes by its suffix, and one with a suffix such as .disabled. It needs the index, and a configuration whose suffixes can be read.`,
	check: func(p *pass) {
		if !p.role.Runs || !p.role.Written || p.role.SetAside() {
			return
		}
		settings := p.corpus.Settings.For(p.Path)
		read, suffix := settings.Lit, path.Ext(p.Path)
		if settings.Collects(p.Path).Truth != litconfig.No || read.ShTest.Truth != litconfig.Yes || read.Suffixes.Has(suffix).Truth != litconfig.No {
			return
		}
		collected := read.Suffixes.Names(litconfig.Yes, litconfig.Unknown)
		onPurpose := max(read.Hidden.Truth, read.Excludes.Has(path.Base(p.Path)).Truth) != litconfig.No || read.Unsupported.Truth == litconfig.Yes
		if onPurpose || !slices.ContainsFunc(collected, func(suffix string) bool { return !setsAside(suffix) }) || setsAside(suffix) {
			return
		}
		first := p.Script.Lines[slices.IndexFunc(p.Script.Lines, func(line lit.Line) bool { return line.Keyword == lit.Run })]
		facts := p.facts() // the files around it count too
		if !p.runsUnquoted() || p.accompanies(collected) || len(p.ForeignCalls()) > 0 || p.takenByBuildFile(suffix) || !facts.isUnnamed(p.Path) {
			return
		}
		message := "lit does not collect files that end in " + suffix
		if suffix == "" {
			message = "lit does not collect files without a suffix"
		}
		p.report(first.Span, message+", so this test never runs; it collects "+strings.Join(slices.Sorted(slices.Values(collected)), " "), nil)
	},
}

// setsAside reports whether a suffix says that its files are not meant to run as they are.
func setsAside(suffix string) bool {
	return slices.Contains([]string{".disabled", ".disable", ".dummy", ".ignore", ".off", ".old", ".skip", ".todo", ".broken", ".xfail",
		".in", ".inc", ".tmpl", ".template", ".gyb", ".j2", ".jinja"}, strings.ToLower(suffix))
}

// accompanies reports whether the file is named after a test, as a.c.result and the a.py that writes a.c are.
func (p *pass) accompanies(collected []string) bool {
	stem := strings.TrimSuffix(p.Path, path.Ext(p.Path))
	return slices.ContainsFunc(collected, func(suffix string) bool {
		_, err := p.corpus.Stat(stem + suffix)
		return err == nil || path.Ext(stem) == suffix
	})
}

// runsUnquoted tells a test from a script that writes tests, whose RUN lines stand in strings further down.
func (p *pass) runsUnquoted() bool {
	first := p.lineAt(p.Script.Lines[0].Span.Start)
	before := p.Text[first.Start:p.Script.Lines[0].Span.Start]
	return !bytes.ContainsAny(before, `'"`) && !bytes.Contains(p.Text[:first.Start], []byte(`"""`))
}

// takenByBuildFile reports whether a build system hands the files with a suffix to lit, which then runs them all the same.
func (p *pass) takenByBuildFile(suffix string) bool {
	for folder, steps := path.Dir(p.Path), 0; steps < 4; folder, steps = path.Dir(folder), steps+1 {
		for _, name := range []string{"BUILD", "BUILD.bazel", "CMakeLists.txt"} {
			text, _ := p.corpus.Read(path.Join(folder, name)) // most folders have none
			if suffix != "" && (bytes.Contains(text, []byte("*"+suffix+`"`)) || bytes.Contains(text, []byte(`"`+suffix[1:]+`"`))) {
				return true
			}
		}
	}
	return false
}
