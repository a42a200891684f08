package cli

import (
	"os"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/mcp"
	"litscope/indexer"
	"litscope/internal/version"
)

func init() { register(mcpCommand) }

func mcpCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp [flags] [FOLDER]",
		Short: "Serve a coding agent, over the Model Context Protocol",
		Long: `Speak the Model Context Protocol on standard input and output, for the tests in FOLDER. An agent starts this command.

The agent can search, read and audit tests. It can run them only if --bin or --build names their
tools. It gets diffs, and no test is written through the server.`,
		Example: "  litscope mcp --bin build/bin mlir/test",
		Args:    atMostOne,
	}
	flags := addRunFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		options := mcp.Options{Version: version.String(), Index: lookup.Options(command), Request: fullRequest()}
		options.Index.Hurry = true
		dir, err := lookup.WorkingFolder()
		if err != nil {
			return err
		}
		c, path, err := indexer.Locate(dir, append(args, ".")[0])
		if err != nil {
			return err
		}
		_, notFile := c.Stat(path)
		if notFile == nil {
			return lookup.Usage(command, "%s is no folder", args[0])
		}
		options.Folder = c.Abs(path)
		options.RunFlags, err = flags.spell()
		if err != nil {
			return err
		}
		options.Program, err = os.Executable()
		if err != nil {
			return err
		}
		ctx, stop := untilSignal(command)
		defer stop()
		return mcp.Serve(ctx, command.InOrStdin(), command.OutOrStdout(), options)
	}
	return command
}

// spell returns the flags for a command in another folder, or none if they name no tools.
func (f *runFlags) spell() (flags []string, err error) {
	setup, err := f.setup()
	if err != nil || len(setup.Bin) == 0 && setup.Build == "" {
		return nil, err
	}
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, "--"+name+"="+value)
			}
		}
	}
	for _, folder := range setup.Bin {
		flags = append(flags, "--bin="+folder) // an empty one stands for PATH, and keeps out the tools of the last run
	}
	add("build", setup.Build)
	add("lit", setup.Lit)
	add("param", setup.Params...)
	add("feature", setup.Features...)
	add("real", setup.Real...)
	add("subst", f.substitutions...)
	add("timeout", f.timeout.String())
	return flags, nil
}
