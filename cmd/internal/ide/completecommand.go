package ide

import (
	"maps"
	"slices"
	"strings"

	"litscope/corpus/lit"
	"litscope/corpus/symbol"
)

var substitutions = [...][2]string{
	{"%s", "this file"},
	{"%t", "a temporary path of this test's own"},
	{"%S", "the folder of this file"},
	{"%p", "the same as %S"},
	{"%T", "the folder of %t"},
	{"%basename_t", "the last part of %t, without .tmp"},
	{"%/s", "%s with forward slashes"},
	{"%/t", "%t with forward slashes"},
	{"%/S", "%S with forward slashes"},
	{"%{s:real}", "%s with its symbolic links resolved"},
	{"%{pathsep}", "what separates the folders in PATH"},
	{"%{fs-sep}", "what separates the parts of a path"},
	{"%(line)", "the number of this line"},
	{"%if", "%if FEATURE %{ text %} %else %{ text %}"},
	{"%%", "a percent sign"},
}

// offerInCommand offers substitutions after a "%", and passes in a flag or a pipeline.
func (d *Document) offerInCommand(c *Completion, before string, offset int) {
	if word := lastWord(before, "{-"); strings.HasSuffix(before[:len(before)-len(word)], "%") {
		c.begin(offset, "%"+word)
		d.offerSubstitutions(c)
		return
	}
	word := lastWord(before, "-")
	lead := before[:len(before)-len(word)]
	isFlag := strings.HasPrefix(word, "-") && strings.HasSuffix(lead, " ")
	inPipeline := strings.Contains(lead, "pass") && strings.ContainsAny(lead[max(len(lead)-1, 0):], `=(,'"`)
	if stage := lead[strings.LastIndexByte(lead, '|')+1:]; (isFlag || inPipeline) && !strings.Contains(stage, "FileCheck") {
		c.begin(offset, strings.TrimLeft(word, "-"))
		d.offerNames(c, symbol.Pass, func(string) bool { return true })
	}
}

func (d *Document) offerSubstitutions(c *Completion) {
	for _, step := range d.Test.Script.Steps {
		if step.Keyword == lit.Define && step.Span.End < c.Span.Start {
			c.offer(Candidate{Kind: SubstitutionCandidate, Label: step.Name.Text, Detail: clip(step.Body().Text, maxQuoted)})
		}
	}
	for _, builtin := range substitutions {
		c.offer(Candidate{Kind: SubstitutionCandidate, Label: builtin[0], Detail: builtin[1]})
	}
	settings := d.around.Corpus.Settings.For(d.Test.Path)
	for _, name := range slices.Sorted(maps.Keys(settings.Substitutions)) {
		c.offer(Candidate{Kind: SubstitutionCandidate, Label: name, Detail: clip(settings.Substitutions[name], maxQuoted)})
	}
	for _, configured := range settings.Lit.Substitutions {
		if strings.HasPrefix(configured.Name, "%") {
			c.offer(Candidate{Kind: SubstitutionCandidate, Label: configured.Name, Detail: clip(configured.Value.String(), maxQuoted)})
		}
	}
	for _, command := range d.Test.Commands {
		for _, unknown := range command.Unknown {
			if unknown.Span.Start != c.Span.Start {
				c.offer(Candidate{Kind: SubstitutionCandidate, Label: unknown.Text, Detail: "from lit's configuration"})
			}
		}
	}
}
