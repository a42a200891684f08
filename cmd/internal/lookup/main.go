// Package lookup is the command refs, and what every command shares with it:
// start-up, exit statuses, errors, and the flags and printing of a search.
// It links no more than refs needs, since start-up is much of a look-up's time.
package lookup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"litscope/cmd/internal/render"
	"litscope/corpus"
	"litscope/internal/version"
	"litscope/query/syntax"
)

// Exit, returned by a command, ends it with that status and no message.
type Exit int

func (e Exit) Error() string { return fmt.Sprint("exit status ", int(e)) }

// The statuses besides 0. Any other error is printed and gives Failed.
const (
	No     Exit = 1 // no match, a finding, a failed test
	Failed Exit = 2
)

// Main runs a program's root command and returns its exit status.
func Main(root *cobra.Command) int {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300) // most runs end before a collection would pay
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(1500 << 20) // keeps that lax collector within 2 GB on ten times LLVM's tests
	}
	ran, err := runJob(os.Args[1:])
	if ran && err != nil {
		return int(Failed)
	}
	if ran {
		return 0
	}
	root.SilenceErrors, root.SilenceUsage, root.Version = true, true, "unread"
	root.SetFlagErrorFunc(flagError)
	if slices.Contains(os.Args, "--version") || slices.Contains(os.Args, "-v") {
		root.Version = version.String() // reading the build's record takes time
	}
	return conclude(root, root.ExecuteContext(context.Background()))
}

// conclude returns the exit status for what a command returned, and prints any error.
func conclude(command *cobra.Command, err error) int {
	status, isStatus := errors.AsType[Exit](err)
	if isStatus {
		return int(status)
	}
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return 0
	}
	Warn(command, err)
	return int(Failed)
}

func flagError(command *cobra.Command, err error) error {
	_, unknown := errors.AsType[*pflag.NotExistError](err)
	if _, finds := command.Annotations[findsText]; finds && unknown {
		return Usage(command, "%v; put -- before text to find that starts with a dash", err)
	}
	return Usage(command, "%v", err)
}

// Usage returns an error in how a command was called.
func Usage(command *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s; see '%s --help'", fmt.Sprintf(format, args...), command.CommandPath())
}

// NeedsArgument checks that a command has its first argument.
func NeedsArgument(name string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return Usage(command, "%s is missing", name)
		}
		return nil
	}
}

// Warn prints an error on standard error.
func Warn(command *cobra.Command, err error) {
	stream := command.ErrOrStderr()
	safe := render.Style{Safe: true}
	for i, line := range strings.Split(strings.TrimSpace(err.Error()), "\n") {
		if i == 0 {
			line = command.Root().Name() + ": " + line
		}
		fmt.Fprintln(stream, safe.Text(line))
	}
	if fault, ok := errors.AsType[*syntax.Error](err); ok && fault.Query != "" {
		line := strings.ReplaceAll(fault.Query, "\t", " ")
		pointAt(stream, safe.Text(line), safe.Width(line[:min(fault.Offset, len(line))])+1)
	}
}

func pointAt(stream io.Writer, line string, column int) {
	fmt.Fprintf(stream, "  %s\n  %*s\n", line, column, "^")
}

// Report prints the files that could not be read, and returns Failed if there are any.
func Report(command *cobra.Command, problems []corpus.Problem) error {
	told := map[corpus.Problem]bool{}
	for _, problem := range problems {
		if !told[problem] {
			told[problem] = true
			Warn(command, errors.New(render.Style{Safe: true}.Text(problem.Path)+": "+problem.Cause))
		}
	}
	if len(problems) > 0 {
		return Failed
	}
	return nil
}
