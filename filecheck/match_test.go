package filecheck

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agnivade/levenshtein"
	"github.com/google/go-cmp/cmp"

	"litscope/filecheck/syntax"
)

func TestMatchTellsWhatEachDirectiveDid(t *testing.T) {
	checks := []byte("CHECK: def  [[R:%[a-z]]] [[R]]\nCHECK-NOT: oops\nCHECK-NEXT: use [[R]], [[#N:]]\nCHECK: ret [[R]] [[#N+1]]\nCHECK: never\n")
	input := []byte("def \t %a %a\r\n\tuse   %a, 4\r\nret %b 5\r\n")
	result, err := Match(t.Context(), syntax.Parse(checks, &syntax.Options{}), input)
	if err != nil || result.Passed {
		t.Fatalf("got %+v, %v", result, err)
	}
	var got []string
	for _, step := range result.Last() {
		if step == nil {
			got = append(got, "not run")
			continue
		}
		line := fmt.Sprintf("%v %q", step.Outcome, result.Input.Original(step.subject()).In(input))
		for _, c := range step.Captures {
			line += fmt.Sprintf(", %s=%s at %d", c.Place.In(checks), c.Value, result.Input.OriginalOffset(c.Matched.Start))
		}
		for _, use := range step.Uses {
			line += fmt.Sprintf(", %s from line %d", use.Place.In(checks), use.From.Directive.Line)
		}
		for _, s := range step.Substitutions {
			line += fmt.Sprintf(", %s was %s", s.Part.In(checks), s.Value)
		}
		got = append(got, line)
	}
	want := []string{
		`matched "def \t %a %a", R=%a at 6, R from line 1`,
		`absent "\r\n\t"`,
		`matched "use   %a, 4", N=4 at 24, R from line 1`,
		`missing "\r\nret %b 5\r\n", R from line 1, N from line 3, [[R]] was %a, [[#N+1]] was 5`,
		"not run",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMatchErrors(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	match := func(ctx context.Context, checks string) error {
		_, err := Match(ctx, syntax.Parse([]byte(checks), &syntax.Options{}), []byte("a"))
		return err
	}
	if err := match(ended, "CHECK-COUNT-2000000000: {{^}}"); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	if err := match(t.Context(), "CHECK: [[#"+strings.Repeat("1", syntax.MaxDigits+1)+"]]"); !errors.Is(err, ErrInvalid) {
		t.Errorf("with too long a number: %v", err)
	}
	if err := match(t.Context(), "CHECK: {{(}}"); !errors.Is(err, ErrInvalid) {
		t.Errorf("with an invalid regex: %v", err)
	}
}

func TestCostlyPatternIsAnErrorAndNoVerdict(t *testing.T) {
	got := call{check: "CHECK-NOT: [[A:[ab]+]]{{a*}}[[A]]c\n", input: strings.Repeat("a", 100_000) + "bc"}.ours(t)
	if got.Status != 2 || !strings.HasPrefix(got.Stderr, "check:1:12: error: CHECK-NOT: gave up on the pattern") {
		t.Errorf("got %+v", got)
	}
}

func TestRulerMeasuresEditDistance(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 1))}
	for range 300 {
		long := g.soup(1, 200, "a", "b", "c")
		short := g.soup(0, len(long), "a", "b", "d")
		if got, want := newRuler([]byte(long)).to([]byte(short)), levenshtein.ComputeDistance(long, short); got != want {
			t.Fatalf("from %s to %s: got %d, want %d", long, short, got, want)
		}
	}
}

func TestALongGroupOfLikeDAGsHasOneStepEach(t *testing.T) {
	const count = 300
	var checks, input []byte
	for i := range count {
		checks = fmt.Appendf(checks, "CHECK-DAG: %%[[C%d:.+]] = constant\n", i)
		input = fmt.Appendf(input, "%%%d = constant\n", i)
	}
	result, err := Match(t.Context(), syntax.Parse(checks, &syntax.Options{}), input)
	if err != nil || !result.Passed || len(result.Steps) > count+1 {
		t.Fatalf("passed: %v, in %d steps, with error %v", result.Passed, len(result.Steps), err)
	}
	for i, step := range result.Steps[:count] {
		if got := string(step.Captures[0].Value); got != fmt.Sprint(i) {
			t.Fatalf("C%d is %q", i, got)
		}
	}
}

// A matcher that was quadratic in any of these would pass its limit on steps.
func TestLongGroupsTakeFewSteps(t *testing.T) {
	const count = 20_000
	for name, shape := range map[string]struct{ flag, check, input string }{
		"the longest text is common": {"", "![[N:[0-9]+]] = f%[1]d,{{.*}} distinct !DISubprogram", "!%[1]d = f%[1]d, distinct !DISubprogram"},
		"a few patterns recur":       {"", "[[R:r[0-9]+]] = op%[2]d", "r%[1]d = op%[2]d"},
		"a variable recurs":          {"-DB=b", "use [[B]] %[2]d", "use b %[2]d"},
		"case is ignored":            {"--ignore-case", "CALL @f%[1]d(", "call @F%[1]d()"},
	} {
		var checks, input []byte
		for i, shuffled := range rand.New(rand.NewPCG(1, 1)).Perm(count) {
			checks = fmt.Appendf(checks, "CHECK-DAG: "+shape.check+"\n", shuffled, shuffled%7)
			input = fmt.Appendf(input, shape.input+"\n", i, i%7)
		}
		options, _ := syntax.ParseOptions(shape.flag, nil)
		if result, err := Match(t.Context(), syntax.Parse(checks, &options), input); err != nil || !result.Passed {
			t.Errorf("%s: the group failed, with error %v", name, err)
		}
	}
}

func TestACountHasOneStep(t *testing.T) {
	for checks, earlier := range map[string]int{"CHECK-COUNT-1000: [[X:a]]": 999, "CHECK-COUNT-2000: a": 1000, "CHECK-COUNT-2000000000: {{^}}": 2} {
		result, err := Match(t.Context(), syntax.Parse([]byte(checks), &syntax.Options{}), []byte(strings.Repeat("a", 1000)))
		if err != nil || len(result.Steps) != 1 || len(result.Steps[0].Earlier) != earlier {
			t.Errorf("%s: got %.200v, %v", checks, fmt.Sprint(result), err)
		}
	}
}

func TestTooMuchToTellIsAnError(t *testing.T) {
	got := call{flags: []string{"-v"}, check: "CHECK-COUNT-2000000000: {{^}}\n", input: "a"}.ours(t)
	if got.Status != 2 || !strings.Contains(got.Stderr, "leave out -v") {
		t.Errorf("got %+v", got)
	}
}
