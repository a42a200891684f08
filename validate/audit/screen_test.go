package audit

import (
	"math/rand/v2"
	"strings"
	"testing"

	"litscope/corpus"
	"litscope/filecheck/syntax"
)

// randomChecks writes a few directives out of pieces that are valid, invalid, or invalid together.
func randomChecks(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	flags := pick("", "", " --strict-whitespace", " --strict-whitespace --match-full-lines", " --ignore-case", " -DA=1", " -D#N=1", " -D#%x,A=1")
	text := "RUN: tool | FileCheck %s" + flags + "\nCHECK: first\n"
	for range 1 + random.IntN(3) {
		text += "CHECK" + pick("", "", "", "-NEXT", "-SAME", "-EMPTY", "-NOT", "-DAG", "-LABEL", "-COUNT-2", "-COUNT-0", "_NEXT", "-DAG-NOT", "{LITERAL}") + ":"
		for range random.IntN(4) {
			text += pick("", " ") + pick("a", " ", "[[A]]", "[[N]]", "[[A:.*]]", "[[N:x]]", "[[A:]]", "[[A:(]]", "[[1]]", "[[A", "]]", "[[$G:a]]", "[[@LINE]]", "[[@LINE+1]]", "[[@X]]",
				"{{.*}}", "{{}}", "{{", "}}", "{{a|b}}", "{{a**}}", "{{[z-a]}}", "{{[a  -b]}}", "{{[ -  a]}}", "{{a{2,1} }}", `{{\1}}`, "{{(((((((((a)))))))))}}", "[[B:b]][[B]]",
				"[[#]]", "[[#N]]", "[[#N:]]", "[[#A:]]", "[[#%x,N:]]", "[[#N+A]]", "[[#1+]]", "[[#1]]", "[[#%.300u,]]", "[[#%#d,]]", "[[#@LINE]]", "[[#min(1,2)]]")
		}
		text += "\n"
	}
	return text
}

func TestScreenPassesOnAllThatTheValidatorRejects(t *testing.T) {
	c, random, rejected, cleared := new(corpus.Corpus), rand.New(rand.NewPCG(1, 2)), 0, 0
	for range 20_000 {
		text := randomChecks(random)
		p := &pass{Test: c.NewTest("a.test", []byte(text), nil)}
		suspected := len(p.screen().mayBeRejected) > 0
		p.live.release()
		diagnostics := syntax.Parse(p.Text, &p.Calls[0].Options).Diagnostics
		switch {
		case len(diagnostics) > 0 && !suspected:
			t.Fatalf("the screen clears a test for which FileCheck says %q:\n%s", diagnostics[0].Message, strings.TrimSpace(text))
		case len(diagnostics) > 0:
			rejected++
		case !suspected:
			cleared++
		}
	}
	if rejected < 1000 || cleared < 1000 {
		t.Errorf("only %d tests were rejected and %d cleared, which proves little", rejected, cleared)
	}
}
