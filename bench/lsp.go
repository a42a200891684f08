package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"litscope/internal/source"
)

// An editor has one test open in a process of litscope lsp.
type editor struct {
	in             io.Writer
	messages       chan []byte
	test           string
	calls, version int
}

func (e *editor) send(format string, args ...any) {
	body := fmt.Sprintf(format, args...)
	fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n{\"jsonrpc\":\"2.0\",%s}", len(body)+18, body)
}

func (e *editor) listen(out io.Reader) {
	defer close(e.messages)
	for reader := textproto.NewReader(bufio.NewReader(out)); ; {
		header, err := reader.ReadMIMEHeader()
		if err != nil {
			return
		}
		body := make([]byte, must(strconv.Atoi(header.Get("Content-Length"))))
		io.ReadFull(reader.R, body)
		e.messages <- body
	}
}

// await drops messages up to one that holds a text, and reports whether it came in time.
func (e *editor) await(text string, patience time.Duration) bool {
	for timeout := time.After(patience); ; {
		select {
		case message, open := <-e.messages:
			if !open || bytes.Contains(message, []byte("a fault in litscope")) {
				panic(fmt.Errorf("litscope lsp failed on %s: %s", e.test, message))
			} else if bytes.Contains(message, []byte(text)) {
				return true
			}
		case <-timeout:
			return false
		}
	}
}

func (e *editor) ask(method, params string) {
	e.calls++
	e.send(`"id":"call %d","method":%q,"params":%s`, e.calls, method, params)
	e.await(fmt.Sprintf(`"call %d"`, e.calls), time.Hour)
}

// askAt gives what any method may need. A range is a screenful.
func (e *editor) askAt(method string, at source.Position) {
	e.ask("textDocument/"+method, fmt.Sprintf(`{"textDocument":{"uri":%q},"position":{"line":%d,"character":%d},"newName":"NEW",`+
		`"range":{"start":{"line":%[2]d,"character":0},"end":{"line":%[4]d,"character":0}},"context":{"includeDeclaration":true,"diagnostics":[]}}`,
		e.test, at.Line-1, at.Column-1, at.Line+60))
}

// edit puts a text in place of some bytes.
func (e *editor) edit(at source.Position, bytes int, text string) {
	e.version++
	e.send(`"method":"textDocument/didChange","params":{"textDocument":{"uri":%q,"version":%d},"contentChanges":[{"text":%q,`+
		`"range":{"start":{"line":%d,"character":%d},"end":{"line":%[4]d,"character":%[6]d}}}]}`, e.test, e.version, text, at.Line-1, at.Column-1, at.Column-1+bytes)
}

func (e *editor) awaitDiagnostics() { e.await(fmt.Sprintf(`"version":%d,`, e.version), time.Hour) }

// lsp times every request as the editor sees it, at random captures and ops of random tests.
func (b *bench) lsp() {
	server := b.command([]string{"litscope", "lsp"})
	in := must(server.StdinPipe())
	e := &editor{in: in, messages: make(chan []byte, 1000)}
	go e.listen(must(server.StdoutPipe()))
	var s samples
	root, tests := must(filepath.Abs(b.corpus)), b.drawTests()
	s.time("start", func() {
		must(0, server.Start())
		e.ask("initialize", fmt.Sprintf(`{"rootUri":%q,"capabilities":{"general":{"positionEncodings":["utf-8"]},`+
			`"workspace":{"codeLens":{"refreshSupport":true}}}}`, fileURI(root)))
	})
	defer server.Wait()
	defer in.Close()
	for i, test := range tests {
		text := must(os.ReadFile(filepath.Join(root, test)))
		quoted := must(json.Marshal(string(text)))
		e.test, e.version = fileURI(filepath.Join(root, test)), e.version+1
		s.time("open, to diagnostics", func() {
			e.send(`"method":"textDocument/didOpen","params":{"textDocument":{"uri":%q,"languageId":"","version":%d,"text":%s}}`, e.test, e.version, quoted)
			e.awaitDiagnostics()
		})
		if i == 0 {
			s.time("then, to the survey of the corpus", func() { e.await("codeLens/refresh", time.Hour) })
		}
		b.timeTest(e, &s, text, max(1, *nameCount/len(tests)))
		e.send(`"method":"textDocument/didClose","params":{"textDocument":{"uri":%q}}`, e.test)
	}
	s.print()
}

func (b *bench) timeTest(e *editor, s *samples, text []byte, rounds int) {
	lines := source.NewLines(text)
	uses := regexp.MustCompile(`(?m)^\W*[A-Z][\w-]*:() .*\[\[(\w+)\]\]`).FindAllSubmatchIndex(text, -1)
	ops := regexp.MustCompile(`(?m)^ +%\w+ = ([a-z][\w.]+)`).FindAllSubmatchIndex(text, 1000)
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
			if e.await("fails against the last run", time.Duration(1000+len(text)/1000)*time.Millisecond) { // it may be a -NOT, or dead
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

func fileURI(abs string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(abs), "/")}).String()
}
