package strength

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"litscope/corpus"
	"litscope/filecheck/syntax"
	"litscope/internal/testenv"
	"litscope/store/results"
	"litscope/validate/suite"
	"litscope/validate/trial"
	"litscope/validate/untouched"
)

var (
	folders = flag.String("tests", "mlir/test/Dialect/MemRef,llvm/test/Transforms/ADCE", "the folders of LLVM 19's tests to judge, with commas between them")
	every   = flag.Int("every", 3, "take every Nth test")
	sample  = flag.Int("sample", 60, "how many missed faults, and how many caught ones, to give to LLVM's FileCheck")
	cache   = flag.String("cache", "", "a cache that has the tests' output; by default they run")
)

// A realCall is a call of one of LLVM's tests.
type realCall struct {
	Call
	ran *results.Call
}

func realCalls(t testing.TB) (calls []realCall, fileCheck string) {
	tools := testenv.LLVM(t, "19")
	c, err := corpus.Open(testenv.Data(t, "llvm-19"))
	must(t, err)
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	if *cache != "" {
		t.Setenv("LITSCOPE_CACHE", *cache)
	}
	selection := suite.Selection{Setup: results.Setup{Bin: []string{tools}}, Targets: strings.Split(*folders, ","), Shard: 1, Shards: *every}
	plan, err := suite.Select(t.Context(), c, selection)
	must(t, err)
	slices.SortFunc(plan.Tests, func(a, b suite.Planned) int { return strings.Compare(a.Path, b.Path) })
	shared, keeper := trial.ToolsOf(plan, time.Minute), untouched.NewKeeper(c)
	defer keeper.Close()
	for _, planned := range plan.Tests {
		text, err := c.Read(planned.Path)
		must(t, err)
		test := c.NewTest(planned.Path, text, nil)
		started, err := trial.Start(t.Context(), c, test, shared)
		must(t, err)
		if started.Obstacle() != "" {
			continue
		}
		s, err := NewSubject(t.Context(), test, started.Runs[0], keeper)
		must(t, err)
		for i := range s.calls {
			if s.judged(i) && s.ran[i].Part == "" && !slices.ContainsFunc(s.ran[i].Args, func(arg string) bool { return strings.Contains(arg, "input-file") }) {
				call, err := s.call(i)
				must(t, err)
				calls = append(calls, realCall{call, &s.ran[i]})
			}
		}
	}
	return calls, filepath.Join(tools, "FileCheck")
}

func passes(t testing.TB, fileCheck string, args []string, input []byte) bool {
	command := exec.Command(fileCheck, args...)
	command.Stdin = bytes.NewReader(input)
	out, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() > 1 {
		t.Fatalf("%q: %s", args, out)
	}
	return command.ProcessState.Success()
}

func withFault(output []byte, fault Fault) []byte {
	lines := strings.Split(string(output), "\n")
	if fault.After == "" {
		return []byte(strings.Join(slices.Delete(lines, fault.Line-1, fault.Line), "\n"))
	}
	lines[fault.Line-1] = fault.After
	return []byte(strings.Join(lines, "\n"))
}

func TestFaultsAgainstFileCheck(t *testing.T) {
	calls, fileCheck := realCalls(t)
	type tried struct {
		call *realCall
		Fault
	}
	byVerdict := map[bool][]tried{}
	for i := range calls {
		blocks, err := Judge(t.Context(), calls[i].Call, Options{KeepCaught: true})
		must(t, err)
		for _, b := range blocks {
			for k, fault := range slices.Concat(b.Missed, b.Stopped) {
				byVerdict[k < len(b.Missed)] = append(byVerdict[k < len(b.Missed)], tried{&calls[i], fault})
			}
		}
	}
	for _, missed := range []bool{true, false} {
		all := byVerdict[missed]
		if len(all) < *sample {
			t.Fatalf("only %d faults have missed=%v", len(all), missed)
		}
		for _, i := range rand.New(rand.NewPCG(1, 0)).Perm(len(all))[:*sample] {
			f := all[i]
			if passes(t, fileCheck, f.call.ran.Args, withFault(f.call.Output, f.Fault)) != missed {
				t.Errorf("%s:%d: FileCheck disagrees with missed=%v for %+v", f.call.Path, f.call.RunLine, missed, f.Fault)
			}
		}
		t.Logf("compared %d of %d faults with missed=%v", *sample, len(all), missed)
	}
}

// TestBlindAgainstFileCheck gives LLVM's FileCheck each blind block, with the earlier checks whose captures it uses,
// and its part of the untouched text. A block that needs more of its neighbours must hold with the whole file.
func TestBlindAgainstFileCheck(t *testing.T) {
	calls, fileCheck := realCalls(t)
	compared := 0
	for _, call := range calls {
		j, err := newJudge(t.Context(), call.Call, Options{})
		must(t, err)
		wholeHolds := sync.OnceValue(func() bool { return passes(t, fileCheck, call.ran.Args, call.Untouched) })
		for _, b := range j.blocks {
			if !b.Blind {
				continue
			}
			checks, input := blockAlone(j, b)
			path := filepath.Join(t.TempDir(), "checks")
			must(t, os.WriteFile(path, checks, 0o666))
			args := slices.Clone(call.ran.Args)
			args[call.File.Options.CheckFile.Index] = path
			compared++
			if !passes(t, fileCheck, append(args, "--allow-unused-prefixes"), input) && !wholeHolds() {
				t.Errorf("%s:%d is not blind to FileCheck", call.Path, b.Line)
			}
		}
	}
	t.Logf("compared %d blind blocks", compared)
	if compared == 0 {
		t.Error("no block is blind")
	}
}

func blockAlone(j *judge, b *block) (checks, input []byte) {
	wanted := map[int]bool{}
	for i := b.to - 1; i >= 0; i-- {
		wanted[i] = wanted[i] || i >= b.label
		if wanted[i] && j.matches[i].Step != nil {
			for _, use := range j.matches[i].Uses {
				if use.From != nil {
					wanted[use.From.Index] = true
				}
			}
		}
	}
	for i := range b.to {
		d := &j.File.Directives[i]
		switch {
		case wanted[i] && i < b.label:
			checks = slices.Concat(checks, d.Prefix.In(j.File.Text), []byte("-DAG: "), d.Pattern.In(j.File.Text), []byte("\n"))
		case wanted[i]:
			checks = append(append(checks, d.Span().In(j.File.Text)...), '\n')
		}
	}
	f := j.output.functionAt(b.first)
	if b.label < 0 || f == j.output.rest {
		return checks, j.Untouched
	}
	// The other functions go, up to this one and from the next label on, since a label may name several.
	var start, end int
	end = len(j.Untouched)
	if b.to < len(j.matches) && j.File.Directives[b.to].Kind == syntax.Label {
		if next := j.output.functionAt(j.matches[b.to].first); next != f && next != j.output.rest && next.twin != nil && next.twin.first > f.twin.first {
			end = j.before.lines.Span(next.twin.first).Start
		}
	}
	for _, other := range j.before.functions {
		if other.last < f.twin.first {
			input = append(input, j.Untouched[start:j.before.lines.Span(other.first).Start]...)
			start = j.before.lines.Span(other.last).End
		}
	}
	return checks, append(input, j.Untouched[start:end]...)
}

// BenchmarkFault sets all that judging costs, shared among its faults, beside starting LLVM's FileCheck on some of them.
func BenchmarkFault(b *testing.B) {
	calls, fileCheck := realCalls(b)
	faults := 0
	for b.Loop() {
		for _, call := range calls {
			blocks, err := Judge(b.Context(), call.Call, Options{})
			must(b, err)
			faults += Total(blocks).All.Faults
		}
	}
	ours := b.Elapsed() / time.Duration(faults)
	var theirs time.Duration
	weight := 0
	for _, call := range calls {
		blocks, _ := Judge(b.Context(), call.Call, Options{})
		count, started := Total(blocks).All.Faults, time.Now()
		passes(b, fileCheck, call.ran.Args, call.Output)
		theirs, weight = theirs+time.Since(started)*time.Duration(count), weight+count
	}
	theirs /= time.Duration(weight)
	b.ReportMetric(float64(ours.Nanoseconds()), "ns/fault")
	b.ReportMetric(float64(theirs.Nanoseconds()), "ns/FileCheck")
	b.ReportMetric(float64(theirs)/float64(ours), "times-faster")
}
