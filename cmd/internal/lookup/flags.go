package lookup

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	choices []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "string" }

func (c choice) Set(value string) error {
	if !slices.Contains(c.choices, value) {
		return errors.New("use one of " + strings.Join(c.choices, ", "))
	}
	*c.value = value
	return nil
}

// AddChoice adds a flag that takes one of the choices, the first by default, with its completion.
func AddChoice(command *cobra.Command, value *string, name, usage string, choices ...string) {
	*value = choices[0]
	command.Flags().Var(choice{value, choices}, name, usage+": "+strings.Join(choices, ", "))
	OfferValues(command, name, choices...)
}

// choices is a flag that takes some of a few words, with commas between them or by being repeated.
type choices struct {
	values  *[]string
	allowed []string
}

func (c choices) String() string { return strings.Join(*c.values, ",") }
func (c choices) Type() string   { return "strings" }

func (c choices) Set(list string) error {
	for word := range strings.SplitSeq(list, ",") {
		if err := (choice{&word, c.allowed}).Set(word); err != nil {
			return err
		}
		*c.values = append(*c.values, word)
	}
	return nil
}

// AddChoices adds a flag that takes any number of the allowed words, with its completion.
func AddChoices(command *cobra.Command, values *[]string, name, usage string, allowed ...string) {
	command.Flags().Var(choices{values, allowed}, name, usage+": "+strings.Join(allowed, ", "))
	OfferValues(command, name, allowed...)
}

// OfferValues completes a flag's value in the shell.
func OfferValues(command *cobra.Command, flag string, values ...string) {
	if isResident {
		return // cobra would keep each command for good
	}
	if err := command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(err) // there is no such flag
	}
}

// AddColor adds --color, whose value is for render.NewStyle.
func AddColor(command *cobra.Command, value *string) {
	AddChoice(command, value, "color", "`when` to use colours", "auto", "always", "never")
}
