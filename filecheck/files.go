package filecheck

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"litscope/filecheck/syntax"
)

// read returns a file, or for "-" standard input, and the name that messages give it.
func (c *Command) read(path string) (text []byte, name string, err error) {
	if name = path; path == "-" {
		name = "<stdin>"
	}
	if path != "-" || c.ReadFile != nil {
		text, err = c.readFile(path)
		return text, name, err
	}
	var buffer bytes.Buffer
	if c.Stdin != nil {
		buffer.Grow(64 << 10) // what a pipe holds
		_, err = buffer.ReadFrom(c.Stdin)
	}
	return buffer.Bytes(), name, err
}

func (c *Command) readFile(path string) ([]byte, error) {
	if c.ReadFile != nil {
		return c.ReadFile(path)
	}
	if c.Dir != "" && path != "" && !filepath.IsAbs(path) {
		path = c.Dir + string(filepath.Separator) + path // not cleaned: "link/.." is for the system to follow
	}
	return os.ReadFile(path)
}

// reason words an error as strerror does.
func reason(err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	text := err.Error()
	return strings.ToUpper(text[:min(len(text), 1)]) + text[min(len(text), 1):]
}

// ExpandedArgs returns Args with each "@FILE" replaced by the words of that file. One that
// cannot be read, or that names a file which is being read, stays an argument.
func (c *Command) ExpandedArgs() []string { return c.expandResponseFiles(c.Args) }

func (c *Command) expandResponseFiles(args []string, reading ...string) (expanded []string) {
	for _, arg := range args {
		if path, ok := strings.CutPrefix(arg, "@"); ok && !slices.Contains(reading, path) {
			if text, err := c.readFile(path); err == nil {
				words := syntax.SplitWords(strings.TrimPrefix(string(text), "\uFEFF"))
				expanded = append(expanded, c.expandResponseFiles(words, append(reading, path)...)...)
				continue
			}
		}
		expanded = append(expanded, arg)
	}
	return expanded
}

// wantsColour follows the flag, or else whether standard error is a terminal with colours.
func (c *Command) wantsColour(flag *bool) bool {
	if flag != nil {
		return *flag
	}
	file, ok := c.Stderr.(*os.File)
	kind := c.Getenv("TERM")
	return ok && kind != "" && kind != "dumb" && c.Getenv("NO_COLOR") == "" && term.IsTerminal(int(file.Fd()))
}
