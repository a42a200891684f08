package repair_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"litscope/corpus"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/update/repair"
)

func subjectOf(path, text string) repair.Subject {
	return repair.Subject{File: &corpus.Test{Path: path, Text: []byte(text), Language: corpus.LanguageOf(path)}}
}

func reading(output string, flags ...string) repair.Reading {
	return repair.Reading{Call: &results.Call{Line: 1, Args: append(flags, "checks"), File: "checks", Input: []byte(output)}}
}

// outcome is the repaired text, or the refusal.
func outcome(t testing.TB, subject repair.Subject) string {
	repaired, err := repair.Repair(t.Context(), subject)
	if err != nil {
		t.Fatal(err)
	}
	if repaired.Refusal != nil {
		return fmt.Sprintf("%s at line %d: %s\n", repaired.Refusal.Reason, repaired.Refusal.Line, repaired.Refusal.Message)
	}
	return string(source.Apply(subject.File.Text, repaired.Edits))
}

// A case of an archive is a check file, which names it, then an "output FLAG..." for each call, and
// then what is to come of it: "want", or "forced". The last output may have a "part" and an "untransformed".
func TestCases(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var subject repair.Subject
		for _, file := range archive.Files {
			words, last := strings.Fields(file.Name), len(subject.Readings)-1
			switch words[0] {
			case "output":
				subject.Readings = append(subject.Readings, reading(string(file.Data), words[1:]...))
			case "part":
				subject.Readings[last].Call.Part = words[1]
			case "untransformed":
				subject.Readings[last].Untransformed = func() []byte { return file.Data }
			case "want", "forced":
				subject.Force = words[0] == "forced"
				t.Run(subject.File.Path, func(t *testing.T) { expect(t, subject, string(file.Data)) })
			default:
				subject = subjectOf(file.Name, string(file.Data))
			}
		}
	}
}

func expect(t *testing.T, subject repair.Subject, want string) {
	diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(outcome(t, subject), "\n"))
	if diff != "" {
		t.Fatal(diff)
	}
	if strings.Contains(want, " at line ") {
		return
	}
	withReturns := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	subject.File = subjectOf(subject.File.Path, withReturns(string(subject.File.Text))).File
	got := outcome(t, subject)
	if got != withReturns(want) {
		t.Errorf("with CRLF it gives\n%q", got)
	}
}
