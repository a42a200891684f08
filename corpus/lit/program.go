package lit

import "strings"

// A Program is a stage seen through the "not" and "env" in front of it.
type Program struct {
	Args      []Word     // the program and its arguments; empty after a bare "env" or "not"
	Negations []Negation // outermost first
	Env       []EnvChange
}

// A Negation is one way to expect that a program does not succeed.
type Negation uint8

// The negations.
const (
	AnyFailure   Negation = iota // "!", for which a crash will do
	CleanFailure                 // "not", for which it won't
	Crash                        // "not --crash"
)

// An EnvChange sets or unsets a variable. Unsetting the name "" unsets them all.
type EnvChange struct {
	Name, Value string
	Unset       bool
}

// Unwrap takes each leading "not", "!" and "env" off a stage's arguments.
func Unwrap(args []Word) (p Program) {
	for len(args) > 0 {
		switch ToolName(args[0].Text) {
		case "not", "!":
			negation := AnyFailure
			if len(args) > 1 && args[1].Text == "--crash" {
				negation, args = Crash, args[1:]
			} else if args[0].Text != "!" {
				negation = CleanFailure
			}
			p.Negations, args = append(p.Negations, negation), args[1:]
		case "env":
			changes, rest := ReadEnvChanges(p.Env, args[1:])
			if args[0].Text != "env" && len(rest) > 0 && strings.HasPrefix(rest[0].Text, "-") { // a flag that only the system's env has
				p.Args = args
				return p
			}
			p.Env, args = changes, rest
		default:
			p.Args = args
			return p
		}
	}
	return p
}

// ReadEnvChanges appends the leading NAME=VALUE, "-u NAME" and "-i" of args to
// changes, and returns the arguments after them.
func ReadEnvChanges(changes []EnvChange, args []Word) ([]EnvChange, []Word) {
	for ; len(args) > 0; args = args[1:] {
		switch name, value, assigns := strings.Cut(args[0].Text, "="); {
		case assigns:
			changes = append(changes, EnvChange{Name: name, Value: value})
		case name == "-i":
			changes = append(changes, EnvChange{Unset: true})
		case name == "-u" && len(args) > 1:
			args = args[1:]
			changes = append(changes, EnvChange{Name: args[0].Text, Unset: true})
		case name == "-u": // lit does not mind that it has no name
		default:
			return changes, args
		}
	}
	return changes, nil
}

// ToolName returns a program's name without its folder or ".exe".
func ToolName(program string) string {
	return strings.TrimSuffix(program[strings.LastIndexAny(program, `/\`)+1:], ".exe")
}

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i := range words {
		texts[i] = words[i].Text
	}
	return texts
}
