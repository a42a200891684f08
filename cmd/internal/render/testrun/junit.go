package testrun

import (
	"encoding/xml"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"litscope/store/results"
)

type junitCase struct {
	Folder  string     `xml:"classname,attr"`
	Name    string     `xml:"name,attr"`
	File    string     `xml:"file,attr"`
	Seconds string     `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

func newCase(shown string, result *results.Result, details string) junitCase {
	c := junitCase{Folder: path.Dir(shown), Name: path.Base(shown), File: shown, Seconds: fmt.Sprintf("%.3f", result.Duration.Seconds())}
	note := &junitNote{string(result.Status), details}
	if result.Failure != nil {
		note.Message += ": " + result.Failure.Message
	}
	switch {
	case result.Status == results.Unsupported:
		c.Skipped = note
	case result.Status == results.Unresolved:
		c.Error = note
	case result.Status.Failed():
		c.Failure = note
	}
	return c
}

// JUnit returns the run as the XML that CI services read.
func (t *Tally) JUnit(took time.Duration) []byte {
	type suite struct {
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Skipped  int         `xml:"skipped,attr"`
		Seconds  string      `xml:"time,attr"`
		Cases    []junitCase `xml:"testcase"`
	}
	slices.SortFunc(t.cases, func(a, b junitCase) int { return strings.Compare(a.File, b.File) })
	unresolved := t.statuses[results.Unresolved]
	text, _ := xml.MarshalIndent(struct { // it holds nothing that XML can't
		XMLName xml.Name `xml:"testsuites"`
		Suite   suite    `xml:"testsuite"`
	}{Suite: suite{"litscope", t.Ran, t.Failed - unresolved, unresolved, t.statuses[results.Unsupported], fmt.Sprintf("%.3f", took.Seconds()), t.cases}}, "", "  ")
	return append(append([]byte(xml.Header), text...), '\n')
}
