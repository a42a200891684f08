package filecheck

import (
	"regexp"
	"strings"
	"testing"

	"litscope/filecheck/syntax"
)

// A row's check and input have " / " between lines. It wants an exit status or,
// for a status of 1, the line:column of each error in the check file.
var rows = []struct{ name, flags, check, input, want string }{
	{"in order", "", "CHECK: a / CHECK: b", "a / x / b", "0"},
	{"out of order", "", "CHECK: b / CHECK: a", "a / b", "2:8"},
	{"blanks count as one", "", "CHECK: a / CHECK-NEXT: b  \tc", "a / b\tc", "0"},
	{"unless strict", "--strict-whitespace", "CHECK: b  c", "b c", "1:8"},
	{"columns count squeezed blanks", "", ";   CHECK:   z", "a", "1:10"},
	{"CRLF", "--strict-whitespace", "CHECK: a{{$}}\r / CHECK-EMPTY:\r", "a\r / \r", "0"},
	{"next skips a line", "", "CHECK: a / CHECK-NEXT: b", "a / x / b", "2:13"},
	{"next on the same line", "", "CHECK: a / CHECK-NEXT: b", "a b / b", "2:13"},
	{"same", "", "CHECK: a / CHECK-SAME: b / CHECK-SAME: c", "a b / c", "3:13"},
	{"empty", "", "CHECK: a / CHECK-EMPTY: / CHECK-NEXT: b", "a /  / b", "0"},
	{"a blank is not empty", "", "CHECK: a / CHECK-EMPTY:", "a /   / b", "2:13"},
	{"the end shares its place with a last empty", "-vv --dump-input=always --implicit-check-not=x", "CHECK: a / CHECK-EMPTY:", "a /  / b", "0"},
	{"not, between", "", "CHECK: a / CHECK-NOT: x / CHECK: b", "x a b x", "0"},
	{"every not is reported", "", "CHECK-NOT: x / CHECK-NOT: y / CHECK: b", "y x b", "1:12 2:12"},
	{"count", "", "CHECK-COUNT-2: a / CHECK-NOT: a", "a a a", "2:12"},
	{"count falls short", "", "CHECK-COUNT-3: a", "a a", "1:16"},
	{"dag in any order", "", "CHECK-DAG: b / CHECK-DAG: a / CHECK: c", "a b c", "0"},
	{"dag does not overlap", "", "CHECK-DAG: a / CHECK-DAG: a / CHECK-DAG: a", "a a", "3:12"},
	{"unless allowed", "-allow-deprecated-dag-overlap", "CHECK-DAG: a / CHECK-DAG: a", "a", "0"},
	{"not orders dag groups", "", "CHECK-DAG: b / CHECK-NOT: x / CHECK-DAG: a", "a b", "3:12"},
	{"not between dag groups", "", "CHECK-DAG: a / CHECK-NOT: x / CHECK-DAG: c / CHECK-DAG: b", "a b x c", "0"},
	{"labels bound blocks, and recover", "", "CHECK-LABEL: f / CHECK: b / CHECK-LABEL: g / CHECK: a", "f a / g b", "2:8 4:8"},
	{"a missing label stops all", "", "CHECK: z / CHECK-LABEL: f / CHECK: z", "a", "2:14"},
	{"literal", "", "CHECK{LITERAL}: [[1]] {{a}}", "[[1]] {{a}}", "0"},
	{"a bracket before a block", "", "CHECK: [[[X:.]]] [[X]]", "[a] a", "0"},
	{"comments and lookalikes", "", "COM: CHECK: z / RUN: CHECK: z / NO-CHECK: z / CHECK : z / CHECK-COUNT: z / TODO: CHECK: a", "a", "0"},
	{"other comments", "--comment-prefixes NOTE", "NOTE: CHECK: z / COM: CHECK: y", "a", "2:13"},
	{"several prefixes", "-check-prefixes=A,B --check-prefix C", "A: a / B-NEXT: b / C-SAME: c / CHECK: z", "a / b c", "0"},
	{"an unused prefix", "--check-prefixes=A,B", "A: a", "a", "2"},
	{"allowed", "--check-prefixes=A,B --allow-unused-prefixes", "A: a", "a", "0"},
	{"captures are POSIX", "", "CHECK: [[A:i1|i16]][[B:.+]] / CHECK: <[[A]]>", "i16 x / <i16>", "0"},
	{"a back-reference", "", "CHECK: [[R:r[0-9]]], [[R]]", "r1, r2 / r3, r4", "1:8"},
	{"a value is no regex", "", "CHECK: [[V:a.c]] / CHECK: [[V]]", "a.c abc", "2:8"},
	{"an undefined variable", "", "CHECK-NOT: [[V]]", "a", "1:14"},
	{"scope", "--enable-var-scope", "CHECK: [[L:a]] [[$G:b]] / CHECK-LABEL: f / CHECK: [[$G]] / CHECK: [[L]]", "a b / f b a", "4:10"},
	{"scope of numbers", "--enable-var-scope", "CHECK-LABEL: f / CHECK: [[#N:]] / CHECK-LABEL: g / CHECK: [[#N:]] / CHECK-LABEL: h / CHECK: [[#N]]", "f 1 g 1 h 1", "6:11"},
	{"defines", "-DS=a.b -D#%x,N=0x1f", "CHECK: [[S]] [[#N+1]]", "a.b 20", "0"},
	{"formats", "", "CHECK: [[#%#.4X,A:]] / CHECK: [[#A+1]] [[#%d,sub(1, A)]]", "0xFF 0x00FF / 0x0100 -254", "0"},
	{"big numbers", "", "CHECK: [[#N:]] / CHECK: [[#mul(N, N)]]", "18446744073709551616 340282366920938463463374607431768211456", "0"},
	{"negative in an unsigned format", "", "CHECK: [[#1-2]]", "-1", "1:11"},
	{"line", "", " / CHECK: [[@LINE+1]] [[# @LINE - 1]]", "3 1", "0"},
	{"full lines", "--match-full-lines", "CHECK: a / CHECK: b", "  a  / b c", "2:8"},
	{"strict full lines", "--match-full-lines --strict-whitespace", "CHECK: a", " a", "0"},
	{"case", "--ignore-case", "CHECK: aB {{[c-d]X+}}", "Ab DxX", "0"},
	{"implicit not", "--implicit-check-not=x", "CHECK: a / CHECK: x", "a x x", "1"},
	{"alone", "--implicit-check-not x", "", "a", "0"},
	{"misspelt", "", "CHECK: a / CHECK_NEXT: b", "a", "2"},
	{"next first", "", "CHECK-DAG: a / CHECK-NEXT: b", "a", "2"},
	{"look-ahead", "", "CHECK: {{a(?=b)}}", "ab", "2"},
	{"a variable in a label", "", "CHECK-LABEL: [[X:a]]", "a", "2"},
	{"formats in conflict", "-D#%x,A=1 -D#B=1", "CHECK: [[#add(A,B)+(A+B)+A]]", "2", "2"},
	{"a tenth group", "", "CHECK: {{()()()()()()()()()}}[[X:a]][[X]]", "aa", "2"},
	{"a stray bracket", "", "CHECK: [[X:a]b]]", "a", "1:13"},
	{"a bad -D", "-DX -D=1", "CHECK: a", "a", "2"},
	{"a -D without a value", "-D#X=Y -D#Z=div(1,0) -D1=2", "CHECK: a", "a", "2"},
	{"a taken prefix", "--check-prefix=RUN", "RUN: a", "a", "2"},
	{"a misspelt flag", "--check-prefx=A", "CHECK: a", "a", "1"},
	{"bad values", "--color=2 --dump-input=x --dump-input-context=x two --check-prefix", "CHECK: a", "a", "1"},
	{"no input file", "--input-file none", "CHECK: a", "a", "2"},
	{"no input", "", "CHECK-NOT: a", "", "2"},
	{"allowed none", "--allow-empty --dump-input=always -vv", "CHECK-NOT: a", "", "0"},
}

func rowCall(flags, checks, input string) call {
	if input != "" {
		input += "\n"
	}
	return call{flags: syntax.SplitWords(flags), check: strings.ReplaceAll(checks, " / ", "\n") + "\n", input: strings.ReplaceAll(input, " / ", "\n")}
}

func TestRows(t *testing.T) {
	errorPlace := regexp.MustCompile(`(?m)^check:(\d+:\d+): error: `)
	for _, row := range rows {
		v := rowCall(row.flags, row.check, row.input).ours(t)
		var got []string
		for _, match := range errorPlace.FindAllStringSubmatch(v.Stderr, -1) {
			got = append(got, match[1])
		}
		if v.Status != 1 || got == nil {
			got = []string{string(rune('0' + v.Status))}
		}
		if strings.Join(got, " ") != row.want {
			t.Errorf("%s: got %s, want %s\n%s", row.name, got, row.want, v.Stderr)
		}
	}
}

func TestRowsAgainstFileCheck(t *testing.T) {
	theirs := reference(t)
	for _, row := range rows {
		for _, environment := range []string{"", "-vv --color", "-vv -dump-input never"} {
			c := rowCall(row.flags, row.check, row.input)
			c.environment = environment
			if diff := theirs(c).diff(c.ours(t)); diff != "" {
				t.Errorf("%s, with %q:\n%s", row.name, environment, diff)
			}
		}
	}
}

// FuzzCommand checks that asking for every step, which turns off some short cuts, changes no verdict.
func FuzzCommand(f *testing.F) {
	for _, row := range rows {
		c := rowCall(row.flags, row.check, row.input)
		f.Add(row.flags, c.check, c.input)
	}
	f.Fuzz(func(t *testing.T, flags, checks, input string) {
		if hugeCount.MatchString(checks) {
			return
		}
		c := call{flags: strings.Fields(flags), check: checks, input: input}
		plain := c.ours(t)
		if c.environment = "-vv --color"; c.ours(t).Status != plain.Status {
			t.Errorf("-vv changes the status from %d", plain.Status)
		}
	})
}

var hugeCount = regexp.MustCompile(`COUNT-\d{4}`)
