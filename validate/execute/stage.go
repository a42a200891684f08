package execute

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"litscope/corpus/lit"
	"litscope/store/results"
	"litscope/validate/observe"
)

// A stage is one program of a pipeline, external or built in.
type stage struct {
	*shell
	line      int
	args      []string
	env       Environment
	negations []lit.Negation
	program   program
	tool      string // its path, if it is not built in

	stdin          io.Reader // nil for none
	stdout, stderr io.Writer
	upstream       *os.File   // the pipe from the stage before
	opened         []*os.File // the pipe to the next stage, and redirections
	output, errors excerpt    // what is neither piped nor redirected

	group  int // of its processes
	exit   exit
	fatal  error // it could not do its work at all, which "not" must not turn into success
	gaveUp bool  // FileCheck passed a limit, and has no verdict to negate
	call   *results.Call
	made   map[string]madePart
	seen   []os.FileInfo // the files that it read
}

type program func(ctx context.Context, s *stage) exit

// An exit is how a program ended.
type exit struct {
	code  int
	crash string // the signal, if one ended it
}

func (e exit) ok() bool { return e == exit{} }

// prepare finds the stage's program and opens its files. It returns the pipe for the next stage.
func (s *stage) prepare(written lit.Stage, last, alone bool) (next *os.File, failure *results.Failure) {
	refuse := func(err error) (*os.File, *results.Failure) {
		return next, &results.Failure{Cause: results.CommandFailed, Message: err.Error()}
	}
	unwrapped := lit.Unwrap(written.Args)
	if s.isNamesake(written.Args[0].Text) {
		unwrapped = lit.Program{Args: written.Args}
	}
	s.env, s.negations = s.shell.env.with(unwrapped.Env), unwrapped.Negations
	if slices.Contains(s.negations, lit.Crash) { // symbolizing an expected crash takes seconds
		s.env = s.env.with([]lit.EnvChange{{Name: "LLVM_DISABLE_SYMBOLIZATION", Value: "1"}})
	}
	for _, word := range unwrapped.Args {
		var err error
		if word.Text, err = s.withFilesRead(word.Text); err != nil {
			return refuse(err)
		}
		s.args = append(s.args, s.expandGlob(word)...)
	}
	if len(s.args) == 0 {
		if len(s.negations) > 0 {
			return refuse(errors.New("not needs a program after it"))
		}
		if version := s.Config.LitVersion; 0 < version && version < 20 && !s.Config.ExternalShell {
			return refuse(errors.New("before lit 20, env needs a program after it"))
		}
		s.args = []string{"env"}
	}
	if err := s.checkOwnCommand(written, alone); err != nil {
		return refuse(err)
	}
	if s.program = s.builtin(); s.program == nil {
		if s.tool = s.findTool(s.args[0], s.env); s.tool == "" {
			return nil, &results.Failure{Cause: results.MissingTool, Name: s.args[0], Message: s.args[0] + ": no such tool"}
		}
		s.program = external
	}

	s.stdout, s.stderr = &s.output, &s.errors
	if s.upstream != nil {
		s.stdin = s.upstream
	}
	if !last {
		read, write, err := os.Pipe()
		if err != nil {
			return refuse(err)
		}
		next, s.stdout, s.opened = read, write, append(s.opened, write)
	}
	for _, redirect := range written.Redirects {
		if err := s.redirect(redirect); err != nil {
			return refuse(err)
		}
	}
	return next, nil
}

// abs returns the path of a name from the shell's working folder.
func (sh *shell) abs(name string) string {
	if name == "/dev/null" {
		return os.DevNull
	} else if filepath.IsAbs(name) {
		return name
	}
	if strings.Contains(name, "..") { // after a link, cleaning the path would lead elsewhere
		return sh.dir + string(filepath.Separator) + name
	}
	return filepath.Join(sh.dir, name)
}

// withFilesRead replaces each %{readfile:NAME}, which must wait until the commands before it have made that file.
func (s *stage) withFilesRead(word string) (string, error) {
	before, rest, found := strings.Cut(word, "%{readfile:")
	name, after, closed := strings.Cut(rest, "}")
	if !found || !closed {
		return word, nil
	}
	s.see(s.abs(name))
	text, err := s.readFile(s.abs(name))
	if err == nil {
		after, err = s.withFilesRead(after)
	}
	return before + string(text) + after, err
}

func (s *stage) redirect(r lit.Redirect) error {
	outputs := map[string]io.Writer{"1": s.stdout, "2": s.stderr}
	stream, duplicates := outputs[r.Target.Text]
	duplicates = duplicates && r.Operator == ">&"
	both := r.Operator == "&>" || r.Operator == ">&" && !duplicates
	reads := r.Operator == "<"
	if r.Operator == "<&" || r.Descriptor >= 0 && (both || r.Descriptor > 2 || reads != (r.Descriptor == 0)) {
		return fmt.Errorf("lit's internal shell has no redirection %s%s%s", strings.TrimPrefix(strconv.Itoa(r.Descriptor), "-1"), r.Operator, r.Target.Text)
	}
	if !duplicates {
		file, err := s.open(r)
		if err != nil {
			return err
		}
		if stream = file; reads {
			s.stdin = file
			return nil
		}
	}
	if both || r.Descriptor == 2 {
		s.stderr = stream
	}
	if r.Descriptor != 2 {
		s.stdout = stream
	}
	return nil
}

func (s *stage) open(r lit.Redirect) (*os.File, error) {
	names := s.expandGlob(r.Target)
	if len(names) > 1 {
		return nil, fmt.Errorf("%s matches %d files, and a redirection needs one", r.Target.Text, len(names))
	}
	path, mode, op := s.abs(names[0]), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, observe.Overwrite
	switch r.Operator {
	case "<":
		mode, op = os.O_RDONLY, observe.Read
	case ">>":
		mode, op = os.O_WRONLY|os.O_CREATE|os.O_APPEND, observe.Append
	}
	s.recorder.note(op, path)
	if op == observe.Read {
		s.see(path)
		path = s.substituteFor(path)
	}
	file, err := s.openFile(path, mode)
	if err == nil {
		s.opened = append(s.opened, file)
	}
	return file, err
}

// Closing a file twice, or a nil one, does no harm.
func (s *stage) closeInput() { s.upstream.Close() }

func (s *stage) closeOutputs() {
	for _, file := range s.opened {
		file.Close()
	}
}

// succeeded applies the stage's negations to how its program ended.
func (s *stage) succeeded() bool {
	ok, crashed := s.exit.ok(), s.exit.crash != ""
	for _, negation := range slices.Backward(s.negations) {
		switch negation {
		case lit.Crash:
			ok = crashed
		case lit.CleanFailure:
			ok = !ok && !crashed
		default:
			ok = !ok
		}
		crashed = false
	}
	return ok
}

// inputRead is an excerpt of what the stage read, if it is a FileCheck call.
func (s *stage) inputRead() string {
	var input excerpt
	if s.call != nil {
		_, _ = input.Write(s.call.Input)
	}
	return input.String()
}

// failure is nil if the stage succeeded. Its FileCheck call, if any, is the last one kept.
func (s *stage) failure() *results.Failure {
	if s.succeeded() {
		return nil
	}
	name := lit.ToolName(s.args[0])
	failure := &results.Failure{Cause: results.CommandFailed, Output: s.errors.String(), Stdout: s.output.String()}
	if failure.Output == "" {
		failure.Output, failure.Stdout = failure.Stdout, ""
	}
	if s.tool != s.args[0] {
		failure.Tool = s.tool
	}
	switch {
	case s.exit.crash != "":
		failure.Cause, failure.Message = results.Crashed, name+" crashed: "+s.exit.crash
	case slices.Contains(s.negations, lit.Crash):
		failure.Message = fmt.Sprintf("%s was to crash, but exited with status %d", name, s.exit.code)
	case s.exit.ok():
		failure.Message = name + " was to fail, but succeeded"
	case s.call != nil && s.exit.code == 1:
		failure.Cause, failure.Message, failure.Call = results.CheckFailed, "a check failed", len(s.Calls)-1
	default:
		failure.Message = fmt.Sprintf("%s exited with status %d", name, s.exit.code)
		if s.call != nil && len(s.call.Input) > 0 {
			s.refusal = failure
		}
	}
	return failure
}
