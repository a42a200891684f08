package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// mostRows is how many results of one call are kept for paging.
const mostRows = 20000

// execute starts a command, and hands its output to read. Read may return early, which ends the command.
func (s *server) execute(ctx context.Context, flags, arguments []string, read func(*bufio.Reader, *results)) (*results, error) {
	stoppable, stop := context.WithCancel(ctx)
	defer stop()
	command := exec.CommandContext(stoppable, s.Program, slices.Concat(flags, []string{"--"}, arguments)...)
	// An interrupt lets it end its tests and remove their files. Windows has none, so there it is killed after the delay.
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(os.Interrupt) }, 5*time.Second
	var complaints bytes.Buffer
	command.Dir, command.Stderr = s.Folder, &complaints
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, err
	}
	found := new(results)
	read(bufio.NewReader(out), found)
	if found.cut {
		stop()
		out.Close()
	}
	_ = command.Wait() // the status tells
	status, notes := command.ProcessState.ExitCode(), strings.TrimSpace(complaints.String())
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case !found.cut && status != 0 && status != 1 && len(found.rows) == 0:
		return nil, errors.New(clip(notes, longestNotes) + " (" + command.ProcessState.String() + ")")
	}
	found.ok, found.notes = status == 0, clip(notes, longestNotes)
	return found, nil
}

// objects runs a command that prints JSON. Keep may change each object, and says whether the agent needs it.
func (s *server) objects(ctx context.Context, flags, arguments []string, keep func(row, *results) bool) (*results, error) {
	return s.execute(ctx, append(flags, "--format=json"), arguments, func(out *bufio.Reader, found *results) {
		decoder := json.NewDecoder(out)
		for !found.cut {
			var object row
			if decoder.Decode(&object) != nil {
				_, _ = io.Copy(io.Discard, out) // it has ended, or failed and will say why
				return
			}
			if keep(object, found) {
				found.add(object)
			}
		}
	})
}

func everything(row, *results) bool { return true }

// patch runs a command that prints a diff.
func (s *server) patch(ctx context.Context, flags, arguments []string) (*results, error) {
	return s.execute(ctx, append(flags, "--diff"), arguments, func(out *bufio.Reader, found *results) {
		diff, _ := io.ReadAll(out) // a failure shows in the status
		found.addDiff(string(diff))
	})
}
