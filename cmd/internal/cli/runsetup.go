package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/suite"
)

// runFlags are the flags of every command that runs tests.
type runFlags struct {
	command       *cobra.Command
	given         results.Setup
	substitutions []string
	timeout       duration
}

func addRunFlags(command *cobra.Command) *runFlags {
	f := &runFlags{command: command, timeout: duration(suite.DefaultTimeout)}
	flags := command.Flags()
	flags.StringArrayVar(&f.given.Bin, "bin", nil, "look for tools in `DIR` before PATH (repeatable)")
	flags.StringSliceVar(&f.given.Features, "feature", nil, "make a `FEATURE` available to REQUIRES and its kin (repeatable)")
	flags.StringArrayVar(&f.substitutions, "subst", nil, "define a substitution, as `%NAME=VALUE` (repeatable)")
	flags.StringVar(&f.given.Build, "build", "", "execute the lit configuration of the build tree `DIR`, and run tests as it says")
	flags.StringVar(&f.given.Lit, "lit", "", "with --build, load the configuration with the lit `PROGRAM`")
	flags.StringArrayVar(&f.given.Params, "param", nil, "with --build, give the configuration a parameter, as `NAME=VALUE` (repeatable)")
	flags.StringSliceVar(&f.given.Real, "real", nil, "start the program `NAME`, such as FileCheck, in place of the built-in one")
	flags.Var(&f.timeout, "timeout", "end a test after this long, in seconds or like 2m; 0 for never")
	_ = errors.Join(command.MarkFlagDirname("bin"), command.MarkFlagDirname("build")) // they fail only for an unknown flag
	return f
}

// any reports whether the user said how to run tests.
func (f *runFlags) any() bool { return len(f.substitutions) > 0 || !f.given.Equal(&results.Setup{}) }

// setup checks the flags, and makes their paths absolute.
func (f *runFlags) setup() (setup results.Setup, err error) {
	absolute := func(flag, path string, isFolder bool) string {
		if path == "" {
			return ""
		}
		if info, bad := os.Stat(path); bad != nil {
			err = fmt.Errorf("--%s %s: %s", flag, path, corpus.NewProblem(path, bad).Cause)
		} else if isFolder && !info.IsDir() {
			err = fmt.Errorf("--%s %s: not a folder", flag, path)
		}
		path, _ = filepath.Abs(path) // Stat has found the working folder
		return path
	}
	if setup = f.given; setup.Build == "" && (setup.Lit != "" || setup.Params != nil) {
		return setup, lookup.Usage(f.command, "--lit and --param need --build")
	}
	setup.Bin = slices.Clone(setup.Bin)
	for i, folder := range setup.Bin {
		setup.Bin[i] = absolute("bin", folder, true)
	}
	if setup.Build = absolute("build", setup.Build, true); filepath.Base(setup.Lit) != setup.Lit {
		setup.Lit = absolute("lit", setup.Lit, false)
	}
	setup.Substitutions = map[string]string{}
	for _, substitution := range f.substitutions {
		name, value, found := strings.Cut(substitution, "=")
		if !found || name == "" {
			return setup, lookup.Usage(f.command, "--subst takes %%NAME=VALUE, not %q", substitution)
		}
		setup.Substitutions[name] = value
	}
	return setup, err
}

// duration is a flag that takes seconds, as lit's does, or a unit.
type duration time.Duration

func (d *duration) String() string { return time.Duration(*d).String() }
func (d *duration) Type() string   { return "duration" }

func (d *duration) Set(text string) error {
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	value, err := time.ParseDuration(text)
	if err != nil || value < 0 {
		return errors.New("use seconds, or a time like 90s or 2m")
	}
	*d = duration(value)
	return nil
}

// interrupted is the exit status of a shell's command after Ctrl-C.
const interrupted = lookup.Exit(130)

// untilSignal returns a context that ends when the user ends the command. Tests
// have process groups of their own, so the signal would not reach them by itself.
func untilSignal(command *cobra.Command) (context.Context, context.CancelFunc) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed output is then an error, after which we tidy up
	return signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// shower returns the function that turns a path in a corpus into one from the working folder.
func shower(c *corpus.Corpus, dir string) func(string) string {
	return func(path string) string {
		shown, err := filepath.Rel(dir, c.Abs(path))
		if err != nil {
			shown = c.Abs(path)
		}
		return filepath.ToSlash(shown)
	}
}
