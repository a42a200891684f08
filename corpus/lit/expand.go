package lit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"litscope/internal/source"
)

// Env is what lit's configuration gives a test.
type Env struct {
	// Paths is nil for static reading. That keeps %s, %S, %t and %T as they are,
	// turns their other spellings into those, and takes both branches of %if.
	Paths         *Paths
	Features      []string
	Substitutions []Substitution // applied in order, after the test's own and before lit's
	Recursion     int            // how many more times substitutions apply to their own results
}

// A Substitution replaces each Name in a command with Value.
type Substitution struct {
	Name, Value string
	// Find, if set, finds the matches of a Name that is a regex.
	Find func(text string) []Replacement `json:"-"`
}

// A Replacement is one match of a regex substitution, and the text to put there.
type Replacement struct {
	Span source.Span
	With string
}

// Literal orders plain substitutions so that %clang does not hide %clang_cc1.
func Literal(values map[string]string) (substitutions []Substitution) {
	if len(values) == 0 {
		return nil
	}
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(values), longestFirst) {
		substitutions = append(substitutions, Substitution{Name: name, Value: values[name]})
	}
	return substitutions
}

// A Command is a RUN line with its continuations, after substitution.
type Command struct {
	Line       int         // of its first RUN line
	Span       source.Span // from the first "RUN:" to the end of the last line
	Text       string
	Quoted     string // Text for a POSIX shell, with quotes around the paths that need them
	Pipelines  []Pipeline
	Malformed  string      // why lit's internal shell would refuse Text, if it would
	Unknown    []Word      // what looks like a substitution that nobody defines
	Conditions []Condition // those of its %if, in static reading
}

// Stages yields the stages of all the command's pipelines.
func (c *Command) Stages(yield func(Stage) bool) {
	for _, pipeline := range c.Pipelines {
		for _, stage := range pipeline.Stages {
			if !yield(stage) {
				return
			}
		}
	}
}

// MaxGrowth is how many bytes substitutions may add to the commands of one test.
const MaxGrowth = 4 << 20

// Expand substitutes and parses each command. In static reading a RUN line
// with %if gives several commands. One that is left empty gives none.
func (s *Script) Expand(env Env) (commands []Command, problems []Problem) {
	e := expander{Env: env, room: MaxGrowth}
	commands = make([]Command, 0, len(s.Steps))
	for i := range s.Steps {
		step := &s.Steps[i]
		var err error
		if step.Keyword == Run {
			commands, err = e.appendCommands(commands, step)
		} else {
			err = e.define(step)
		}
		if e.room < 0 {
			message := fmt.Sprintf("substitutions add more than %d MB to this test's commands; look for definitions that multiply each other", MaxGrowth>>20)
			return commands, append(problems, Problem{step.Span, message})
		} else if err != nil {
			problems = append(problems, Problem{step.Span, err.Error()})
		}
	}
	return commands, problems
}

type expander struct {
	Env
	defined map[string]definition
	room    int // how much more the commands may grow
}

// A definition's value can use only the definitions of lower rank, made before it.
type definition struct {
	value traced
	rank  int
}

func (e *expander) define(step *Step) error {
	name := step.Name.Text
	if e.defined == nil {
		e.defined = map[string]definition{}
	}
	old, defined := e.defined[name]
	configured := slices.IndexFunc(e.Substitutions, func(s Substitution) bool { return s.Name == name })
	holders := 0
	for _, s := range e.Substitutions {
		if strings.Contains(s.Name, name) {
			holders++
		}
	}
	if holders > 1 || holders == 1 && configured < 0 {
		return fmt.Errorf("%s is part of the pattern of another substitution, so lit can't tell which is meant", name)
	}
	if !defined {
		old.rank = len(e.defined)
	}
	if step.Keyword == Redefine && !defined && configured >= 0 {
		e.Substitutions = slices.Clone(e.Substitutions)
		e.Substitutions[configured] = Substitution{Name: name, Value: step.body.text}
		return nil
	}
	e.defined[name] = definition{hidePercents(step.body), old.rank}
	switch {
	case step.Keyword == Define && (defined || configured >= 0):
		return fmt.Errorf("%s is already defined; use REDEFINE: to change it", name)
	case step.Keyword == Redefine && !defined && e.Paths != nil: // static reading can't see lit's configuration
		return fmt.Errorf("%s is not defined yet; use DEFINE: to add it", name)
	}
	return nil
}

func (e *expander) appendCommands(commands []Command, step *Step) (_ []Command, err error) {
	forms := []traced{hidePercents(step.body)}
	var conditions []Condition
	if strings.Contains(forms[0].text, "%if ") {
		forms, conditions, err = e.resolveBranches(forms[0])
	}
	for _, text := range forms {
		text = e.substitute(text)
		for round := 0; e.Recursion > 0 && err == nil && e.room >= 0; round++ {
			var again []traced
			again, _, err = e.resolveBranches(text)
			before := text.text
			if text = e.substitute(again[0]); text.text == before {
				break
			} else if round == e.Recursion {
				err = fmt.Errorf("substitutions still apply after the %d rounds that the configuration allows", e.Recursion)
			}
		}
		if e.room < 0 {
			break
		}
		command := Command{Line: step.Line, Span: step.Span, Conditions: conditions}
		text = showPercents(e.substituteBuiltins(text, &command.Unknown)).trim()
		if command.Text, command.Quoted = text.text, quoted(text); command.Text != "" {
			command.Pipelines, command.Malformed = parseShell(text)
			commands, conditions = append(commands, command), nil
		}
	}
	return commands, err
}

// substitute applies the test's definitions, then the configured substitutions.
func (e *expander) substitute(text traced) traced {
	if len(e.defined) > 0 {
		text = e.substituteDefined(text, len(e.defined))
	}
	for _, s := range e.Substitutions {
		if s.Find != nil {
			text = e.substituteMatches(text, s.Find(text.text))
		} else if s.Name != "" && e.room >= 0 {
			text = text.replace(s.Name, len(text.text)+e.room, func(rest traced) (int, traced) {
				return len(s.Name), e.inserted(rest.cut(0, len(s.Name)), s.Value)
			})
		}
	}
	return text
}

func (e *expander) substituteDefined(text traced, below int) traced {
	return text.replace("%{", math.MaxInt, func(rest traced) (int, traced) {
		name := bracedName(rest.text)
		d, found := e.defined[name]
		if !found || d.rank >= below || e.room < 0 {
			return 0, traced{}
		}
		value := e.substituteDefined(d.value, d.rank)
		e.room -= len(value.text) + len(name) // at each level, since each copies it; an empty value costs time too
		return len(name), value
	})
}

func (e *expander) substituteMatches(text traced, matches []Replacement) traced {
	if len(matches) == 0 {
		return text
	}
	var out joiner
	copied := 0
	for _, match := range matches {
		if e.room < 0 {
			break
		}
		out.add(text.cut(copied, match.Span.Start))
		out.add(e.inserted(text.cut(match.Span.Start, match.Span.End), match.With))
		copied = match.Span.End
	}
	out.add(text.from(copied))
	return out.joined()
}

func (e *expander) inserted(replaced traced, value string) traced {
	e.room -= len(value)
	return hidePercents(standingFor(replaced.span(), value))
}

// hiddenPercent stands for %% while substitutions apply. No argument can hold a NUL.
const hiddenPercent = "\x00"

func hidePercents(text traced) traced { return swap(text, "%%", hiddenPercent) }

func showPercents(text traced) traced { return swap(text, hiddenPercent, "%") }

func swap(text traced, old, with string) traced {
	return text.replace(old, math.MaxInt, func(rest traced) (int, traced) {
		return len(old), standingFor(rest.cut(0, len(old)).span(), with)
	})
}
