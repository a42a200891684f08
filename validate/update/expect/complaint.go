// Package expect repairs "expected-error" comments and their kin, from the
// complaints of an MLIR tool under -verify-diagnostics. It runs no tool.
package expect

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A Complaint is a diagnostic that no comment expects, or a comment that no diagnostic meets.
type Complaint struct {
	Line     int    // of the diagnostic, or of the comment
	Severity string // "error", "warning", "remark" or "note"
	Message  string // of a diagnostic; its first line
	Unmet    bool   // it is of a comment
	// Became is set for a comment whose text was given, but with this severity.
	Became string
}

var complaintForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:within split at (.*?):(\d+) offset |(.*?)):(\d+):\d+: error: ` +
		`(?:unexpected (\w+): (.*)|expected (\w+) ".*" was not produced|'(\w+)' diagnostic emitted when expecting a '(\w+)')$`)
})

// Read finds the complaints in what a tool printed. Place says how many lines
// of the test stand above a file that the tool names, and whether that is the test's text at all.
func Read(output string, place func(file string) (linesAbove int, own bool)) (complaints []Complaint) {
	for line := range strings.Lines(output) {
		parts := complaintForm().FindStringSubmatch(strings.TrimRight(line, "\r\n"))
		if parts == nil {
			continue
		}
		above, own := place(parts[1] + parts[3])
		if !own {
			continue
		}
		splitAt, _ := strconv.Atoi(parts[2]) // 0 where the input is not split
		within, _ := strconv.Atoi(parts[4])
		complaints = append(complaints, Complaint{
			Line: above + max(splitAt-1, 0) + within, Severity: parts[5] + parts[7] + parts[9],
			Message: parts[6], Unmet: parts[5] == "", Became: parts[8],
		})
	}
	return complaints
}
