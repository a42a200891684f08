package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/uri"
)

// A fakeEditor talks to a server in this process, in JSON as it is written in the tests.
type fakeEditor struct {
	testing.TB
	root     string
	in       io.Writer
	messages chan *message
	passed   []*message // those that came while another was awaited
	ended    chan error
	calls    int
}

type message struct {
	ID             json.RawMessage
	Method         string
	Params, Result json.RawMessage
	Error          *struct {
		Code    int
		Message string
	}
}

// connect starts a server on a new corpus with some files, given as names and texts.
func connect(t testing.TB, s *server, files ...string) *fakeEditor {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	root, _ := filepath.EvalSymlinks(t.TempDir())
	e := &fakeEditor{TB: t, root: filepath.Join(root, "é dir"), messages: make(chan *message, 1000), ended: make(chan error, 1)}
	e.must(os.Mkdir(e.root, 0o777))
	for i := 0; i < len(files); i += 2 {
		e.must(os.WriteFile(filepath.Join(e.root, files[i]), []byte(files[i+1]), 0o666))
	}
	fromEditor, in, err := os.Pipe()
	e.must(err)
	out, toEditor, err := os.Pipe()
	e.must(err)
	e.in = in
	done := make(chan struct{})
	go func() {
		e.ended <- s.serve(context.Background(), fromEditor, toEditor)
		toEditor.Close()
		close(done)
	}()
	go func() {
		for buffered := bufio.NewReader(out); ; {
			frame, err := readFrame(buffered)
			if err != nil {
				out.Close()
				return
			}
			m := new(message)
			if err := json.Unmarshal(frame, m); err != nil {
				m.Method = "invalid JSON: " + string(frame)
			}
			e.messages <- m
		}
	}()
	t.Cleanup(func() {
		in.Close()
		<-done
		fromEditor.Close()
	})
	return e
}

// start is connect and the handshake.
func start(t testing.TB, capabilities string, files ...string) *fakeEditor {
	e := connect(t, newServer(Options{}), files...)
	e.initialize(capabilities)
	return e
}

func (e *fakeEditor) initialize(capabilities string) string {
	return e.ask("initialize", `{"rootUri":%q,"workspaceFolders":null,"capabilities":{%s}}`, uri.File(e.root), capabilities)
}

func (e *fakeEditor) must(err error) {
	if e.Helper(); err != nil {
		e.Fatal(err)
	}
}

func (e *fakeEditor) uri(name string) uri.URI { return uri.File(filepath.Join(e.root, name)) }

func (e *fakeEditor) send(body string) {
	fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

func (e *fakeEditor) notify(method, format string, args ...any) {
	e.send(fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"params":%s}`, method, fmt.Sprintf(format, args...)))
}

func (e *fakeEditor) request(method, format string, args ...any) (id string) {
	e.calls++
	e.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, e.calls, method, fmt.Sprintf(format, args...)))
	return fmt.Sprint(e.calls)
}

func (e *fakeEditor) await(wanted func(*message) bool) *message {
	e.Helper()
	for i, m := range e.passed {
		if wanted(m) {
			e.passed = append(e.passed[:i], e.passed[i+1:]...)
			return m
		}
	}
	for timeout := time.After(time.Minute); ; {
		select {
		case m := <-e.messages:
			if wanted(m) {
				return m
			}
			e.passed = append(e.passed, m)
		case <-timeout:
			for _, m := range e.passed {
				e.Logf("%s %s%s", m.Method, m.Params, m.Result)
			}
			e.Fatal("the message never came")
		}
	}
}

// hear waits for the server to send a method, with a text in its parameters.
func (e *fakeEditor) hear(method, text string) *message {
	e.Helper()
	return e.await(func(m *message) bool { return m.Method == method && strings.Contains(string(m.Params), text) })
}

// answer returns the result of a request with the root's URI cut out, or its error.
func (e *fakeEditor) answer(id string) string {
	e.Helper()
	m := e.await(func(m *message) bool { return m.Method == "" && string(m.ID) == id })
	if m.Error != nil {
		return fmt.Sprintf("error %d: %s", m.Error.Code, m.Error.Message)
	}
	return strings.ReplaceAll(string(m.Result), string(uri.File(e.root))+"/", "")
}

func (e *fakeEditor) ask(method, format string, args ...any) string {
	e.Helper()
	return e.answer(e.request(method, format, args...))
}

// requestAt makes a request about a position, or the range from there, with what any method may need.
func (e *fakeEditor) requestAt(method, name string, line, character int) string {
	return e.request("textDocument/"+method, `{"textDocument":{"uri":%q},"position":{"line":%d,"character":%d},`+
		`"range":{"start":{"line":%[2]d,"character":%[3]d},"end":{"line":%[2]d,"character":%[3]d}},`+
		`"newName":"NEW","context":{"includeDeclaration":true,"diagnostics":[],"triggerKind":1}}`, e.uri(name), line, character)
}

func (e *fakeEditor) askAt(method, name string, line, character int) string {
	e.Helper()
	return e.answer(e.requestAt(method, name, line, character))
}

func onLine(line, from, to int) string {
	return fmt.Sprintf(`{"start":{"line":%d,"character":%d},"end":{"line":%[1]d,"character":%[3]d}}`, line, from, to)
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text)
	return quoted
}

func (e *fakeEditor) open(name, text string) {
	e.notify("textDocument/didOpen", `{"textDocument":{"uri":%q,"languageId":"mlir","version":1,"text":%s}}`, e.uri(name), quote(text))
}

func (e *fakeEditor) edit(name string, version int, where, text string) {
	e.notify("textDocument/didChange", `{"textDocument":{"uri":%q,"version":%d},"contentChanges":[{"range":%s,"text":%s}]}`, e.uri(name), version, where, quote(text))
}

func (e *fakeEditor) diagnostics(version int) string {
	e.Helper()
	return string(e.hear("textDocument/publishDiagnostics", fmt.Sprintf(`"version":%d,`, version)).Params)
}

func (e *fakeEditor) want(got string, parts ...string) {
	e.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			e.Errorf("got %s\nwant it to hold %s", got, part)
		}
	}
}
