package corpus

import (
	"bytes"
	"slices"
	"strings"

	"litscope/corpus/harness"
)

// A Call is one use of FileCheck.
type Call = harness.Call

// IsFileCheck reports whether a program's name is FileCheck's, such as "bin/FileCheck-19".
func IsFileCheck(program string) bool { return harness.IsFileCheck(program) }

// Reads reports whether a call's check file is this file or a part of it.
func (t *Test) Reads(call *Call) bool { return call.File == t.Path }

// PrefixesKnown reports whether every prefix that reads this file is known.
func (t *Test) PrefixesKnown() bool {
	for i := range t.Calls {
		call := &t.Calls[i]
		if t.Reads(call) && !call.PrefixesKnown {
			return false
		}
	}
	return true
}

// CheckFiles lists, sorted, the paths of the other files that the test's calls read.
func (t *Test) CheckFiles() (paths []string) {
	for i := range t.Calls {
		call := &t.Calls[i]
		if call.File != "" && !t.Reads(call) {
			paths = append(paths, call.File)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// CallsTo returns the test's calls that read another file: the foreign calls of that file's Test.
func (t *Test) CallsTo(path string) (calls []Call) {
	for _, call := range t.Calls {
		if call.File == path && call.Test == t.Path {
			calls = append(calls, call)
		}
	}
	return calls
}

// MayRead reports whether a call that cannot be seen in full may have a prefix.
func (t *Test) MayRead(prefix string) bool {
	return slices.ContainsFunc(t.unseen, func(start string) bool { return strings.HasPrefix(prefix, start) })
}

// noteUnseen gathers how the prefixes that may read the file unseen can start.
func (t *Test) noteUnseen() {
	for i := range t.Calls {
		call := &t.Calls[i]
		if t.Reads(call) {
			t.unseen = append(t.unseen, call.Unseen...)
		}
	}
	if t.HidesCall() {
		t.unseen = []string{""}
	}
	slices.Sort(t.unseen)
	t.unseen = slices.Compact(t.unseen)
}

// HidesCall reports whether a command may call FileCheck out of sight: in a script, or behind a substitution.
func (t *Test) HidesCall() bool {
	return slices.ContainsFunc(t.doubts, func(doubt harness.Doubt) bool { return doubt.Cause == harness.HiddenCall })
}

// Doubts says why the test can be judged only in part. It is empty for most. An
// unknown prefix is no reason where the test has no line that it could apply to.
func (t *Test) Doubts() []harness.Doubt {
	return slices.DeleteFunc(slices.Clone(t.doubts), func(doubt harness.Doubt) bool {
		return doubt.Cause.AboutPrefixes() && !t.hasDoubtfulLine
	})
}

// MayNameAFile spares the parsing of a test whose RUN lines name no file but itself.
func MayNameAFile(text []byte) bool {
	for {
		_, rest, found := bytes.Cut(text, []byte("RUN:"))
		if !found {
			return false
		}
		var line []byte
		line, text, _ = bytes.Cut(rest, []byte("\n"))
		for _, word := range bytes.Fields(line) {
			if bytes.Contains(word, []byte("%")) && string(word) != "%s" && !bytes.Contains(word, []byte("%t")) {
				return true
			}
		}
	}
}
