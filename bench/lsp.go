package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"litscope/internal/source"
)

// lsp times every request as the editor sees it, at random captures and ops of random tests.
func (b *bench) lsp() {
	var s samples
	var e *editor
	tests := b.drawTests()
	s.time("start", func() { e = b.startEditor() })
	defer e.stop()
	for i, test := range tests {
		text := must(os.ReadFile(filepath.Join(b.corpus, test)))
		s.time("open, to diagnostics", func() {
			e.open(filepath.Join(b.corpus, test), text)
			e.awaitDiagnostics()
		})
		if i == 0 {
			s.time("then, to the survey of the corpus", func() { e.await("codeLens/refresh", time.Hour) })
		}
		b.timeTest(e, &s, text, max(1, *nameCount/len(tests)))
		e.close()
	}
	s.print()
}

func (b *bench) timeTest(e *editor, s *samples, text []byte, rounds int) {
	lines := source.NewLines(text)
	uses := regexp.MustCompile(`(?m)^\W*[A-Z][\w-]*:() .*\[\[(\w+)\]\]`).FindAllSubmatchIndex(text, -1)
	ops := opInInput.FindAllSubmatchIndex(text, 1000)
	for ; rounds > 0 && len(uses) > 0; rounds-- {
		use := uses[b.random.IntN(len(uses))]
		colon, name := lines.Position(use[2]), lines.Position(use[4])
		settle := func() { // takes an edit back, and waits for all that follows from that
			e.edit(colon, 1, "")
			e.awaitDiagnostics()
			e.askAt("hover", name)
		}
		for method := range strings.FieldsSeq("definition references documentHighlight hover completion prepareRename rename " +
			"codeAction codeLens inlayHint documentSymbol semanticTokens/range semanticTokens/full") {
			s.time("an edit and "+method, func() {
				e.edit(colon, 0, " ")
				e.askAt(method, source.Position{Line: name.Line, Column: name.Column + 1})
			})
			settle()
		}
		s.time("an edit, to diagnostics", func() {
			e.edit(colon, 0, " ")
			e.awaitDiagnostics()
		})
		if settle(); *ran {
			began := time.Now()
			e.edit(colon, 0, "?")
			if e.await("fails against the last run", patienceFor(text)) { // it may be a -NOT, or dead
				s.add("an edit, to the directive that it made fail", time.Since(began).Seconds()*1000)
			}
			settle()
		}
		if len(ops) > 0 {
			op := ops[b.random.IntN(len(ops))]
			s.time("references to an op, in the corpus", func() { e.askAt("references", lines.Position(op[2])) })
			s.add("  rg -nwF for it", b.time(1, "rg", "-nwF", string(text[op[2]:op[3]]), "."))
			s.time("completion of an op", func() { e.askAt("completion", lines.Position(op[2]+2)) })
		}
		word := string(text[use[4]:use[5]])
		s.time("workspace/symbol", func() { e.ask("workspace/symbol", fmt.Sprintf(`{"query":%q}`, word)) })
		s.add("  rg -ni for it", b.time(1, "rg", "-ni", `@\w*`+word, "."))
	}
}
