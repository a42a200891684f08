package execute

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"sync"
	"time"

	"litscope/corpus/lit"
	"litscope/store/results"
)

// A shell is the state that lasts from one RUN line to the next.
type shell struct {
	*runner
	dir    string
	pushed []string
	env    Environment
	limits limits
	parts  map[string]madePart // by the path that split-file gave each
	held   int                 // bytes of input in Calls

	refusal *results.Failure // the last in which FileCheck refused its check file

	ownChecks ownChecks
}

func (sh *shell) runScript(ctx context.Context, commands []lit.Command) (first *results.Failure) {
	sh.Complete = false
	for i := range commands {
		failure, passedOver := sh.runCommand(ctx, &commands[i])
		for _, f := range []*results.Failure{passedOver, failure} {
			if f != nil {
				blame(f, &commands[i])
				first = cmp.Or(first, f)
			}
		}
		if failure == nil {
			continue
		}
		if failure.Cause == results.TimedOut {
			return failure
		}
		if !sh.isOfChecks(failure) && failure != first {
			sh.Blocker = failure
		}
		atTheEnd := i == len(commands)-1 && len(commands[i].Pipelines) == 1
		if !sh.isOfChecks(failure) || !sh.KeepGoing && !atTheEnd {
			return first
		}
	}
	sh.Complete = true
	return first
}

// isOfChecks is true of a failed check, and of FileCheck's refusal of a check file. An edit to the checks can mend either.
func (sh *shell) isOfChecks(failure *results.Failure) bool {
	return failure.Cause == results.CheckFailed || failure == sh.refusal
}

// runCommand also returns the first failed check that KeepGoing took it past, in a chain of &&.
func (sh *shell) runCommand(ctx context.Context, command *lit.Command) (failure, passedOver *results.Failure) {
	for _, pipeline := range command.Pipelines {
		if pipeline.After == "&" {
			return &results.Failure{Cause: results.BadScript, Message: "lit's internal shell can't run a command in the background with &; join the commands with && or ;"}, nil
		}
		if failure != nil && sh.isOfChecks(failure) && sh.KeepGoing && !branchesOnChecks(*command) {
			failure, passedOver = nil, cmp.Or(passedOver, failure)
		}
		if pipeline.After == "&&" && failure != nil || pipeline.After == "||" && failure == nil {
			continue
		}
		var fatal bool
		failure, fatal = sh.runPipeline(ctx, command.Line, pipeline)
		if fatal {
			break
		}
	}
	return failure, passedOver
}

// runPipeline returns nil for success. No "not", "||" or ";" gets past a fatal failure.
func (sh *shell) runPipeline(ctx context.Context, line int, pipeline lit.Pipeline) (failure *results.Failure, fatal bool) {
	var stages []*stage
	defer func() {
		for _, s := range stages {
			s.closeOutputs()
			s.closeInput()
		}
	}()
	var pipe *os.File
	for i := range pipeline.Stages {
		s := &stage{shell: sh, line: line, upstream: pipe}
		stages = append(stages, s)
		if pipe, failure = s.prepare(pipeline.Stages[i], i == len(pipeline.Stages)-1, len(pipeline.Stages) == 1); failure != nil {
			pipe.Close()
			if ctx.Err() != nil {
				return sh.timedOut(stages), true
			}
			return failure, true
		}
	}
	if !sh.await(ctx, stages) {
		return sh.timedOut(stages), true
	}
	// The first stage to fail is at fault: FileCheck only complains of the output that a crash cut off.
	for i, s := range stages {
		if s.fatal != nil {
			return &results.Failure{Cause: results.CommandFailed, Message: s.args[0] + ": " + s.fatal.Error()}, true
		} else if s.gaveUp {
			return &results.Failure{Cause: results.GaveUp, Message: "FileCheck gave up at a limit; --real FileCheck starts LLVM's", Output: s.errors.String()}, true
		}
		maps.Copy(sh.parts, s.made)
		s.noteUse()
		if s.call != nil {
			sh.keep(*s.call)
		}
		if failure == nil && (sh.Config.Pipefail || i == len(stages)-1) {
			if failure = s.failure(); failure != nil && failure.Output == "" && s.stderr == s.stdout && i+1 < len(stages) {
				failure.Output = stages[i+1].inputRead() // with 2>&1, its complaint went there
			}
		}
	}
	return failure, false
}

// await runs the stages side by side, and reports whether they ended in time.
func (sh *shell) await(ctx context.Context, stages []*stage) bool {
	var running sync.WaitGroup
	for _, s := range stages {
		running.Go(func() {
			s.exit = s.program(ctx, s)
			s.closeOutputs()
			if s.upstream != nil && s.fatal == nil && !sh.Config.ExternalShell { // in lit's own shell, no SIGPIPE ends a program whose reader has left
				_, _ = io.CopyN(io.Discard, s.upstream, results.MaxInput)
			}
			s.closeInput()
		})
	}
	done := make(chan struct{})
	go func() { running.Wait(); close(done) }()
	select {
	case <-done:
	case <-ctx.Done():
		sh.groups.kill()
		select {
		case <-done:
		case <-time.After(time.Second): // something that left its group holds a pipe open
		}
	}
	return ctx.Err() == nil
}

func (sh *shell) timedOut(stages []*stage) *results.Failure {
	failure := &results.Failure{Cause: results.TimedOut, Message: fmt.Sprintf("still running after %v; --timeout allows more", sh.Timeout)}
	for _, s := range stages {
		failure.Output += s.output.String() + s.errors.String()
	}
	return failure
}

// keep adds a call to the result, without its texts once those of the test's calls fill results.MaxInput.
func (sh *shell) keep(call results.Call) {
	if size := len(call.Input) + len(call.Checks); sh.held+size > results.MaxInput {
		call.Input, call.Checks, call.Dropped = nil, nil, true
	} else {
		sh.held += size
	}
	sh.Calls = append(sh.Calls, call)
}
