package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/cmd/internal/render/changes"
	"litscope/corpus"
	"litscope/store/journal"
)

// A saver is where a command's changes go: into the files, with a journal for --undo, or into a diff.
type saver struct {
	command *cobra.Command
	style   render.Style
	show    func(path string) string
	journal *journal.Journal // nil to print a diff
	failed  bool             // some file could not be changed
}

func newSaver(command *cobra.Command, c *corpus.Corpus, show func(string) string, style render.Style, diff bool) *saver {
	s := &saver{command: command, style: style, show: show}
	if !diff {
		s.journal = journal.New(c, command.Name())
	}
	return s
}

// save warns of a file that can't be changed, and returns the cause.
func (s *saver) save(change corpus.Change) error {
	var err error
	if s.journal == nil {
		err = changes.Patch(s.command.OutOrStdout(), s.style, s.show(change.Path), change)
	} else {
		err = s.journal.Save(change)
	}
	if err != nil {
		s.failed = true
		lookup.Warn(s.command, fmt.Errorf("%s is not changed: %s", s.show(change.Path), corpus.NewProblem(change.Path, err).Cause))
	}
	return err
}

// undo restores the files that a command last changed in the corpus of its first argument, or of the working folder.
func undo(command *cobra.Command, args []string) error {
	c, err := corpusOf(args[:min(len(args), 1)])
	if c == nil { // broken settings do not hide the root
		return err
	}
	dir, err := lookup.WorkingFolder()
	if err != nil {
		return err
	}
	show := shower(c, dir)
	all, err := journal.Undo(c, command.Name())
	if len(all) == 0 && err == nil {
		return fmt.Errorf("there is no %s to undo in %s", command.Name(), c.Root)
	}
	left := false
	for _, undone := range all {
		if undone.Err != nil {
			left = true
			lookup.Warn(command, fmt.Errorf("%s is not restored: %w", show(undone.Path), undone.Err))
			continue
		}
		announce(command, fields{"type": "restored", "path": show(undone.Path)}, "restored %s", show(undone.Path))
	}
	if err == nil && left {
		return lookup.No
	}
	return err
}
