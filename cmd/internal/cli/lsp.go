package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/lsp"
	"litscope/internal/version"
)

func init() { register(lspCommand) }

func lspCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp [flags]",
		Short: "Serve an editor, as a language server for CHECK and RUN lines",
		Long: `Speak the Language Server Protocol on standard input and output. An editor starts this command.

A test runs only when you ask the editor for that. It then runs as the flags say, or without any the way it last ran.`,
		Example: "  litscope lsp --bin build/bin",
		Args:    cobra.NoArgs,
	}
	flags := addRunFlags(command)
	noRun := command.Flags().Bool("no-run", false, "never run a test, as for a tree that you do not trust")
	command.Flags().Bool("stdio", true, "the only transport; accepted since some editors pass it")
	command.RunE = func(command *cobra.Command, _ []string) error {
		options := lsp.Options{Version: version.String(), Index: lookup.Options(command), NoRun: *noRun, Timeout: time.Duration(flags.timeout)}
		if flags.any() {
			setup, err := flags.setup()
			if err != nil {
				return err
			}
			options.Setup = &setup
		}
		ctx, stop := untilSignal(command)
		defer stop()
		err := lsp.Serve(ctx, command.InOrStdin(), command.OutOrStdout(), options)
		if errors.Is(err, lsp.ErrNoShutdown) {
			return lookup.No // the protocol asks for status 1
		}
		return err
	}
	return command
}
