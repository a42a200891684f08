package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/corpus"
	"litscope/indexer"
	"litscope/store"
)

func init() { register(indexCommand) }

func indexCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "index [flags] [PATH]",
		Short: "Build or update the index now",
		Long:  "Build or update the index of the corpus that holds PATH. Queries do this by themselves when they need to.",
		Args:  atMostOne,
		RunE: func(command *cobra.Command, args []string) error {
			started := time.Now()
			c, err := corpusOf(args)
			if err != nil {
				return err
			}
			view, err := indexer.Update(command.Context(), c, lookup.Options(command))
			if errors.Is(err, store.ErrBusy) {
				return err
			}
			if err != nil {
				return fmt.Errorf("cannot write the index: %w; LITSCOPE_CACHE names another folder for it", err)
			}
			defer view.Index.Close()
			seconds := time.Since(started).Seconds()
			announce(command, fields{"corpus": c.Root, "indexed": view.Index.Len(), "seconds": seconds},
				"%s: %s indexed, in %.1f s", c.Root, render.Count(view.Index.Len(), "file"), seconds)
			unread, err := view.Unreadable(command.Context())
			if err != nil {
				return err
			}
			return lookup.Report(command, unread)
		},
	}
	addFormat(command)
	return command
}

// corpusOf opens the corpus that holds a command's optional PATH.
func corpusOf(args []string) (*corpus.Corpus, error) {
	dir, err := lookup.WorkingFolder()
	if err != nil {
		return nil, err
	}
	c, _, err := indexer.Locate(dir, append(args, ".")[0])
	return c, err
}
