package harness

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"litscope/filecheck/syntax"
)

// compiletest is rustc's harness. It calls FileCheck once for each revision of a
// test, with CHECK and the revision's name as prefixes, and any filecheck-flags.
type compiletest struct{}

func (compiletest) Name() string { return Compiletest }

func (compiletest) Read(file *File) (reading Reading, taken bool) {
	if file.Language != "rust" {
		return reading, false
	}
	bySuite, ruledOut := suiteChecks(file.Path)
	if ruledOut || !bySuite && !bytes.Contains(file.Text, []byte("// CHECK")) {
		return reading, false
	}
	headers := readHeaders(file.Text)
	if !bySuite && len(headers) == 0 {
		return reading, false
	}
	var revisions []string
	for _, h := range headers {
		switch h.name {
		case "revisions":
			revisions = append(revisions, strings.Fields(h.value)...)
		case "skip-filecheck":
			return reading, true
		}
	}
	if len(revisions) == 0 {
		revisions = []string{""}
	}
	for _, revision := range revisions {
		// Until the end of 2024 compiletest added one of these two by the target.
		reading.Calls = append(reading.Calls, implicitCall(file, flagsFor(revision, headers), "MSVC", "NONMSVC"))
	}
	reading.Doubts = []Doubt{{Cause: UnknownPrefix, Word: "MSVC or NONMSVC"}}
	return reading, true
}

// suiteChecks says what a test's folders tell: only three of compiletest's suites call FileCheck.
func suiteChecks(file string) (checks, ruledOut bool) {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		switch folder {
		case "codegen", "codegen-llvm", "assembly", "assembly-llvm", "mir-opt":
			checks = checks || strings.Contains("/"+file, "/test")
		case "auxiliary", "ui", "run-make":
			return false, true
		}
	}
	return checks, false
}

// A header is a line such as "//@ [a,b] name: value".
type header struct {
	revisions   []string // those that it is for, or nil for all
	name, value string
}

// readHeaders also knows the older form without "@", by the names that matter.
func readHeaders(text []byte) (headers []header) {
	for line := range bytes.Lines(text) {
		comment, found := bytes.CutPrefix(bytes.TrimSpace(line), []byte("//"))
		if !found {
			continue
		}
		rest, marked := strings.CutPrefix(string(comment), "@")
		rest = strings.TrimSpace(rest)
		var h header
		if list, after, closed := strings.Cut(rest, "]"); closed && strings.HasPrefix(rest, "[") {
			h.revisions, rest = strings.Split(strings.ReplaceAll(list[1:], " ", ""), ","), after
		}
		name, value, _ := strings.Cut(rest, ":")
		h.name, h.value = strings.TrimSpace(name), value
		if marked || h.name == "revisions" || h.name == "compile-flags" || h.name == "assembly-output" || h.name == "skip-filecheck" {
			headers = append(headers, h)
		}
	}
	return headers
}

func flagsFor(revision string, headers []header) []string {
	flags := []string{"--check-prefix=CHECK"}
	if revision != "" && revision != "CHECK" {
		flags = append(flags, "--check-prefix="+revision)
	}
	for _, h := range headers {
		if h.name == "filecheck-flags" && (h.revisions == nil || slices.Contains(h.revisions, revision)) {
			flags = append(flags, syntax.SplitWords(h.value)...)
		}
	}
	return flags
}
