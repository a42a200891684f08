package execute

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"litscope/validate/observe"

	"github.com/spf13/pflag"
)

func newFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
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
		s.recorder.note(observe.Create, s.abs(name))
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
		s.recorder.note(observe.Remove, s.abs(name))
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
