package harness

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"github.com/agnivade/levenshtein"

	"litscope/corpus/lit"
	"litscope/internal/source"
)

// literals stands for the unit tests, in C++ or Python, that hand a string to
// FileCheck. Each string that holds a directive is a check file of its own.
type literals struct{}

func (literals) Name() string { return Literals }

func (literals) Read(file *File) (reading Reading, taken bool) {
	python := file.Language == "python"
	if !python && file.Language != "c++" || !isUnitTest(file.Path) || !mayHoldCheck(file.Text) {
		return reading, false
	}
	// The code chooses the prefixes. Unless it speaks of them, they are CHECK and its variants, such as CHECK-PTX.
	unseen := "CHECK-"
	if bytes.Contains(file.Text, []byte("check-prefix")) || bytes.Contains(file.Text, []byte("check_prefix")) {
		unseen = ""
	}
	call := implicitCall(file, nil, unseen)
	reading.Doubts = []Doubt{{Cause: UnknownPrefix, Word: "the code chooses them"}}
	built := false
	lexer := stringLexer{text: file.Text, python: python}
	for s := range lexer.all {
		body := s.body.In(file.Text)
		inLines := standsAsLines(body) || goesOnFrom(reading.Parts, file.Text[:s.body.Start])
		if !holdsCheck(body) && !(inLines && holdsSlip(body)) {
			continue
		}
		call.Part, call.Guessed = fmt.Sprint("string ", len(reading.Parts)+1), !s.exact
		built = built || call.Guessed
		reading.Calls = append(reading.Calls, call)
		reading.Parts = append(reading.Parts, lit.Part{Name: call.Part, Marker: source.Span{Start: s.body.Start, End: s.body.Start}, Body: s.body})
	}
	// Some harnesses take the checks from the comments of each function's source.
	if lexer.checksInComments && mentionsFileCheck(file) {
		call.Part, call.Guessed, built = "", true, true
		reading.Calls, reading.Parts = []Call{call}, nil
	}
	if built {
		reading.Doubts = append(reading.Doubts, Doubt{Cause: MadeCheckFile})
	}
	return reading, len(reading.Calls) > 0
}

// isUnitTest reports whether a file's name or one of its folders says that it is a test.
func isUnitTest(file string) bool {
	file = "/" + strings.ToLower(strings.TrimSuffix(file, path.Ext(file)))
	for _, sign := range [...]string{"test/", "tests/", "/testing/", "/test_"} {
		if strings.Contains(file+"/", sign) {
			return true
		}
	}
	return false
}

// mayHoldCheck looks for two letters of CHECK, which any one slip leaves.
func mayHoldCheck(text []byte) bool {
	return bytes.Contains(text, []byte("CH")) || bytes.Contains(text, []byte("CK"))
}

func mentionsFileCheck(file *File) bool {
	return bytes.Contains(file.Text, []byte("FileCheck")) || bytes.Contains(file.Text, []byte("filecheck"))
}

// holdsCheck reports whether a line of a text opens like a directive that has a pattern.
func holdsCheck(text []byte) bool {
	for line := range bytes.Lines(text) {
		rest, found := bytes.CutPrefix(bytes.TrimLeft(line, " \t/;#"), []byte("CHECK"))
		if found && len(rest) > 0 && (rest[0] == ':' || rest[0] == '-' || rest[0] == '{') && len(bytes.Fields(rest)) > 1 {
			return true
		}
	}
	return false
}

// standsAsLines reports whether a string has several lines, or opens as a comment. Any other may well be a message.
func standsAsLines(text []byte) bool {
	return bytes.IndexByte(text, '\n') >= 0 || bytes.HasPrefix(text, []byte("; ")) || bytes.HasPrefix(text, []byte("// "))
}

// goesOnFrom reports whether the string that starts where some code ends is the next line of the last part, as in "a\n" "b".
func goesOnFrom(parts []lit.Part, code []byte) bool {
	if len(parts) == 0 {
		return false
	}
	between, endsLine := bytes.CutPrefix(code[parts[len(parts)-1].Body.End:], []byte(`\n`))
	return endsLine && len(bytes.TrimLeft(between, "\"' \t\r\n")) == 0
}

// holdsSlip reports whether a line of a string opens with CHECK or a slip for it, however that goes on.
func holdsSlip(text []byte) bool {
	for line := range bytes.Lines(text) {
		line = bytes.TrimLeft(line, " \t/;#")
		letters := 0
		for letters < len(line) && ('A' <= line[letters] && line[letters] <= 'Z' || line[letters] == 'k') {
			letters++
		}
		if letters < len("CHECK")-1 || letters == len(line) || line[letters] == '(' || line[letters] == '_' {
			continue
		}
		word := strings.ToUpper(string(line[:letters]))
		shuffled := letters == len("CHECK") && strings.Trim(word, "CHEK") == ""
		if shuffled || levenshtein.ComputeDistance(word, "CHECK") <= 1 && word != "CHECKS" {
			return true
		}
	}
	return false
}
