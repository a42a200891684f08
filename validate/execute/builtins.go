package execute

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
)

// checkOwnCommand refuses the uses of its own commands that lit does, so that no test passes here only to fail there.
func (s *stage) checkOwnCommand(written lit.Stage, alone bool) error {
	name := s.args[0]
	own := slices.Contains([]string{"cd", "pushd", "popd", "export", "ulimit", "umask", "mkdir", "rm", ":"}, name) || name == "echo" && alone
	if !own || slices.Contains(s.Config.Real, name) {
		return nil
	}
	wrappers := written.Args[:slices.IndexFunc(append(lit.Texts(written.Args), name), func(arg string) bool { return arg == name })]
	switch {
	case !alone:
		return fmt.Errorf("%s can't be part of a pipeline", name)
	case slices.Contains(lit.Texts(wrappers), "env"):
		return fmt.Errorf("env can't call %s, which is part of lit's shell", name)
	case name == "echo" && slices.ContainsFunc(written.Redirects, func(r lit.Redirect) bool { return r.Descriptor == 2 || r.Operator == "<" || r.Operator == "&>" }):
		return errors.New("lit's echo can redirect only its standard output")
	}
	return nil
}

// builtin returns the stage's program if it runs in process: lit's own
// commands, and the helpers from LLVM however their path is written.
func (s *stage) builtin() program {
	name, tool := s.args[0], lit.ToolName(s.args[0])
	switch {
	case slices.Contains(s.Config.Real, tool) || s.isNamesake(name):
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

// isNamesake reports whether a path leads to another program that only has the name of one of LLVM's helpers.
// Those come as a set, so FileCheck lies beside each.
func (s *stage) isNamesake(program string) bool {
	tool := lit.ToolName(program)
	if filepath.Base(program) == program || !slices.Contains([]string{"count", "split-file", "not", "FileCheck"}, tool) {
		return false
	}
	path := s.abs(program)
	if s.isTemporary(path) {
		return true
	}
	return s.exists(path) && !s.exists(filepath.Join(filepath.Dir(path), "FileCheck"+filepath.Ext(path)))
}

func cd(s *stage, args []string) error {
	if len(args) != 1 {
		return errors.New("needs one folder")
	}
	folder := s.abs(args[0])
	if !s.isFolder(folder) {
		return fmt.Errorf("%s is not a folder", args[0])
	}
	if !filepath.IsAbs(args[0]) { // as under lit
		folder, _ = filepath.EvalSymlinks(folder)
	}
	s.dir = folder
	return nil
}

func pushd(s *stage, args []string) error {
	from := s.dir
	err := cd(s, args)
	if err == nil {
		s.pushed = append(s.pushed, from)
	}
	return err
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
