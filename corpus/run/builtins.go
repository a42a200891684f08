package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"litscope/corpus"
	"litscope/corpus/lit"
)

// MaxInput is the most that a built-in program, such as FileCheck, holds of one input.
const MaxInput = 128 << 20

var errFlood = errors.New("its input is over the limit of 128 MB")

func readBounded(r io.Reader) ([]byte, error) {
	if r == nil {
		return nil, nil
	}
	text, err := io.ReadAll(io.LimitReader(r, MaxInput+1))
	if len(text) > MaxInput {
		return nil, errFlood
	}
	return text, err
}

// read returns the content of the file with a name, where "-" is standard input.
func (s *stage) read(name string) (text []byte, err error) {
	if name == "-" {
		text, err = readBounded(s.stdin)
	} else {
		text, err = s.readFile(s.abs(name))
	}
	if errors.Is(err, errFlood) {
		s.fatal = err
	}
	return text, err
}

func changesShell(name string) bool {
	return slices.Contains([]string{"cd", "pushd", "popd", "export", "ulimit", "umask"}, name)
}

// builtin returns the stage's program if it runs in process: lit's own
// commands, and the helpers from LLVM however their path is written.
func (s *stage) builtin() program {
	name, tool := s.args[0], lit.ToolName(s.args[0])
	switch {
	case slices.Contains(s.Config.Real, tool):
		return nil
	case corpus.IsFileCheck(name) && tool[0] == 'F': // "filecheck" is another program
		return fileCheck
	case tool == "count" || tool == "split-file":
		name = tool
	}
	do := map[string]func(*stage, []string) error{
		":": func(*stage, []string) error { return nil }, "cd": cd, "pushd": pushd, "popd": popd, "export": export, "env": printEnv,
		"echo": echo, "mkdir": mkdir, "rm": rm, "cat": cat, "diff": diff, "count": count, "split-file": splitFile,
		"ulimit": ulimit, "umask": umask,
	}[name]
	if do == nil {
		return nil
	}
	return func(_ context.Context, s *stage) exit {
		err := do(s, s.args[1:])
		if err == nil {
			return exit{}
		} else if !errors.Is(err, errDifferent) {
			fmt.Fprintf(s.stderr, "%s: error: %v\n", name, err)
		}
		return exit{code: 1}
	}
}

func newFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
}

func cd(s *stage, args []string) error {
	if len(args) != 1 {
		return errors.New("needs one folder")
	}
	if _, err := os.Stat(s.abs(args[0]) + "/."); err != nil {
		return err
	}
	s.dir = s.abs(args[0])
	return nil
}

func pushd(s *stage, args []string) error {
	s.pushed = append(s.pushed, s.dir)
	return cd(s, args)
}

func popd(s *stage, _ []string) error {
	if len(s.pushed) == 0 {
		return errors.New("no folder was pushed")
	}
	s.dir, s.pushed = s.pushed[len(s.pushed)-1], s.pushed[:len(s.pushed)-1]
	return nil
}

func export(s *stage, args []string) error {
	var changes []lit.EnvChange
	for _, arg := range args {
		if name, value, assigns := strings.Cut(arg, "="); assigns {
			changes = append(changes, lit.EnvChange{Name: name, Value: value})
		}
	}
	s.shell.env = s.shell.env.with(changes)
	return nil
}

func printEnv(s *stage, _ []string) error {
	_, err := fmt.Fprintln(s.stdout, strings.Join(s.env.list(), "\n"))
	return err
}

func echo(s *stage, args []string) error {
	escapes, end := false, "\n"
	for ; len(args) > 0 && slices.Contains([]string{"-e", "-n", "-en", "-ne"}, args[0]); args = args[1:] {
		if escapes = escapes || strings.Contains(args[0], "e"); strings.Contains(args[0], "n") {
			end = ""
		}
	}
	text := strings.Join(args, " ")
	if escapes {
		text = unescape(text)
	}
	_, err := io.WriteString(s.stdout, text+end)
	return err
}

// unescape reads C's escapes, and keeps a backslash that starts none.
func unescape(text string) string {
	var out []byte
	for {
		plain, rest, escaped := strings.Cut(text, `\`)
		if out = append(out, plain...); !escaped {
			return string(out)
		}
		digits := min(len(rest)-len(strings.TrimLeft(rest, "01234567")), 3)
		if code, err := strconv.ParseUint(rest[:digits], 8, 8); err == nil {
			out, text = append(out, byte(code)), rest[digits:]
		} else if char, multibyte, tail, err := strconv.UnquoteChar(text[len(plain):], '"'); err != nil {
			out, text = append(out, '\\'), rest
		} else if text = tail; multibyte {
			out = append(out, string(char)...)
		} else {
			out = append(out, byte(char))
		}
	}
}

// eachOperand parses flags, then acts on every other argument even if one fails.
func eachOperand(flags *pflag.FlagSet, args []string, act func(name string) error) error {
	err := flags.Parse(args)
	if err != nil {
		return err
	} else if flags.NArg() == 0 {
		return errors.New("needs a file")
	}
	for _, name := range flags.Args() {
		err = errors.Join(err, act(name))
	}
	return err
}

func mkdir(s *stage, args []string) error {
	flags := newFlags()
	parents := flags.BoolP("parents", "p", false, "")
	return eachOperand(flags, args, func(name string) error {
		if *parents {
			return os.MkdirAll(s.abs(name), 0o777)
		}
		if err := os.Mkdir(s.abs(name), 0o777); !errors.Is(err, fs.ErrExist) { // lit's own does not mind that
			return err
		}
		return nil
	})
}

func rm(s *stage, args []string) error {
	flags := newFlags()
	force, recursive := flags.BoolP("force", "f", false, ""), flags.BoolP("recursive", "r", false, "")
	flags.BoolVarP(recursive, "Recursive", "R", false, "")
	return eachOperand(flags, args, func(name string) error {
		info, err := os.Lstat(s.abs(name))
		switch {
		case err != nil && *force, name == "" && *force:
			return nil
		case err != nil:
			return err
		case name == "" || info.IsDir() && !*recursive:
			return fmt.Errorf("%s is a directory", name)
		}
		return removeAll(s.abs(name))
	})
}

// removeAll also removes what a test has made read-only.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll reports what this fails to free
		}
		return nil
	})
	return os.RemoveAll(path)
}

func cat(s *stage, args []string) error {
	flags := newFlags()
	visible := flags.BoolP("show-nonprinting", "v", false, "")
	if !slices.ContainsFunc(args, func(arg string) bool { return arg == "-" || !strings.HasPrefix(arg, "-") }) {
		args = append(args, "-")
	}
	return eachOperand(flags, args, func(name string) error {
		text, err := s.read(name)
		if err != nil {
			return err
		} else if *visible {
			text = caretNotation(text)
		}
		_, err = s.stdout.Write(text)
		return err
	})
}

func caretNotation(text []byte) (out []byte) {
	for _, c := range text {
		plain := c == '\t' || c == '\n'
		if c >= 0x80 {
			out, c = append(out, "M-"...), c-0x80
		}
		if !plain && (c < ' ' || c == 0x7F) {
			out, c = append(out, '^'), c^0x40
		}
		out = append(out, c)
	}
	return out
}

func count(s *stage, args []string) error {
	want, err := strconv.Atoi(strings.Join(args, " "))
	if err != nil {
		return errors.New("needs the number of lines to expect")
	}
	var lines lineCounter
	if s.stdin != nil {
		_, err = io.Copy(&lines, s.stdin)
	}
	if err == nil && int(lines) != want {
		err = fmt.Errorf("expected %d lines, got %d", want, lines)
	}
	return err
}

type lineCounter int

func (n *lineCounter) Write(text []byte) (int, error) {
	*n += lineCounter(bytes.Count(text, []byte{'\n'}))
	return len(text), nil
}
