package harness

import (
	"slices"
	"strings"

	"litscope/corpus/lit"
	"litscope/filecheck/syntax"
)

// A Call is one use of FileCheck.
type Call struct {
	Harness string // the name of the one that makes it; "" for one that the settings describe
	Test    string // the path of the test that makes it
	Line    int    // where its RUN line starts in that test; 0 if it has none
	Command int    // its index in that test's Commands, unless Line is 0
	Program lit.Word
	Args    []lit.Word // what Options was read from; see Word
	Options syntax.Options
	Err     error // why FileCheck would refuse the flags
	Negated bool  // the test expects it to fail
	// Examined says that FileCheck itself is under test: its messages are piped on, or a wrapper takes its status.
	Examined bool
	// Python says that the program is the Python package filecheck. Its regexes are Python's,
	// a -NEXT may come first, and "[[" opens a block only before a name.
	Python bool
	// Unpiped says that a slip keeps the output from FileCheck, as in "tool || FileCheck".
	Unpiped bool

	// File is the path of the check file, or "" for one outside the corpus or
	// none. Part names the split-file part or the string, if only that is read.
	File, Part string
	// Guessed says that the check file is made while the test runs, or hides
	// behind a substitution. File is then the test, which is most often its source.
	Guessed bool
	// PrefixesKnown is false where the call may have more prefixes than Options shows.
	PrefixesKnown bool
	// Unseen lists how those may start. "" allows any.
	Unseen []string
	// Wrapped says that a wrapper or an unknown word may add other flags, such as -D.
	Wrapped bool
}

// Word returns the place of a flag's value in the test that makes the call,
// unless it came from FILECHECK_OPTS or a harness.
func (c *Call) Word(value syntax.Argument) (word lit.Word, written bool) {
	if value.Index < 0 || value.Index >= len(c.Args) {
		return lit.Word{}, false
	}
	return c.Args[value.Index].Slice(value.Offset, value.Offset+len(value.Value)), true
}

// IsFileCheck reports whether a program's name is FileCheck's, such as "bin/FileCheck-19".
func IsFileCheck(program string) bool {
	name := strings.TrimRight(lit.ToolName(program), "-.0123456789")
	return name == "FileCheck" || name == "filecheck"
}

// implicitCall returns a call on the file itself that no RUN line spells.
func implicitCall(file *File, args []string, unseen ...string) Call {
	call := Call{Test: file.Path, File: file.Path, PrefixesKnown: len(unseen) == 0, Unseen: unseen}
	call.Options, call.Err = syntax.ParseOptions(file.Options, append([]string{"--allow-unused-prefixes"}, args...))
	return call
}

// describedCall returns the call of the harness that the settings describe.
func describedCall(file *File) Call {
	prefixes := slices.Compact(slices.Sorted(slices.Values(file.Prefixes)))
	return implicitCall(file, []string{"--check-prefixes=" + strings.Join(prefixes, ",")})
}
