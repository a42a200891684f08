package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"litscope/internal/source"
)

// An editor has one test open in a process of litscope lsp.
type editor struct {
	server         *exec.Cmd
	in             io.WriteCloser
	messages       chan []byte
	test           string
	calls, version int
}

func (b *bench) startEditor(flags ...string) *editor {
	server := b.command(append([]string{"litscope", "lsp"}, flags...))
	e := &editor{server: server, in: must(server.StdinPipe()), messages: make(chan []byte, 1000)}
	go e.listen(must(server.StdoutPipe()))
	must(0, server.Start())
	e.ask("initialize", fmt.Sprintf(`{"rootUri":%q,"capabilities":{"general":{"positionEncodings":["utf-8"]},`+
		`"workspace":{"codeLens":{"refreshSupport":true}}}}`, fileURI(b.corpus)))
	return e
}

func (e *editor) stop() {
	e.in.Close()
	e.server.Wait()
}

func (e *editor) open(path string, text []byte) {
	e.test, e.version = fileURI(path), e.version+1
	e.send(`"method":"textDocument/didOpen","params":{"textDocument":{"uri":%q,"languageId":"","version":%d,"text":%s}}`,
		e.test, e.version, must(json.Marshal(string(text))))
}

func (e *editor) close() {
	e.send(`"method":"textDocument/didClose","params":{"textDocument":{"uri":%q}}`, e.test)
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

// patienceFor is how long to wait for a message about a text that may never come.
func patienceFor(text []byte) time.Duration {
	return time.Duration(1000+len(text)/100) * time.Millisecond
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(must(filepath.Abs(path))), "/")}).String()
}
