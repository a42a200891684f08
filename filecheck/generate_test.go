package filecheck

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	seed  = flag.Uint64("seed", 1, "of the generated calls")
	calls = flag.Int("calls", 200, "how many calls of each family to generate")
)

// TestGeneratedCalls compares exit status and standard error with LLVM's FileCheck.
func TestGeneratedCalls(t *testing.T) {
	for name, family := range map[string]func(generator) call{
		"regexes": generator.regexes, "regex-syntax": generator.regexSyntax, "directives": generator.directives,
		"numbers": generator.numbers, "syntax": generator.syntax, "long-groups": generator.longGroup,
	} {
		t.Run(name, func(t *testing.T) {
			theirs, g := reference(t), generator{rand.New(rand.NewPCG(*seed, 0))}
			statuses, differences := map[int]int{}, 0
			for range *calls {
				c := family(g)
				want := theirs(c)
				if statuses[want.Status]++; want.Status < 0 {
					continue // it crashed, or ran out of time
				}
				if diff := want.diff(c.ours(t)); diff != "" {
					t.Errorf("flags %q\ncheck %q\ninput %q\n%s", c.flags, c.check, c.input, diff)
					if differences++; differences == 4 {
						t.FailNow()
					}
				}
			}
			t.Logf("calls by exit status: %v", statuses)
			if statuses[0] == 0 || statuses[1] == 0 {
				t.Errorf("the calls should both pass and fail, but their statuses are %v", statuses)
			}
		})
	}
}

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// several joins from least to most results of one.
func (g generator) several(least, most int, one func() string) string {
	var text strings.Builder
	for range least + g.IntN(most-least+1) {
		text.WriteString(one())
	}
	return text.String()
}

func (g generator) soup(least, most int, choices ...string) string {
	return g.several(least, most, func() string { return g.pick(choices...) })
}

// flags takes each choice with a chance of one in odds.
func (g generator) flags(odds int, choices ...string) (flags []string) {
	for _, choice := range choices {
		if g.IntN(odds) == 0 {
			flags = append(flags, choice)
		}
	}
	return flags
}

// regex keeps anchors out of counted groups and word boundaries away from anchors, where FileCheck misses matches.
func (g generator) regex(depth int, anchors bool) string {
	branch := g.several(1, 3, func() string {
		atom := g.pick("a", "a", "b", "ab", "c", ".", ".", "[ab]", "[^a]", " ", "[[:space:]]", "[[:alpha:]]", "A")
		repeat := g.pick("", "", "", "*", "*", "+", "?", "?", g.pick("{2}()", "{1,2}b?", "{0,2}c*", "{2,}a?"))
		switch n := g.IntN(12); {
		case n == 0 && anchors:
			return g.pick("^", "$", "[[:<:]].", "[[:>:]].")
		case n <= 3 && depth > 0:
			atom = "(" + g.regex(depth-1, anchors && len(repeat) < 2) + ")"
		}
		return atom + repeat
	})
	if g.IntN(5) == 0 {
		return branch + "|" + g.regex(depth-1, anchors)
	}
	return branch
}

// regexes shows, through -vv, where each capture of a pattern falls.
func (g generator) regexes() call {
	pattern := g.several(1, 4, func() string {
		return g.pick("a", "b", "{{"+g.regex(2, true)+"}}", "[[X:"+g.regex(2, false)+"]]", "[[Y:"+g.regex(1, true)+"]]", "[[Z:"+g.regex(0, false)+"]]", "[["+g.pick("X", "E", "Z")+"]]",
			"[[X:"+g.regex(1, false)+"]]{{"+g.regex(0, false)+"}}[[X]]")
	})
	return call{flags: append(g.flags(8, "--ignore-case", "--match-full-lines", "--strict-whitespace"), "-vv", "-DX=a", "-DE=", "-DZ=b"),
		check: "CHECK: " + g.pick("", "", "", "", "{{(a.?)+b*\\1}}") + pattern + "\n", input: g.soup(1, 30, "a", "a", "a", "b", "b", "ab", "c", " ", "\n", "B")}
}

func (g generator) regexSyntax() call {
	return call{flags: []string{"-v"}, input: "ab-1 ]{,}\\^d\té(a)a\n", check: "CHECK: {{" + g.soup(1, 6,
		"a", "a", "b", "-", "1", "(", ")", "(a)", "[", "[", "]", "]", "^", "$", "*", "+", "?", "|", ".", "\\", "\\1", "\\d", "{", "}", "{1", "{0}", ",", "{2,1}", "{256}",
		"[:alpha:]", "[:", ":]", "[.", ".]", "[=", "=]", "[.hyphen.]", "[a-", "é") + "}}\n"}
}

func (g generator) directives() call {
	word := func() string {
		return g.pick("a", "a", "b", "c", "a  b", "{{.}}", "{{.*}}", "{{^}}", "{{$}}", "[[V:[a-c]]]", "[[V]]", "[[$G:.]]", "[[$G]]", "[[#N:]]", "[[#N+1]]")
	}
	check := "CHECK: " + word() + "\n" + g.several(1, 6, func() string {
		head := g.pick("", "// ", "\t;  ") + g.pick("CHECK", "CHECK", "B")
		switch g.IntN(12) {
		case 0:
			return head + "-EMPTY:\n"
		case 1, 2:
			return head + "-LABEL: " + g.pick("a", "b", "{{c|1}}", "[[#N:]]") + "\n"
		}
		return head + g.pick("", "", "-NEXT", "-SAME", "-NOT", "-NOT", "-DAG", "-DAG", "-DAG", "-COUNT-2", "-COUNT-1") +
			g.pick("", "", "", "", "", "{LITERAL}") + ": " + word() + g.pick("\n", "\n", " \n", "\r\n", "\nCOM: B: x\n", "\nNO-B x\n")
	})
	flags := g.flags(5, "-v", "-vv", "--dump-input=never", "--dump-input=always", "--enable-var-scope", "--strict-whitespace", "--color", "-DV=a", "-D#N=1",
		"--allow-deprecated-dag-overlap", "--implicit-check-not="+g.pick("c", "a  b", "{{1$}}", "[[V]]", "[[#@LINE]]"), "--dump-input-context="+g.pick("0", "1"),
		"--dump-input-filter="+g.pick("all", "error", "annotation", "annotation-full"), g.pick("--match-full-lines", "--implicit-check-not=2"))
	return call{"--check-prefixes=CHECK,B --allow-unused-prefixes --allow-empty", flags, check,
		g.soup(0, 40, "a", "a", "b", "c", "1", "2", " ", " \t", "\n", "\n", "\n", g.pick("\r\n", "\r", "é", "\"", "\\", "\x00"))}
}

// longGroup has many -DAG of a few shapes, whose matches overlap in many ways.
func (g generator) longGroup() call {
	check := g.several(10, 30, func() string {
		shape := g.pick("a", "1", "[[X:[ab]]]", "[[X:.]]b", "{{a|b1}}", "[[X:1]]", "{{[ab]*}}1", "{{^.}}", "[[X]]", "[[X]][[V:.]]", "{{b?}}")
		return "CHECK-DAG: " + strings.ReplaceAll(shape, "X", g.pick("V", "W")) + "\n"
	})
	return call{flags: append(g.flags(2, "-v"), "-DV=a", "-DW=b"), check: check + "CHECK: [[V]]\n", input: g.soup(40, 200, "a", "b", "1", "\n")}
}

func (g generator) expression(depth int) string {
	if depth == 0 {
		return g.pick("N", "N", "M", "@LINE", "1", "2", "0", "-3", "0x10", "010", "18446744073709551616")
	}
	left, right := g.expression(g.IntN(depth)), g.expression(g.IntN(depth))
	return g.pick(left+"+"+right, left+"  - "+right, "("+left+"-"+right+")", g.pick("add", "sub", "mul", "div", "min", "max")+"("+left+", "+right+")")
}

func (g generator) numbers() call {
	block := func() string {
		return "[[#" + g.pick("", "", "", "", "%u,", "%d,", "%x,", "%X,", "%#x,", "%.2,", "%.3d,") + g.pick("", "", "N:", "M:", "K:") +
			g.pick("", g.expression(0), g.expression(g.IntN(3)), "=="+g.expression(1)) + "]]"
	}
	return call{flags: append(g.flags(2, "-D#N=2", "-D#"+g.pick("", "%x,", "%d,")+"M="+g.expression(g.IntN(2))), "-v"),
		check: g.several(1, 3, func() string { return "CHECK: " + g.several(1, 2, block) + "\n" }),
		input: g.soup(20, 60, "0", "1", "2", "3", "4", "-", "0x", "a", "F", " ", "\n", "18446744073709551617")}
}

// syntax is mostly wrong, in ways that FileCheck must name alike.
func (g generator) syntax() call {
	inside := g.soup(0, 5, "N", "N", "S", "$", "@", "@LINE", "@LINE", ":", ":", "+", "-", "1", "09", "0x", "(", ")", ",", "%", "#", ".", "x", "==", " ", " \t", "add(", "*", "[", "]", "\\")
	head := g.pick("CHECK:", "CHECK:", "CHECK:", "CHECK"+g.soup(1, 3, "-", "_", "-NEXT", "-NOT", "-NOT", "-DAG", "-LABEL", "-EMPTY", "_SAME", "-COUNT-", "0", "2", "{LITERAL}", "{ LITERAL,LITERAL }", " ")+":")
	pattern := g.pick("[["+inside+"]]", "[[#"+inside+"]]", "[[#"+inside+"]]", "[[#%"+inside+",N]]", "[[@LINE"+inside+"]]", g.soup(0, 4, "[[", "]]", "{{", "}}", "[", "S", " "))
	flags := g.flags(12, "-D"+inside+"=1", "-D#N=1"+inside, "--implicit-check-not=1"+pattern)
	return call{flags: flags, check: fmt.Sprintf("%s%s %s%s", g.pick("", "CHECK: [[S:.]][[#N:]]\n"), head, pattern, g.pick("\n", "")), input: "x1 1 2 x\n3\n"}
}
