package cli

import (
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/indexer"
	"litscope/store"
)

func init() { register(statusCommand) }

func statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status [flags] [PATH]",
		Short: "Say what is indexed, where, and whether a watcher runs",
		Args:  atMostOne,
	}
	all := command.Flags().Bool("all", false, "list every corpus in the cache")
	command.RunE = func(command *cobra.Command, args []string) error {
		if *all {
			cached, err := store.List()
			for _, corpus := range cached {
				say(command, "%8s  %s", humanize.Bytes(uint64(store.Size(corpus.Folder))), corpus.Root)
			}
			return err
		}
		c, err := corpusOf(args)
		if err != nil {
			return err
		}
		folder, err := store.Folder(c.Root)
		if err != nil {
			return err
		}
		selection, err := indexer.Select(command.Context(), c.Root, nil, indexer.Options{NoWatcher: lookup.Options(command).NoWatcher, NoUpdate: true})
		if err != nil {
			return err
		}
		defer selection.Close()
		say(command, "corpus   %s", c.Root)
		if view := selection.Targets[0].View; view.Index.ID() == 0 {
			say(command, "index    none yet; the first query builds it, from %s", render.Count(len(view.Files), "file"))
		} else {
			say(command, "index    %s; %d new or changed since, which queries read directly", render.Count(view.Index.Len(), "file"), len(view.Files))
		}
		say(command, "cache    %s (%s)", folder, humanize.Bytes(uint64(store.Size(folder))))
		if status, running := indexer.WatcherStatus(c.Root); running {
			say(command, "watcher  running, %s", status)
		} else {
			say(command, "watcher  not running; each query checks the files itself")
		}
		return lookup.Report(command, selection.Problems)
	}
	return command
}
