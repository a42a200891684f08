package ere

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"litscope/internal/source"
)

// find searches text for the expressions in sequence, each in a group of its own, and returns what each matched.
func find(t testing.TB, text string, expressions ...string) ([]string, error) {
	t.Helper()
	var p Pattern
	var groups []int
	for _, expression := range expressions {
		if expression == `\1` {
			p.Backref(1)
			continue
		}
		re, err := Parse([]byte(expression), false)
		if err != nil {
			t.Fatalf("%q: %v", expression, err)
		}
		groups = append(groups, p.Open())
		p.Regexp(re)
		p.Close(groups[len(groups)-1])
	}
	_, found, err := p.Find(&Text{Bytes: []byte(text)}, source.Span{End: len(text)})
	if !found {
		return nil, err
	}
	var captures []string
	for _, group := range groups {
		captures = append(captures, string(p.Group(group).In([]byte(text))))
	}
	return captures, nil
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ name, expressions, text, want string }{
		{"each group is longest, from the left", "i1|i16 .+", "i16 x", `["i16" " x"]`},
		{"but the whole match is longest first", "a|ab c|bcd", "abcd", `["a" "bcd"]`},
		{"leftmost beats longest", "a+", "a aaa", `["a"]`},
		{"a run gives back what the rest needs", ".* ,.", "a,b,c,", `["a,b" ",c"]`},
		{"a backslash only quotes", `\d+`, "12 dd", `["dd"]`},
		{"a dot is one byte", ".", "é", `["\xc3"]`},
		{"a negated set stops at the line end", "[^x]+", "ab\ncd", `["ab"]`},
		{"space crosses it", "b[[:space:]]+c", "ab\n cd", `["b\n c"]`},
		{"anchors match at every line", "^c.$", "ac1\nc2\n", `["c2"]`},
		{"word boundaries", "[[:<:]]a.[[:>:]]", "ba1 a2b a3", `["a3"]`},
		{"named bytes", "[[.hyphen.][=a=]]+", "x-a-", `["-a-"]`},
		{"counts", "(ab){2,3} b{2}", "ababababbb", `["ababab" "bb"]`},
		{"a back-reference", `[a-z]+ , \1`, "xy,z yab,ab", `["ab" ","]`},
		{"one that fails", `[0-9] , \1`, "1,2\n2,3", `[]`},
	} {
		if got, err := find(t, c.text, strings.Fields(c.expressions)...); fmt.Sprintf("%q", got) != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %s", c.name, got, err, c.want)
		}
	}
}

func TestInvalid(t *testing.T) {
	for src, want := range map[string]error{
		".*?": errRepeat, "(?=a)": errRepeat, "^*": errRepeat, "": errEmpty, "a|": errEmpty, "a{0}": errEmpty,
		"(a": errParens, "a)": errParens, "[a": errBrackets, "a{1": errBraces, "a{2,1}": errCount, "a{256}": errCount,
		"[z-a]": errRange, "[a-c-e]": errRange, "[[:word:]]": errClass, "[[.ab.]]": errCollate, `a\`: errEscape, `(a\1)`: errBackref,
		"((a{255}){255}){255}": errSize, strings.Repeat("(", 1e6): errSize,
	} {
		if _, err := Parse([]byte(src), false); err != want {
			t.Errorf("%.30q: got %v, want %v", src, err, want)
		}
	}
}

// A search that backtracked freely, or that was quadratic, would not finish these.
func TestHardPatternsOnALongLine(t *testing.T) {
	line := strings.Repeat("a", 150_000)
	for _, src := range []string{".*a.*a.*a.*a.*a.*[bc]", "(a*)*(a|aa)+[bc]", "a?a?a?a{1,9}[ab]*a+[bc]"} {
		if got, err := find(t, line, src); got != nil || err != nil {
			t.Errorf("%q: got %d groups, %v", src, len(got), err)
		}
	}
}

func TestCostlyBackrefsGiveNoVerdict(t *testing.T) {
	if _, err := find(t, strings.Repeat("a", 100_000)+"bc", "[ab]+", "a*", `\1`, "c"); !errors.Is(err, ErrTooCostly) {
		t.Errorf("got %v", err)
	}
}

func TestIndexedTextFindsWhatAScanFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := func(n int) (text []byte) {
		for range n {
			text = append(text, "abc"[random.IntN(3)])
		}
		return text
	}
	text := &Text{Bytes: letters(5000)}
	for range 3000 {
		from, to, literal := random.IntN(2000), 3000+random.IntN(2001), letters(1+random.IntN(9))
		if got, want := text.index(from, to, literal, false), (&Text{Bytes: text.Bytes}).index(from, to, literal, false); got != want {
			t.Fatalf("%s in [%d, %d): got %d, want %d", literal, from, to, got, want)
		}
	}
	if text.exact.suffixes == nil {
		t.Error("the text was never indexed")
	}
}

func TestATextThatWasReadTooOftenGivesNoVerdict(t *testing.T) {
	re, _ := Parse([]byte("[bc]"), false)
	var p Pattern
	p.Regexp(re)
	text := &Text{Bytes: []byte(strings.Repeat("a", 1000)), steps: baseSteps}
	for range 2 * stepsPerByte {
		if _, _, err := p.Find(text, source.Span{End: 1000}); err == ErrTooManySteps {
			return
		}
	}
	t.Error("every search was answered")
}

// FuzzFind compares the whole match with package regexp's wherever the two dialects agree,
// and checks that remembering places changes nothing.
func FuzzFind(f *testing.F) {
	f.Add("(a|ab)(c|bcd)*[b-d]{1,2}$", "xabcdbcd\n")
	f.Add(`^(.*),\1[[:space:]]`, "a,a ")
	f.Add(".*a.+b?c*(d+|a)?", "aabcd\nabd")
	common := regexp.MustCompile(`^([a-d,.*+?|()$^ ]|\[[a-d]-?[a-d]\]|\{[1-3](,[3-4]?)?\})*$`)
	f.Fuzz(func(t *testing.T, src, text string) {
		re, err := Parse([]byte(src), false)
		if err != nil || len(src) > 60 || len(text) > 300 || strings.Count(src, "{") > 2 {
			return
		}
		var p Pattern
		p.Regexp(re)
		match, found, _ := p.Find(&Text{Bytes: []byte(text)}, source.Span{End: len(text)})
		theirs, err := regexp.CompilePOSIX(src)
		if err != nil || !common.MatchString(src) || strings.ContainsFunc(text, func(r rune) bool { return r > 127 }) {
			return
		}
		var got []int
		if found {
			got = []int{match.Start, match.End}
		}
		if want := theirs.FindStringIndex(text); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		p.forget()
		p.marks = make([]int, 2*re.Groups()+2)
		p.visited = make([]visited, len(p.steps))
		if remembered, ok := p.scanFrom(0); ok != found || ok && remembered != match {
			t.Fatalf("got %v %v when remembering, and %v %v when not", remembered, ok, match, found)
		}
	})
}
