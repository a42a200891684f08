package cli

import (
	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/filecheck"
)

func init() { register(checkCommand) }

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:                   "check CHECK-FILE [FileCheck's flags]",
		Short:                 "Match an input against CHECK lines, as FileCheck does",
		Long:                  filecheck.Help,
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE: func(command *cobra.Command, args []string) error {
			if status := filecheck.Process(command.CommandPath(), args).Run(command.Context()); status != 0 {
				return lookup.Exit(status)
			}
			return nil
		},
	}
}
