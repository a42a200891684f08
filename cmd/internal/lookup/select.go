package lookup

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/render"
	"litscope/indexer"
	"litscope/indexer/watch"
)

// watcherIdle is how long a watcher that started by itself waits for another query.
const watcherIdle = 30 * time.Minute

// Options returns how a command reaches the index.
func Options(command *cobra.Command) indexer.Options {
	return indexer.Options{
		NoWatcher:    os.Getenv("LITSCOPE_WATCH") == "off",
		StartWatcher: startWatcher,
		Progress:     render.Progress(command.ErrOrStderr(), "Indexing"),
		Warn:         func(err error) { Warn(command, err) },
	}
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

// startWatcher starts this program again as a watcher, and returns once that can be
// reached, so that a stop right after finds it. Without one, queries just sweep.
func startWatcher(root string) {
	self, err := os.Executable()
	if err != nil {
		return
	}
	command := exec.Command(self, indexer.WatcherArgument, root)
	if cache := os.Getenv("LITSCOPE_CACHE"); cache != "" {
		cache, _ = filepath.Abs(cache)
		command.Env = append(os.Environ(), "LITSCOPE_CACHE="+cache)
	}
	watch.Detach(command)
	ready, err := command.StdoutPipe()
	if err != nil || command.Start() != nil {
		return
	}
	_, _ = ready.Read(make([]byte, 1)) // a byte or its end: either way there is nothing more to wait for
	go command.Wait()
}

func runWatcher(root string) int {
	if indexer.Watch(context.Background(), root, watcherIdle, func() { fmt.Println() }) != nil {
		return int(Failed)
	}
	return 0
}
