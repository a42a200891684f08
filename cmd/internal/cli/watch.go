package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/indexer"
	"litscope/store"
)

func init() { register(watchCommand) }

func watchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "watch [flags] [PATH]",
		Short: "Run the watcher in the foreground, or stop it",
		Long: `The watcher tells queries what has changed, which spares them a look at every file.
On a large corpus it starts by itself and leaves when idle; LITSCOPE_WATCH=off keeps
queries from starting or asking it. Answers are the same either way.`,
		Args: atMostOne,
	}
	addFormat(command)
	stop := command.Flags().Bool("stop", false, "stop the watcher, if one runs")
	command.RunE = func(command *cobra.Command, args []string) error {
		c, err := corpusOf(args)
		if c == nil || err != nil && !*stop {
			return err
		}
		cache, err := store.Folder(c.Root)
		if err != nil && !*stop {
			return err
		}
		stopped, err := indexer.StopWatchers(cache)
		if err != nil || *stop {
			if stopped {
				announce(command, fields{"corpus": c.Root, "watcher": false}, "stopped the watcher of %s", c.Root)
			} else if err == nil && render.IsTerminal(command.OutOrStdout()) {
				announce(command, fields{"corpus": c.Root, "watcher": false}, "no watcher runs for %s", c.Root)
			}
			return err
		}
		ctx, release := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer release()
		return lookup.Watch(ctx, c.Root, 0, func() {
			announce(command, fields{"corpus": c.Root, "watcher": true}, "watching %s; Ctrl-C stops", c.Root)
		})
	}
	return command
}
