package lookup

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"litscope/indexer"
	"litscope/internal/detach"
)

// builderArgument, with a root after it, is how a command starts itself to build an index.
const builderArgument = "--indexer-of"

// watcherIdle is how long a watcher that started by itself waits for another query.
const watcherIdle = 30 * time.Minute

// inCI says that the machine is gone after this job, so an index or a watcher would serve nobody.
func inCI() bool {
	value := os.Getenv("CI")
	return value != "" && value != "0" && value != "false"
}

// again returns the command that starts this program for a job on a corpus.
func again(job, root string) *exec.Cmd {
	self, _ := os.Executable() // without it, the command fails to start
	command := exec.Command(self, job, root)
	cache := os.Getenv("LITSCOPE_CACHE")
	if cache != "" {
		cache, _ = filepath.Abs(cache)
		command.Env = append(os.Environ(), "LITSCOPE_CACHE="+cache)
	}
	return command
}

// startWatcher returns once the watcher can be reached, so that a stop right after finds it. Without one, queries just sweep.
func startWatcher(root string) {
	command := again(indexer.WatcherArgument, root)
	ready, err := command.StdoutPipe()
	if err != nil || detach.Start(command) != nil {
		return
	}
	_, _ = ready.Read(make([]byte, 1)) // a byte or its end: either way there is nothing more to wait for
	go command.Wait()
}

// startBuilder does not wait. If the builder fails, the next query reads the files and starts another.
func startBuilder(root string) {
	command := again(builderArgument, root)
	_, err := command.StdinPipe() // it ends with this process
	if err == nil && detach.StartIdle(command) == nil {
		go command.Wait()
	}
}

// awaitAnswer lets the query that started a builder end first. Even at the lowest priority, the two would share the memory's bandwidth.
func awaitAnswer() {
	ended := make(chan struct{})
	go func() {
		_, _ = os.Stdin.Read(make([]byte, 1))
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(2 * time.Second): // a server, or a pager, may keep it for long
	}
}

// runJob does what this program was started again for, if it was.
func runJob(args []string) (ran bool, err error) {
	switch {
	case len(args) == 2 && args[0] == indexer.WatcherArgument:
		return true, Watch(context.Background(), args[1], watcherIdle, func() { fmt.Println() })
	case len(args) == 2 && args[0] == builderArgument:
		awaitAnswer()
		return true, indexer.Build(context.Background(), args[1])
	}
	return false, nil
}
