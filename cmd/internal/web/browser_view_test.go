package web_test

import (
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// run evaluates statements in the page.
func (b *tab) run(script string) {
	b.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("{"+script+"}; true"))
	check(b, err)
}

func (b *tab) resize(width, height int64) { b.Helper(); b.do(chromedp.EmulateViewport(width, height)) }

// loaded waits for the parts that a page fetches.
func (b *tab) loaded() {
	b.Helper()
	b.await("!document.querySelector('.working, [aria-busy=true]')", "true")
}

func rectOf(selector string) string {
	return fmt.Sprintf("document.querySelector(%q).getBoundingClientRect()", selector)
}

func filtersAndControlsAgree(b *tab) {
	b.open("/search?q=IV1&folder=loops&in=comment")
	b.click("button.primary")
	b.await("location.search.includes('scope=')", "true")
	b.await(each(".filters a", "textContent"), "folder loops × in comment ×")
	b.run("document.querySelector('select').value = 'line'")
	b.click("button.primary")
	b.await(each(".filters a", "textContent"), "per line × folder loops × in comment ×")
	b.run("history.back()")
	b.await("location.search.includes('scope=file') && document.querySelector('select').value", "file")
	b.open("/more/loops/tile.mlir?q=IV1&in=dead")
	b.await(each(".hit .n", "textContent"), "14")
	b.click(".filters a")
	b.await(each(".hit .n", "textContent"), "4 5 13 14 15")
}

func keysStartFromTheView(b *tab) {
	for i := range 20 {
		b.site.write(fmt.Sprintf("many/%02d.txt", i), strings.Repeat("needle\n", 8))
	}
	b.open("/search?q=needle")
	b.press(kb.Tab + kb.Tab + kb.Enter)
	b.await("document.activeElement.id", "aside")
	b.loaded()
	b.press(kb.Tab)
	b.await("document.activeElement.title", "many")
	b.run("scrollTo(0, 2000)")
	b.press("n")
	b.await("document.activeElement.className + scrollY + "+onScreen(":focus"), "hit2000true")
	b.press("/" + kb.Backspace + "IV1 op:tensor.ex")
	b.await(each("#completions li", "textContent"), "op:tensor.extract")
	b.press(kb.Tab)
	b.await("document.activeElement.value", "IV1 op:tensor.extract")
}

func theAddressSaysWhatIsLit(b *tab) {
	lit := "location.hash + ' ' + " + each(".lit", "closest('.line').id")
	b.open("/xref/loops/tile.mlir#13:1")
	b.await(lit, "#13:1 13 15")
	b.press("n")
	b.await(lit, "#15:1 13 15")
	b.click("#binding .where a")
	b.await(lit, "#13:1 13 15")
	b.press(kb.Escape)
	b.await(lit, "#13 ")
	b.click("[id='4'] .capture")
	b.await(lit, "#4:1 4 5")
	b.click("[id='8'] .n")
	b.await(lit, "#8 ")
}

// colouringMovesNothing has lines that wrap, and notes that make the coloured chunks taller than the bare ones.
func colouringMovesNothing(b *tab) {
	stretch := strings.Repeat("// CHECK: "+strings.Repeat("word ", 8)+"\n", 48) + "// CHECK: " + strings.Repeat("wraps ", 60) + "\n// CHECK-NEXT slip\n"
	b.site.write("notes.mlir", "// RUN: mlir-opt %s | FileCheck %s\n"+strings.Repeat(stretch, 120)+"// CHECK: %0 = arith.addi %sought, %b\n"+strings.Repeat(stretch, 100))
	b.open("/xref/notes.mlir")
	b.run(`find("sought"); const match = () => getSelection().getRangeAt(0).getBoundingClientRect().top;
		scrollBy(0, match() - 400)`)
	b.await("document.querySelector('.chunk:not(.bare) [id=\"6002\"]') && Math.abs("+rectOf("[id='6002']")+".top - 400) < 20", "true")
	b.await("!document.querySelector('.chunk:nth-child(16).bare') && history.state?.line > 0", "true")
	b.run("sessionStorage.top = " + rectOf("[id='6002']") + ".top")
	stillThere := "document.querySelector('.chunk:not(.bare) [id=\"6002\"]') && Math.abs(" + rectOf("[id='6002']") + ".top - sessionStorage.top) < 2"
	b.run("document.querySelector('[id=\"6002\"] .op').click()")
	b.await("location.pathname", "/search")
	b.run("history.back()")
	b.await(stillThere, "true")
	b.do(chromedp.Reload())
	b.await(stillThere, "true")
	b.press("n")
	b.await("Math.abs(document.querySelector('.here')?.id - 6002) < 50", "true")
	b.press(kb.End)
	b.await("!document.querySelector('.chunk:last-child.bare') && "+onScreen(".chunk:last-child > :last-child"), "true")
}

func anExpectedFailureIsNotRed(b *tab) {
	b.site.write("xfail.test", "XFAIL: *\nRUN: echo one pear | FileCheck %s\nCHECK: one peach\n")
	b.site.runTests("xfail.test", "text/fails.test")
	isRed := "(([r, g]) => r > 2 * g)(getComputedStyle(document.querySelector('.failure b')).color.match(/\\d+/g).map(Number))"
	b.open("/xref/text/fails.test")
	b.await(isRed, "true")
	b.open("/xref/xfail.test")
	b.await(isRed, "false")
}

func opsLoadInPlace(b *tab) {
	b.site.write("ops/many.mlir", manyOps())
	b.resize(400, 700)
	b.open("/overview/ops")
	b.loaded()
	b.run("document.querySelector('.scrolls').scrollLeft = 1000")
	b.await("document.querySelector('.scrolls').scrollLeft > 0 && "+rectOf(".heat [scope=row]")+".left > 0", "true")
	b.await("[...document.querySelectorAll('.rare span, #unchecked .bar span')].some(e => e.scrollWidth > e.clientWidth)", "false")
	b.click("#rare [rel=next]")
	b.await("document.querySelectorAll('.rare a').length + location.search", "10?start=40")
	b.run("document.querySelector('#ops-filter').scrollIntoView(); document.querySelector('[name=ops]').focus(); window.before = scrollY")
	b.press("many.op_with_a_rather_long_name_0" + kb.Enter)
	b.await("location.search + document.querySelector('.heat').rows.length + (scrollY > 0 && scrollY === window.before)", "?ops=many.op_with_a_rather_long_name_011true")
}

func aNarrowSearchIsUsableAndStill(b *tab) {
	for _, width := range []int64{1110, 960, 870, 400} {
		b.resize(width, 700)
		b.open("/search?q=IV1&folder=loops")
		b.loaded()
		b.await(rectOf("#q")+".width > 280", "true")
		b.run("window.before = " + rectOf(".match") + ".top; document.getElementById('counts').replaceChildren('Counting')")
		b.await(rectOf(".match")+".top - window.before", "0")
	}
}
