package filecheck

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"litscope/corpus/check"
	"litscope/corpus/version"
)

// The exit statuses.
const (
	statusFailed  = 1 // also for a misspelt flag
	statusInvalid = 2
)

var (
	// Help describes the command and its flags.
	//go:embed help.txt
	Help string
	//go:embed dumphelp.txt
	dumpHelp string
)

// Command is one call of FileCheck. It touches nothing of the process, so any number may run at once.
type Command struct {
	Name           string              // by which messages call the program
	Args           []string            // after the name
	Getenv         func(string) string // for FILECHECK_OPTS, TERM and NO_COLOR; required
	Dir            string              // against which relative paths resolve; empty for the current one
	Stdin          io.Reader           // nil for an empty one
	Stdout, Stderr io.Writer

	// ReadFile, if set, stands in for the file system and for Dir. It gets each path
	// as written, and what it returns is not changed.
	ReadFile func(path string) ([]byte, error)
	// OnResult, if set, receives the story of the match, with every step. It is
	// not called when the flags, the check file or the input are refused.
	OnResult func(*Result)
}

// Process returns the command that this process would be, under a name and with arguments.
func Process(name string, args []string) *Command {
	return &Command{Name: name, Args: args, Getenv: os.Getenv, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
}

// Run returns the exit status. If ctx ends first, that is 2.
func (c *Command) Run(ctx context.Context) int {
	r := reporter{printer: printer{Writer: bufio.NewWriter(c.Stderr)}}
	defer r.Flush()
	if status, done := c.readOptions(&r); done {
		return status
	}
	options := r.options
	text, name, err := c.read(options.CheckFile.Value)
	if err != nil {
		r.print("Could not open check file '", options.CheckFile.Value, "': ", reason(err), "\n")
		return statusInvalid
	}
	r.checks = document{name: name, text: text, squeeze: !options.StrictWhitespace}
	r.file = check.Parse(text, options)
	m := newMatcher(ctx, r.file)
	if status := r.rejection(m.define()); status != 0 {
		return status
	}
	input := c.readInput(&r)
	if input == nil {
		return statusInvalid
	}
	m.everyDiscard = r.verbose()
	result, err := m.run(input, r.verbose() || c.OnResult != nil)
	if costly, ok := errors.AsType[*CostError](err); ok {
		r.say(costly.Origin, asError, err.Error()+"; give its variables narrower regexes")
		return statusInvalid
	} else if err != nil {
		r.print(c.Name, ": ", err.Error(), "\n")
		return statusInvalid
	}
	if c.OnResult != nil {
		c.OnResult(result)
	}
	return r.result(result)
}

// readOptions reports whether the flags alone end the command.
func (c *Command) readOptions(r *reporter) (status int, done bool) {
	options, err := check.ParseOptions(c.Getenv("FILECHECK_OPTS"), c.expandResponseFiles(c.Args))
	refusal, _ := errors.AsType[*check.OptionsError](err)
	switch {
	case options.Help:
		io.WriteString(c.Stdout, "Usage: "+filepath.Base(c.Name)+" CHECK-FILE [flags]\n\n"+Help)
	case options.Version:
		io.WriteString(c.Stdout, "litscope filecheck "+version.String()+", compatible with FileCheck of LLVM version 22\n")
	case refusal != nil && refusal.Status == statusFailed:
		r.print(refusal.Message(filepath.Base(c.Name)), "\n")
		status = statusFailed
	case options.Dump == check.DumpHelp:
		io.WriteString(c.Stdout, dumpHelp)
	case options.CheckFile.Value == "":
		r.print("<check-file> not specified\n")
		status = statusInvalid
	case refusal != nil:
		r.print(refusal.Error(), "\n")
		status = refusal.Status
	default:
		r.options, r.colours = &options, c.wantsColour(options.Color)
		return 0, false
	}
	return status, true
}

// readInput returns nil after it has said why there is no input.
func (c *Command) readInput(r *reporter) *Input {
	path := "-"
	if r.options.InputFile != nil {
		path = r.options.InputFile.Value
	}
	text, name, err := c.read(path)
	switch {
	case err != nil:
		r.print("Could not open input file '", name, "': ", reason(err), "\n")
		return nil
	case len(text) == 0 && !r.options.AllowEmpty:
		r.print("FileCheck error: '", name, "' is empty.\nFileCheck command line:  ", strings.Join(append([]string{c.Name}, c.Args...), " "), "\n")
		return nil
	}
	var input *Input
	if c.OnResult != nil || c.ReadFile != nil {
		input = newInput(text, r.options.StrictWhitespace)
	} else { // nobody will ask for the original
		input = &Input{Text: check.AppendCanonical(text[:0], text, r.options.StrictWhitespace)}
	}
	r.input = document{name: name, text: input.Text}
	return input
}

func (r *reporter) result(result *Result) (status int) {
	for i := range result.Steps {
		r.step(&result.Steps[i])
	}
	if !result.Passed {
		status = statusFailed
	}
	if r.options.Dump == check.DumpAlways || !result.Passed && r.options.Dump != check.DumpNever {
		r.dump(result.Steps)
	}
	return status
}
