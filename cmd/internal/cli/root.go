// Package cli is the command litscope, with a file for each subcommand.
package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
)

var commands = []func() *cobra.Command{lookup.Refs, lookup.Defs}

// register adds a subcommand. Each file calls it for its own.
func register(command func() *cobra.Command) { commands = append(commands, command) }

// Root returns the command litscope.
func Root() *cobra.Command {
	root := &cobra.Command{
		Use:   "litscope",
		Short: "Search, run and audit lit tests",
		Long: `litscope searches, runs and audits the lit tests of LLVM, MLIR and their kin.
It needs no set-up: stand in a test tree and try 'litscope refs NAME'.`,
		SuggestionsMinimumDistance: 2,
		Args:                       cobra.ArbitraryArgs,
		RunE: func(root *cobra.Command, args []string) error {
			if len(args) == 0 {
				return root.Help()
			} else if near := root.SuggestionsFor(args[0]); len(near) > 0 {
				return fmt.Errorf("there is no command %q; did you mean %s?", args[0], strings.Join(near, " or "))
			}
			return lookup.Usage(root, "there is no command %q", args[0])
		},
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}

// atMostOne checks that a command has no second argument.
func atMostOne(command *cobra.Command, args []string) error {
	if len(args) > 1 {
		return lookup.Usage(command, "%q is one argument too many", args[1])
	}
	return nil
}
