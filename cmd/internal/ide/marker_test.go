package ide

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/internal/source"
)

var rewrite = flag.Bool("update", false, "rewrite the answers in testdata")

// TestMarkers reads each archive in testdata as a corpus. In its files a line
// ">   ^ question" asks about the place above the caret, and the lines "= ..."
// after it hold the answer. Neither is part of the text, or counts as a line.
func TestMarkers(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range archives {
		for style, lineEnd := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
			t.Run(filepath.Base(path)+"/"+style, func(t *testing.T) {
				archive, err := txtar.ParseFile(path)
				must(t, err)
				want := string(txtar.Format(archive))
				answerAll(t, archive, lineEnd)
				if got := txtar.Format(archive); *rewrite && style == "LF" {
					must(t, os.WriteFile(path, got, 0o666))
				} else if !*rewrite && string(got) != want {
					t.Error(udiff.Unified("want", "got", want, string(got)))
				}
			})
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func isMarker(line string) bool { return line[0] == '>' || line[0] == '=' }

func answerAll(t *testing.T, archive *txtar.Archive, lineEnd string) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	texts := make([]string, len(archive.Files))
	for i, file := range archive.Files {
		lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(file.Data))), isMarker)
		texts[i] = strings.ReplaceAll(strings.Join(lines, ""), "\n", lineEnd)
		must(t, os.WriteFile(filepath.Join(root, file.Name), []byte(texts[i]), 0o666))
	}
	w := &Workspace{Folders: []string{root}}
	defer w.Close()
	must(t, w.Survey(t.Context(), root, nil))
	for i, file := range archive.Files {
		s := session{t: t, workspace: w}
		s.open(filepath.Join(root, file.Name), []byte(texts[i]))
		var out strings.Builder
		number := 0
		for line := range strings.Lines(string(file.Data)) {
			if line[0] == '=' {
				continue
			}
			if out.WriteString(line); line[0] != '>' {
				number++
				continue
			}
			column := strings.IndexByte(line, '^')
			question, argument, _ := strings.Cut(strings.TrimSpace(line[column+1:]), " ")
			s.answer = nil
			s.ask(question, argument, s.lines().Span(number).Start+column)
			for answer := range strings.SplitSeq(cmp.Or(strings.Join(s.answer, "\n"), "nothing"), "\n") {
				out.WriteString("= " + filepath.ToSlash(strings.ReplaceAll(answer, root, "$ROOT")) + "\n")
			}
		}
		archive.Files[i].Data = []byte(out.String())
	}
}

// A session is one open file.
type session struct {
	*Document
	t         *testing.T
	workspace *Workspace
	answer    []string
}

func (s *session) open(file string, text []byte) {
	s.Document = s.workspace.Surround(file).Read(text)
}

func (s *session) say(format string, args ...any) {
	s.answer = append(s.answer, fmt.Sprintf(format, args...))
}

// quote says the lines that some edits touch, with each new text in «».
func (s *session) quote(edits []source.Edit) {
	var numbers []int
	for i := range edits {
		edits[i].Text, numbers = "«"+strings.NewReplacer("\r", "", "\n", "⏎").Replace(edits[i].Text)+"»", append(numbers, s.lineOf(edits[i].Span.Start))
	}
	text := source.Apply(s.Test.Text, edits)
	for _, number := range slices.Compact(numbers) {
		s.say("%d: %s", number, source.NewLines(text).Span(number).In(text))
	}
}

func (s *session) quoteOccurrences(occurrences []Occurrence) {
	var edits []source.Edit
	for _, occurrence := range occurrences {
		edits = append(edits, source.Edit{Span: occurrence.Span, Text: s.text(occurrence.Span)})
	}
	s.quote(edits)
}

func (s *session) text(span source.Span) string { return string(span.In(s.Test.Text)) }

func (s *session) sayLocations(locations []Location, err error) {
	must(s.t, err)
	for _, at := range locations {
		s.say("%s:%d: %s", filepath.Base(at.File), at.Line, at.Span.In(at.Text))
	}
}

func (s *session) sayHeadings(indent string, headings []Heading) {
	for _, h := range headings {
		s.say("%s%d-%d: %s (%s)", indent, s.lineOf(h.Span.Start), s.lineOf(h.Span.End-1), h.Name, h.Detail)
		s.sayHeadings(indent+"  ", h.Blocks)
	}
}

func (s *session) ask(question, argument string, offset int) {
	ctx, line := s.t.Context(), s.lineAround(offset)
	switch question {
	case "definition":
		s.quoteOccurrences(s.Definitions(offset))
	case "occurrences":
		s.quoteOccurrences(s.Occurrences(offset))
	case "references":
		if subject, found := s.SubjectAt(offset); found {
			s.sayLocations(s.workspace.References(ctx, s.Document, subject, nil))
		}
	case "functions":
		s.sayLocations(s.workspace.Functions(ctx, argument, []*Document{s.Document}))
	case "rename":
		edits, err := s.Rename(offset, argument)
		if s.quote(edits); err != nil {
			s.say("refused: %v", err)
		}
	case "hover":
		hover, err := s.Hover(ctx, offset)
		must(s.t, err)
		for _, passage := range hover.Passages {
			if passage.IsCode {
				passage.Text = "    " + strings.ReplaceAll(passage.Text, "\n", "\n    ")
			}
			s.say("%s", passage.Text)
		}
	case "complete":
		completion := s.Complete(offset)
		for _, candidate := range completion.Candidates {
			s.say("%s → «%s%s» %s", s.text(completion.Span), candidate.Label, candidate.Ending, candidate.Detail)
		}
	case "tokens":
		for _, token := range s.Tokens(line) {
			name := [...]string{token.Symbol.String(), "directive", "dead", "regex", "keyword"}[token.Kind]
			if token.Role == symbol.Definition {
				name += " definition"
			}
			s.say("%s: %s", name, s.text(token.Span))
		}
	case "outline":
		s.sayHeadings("", s.Outline())
	case "hints":
		hints, err := s.Hints(ctx, line)
		must(s.t, err)
		var edits []source.Edit
		for _, hint := range hints {
			edits = append(edits, source.Edit{Span: source.Span{Start: hint.Offset, End: hint.Offset}, Text: hint.Text})
		}
		s.quote(edits)
	case "diagnostics":
		failures, err := s.Failures(ctx)
		must(s.t, err)
		for _, finding := range slices.Concat(s.Findings(), failures) {
			if finding.Rule != LastRun {
				finding.Message = "…" // its words are the audit's own business
			}
			s.say("%d: %s %s: %s", finding.Line, finding.Severity, finding.Rule, finding.Message)
		}
	case "fix":
		for _, action := range s.Actions(line) {
			if action.Certain {
				action.Title = "the preferred fix" // its words are the audit's own business
			}
			s.say("%s", action.Title)
			s.quote(slices.Clone(action.Edits))
		}
	case "lens":
		if lens, found := s.Lens(); found {
			s.say("%d: %s", s.lineOf(lens.Span.Start), lens.Title)
		}
	case "is-test":
		s.say("%v", s.Test.Role().Written)
	case "run":
		report, _, err := s.Run(ctx, nil, time.Minute)
		must(s.t, err)
		s.say("%s", report[:strings.Index(report, " in ")])
		s.open(s.File(), s.Test.Text)
	case "type": // over the word at the caret, and with no saving
		word := source.Span{Start: offset, End: offset}
		for word.End < line.End && isWordByte(s.Test.Text[word.End], ".") {
			word.End++
		}
		s.Document = s.around.Read(source.Apply(s.Test.Text, []source.Edit{{Span: word, Text: argument}}))
		s.say("%s", s.text(s.lineAround(offset)))
	default:
		s.t.Fatalf("there is no question %q", question)
	}
}

// TestEveryOffset asks every question at every place of every cut-off text, as while it is being typed.
func TestEveryOffset(t *testing.T) {
	const text = "// RUN: opt -cse %s | \\\n// RUN: FileCheck %s -DT=é --check-prefix=A\n#m = affine_map<(i) -> (i)>\n" +
		"// A-LABEL: @f\n// A-COUNT-2: %[[X:.*]] = a.b [[T]] {{.*}} [[#N:]]\n// B: [[X]]\n// -----\n%0 = a.b #m // A{LITERAL}: [[X]]\r\n"
	for length := range len(text) + 1 {
		s := session{t: t, Document: Unfiled("a.mlir").Read([]byte(text[:length]))}
		for offset := max(length-3, 0); offset <= length; offset++ {
			for _, question := range strings.Fields("definition occurrences rename hover complete tokens outline hints diagnostics fix lens") {
				s.ask(question, "Z", offset)
			}
		}
		end := 0
		for _, token := range s.Tokens(source.Span{End: length}) {
			if token.Start < end || strings.ContainsAny(s.text(token.Span), "\r\n") || token.Place == corpus.InComment {
				t.Fatalf("in %q, the token %+v overlaps another or a line end", text[:length], token)
			}
			end = token.End
		}
	}
}
