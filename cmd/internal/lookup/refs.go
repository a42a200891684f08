package lookup

import (
	"github.com/spf13/cobra"

	"litscope/cmd/internal/render"
	"litscope/indexer"
	"litscope/query"
	"litscope/query/syntax"
)

// Refs returns the command refs.
func Refs() *cobra.Command {
	command, _ := nameCommand("refs", query.Refs)
	command.Short = "Show every line that mentions a name"
	command.Long = `Show every line that holds NAME as a whole word, in the files that ripgrep would
search. PATH is the working folder by default. The index builds and refreshes itself.

With --at, follow the one binding at a place, and not its namesakes.

The exit status is 0 on a match, 1 on none and 2 on an error.`
	command.Example = `  litscope refs IV1
  litscope refs scf.for mlir/test -l
  litscope refs --format=vimgrep -- -O2
  litscope refs --at tile.mlir:22:31`
	return command
}

// Defs returns the command defs.
func Defs() *cobra.Command {
	command, search := nameCommand("defs", query.Defs)
	search.Describe = true
	command.Short = "Show where a name is defined"
	command.Long = `Show the lines that define NAME: as a capture, an SSA value, a function, an alias or
a check prefix. A sigil picks the kind: [[IV1]], %arg0, @main, #map.

With --at, show the definition that the use at a place resolves to.`
	command.Example = `  litscope defs IV1
  litscope defs --at tile.mlir:25`
	return command
}

func nameCommand(field string, queryFor func(name string) syntax.Node) (*cobra.Command, *Search) {
	command := &cobra.Command{Use: field + " [flags] NAME [PATH...]", ValidArgsFunction: completeName}
	search := NewSearch(command)
	at := command.Flags().String("at", "", "follow the binding at `FILE:LINE[:COL]`; without COL, a NAME can pick among the line's")
	command.RunE = func(command *cobra.Command, args []string) error {
		if *at != "" {
			return search.runAt(field, *at, args)
		} else if err := NeedsArgument("NAME")(command, args); err != nil {
			return err
		}
		return search.Run(queryFor(args[0]), field+":"+args[0], args[1:])
	}
	command.Args = cobra.ArbitraryArgs
	return command, search
}

func completeName(command *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return CompleteWith(command, func(selection *indexer.Selection) ([]string, error) {
		return query.Complete(command.Context(), selection, prefix, MaxCompletions)
	})
}

// MaxCompletions is the number of names offered to the shell.
const MaxCompletions = 200

// CompleteWith offers the shell names from the working folder, and never makes it wait for an index.
func CompleteWith(command *cobra.Command, names func(*indexer.Selection) ([]string, error)) ([]string, cobra.ShellCompDirective) {
	options := Options(command)
	options.NoUpdate, options.Symbols, options.Warn = true, true, nil
	selection, err := Select(command, nil, options)
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	defer selection.Close()
	found, err := names(selection)
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	for i := range found {
		found[i] = render.Style{Safe: true}.Text(found[i])
	}
	return found, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
