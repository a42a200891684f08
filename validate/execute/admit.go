package execute

import (
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/internal/source"
	"litscope/store/results"
)

// admit gives a verdict at once to a test that is not to run.
func (r *runner) admit(test *corpus.Test) (expectsFailure, runnable bool) {
	script, config := test.Script, r.Config
	problems := slices.Clone(script.Problems)
	those := func(conditions []lit.Condition, features []string, want bool) (texts []string) {
		for _, condition := range conditions {
			holds, err := condition.Holds(features)
			if err != nil {
				problems = append(problems, lit.Problem{Span: condition.Span, Message: err.Error()})
			} else if holds == want {
				texts = append(texts, condition.Text)
			}
		}
		return texts
	}
	lacking := those(script.Requires, config.Features, false)
	excluding := those(script.Unsupported, config.withTriple(script.Unsupported), true)
	failing := those(script.XFails, config.withTriple(script.XFails), true)
	beyondLimit := len(config.LimitTo) > 0 && len(those(script.Requires, config.withoutLimit(), false)) == 0
	undecided := config.undecided(test)
	unsupported := func(why string) { r.stop(results.Unsupported, results.Failure{Cause: results.Features, Message: why}) }
	switch {
	case config.Unsupported:
		unsupported("lit's configuration turns its folder off")
	case config.OwnFormat != "":
		r.stop(results.Unresolved, results.Failure{Cause: results.BadScript, Message: "the format " + config.OwnFormat + " judges this test in its own way, which only lit can run"})
	case len(problems) > 0:
		r.refuse(test, problems[0])
	case !test.Role().Runs && len(config.Preamble) == 0:
		r.stop(results.Unresolved, results.Failure{Cause: results.BadScript, Message: "the file has no RUN: line"})
	case undecided != nil:
		r.stop(results.Unresolved, *undecided)
	case len(lacking) > 0:
		unsupported("requires " + strings.Join(lacking, ", "))
	case len(excluding) > 0:
		unsupported("is unsupported with " + strings.Join(excluding, ", "))
	case beyondLimit:
		unsupported("requires none of " + strings.Join(config.LimitTo, ", ") + ", to which the suite is limited")
	}
	return len(failing) > 0, r.Status == ""
}

// withTriple adds the features that lit, up to version 15, finds in the target triple.
func (c *Config) withTriple(conditions []lit.Condition) []string {
	features := slices.Clip(c.Features)
	for _, condition := range conditions {
		for _, feature := range condition.Features {
			if c.LitVersion <= 15 && strings.Contains(c.Triple, feature.Text) {
				features = append(features, feature.Text)
			}
		}
	}
	return features
}

func (c *Config) withoutLimit() []string {
	return slices.DeleteFunc(slices.Clone(c.Features), func(feature string) bool { return slices.Contains(c.LimitTo, feature) })
}

// expand returns the commands to run, after those of the suite's preamble, or else why lit would refuse them.
func (r *runner) expand(test *corpus.Test, paths *lit.Paths) ([]lit.Command, []lit.Problem) {
	var script lit.Script
	for _, command := range r.Config.Preamble {
		for _, step := range lit.Parse([]byte(string(lit.Run) + " " + command)).Steps {
			step.Line, step.Span = 0, source.Span{}
			script.Steps = append(script.Steps, step)
		}
	}
	script.Steps = append(script.Steps, test.Script.Steps...)
	paths.NoTempFolder = r.Config.LitVersion >= 22
	commands, problems := script.Expand(lit.Env{
		Paths: paths, Features: r.Config.Features, Substitutions: r.Config.Substitutions, Recursion: r.Config.Recursion,
	})
	if r.Rewrite != nil {
		commands = r.Rewrite(commands)
	}
	for _, command := range commands {
		if command.Malformed != "" && !r.Config.ExternalShell {
			problems = append(problems, lit.Problem{Span: command.Span, Message: command.Malformed})
		}
		if paths.NoTempFolder && slices.ContainsFunc(command.Unknown, func(w lit.Word) bool { return strings.HasPrefix(w.Text, "%T") }) {
			problems = append(problems, lit.Problem{Span: command.Span, Message: "lit 22 has no %T; make a folder from %t"})
		}
	}
	return commands, problems
}

// environment adds the test's name as lit gives it, from version 22.
func (r *runner) environment() Environment {
	config := r.Config
	if 0 < config.LitVersion && config.LitVersion < 22 {
		return config.Env
	}
	name := r.Path
	if config.Suite != "" && len(config.Files) > 1 { // the second lies at the top of the suite's sources
		inSuite, _ := filepath.Rel(filepath.Dir(config.Files[1]), r.Corpus.Abs(r.Path))
		name = config.Suite + " :: " + filepath.ToSlash(inSuite)
	}
	return config.Env.with([]lit.EnvChange{{Name: "LIT_CURRENT_TESTCASE", Value: name}})
}
