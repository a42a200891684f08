package cli

import (
	"cmp"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/corpus"
	"litscope/indexer"
	"litscope/store"
)

func init() { register(statusCommand) }

func statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status [flags] [PATH]",
		Short: "Say what is indexed and where, or what is known of a test and from where",
		Args:  atMostOne,
	}
	all := command.Flags().Bool("all", false, "list every corpus in the cache")
	format := "text"
	lookup.AddChoice(command, &format, "format", "output `format`", "text", render.JSON)
	command.RunE = func(command *cobra.Command, args []string) error {
		style, err := render.NewStyle(command.OutOrStdout(), "never")
		if err != nil {
			return err
		}
		s := status{command, style, format == render.JSON}
		if *all {
			return s.ofCache()
		}
		dir, err := os.Getwd()
		if err != nil {
			return err
		}
		c, path, err := indexer.Locate(dir, append(args, ".")[0])
		if err != nil {
			return err
		}
		if _, err := c.Stat(path); err == nil {
			return s.ofTest(c, path, dir)
		}
		return s.ofCorpus(c)
	}
	return command
}

type status struct {
	command *cobra.Command
	style   render.Style
	json    bool
}

func (s status) encode(value any) error {
	_, err := s.command.OutOrStdout().Write(s.style.AppendJSON(nil, value))
	return err
}

func (s status) ofCache() error {
	cached, err := store.List()
	for _, one := range cached {
		size := store.Size(one.Folder)
		if s.json {
			err = cmp.Or(err, s.encode(fields{"corpus": one.Root, "cache": one.Folder, "bytes": size}))
		} else {
			say(s.command, "%8s  %s", humanize.Bytes(uint64(size)), one.Root)
		}
	}
	return err
}

func (s status) ofCorpus(c *corpus.Corpus) error {
	command := s.command
	folder, err := store.Folder(c.Root)
	if err != nil {
		return err
	}
	options := indexer.Options{NoWatcher: lookup.Options(command).NoWatcher, NoUpdate: true}
	selection, err := indexer.Select(command.Context(), c.Root, nil, options)
	if err != nil {
		return err
	}
	defer selection.Close()
	view, size := selection.Targets[0].View, store.Size(folder)
	watcher, running := indexer.WatcherStatus(c.Root)
	if s.json {
		err = s.encode(fields{
			"corpus": c.Root, "indexed": view.Index.Len(), "changed": len(view.Files),
			"cache": folder, "bytes": size, "watcher": running,
		})
		return cmp.Or(err, lookup.Report(command, selection.Problems))
	}
	say(command, "corpus   %s", c.Root)
	if view.Index.ID() == 0 {
		say(command, "index    none yet; it is built behind the first query, from %s", render.Count(len(view.Files), "file"))
	} else {
		say(command, "index    %s; %d new or changed since, which queries read directly", render.Count(view.Index.Len(), "file"), len(view.Files))
	}
	say(command, "cache    %s (%s)", folder, humanize.Bytes(uint64(size)))
	if running {
		say(command, "watcher  running, %s", watcher)
	} else {
		say(command, "watcher  not running; each query checks the files itself")
	}
	return lookup.Report(command, selection.Problems)
}

func (s status) ofTest(c *corpus.Corpus, path, dir string) error {
	text, err := c.Read(path)
	if err != nil {
		return err
	}
	options := lookup.Options(s.command)
	options.Symbols = true
	selection, err := indexer.Select(s.command.Context(), c.Root, []string{c.Abs(path)}, options)
	if err != nil {
		return err
	}
	defer selection.Close()
	readers, err := selection.Targets[0].Readers(s.command.Context())
	if err != nil {
		return err
	}
	beliefs := beliefsOf(c, c.NewTest(path, text, readers.Calls(path)), dir)
	if s.json {
		return s.encode(fields{"path": shower(c, dir)(path), "corpus": c.Root, "facts": beliefs})
	}
	say(s.command, "%-13s  %s", "corpus", c.Root)
	for _, b := range beliefs {
		say(s.command, "%-13s  %s", b.Topic, s.style.Text(b.String()))
	}
	return nil
}
