// Package cli is the command litscope, with a file for each subcommand.
package cli

import (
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
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}
