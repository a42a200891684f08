package audit

import (
	"slices"
	"strings"

	"litscope/corpus/lit"
	"litscope/corpus/litconfig"
	"litscope/internal/source"
)

var unknownFeature = Rule{
	Name: "unknown-feature", Severity: Error,
	Summary: "A test never runs, because it requires a misspelt feature",
	Text: `A feature that nothing defines is never available, so lit reports the test as unsupported on every machine.

    // REQUIRES: fast-math      where the configuration has fast_math

The rule reports a feature that lit's configuration defines under no condition, if it is a slip for one that it does define. So a name such as "disabled" is left alone. The fix is not certain, since the test may fail once it runs: try it with --verify.`,
	check: func(p *pass) {
		if len(p.Script.Requires) == 0 || !p.role.Runs || p.role.SetAside() {
			return
		}
		settings := p.corpus.Settings.For(p.Path)
		features := &settings.Lit.Features
		const mostFeatures = 200 // each is compared with all that are defined
		tried := 0
		for _, condition := range p.Script.Requires {
			for _, feature := range condition.Features {
				tried++
				if tried > mostFeatures {
					return
				}
				if strings.Contains(feature.Text, "{{") || features.Has(feature.Text) != features.Rest || slices.Contains(settings.Features, feature.Text) {
					continue
				}
				meant := featureMeant(feature.Text, features, settings.Features)
				if meant != "" && needsFeature(condition, feature.Text) && !p.excused(feature.Span) {
					fix := rewrite("write "+meant, []source.Span{feature.Span}, meant)
					fix.ForTools = true
					p.report(feature.Span, "nothing defines the feature "+feature.Text+", so this test never runs; "+meant+" is defined", fix)
				}
			}
		}
	},
}

// needsFeature reports whether a condition fails without a feature, though all its others are available.
func needsFeature(condition lit.Condition, name string) bool {
	available := map[string]bool{}
	for _, feature := range condition.Features {
		available[feature.Text] = feature.Text != name
	}
	without := condition.HoldsWith(available)
	available[name] = true
	return !without && (condition.HoldsWith(available) || condition.HoldsWith(map[string]bool{name: true}))
}

// featureMeant returns the defined feature for which a name is a slip.
func featureMeant(name string, features *litconfig.Set, own []string) string {
	candidates := slices.Concat(features.Names(litconfig.Yes, litconfig.Unknown), own)
	for _, member := range features.Members {
		// For a family such as <target>-registered-target, the name supplies the member.
		before, ending, isFamily := strings.Cut(member.Name.Fill(func(string) string { return " " }), " -")
		if stem := strings.IndexAny(name, "-_"); isFamily && before == "" && stem > 0 && !strings.Contains(ending, " ") {
			candidates = append(candidates, name[:stem]+"-"+ending)
		}
	}
	loosely := strings.NewReplacer("-", "", "_", "", ".", "")
	for _, candidate := range candidates {
		const shortest = 5 // asan and msan are both meant
		switch {
		case candidate == name || strings.HasPrefix(candidate, "!") || digitsOf(candidate) != digitsOf(name):
		case strings.EqualFold(loosely.Replace(name), loosely.Replace(candidate)), candidate == "system-"+strings.ToLower(name):
			return candidate
		case len(candidate) >= shortest && slipBetween(name, candidate) != noSlip:
			return candidate
		}
	}
	return ""
}
