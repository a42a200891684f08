package lsp

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"pgregory.net/rapid"

	"litscope/corpus"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/suite"
)

const sample = `// RUN: cat %S/output | FileCheck %s
// CHECK: é😀 [[A:.*]] = arith.addi
// CHECK: é😀 use [[A]]
`

func TestPositionsInBothEncodings(t *testing.T) {
	for capabilities, extra := range map[string]int{"": 0, `"general":{"positionEncodings":["utf-16","utf-8"]}`: 3} {
		for _, text := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n"), "\uFEFF" + sample} {
			e := start(t, capabilities, "b.mlir", "\uFEFF\"é😀\" arith.addi %0\r\n%1 = \"é😀\" : arith.addi")
			e.open("a.mlir", text)
			definition, use := onLine(1, 16+extra, 17+extra), onLine(2, 20+extra, 21+extra)
			e.want(e.askAt("definition", "a.mlir", 2, 20+extra), `[{"uri":"a.mlir","range":`+definition+`}]`)
			e.want(e.askAt("rename", "a.mlir", 2, 20+extra), `{"changes":{"a.mlir":[{"range":`+definition+`,"newText":"NEW"},{"range":`+use)
			e.want(e.askAt("semanticTokens/range", "a.mlir", 2, 0), fmt.Sprintf(`[2,3,5,0,0,0,%d,1,4,0]`, 17+extra))
			e.want(e.askAt("references", "a.mlir", 1, 30), `{"uri":"b.mlir","range":`+onLine(1, 13+extra, 23+extra))
			e.want(e.askAt("rename", "a.mlir", 1, 30), `"a.mlir":[{"range":`+onLine(1, 25+extra, 35+extra), `"range":`+onLine(1, 13+extra, 23+extra)+`,"newText":"NEW"`)
		}
	}
}

func TestConverterAgreesWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{"a", "é", "€", "😀", "\n", "\r\n"})).Draw(t, "pieces")
		text := []byte(strings.Join(pieces, ""))
		c := converter{text: text, lines: source.NewLines(text), lineEnd: -1}
		for _, count := range rapid.SliceOf(rapid.IntRange(0, len(pieces))).Draw(t, "places") {
			before := strings.Join(pieces[:count], "")
			lines := strings.Split(before, "\n")
			want := protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(len(utf16.Encode([]rune(lines[len(lines)-1]))))}
			if got := c.position(len(before)); got != want || c.offset(want) != len(before) {
				t.Fatalf("after %q: got %v and back %d, want %v", before, got, c.offset(want), want)
			}
		}
	})
}

func TestChangesApplyTogetherAsOneByOne(t *testing.T) {
	texts := rapid.StringMatching(`(a|é|\n|\r\n){0,12}`)
	positions := rapid.Custom(func(t *rapid.T) protocol.Position {
		return protocol.Position{Line: rapid.Uint32Range(0, 4).Draw(t, "line"), Character: rapid.Uint32Range(0, 4).Draw(t, "character")}
	})
	rapid.Check(t, func(t *rapid.T) {
		text := []byte(texts.Draw(t, "text"))
		together := converter{text: text, lines: source.NewLines(text)}
		single := together
		var changes []protocol.TextDocumentContentChangeEvent
		for i := range 5 {
			start := positions.Draw(t, "start")
			end := protocol.Position{Line: start.Line, Character: start.Character + uint32(i%2)}
			changes = append(changes, &protocol.TextDocumentContentChangePartial{Range: protocol.Range{Start: start, End: end}, Text: texts.Draw(t, "new")})
			single.apply(changes[i:])
		}
		if together.apply(changes); string(together.text) != string(single.text) {
			t.Fatalf("got %q, want %q", together.text, single.text)
		}
	})
}

func TestEachRequestSeesTheEditsBeforeIt(t *testing.T) {
	e := start(t, "")
	e.open("a.mlir", sample)
	var ids []string
	for version := 2; version < 200; version++ {
		e.edit("a.mlir", version, onLine(1, 10, 10), "x")
		ids = append(ids, e.requestAt("definition", "a.mlir", 2, 20))
	}
	for i, id := range ids {
		e.want(e.answer(id), onLine(1, 17+i, 18+i))
	}
	e.notify("textDocument/didChange", `{"textDocument":{"uri":%q,"version":200},"contentChanges":[{"text":%s},{"range":%s,"text":"\n"},{"range":%s,"text":"\n"}]}`,
		e.uri("a.mlir"), quote(sample), onLine(1, 0, 0), onLine(99, 99, 0))
	e.want(e.askAt("definition", "a.mlir", 3, 20), onLine(2, 16, 17))
}

func TestDiagnosticsAndTheirFixes(t *testing.T) {
	e := start(t, "")
	e.open("a.mlir", sample)
	e.want(e.diagnostics(1), `"diagnostics":[]`)
	e.edit("a.mlir", 2, onLine(3, 0, 0), "// CHECK-NEXT ret %0\n")
	e.want(e.diagnostics(2), `"code":"missing-colon"`, `"line":3`)
	e.want(e.askAt("codeAction", "a.mlir", 3, 0), `"kind":"quickfix"`, `:"}]}}`)
	e.notify("textDocument/didClose", `{"textDocument":{"uri":%q}}`, e.uri("a.mlir"))
	e.hear("textDocument/publishDiagnostics", `a.mlir","diagnostics":[]`)
}

func TestSilenceInAFileThatIsNoTest(t *testing.T) {
	s := newServer(Options{})
	e := connect(t, s)
	e.initialize("")
	e.open("a.cpp", "switch (x) {\ncase RUN: // CHECK-NEXT x\n}\n")
	for method := range s.handlers {
		if method, found := strings.CutPrefix(method, "textDocument/"); found {
			e.want(e.askAt(method, "a.cpp", 1, 14), "null")
		}
	}
	e.ask("shutdown", "null")
	e.notify("exit", "null")
	if e.must(<-e.ended); len(e.passed)+len(e.messages) > 0 {
		t.Error("the server spoke unasked")
	}
}

func TestOnlyTheCommandRunsATest(t *testing.T) {
	text := "// RUN: echo > %S/ran\n" + sample
	for _, noRun := range []bool{false, true} {
		e := connect(t, newServer(Options{NoRun: noRun}), "a.mlir", text, "output", "é😀 %7 = arith.addi\né😀 use %7\n")
		e.initialize(`"workspace":{"inlayHint":{"refreshSupport":true}},"textDocument":{"hover":{"contentFormat":["markdown"]}}`)
		e.open("a.mlir", text)
		e.diagnostics(1)
		lens, actions := e.askAt("codeLens", "a.mlir", 0, 0), e.askAt("codeAction", "a.mlir", 0, 0)
		e.askAt("hover", "a.mlir", 0, 9)
		ran := func() bool { _, err := os.Stat(filepath.Join(e.root, "ran")); return err == nil }
		if ran() || strings.Contains(lens, runCommand) == noRun || strings.Contains(actions, runCommand) == noRun {
			t.Fatalf("ran: %v, lens: %s, actions: %s", ran(), lens, actions)
		}
		result := e.ask("workspace/executeCommand", `{"command":%q,"arguments":[%q]}`, runCommand, e.uri("a.mlir"))
		if noRun {
			if e.want(result, "--no-run"); ran() {
				t.Error("the test ran")
			}
			continue
		}
		e.hear("window/showMessage", "PASS: a.mlir")
		e.hear("workspace/inlayHint/refresh", "")
		e.want(e.askAt("codeLens", "a.mlir", 0, 0), "PASS")
		e.want(e.askAt("inlayHint", "a.mlir", 3, 99), `"label":"=%7"`)
		e.want(e.askAt("hover", "a.mlir", 3, 20), "```text\\n%7\\n```")
		e.must(os.Remove(filepath.Join(e.root, "ran")))
		e.edit("a.mlir", 2, onLine(3, 14, 17), "abuse")
		if e.hear("textDocument/publishDiagnostics", "fails against the last run"); ran() {
			t.Error("an edit ran the test")
		}
	}
}

func TestAByteOrderMarkKeepsTheLastRun(t *testing.T) {
	e := start(t, "", "a.mlir", "\uFEFF"+sample, "output", "é😀 %7 = arith.addi\né😀 use %7\n")
	e.open("a.mlir", "\uFEFF"+sample)
	e.ask("workspace/executeCommand", `{"command":%q,"arguments":[%q]}`, runCommand, e.uri("a.mlir"))
	if report := string(e.hear("window/showMessage", "PASS").Params); strings.Contains(report, "your edits") {
		t.Error(report)
	}
	e.want(e.askAt("inlayHint", "a.mlir", 2, 99), `"label":"=%7"`)
}

func TestAFaultInTheSettingsIsShownUntilItIsMended(t *testing.T) {
	e := start(t, "", ".litscope.toml", "\nnope = 1")
	e.open("a.mlir", sample)
	e.want(e.diagnostics(1), `"code":"set-up"`, `.litscope.toml:2:1: unknown key`)
	e.must(os.WriteFile(filepath.Join(e.root, ".litscope.toml"), nil, 0o666))
	e.notify("textDocument/didSave", `{"textDocument":{"uri":%q}}`, e.uri("a.mlir"))
	e.hear("textDocument/publishDiagnostics", `"diagnostics":[]`)
}

func TestTheFirstRequestAfterAPauseSeesARunMadeElsewhere(t *testing.T) {
	s := newServer(Options{})
	s.pause = 0
	e := connect(t, s, "a.mlir", sample, "output", "é😀 %7 = arith.addi\né😀 use %7\n")
	e.initialize(`"workspace":{"codeLens":{"refreshSupport":true}}`)
	e.open("a.mlir", sample)
	e.hear("workspace/codeLens/refresh", "") // the survey is over, and starts no more looks
	_, err := suite.Rerun(t.Context(), &corpus.Corpus{Root: e.root}, "a.mlir", results.Setup{}, time.Minute)
	e.must(err)
	e.want(e.askAt("hover", "a.mlir", 2, 20), "%7")
}

func TestAFloodOfFindingsIsCutShort(t *testing.T) {
	e := start(t, "")
	e.open("a.mlir", sample+strings.Repeat("// CHECK-NEXT ret %0\n", 1500))
	published := e.diagnostics(1)
	if e.want(published, "501 more problems"); strings.Count(published, `"range"`) != maxDiagnostics {
		t.Errorf("there are %d diagnostics", strings.Count(published, `"range"`))
	}
}

func TestRequestsWaitTheirTurnAndCanBeCancelledMeanwhile(t *testing.T) {
	s := newServer(Options{})
	started := make(chan bool, maxRequests+1)
	s.handlers["textDocument/slow"] = inTest(s, func(v *view, _ *protocol.HoverParams) (any, error) {
		started <- true
		<-v.ctx.Done()
		return nil, nil
	})
	e := connect(t, s)
	e.initialize("")
	e.open("a.mlir", sample)
	e.open("b.mlir", sample)
	var ids []string
	for range maxRequests {
		ids = append(ids, e.requestAt("slow", "a.mlir", 0, 0))
		<-started
	}
	waiting := e.requestAt("slow", "a.mlir", 0, 0)
	e.want(e.askAt("definition", "b.mlir", 2, 20), onLine(1, 16, 17))
	for _, id := range append([]string{waiting}, ids...) {
		e.notify("$/cancelRequest", `{"id":%s}`, id)
		e.want(e.answer(id), "error -32800")
	}
	if e.want(e.askAt("definition", "a.mlir", 2, 20), onLine(1, 16, 17)); len(started) > 0 {
		t.Error("a request that was cancelled while it waited has been worked on")
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	e := start(t, `"textDocument":{"hover":{"contentFormat":["markdown"]}}`)
	e.open("a.ll", "; RUN: FileCheck %s\n; CHECK-LABEL: ![x](y) <b>\n; CHECK: [[A:```]]\n")
	e.want(e.askAt("hover", "a.ll", 2, 11), "````text\\n[[A:```]]\\n````", `!\\[x\\](y) \\`)
}

func TestBadMessagesDoNotEndTheServer(t *testing.T) {
	s := newServer(Options{})
	s.handlers["panic/early"] = func([]byte) (work, error) { panic("early") }
	s.handlers["panic/late"] = func([]byte) (work, error) { return func(context.Context) (any, error) { panic("late") }, nil }
	e := connect(t, s)
	e.want(e.ask("shutdown", "null"), "error -32002")
	e.initialize("")
	e.open("a.mlir", sample)
	for _, body := range []string{"{", "", "[]", "7", `{"jsonrpc":"2.0"}`} {
		e.send(body)
		e.want(e.answer("null"), "error -32")
	}
	for _, raw := range []string{"Content-Length: many\r\n\r\n{}", "Content-Length: 99999999999\r\n\r\n{}", "Content-Length: 1\r\n\r\n{\"too\":\"short\"}"} {
		io.WriteString(e.in, raw)
		e.want(e.answer("null"), "error -32")
	}
	io.WriteString(e.in, "a stray line\r\n\r\n")
	e.notify("textDocument/didChange", `{"textDocument":7}`)
	e.notify("no/such", "{}")
	e.want(e.ask("no/such", "{}"), "error -32601")
	e.want(e.ask("textDocument/hover", `{"textDocument":{"uri":%q},"position":{"line":-1}}`, e.uri("a.mlir")), "error -32602")
	e.want(e.ask("panic/early", "{}"), "error -32603")
	e.want(e.ask("panic/late", "{}"), "error -32603")
	e.want(e.askAt("hover", "closed.mlir", 0, 0), "null")
	e.want(e.askAt("definition", "a.mlir", 2, 20), onLine(1, 16, 17))
	if e.notify("exit", "null"); <-e.ended != ErrNoShutdown {
		t.Error("an exit without a shutdown went unreported")
	}
}

func TestASlowRequestBlocksNothingAndCanBeCancelled(t *testing.T) {
	s := newServer(Options{})
	s.handlers["slow"] = func([]byte) (work, error) {
		return func(ctx context.Context) (any, error) { <-ctx.Done(); return nil, nil }, nil
	}
	e := connect(t, s)
	e.initialize("")
	slow := e.request("slow", "{}")
	e.open("a.mlir", sample)
	e.want(e.askAt("definition", "a.mlir", 2, 20), onLine(1, 16, 17))
	e.notify("$/cancelRequest", `{"id":%s}`, slow)
	e.want(e.answer(slow), "error -32800")
}

// The index waits for the editor to accept its progress bar, which holds it still for the test.
func TestAnswersWhileTheIndexIsBuilt(t *testing.T) {
	e := start(t, `"window":{"workDoneProgress":true},"workspace":{"codeLens":{"refreshSupport":true}}`,
		"b.mlir", "// RUN: FileCheck %S/checks.txt\nfunc.func @kernel() {\n%0 = arith.muli %a, %a : i32\n}")
	e.open("a.mlir", sample)
	create := e.hear("window/workDoneProgress/create", "")
	e.want(e.askAt("definition", "a.mlir", 2, 20), onLine(1, 16, 17))
	e.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":null}`, create.ID))
	e.hear("$/progress", `"title":"Indexing tests"`)
	e.hear("$/progress", `"kind":"end"`)
	e.hear("workspace/codeLens/refresh", "")
	e.want(e.askAt("completion", "a.mlir", 1, 31), `"label":"arith.muli"`)
	e.want(e.ask("workspace/symbol", `{"query":"ERN"}`), `"name":"kernel"`)
	e.open("checks.txt", "CHECK: [[A:.]] [[A]]")
	e.want(e.askAt("definition", "checks.txt", 0, 17), onLine(0, 9, 10))
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only moves pools aside
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// keystroke types a blank at the start of a line, and the next time takes it back.
func (e *fakeEditor) keystroke(name string, version, line int) {
	e.edit(name, version, onLine(line, 0, version%2), " "[version%2:])
}

// growth returns how many bytes stay behind after some edits, each with its diagnostics and a request.
func (e *fakeEditor) growth(name string, line, edits int) int64 {
	var before uint64
	for version := 2; version < edits+102; version++ {
		if version == 102 {
			before = liveHeap()
		}
		e.keystroke(name, version, line)
		e.diagnostics(version)
		e.askAt("documentHighlight", name, line, 4)
		e.passed = slices.Delete(e.passed, 0, len(e.passed))
	}
	return int64(liveHeap() - before)
}

func TestMemoryStaysFlat(t *testing.T) {
	e := start(t, "")
	e.open("a.mlir", sample)
	if growth := e.growth("a.mlir", 2, 10_000); growth > 300_000 {
		t.Errorf("10,000 edits left %d bytes behind", growth)
	}
}
