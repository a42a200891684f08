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
	Type    string `xml:"type,attr,omitempty"`
	Details string `xml:",chardata"`
}

func (p *Printer) newCase(e Entry) junitCase {
	shown, result := p.Show(e.Path), e.Result
	c := junitCase{Folder: path.Dir(shown), Name: path.Base(shown), File: shown, Seconds: fmt.Sprintf("%.3f", result.Duration.Seconds())}
	note := &junitNote{Message: string(result.Status)}
	if e.Account != nil && result.Status != results.XFail {
		note.Message = strings.TrimSpace(note.Message + ": " + e.Account.Headline() + " " + e.remark())
	}
	if result.Status.Failed() {
		var details strings.Builder
		plain := Printer{Out: &details, Show: p.Show}
		plain.Account(e.Account, atLength)
		note.Type, note.Details = e.Account.Cause.String(), details.String()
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

// JUnit returns the run as the XML that CI services read. It needs KeepCases.
func (r *Reporter) JUnit(took time.Duration) []byte {
	type suite struct {
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Skipped  int         `xml:"skipped,attr"`
		Seconds  string      `xml:"time,attr"`
		Cases    []junitCase `xml:"testcase"`
	}
	slices.SortFunc(r.cases, func(a, b junitCase) int { return strings.Compare(a.File, b.File) })
	all := suite{Name: "litscope", Tests: len(r.cases), Seconds: fmt.Sprintf("%.3f", took.Seconds()), Cases: r.cases}
	for _, c := range r.cases {
		switch {
		case c.Failure != nil:
			all.Failures++
		case c.Error != nil:
			all.Errors++
		case c.Skipped != nil:
			all.Skipped++
		}
	}
	text, _ := xml.MarshalIndent(struct { // it holds nothing that XML can't
		XMLName xml.Name `xml:"testsuites"`
		Suite   suite    `xml:"testsuite"`
	}{Suite: all}, "", "  ")
	return append(append([]byte(xml.Header), text...), '\n')
}
