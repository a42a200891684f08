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

	"litscope/filecheck/syntax"
	"litscope/internal/version"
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

	// ReadFile, if set, stands in for the file system, Dir and Stdin. It gets each path
	// as written, "-" too, and what it returns is not changed.
	ReadFile func(path string) ([]byte, error)
	// Checks, if set, is the check file, which is then not read.
	Checks *syntax.Shared
	// Brief tells only the first failure, with no remarks and no dump.
	Brief bool

	// GaveUp is set by Run if its status 2 stands for a limit of ours, where FileCheck might give a verdict.
	GaveUp bool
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
	checks, name := c.Checks, options.CheckFile.Value
	if checks == nil {
		text, shown, err := c.read(name)
		if err != nil {
			r.print("Could not open check file '", name, "': ", reason(err), "\n")
			return statusInvalid
		}
		checks, name = syntax.NewShared(text), shown
	}
	r.checks = document{name: name, text: checks.Text, squeeze: !options.StrictWhitespace}
	r.file = checks.Parse(options)
	m := newMatcher(ctx, r.file)
	if status := r.rejection(m.define()); status != 0 {
		return status
	}
	input := c.readInput(&r)
	if input == nil {
		return statusInvalid
	}
	m.forMessages, m.stopAtFailure = true, c.Brief
	m.keepAll, m.everyRepetition, m.everyDiscard = r.verbose(), r.verbose(), options.VeryVerbose
	result, err := m.run(input)
	if costly, ok := errors.AsType[*CostError](err); ok {
		c.GaveUp = true
		r.say(costly.Origin, asError, err.Error())
		return statusInvalid
	} else if err != nil {
		r.print(c.Name, ": ", err.Error(), "\n")
		return statusInvalid
	}
	return r.result(result)
}

// readOptions reports whether the flags alone end the command.
func (c *Command) readOptions(r *reporter) (status int, done bool) {
	options, err := syntax.ParseOptions(c.Getenv("FILECHECK_OPTS"), c.ExpandedArgs())
	refusal, _ := errors.AsType[*syntax.OptionsError](err)
	switch {
	case options.Help:
		io.WriteString(c.Stdout, "Usage: "+filepath.Base(c.Name)+" CHECK-FILE [flags]\n\n"+Help)
	case options.Version:
		io.WriteString(c.Stdout, "litscope filecheck "+version.String()+", compatible with FileCheck of LLVM version 22\n")
	case refusal != nil && refusal.Status == statusFailed:
		r.print(refusal.Message(filepath.Base(c.Name)), "\n")
		status = statusFailed
	case options.Dump == syntax.DumpHelp:
		io.WriteString(c.Stdout, dumpHelp)
	case options.CheckFile.Value == "":
		r.print("<check-file> not specified\n")
		status = statusInvalid
	case refusal != nil:
		r.print(refusal.Error(), "\n")
		status = refusal.Status
	default:
		if c.Brief {
			options.Verbose, options.VeryVerbose, options.Dump = false, false, syntax.DumpNever
		}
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
	spare := text[:0]
	if c.ReadFile != nil {
		spare = nil
	}
	input := &Input{Text: syntax.AppendCanonical(spare, text, r.options.StrictWhitespace)} // nobody will ask for the original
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
	if r.options.Dump == syntax.DumpAlways || !result.Passed && r.options.Dump != syntax.DumpNever {
		r.dump(result.Steps)
	}
	return status
}
