package web_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"litscope/internal/testenv"
)

// A tab is a real browser on a site.
type tab struct {
	*testing.T
	ctx  context.Context
	site *site
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	check(b, chromedp.Do(b.ctx, steps...))
}

func (b *tab) open(address string) { b.Helper(); b.do(chromedp.Navigate(b.site.url + address)) }

func (b *tab) press(keys string) { b.Helper(); b.do(chromedp.KeyEvent(keys)) }

func (b *tab) click(selector string) { b.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }

// await waits, through any navigation, until the page has loaded and an expression has a value.
func (b *tab) await(expression, want string) {
	b.Helper()
	var got string
	var err error
	for end := time.Now().Add(20 * time.Second); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		if got, err = chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.readyState === "complete" ? String(`+expression+`) : "loading"`)); got == want {
			return
		}
	}
	b.Fatalf("%s is %q, not %q (%v)", expression, got, want, err)
}

// each is an expression for a property of all that a selector matches.
func each(selector, property string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.%s).join(" ")`, selector, property)
}

func onScreen(selector string) string {
	return fmt.Sprintf(`(r => r.top >= 0 && r.bottom <= innerHeight)(document.querySelector(%q).getBoundingClientRect())`, selector)
}

func TestInChromium(t *testing.T) {
	program := testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
	s := newSite(t)
	s.write("long.mlir", "// RUN: tool | FileCheck %s\n// CHECK: [[FAR:.*]]\n"+strings.Repeat("// CHECK: some more text\n", 20000)+"// CHECK: [[FAR]]\n")
	ctx, stop := context.WithTimeout(t.Context(), 5*time.Minute)
	defer stop()
	ctx, stop = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.WindowSize(1200, 800),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	defer stop()
	ctx, stop = chromedp.NewContext(ctx)
	defer stop()
	console, complaints := chromedp.Console(ctx), make(chan string, 100)
	go func() {
		for message, err := range console {
			if err == nil && (message.IsException() || message.Source == "security") {
				complaints <- message.String()
			}
		}
	}()
	step := func(name string, steps func(*tab)) {
		t.Run(name, func(t *testing.T) {
			b := &tab{t, ctx, s}
			b.resize(1200, 800)
			steps(b)
			for len(complaints) > 0 {
				t.Error(<-complaints)
			}
		})
	}

	step("search with the keyboard", func(b *tab) {
		b.open("/")
		b.press("/" + kb.Backspace + "capture:I") // chromedp types a key even where the page prevents that
		b.await(each("#completions li", "textContent"), "capture:IV1")
		b.press(kb.ArrowDown + kb.Enter)
		b.await(each(".hit mark", "textContent"), "IV1 IV1 IV1 IV1 IV1")
		b.await("location.search.includes('q=capture')", "true")
		b.press("nnnp" + kb.Enter)
		b.await(each(".here", "id"), "5")
		b.press("n")
		b.await(each(".here", "id")+"+location.hash", "13#13")
	})
	step("narrow by facets", func(b *tab) {
		b.open("/search?refs=IV1")
		b.await(each(".total", "textContent"), "7 lines in 3 files")
		b.click("#by-folder a[title=loops]")
		b.await(each(".total", "textContent"), "6 lines in 2 files")
		b.click("#by-in a[title=comment]")
		b.await(each(".hit code", "textContent"), "; IV1 is only named here")
		b.click(".filters a:last-child")
		b.await(each(".total", "textContent"), "6 lines in 2 files")
	})
	step("follow a capture and an op", func(b *tab) {
		b.open("/xref/loops/tile.mlir")
		b.click("[id='15'] .capture")
		b.await(each(".lit", "closest('.line').id"), "13 15")
		b.await(each("#binding .where", "textContent.trim()"), "defined on 13 · used on 15")
		b.do(chromedp.Reload())
		b.await(each(".lit.def", "closest('.line').id"), "13")
		b.press(kb.Escape)
		b.await(each(".lit", "id"), "")
		b.click("[id='8'] .op")
		b.await("document.getElementById('q').value", "op:tensor.extract")
		b.await(each(".hit .n", "textContent"), "5 8")
	})
	step("open a finding", func(b *tab) {
		b.open("/overview/loops")
		b.await(each(".heat [scope=col]", "textContent"), "canonicalize")
		b.click("#by-rule a[href$=missing-colon]")
		b.await(each(".hit .n", "textContent"), "14")
		b.click(".hit")
		b.await(each(".here + .note b", "textContent"), "missing-colon")
		b.await(onScreen(".here + .note"), "true")
	})
	step("markup is shown as text", func(b *tab) {
		b.open("/xref/text/script.html?q=script")
		b.await(each("[id='1'] code", "textContent"), `<script>document.title = "owned"</script> IV1`)
		b.await("document.querySelectorAll('main script, main img').length + document.title", "0script.html · litscope")
		b.open("/raw/text/script.html")
		b.await("document.body.textContent.startsWith('<script>') && document.title !== 'owned'", "true")
	})
	step("a long file", func(b *tab) {
		b.open("/xref/long.mlir#20003")
		b.await(onScreen(".here .capture"), "true")
		b.await("document.querySelectorAll('.line').length < 5000", "true")
		b.click(".here .capture")
		b.await(each("#binding .where", "textContent.trim()"), "defined on 2 · used on 20003")
		b.press("n")
		b.await(onScreen(".here .lit.def"), "true")
	})
	step("filters and their controls agree", filtersAndControlsAgree)
	step("keys start from the view", keysStartFromTheView)
	step("the address says what is lit", theAddressSaysWhatIsLit)
	step("colouring moves nothing", colouringMovesNothing)
	step("an expected failure is not red", anExpectedFailureIsNotRed)
	step("ops load in place", opsLoadInPlace)
	step("a narrow search is usable and still", aNarrowSearchIsUsableAndStill)
	step("a slow audit arrives later", func(b *tab) {
		s.write("loops/large.txt", strings.Repeat(strings.Repeat(" ", 1023)+"\n", 13<<10))
		b.open("/findings/loops")
		b.await(each(".hit .n", "textContent"), "14")
	})
	step("a narrow window", func(b *tab) {
		b.resize(380, 700)
		for _, address := range []string{"/", "/search?q=IV1", "/xref/loops/tile.mlir", "/xref/", "/findings/", "/overview/"} {
			b.open(address)
			b.await("!document.querySelector('.working') && document.documentElement.scrollWidth <= innerWidth", "true")
		}
	})
}
