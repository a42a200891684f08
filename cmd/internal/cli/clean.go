package cli

import (
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/store"
	"litscope/store/results"
)

func init() { register(cleanCommand) }

func cleanCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "clean [flags] [PATH]",
		Short: "Remove the cache of this corpus, and of corpora that are gone",
		Long: `Remove the index and the kept test results of the corpus that holds PATH, and the
index of every corpus whose folder no longer exists. Nothing in a corpus is touched.`,
		Args: atMostOne,
	}
	addFormat(command)
	all := command.Flags().Bool("all", false, "remove the caches of all corpora")
	command.RunE = func(command *cobra.Command, args []string) error {
		c, err := corpusOf(args)
		if c == nil && !*all { // broken settings do not hide the root
			return err
		}
		if *all {
			err = results.RemoveAll()
		} else {
			err = results.Remove(c)
		}
		if err != nil {
			return err
		}
		cached, err := store.List()
		for _, cache := range cached {
			if _, missing := os.Stat(cache.Root); !*all && cache.Root != c.Root && !corpus.Gone(missing) {
				continue
			}
			if _, err := indexer.StopWatchers(cache.Folder); err != nil {
				return err
			}
			size := store.Size(cache.Folder)
			if err := os.RemoveAll(cache.Folder); err != nil {
				return err
			}
			announce(command, fields{"corpus": cache.Root, "bytes": size}, "removed the index of %s (%s)", cache.Root, humanize.Bytes(uint64(size)))
		}
		return err
	}
	return command
}
