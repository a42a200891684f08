package lookup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/render"
	"litscope/indexer"
)

// Options returns how a command reaches the index.
func Options(command *cobra.Command) indexer.Options {
	options := indexer.Options{
		NoWatcher: os.Getenv("LITSCOPE_WATCH") == "off",
		Hurry:     inCI(),
		Progress:  render.Progress(command.ErrOrStderr(), "Indexing"),
		Warn:      func(err error) { Warn(command, err) },
	}
	if !inCI() {
		options.StartWatcher, options.StartBuilder = startWatcher, startBuilder
	}
	return options
}

// WorkingFolder returns the real path of the working folder, from which ".." leads where the system says.
func WorkingFolder() (string, error) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", fmt.Errorf("the working folder cannot be found: %w", err)
	}
	return dir, nil
}

// Select opens the PATHs of a command.
func Select(command *cobra.Command, paths []string, options indexer.Options) (*indexer.Selection, error) {
	caller := callerOf(command)
	if caller != nil && slices.ContainsFunc(paths, differsByProcess) {
		return nil, errForCaller
	}
	if caller != nil {
		options.Resident = caller.resident
		return indexer.Select(command.Context(), caller.dir, paths, options)
	}
	dir, err := WorkingFolder()
	if err != nil {
		return nil, err
	}
	return indexer.Select(command.Context(), dir, paths, options)
}

// SelectTests opens PATHs whose files will be read as tests.
func SelectTests(command *cobra.Command, paths []string) (*indexer.Selection, error) {
	options := Options(command)
	options.Symbols = true
	return Select(command, paths, options)
}
