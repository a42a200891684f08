package query

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/corpus/rewrite"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/query/syntax"
)

// A Rewrite says that tests show a pass to take an op out of a function and to bring another in.
type Rewrite struct {
	Op, Pass string
	Becomes  string // empty where no op is new
	Tests    int
	// Path and Line are those of the op in the test where least else happens.
	Path string
	Line int

	// clarity is 1 for a function in which one op is gone after one pass, and less where there are more
	// to which the new op may be due. Weight adds up each test's best.
	clarity, weight float64
}

type rewriteKey struct{ op, pass, becomes string }

// RewriteRequest picks rewrites. An empty field picks all.
type RewriteRequest struct {
	Ops      *syntax.Term // of op:
	Language corpus.Language
	Outputs  Outputs // without it, only the checks count
}

// Rewrites reports what becomes of ops, by the kept outputs where they are current and else by the checks.
// They are sorted by op, and then the likeliest pass and result first. With an error it returns what it has
// found so far. The selection must have been made with indexer.Options.Symbols, and gets unreadable files as Problems.
func Rewrites(ctx context.Context, selection *indexer.Selection, request RewriteRequest) ([]Rewrite, error) {
	ops := cmp.Or(request.Ops, &syntax.Term{Field: symbol.Op.String(), Text: "*", Form: syntax.Wildcard})
	names, err := newSymbolPattern(symbol.Op, ops, false)
	if err != nil {
		return nil, err
	}
	wanted := syntax.And{ops, &syntax.Term{Field: "in", Text: "input"}, &syntax.Term{Field: "role", Text: symbol.Use.String()},
		&syntax.Term{Field: symbol.Pass.String(), Text: "*", Form: syntax.Wildcard}}
	if request.Language != "" {
		wanted = append(wanted, &syntax.Term{Field: "type", Text: string(request.Language)})
	}
	q, err := Compile(Request{Query: wanted, Tests: true, PathsOnly: true, Outputs: request.Outputs})
	if err != nil {
		return nil, err
	}
	q.usesOutputs = request.Outputs != nil
	plan, err := q.Plan(ctx, selection)
	if err != nil {
		return nil, err
	}
	all := map[rewriteKey]*Rewrite{}
	type found struct {
		rewrites map[rewriteKey]Rewrite
		shown    string
		err      error
	}
	take := func(file *File) (found, bool) {
		if file.Err != nil {
			return found{shown: file.Shown, err: file.Err}, true
		}
		return found{rewritesIn(file, names), file.Shown, file.document.failure}, true
	}
	for f, err := range Collect(ctx, plan, take) {
		if err != nil {
			return sortRewrites(all), err
		}
		if f.err != nil {
			selection.Problems = append(selection.Problems, corpus.NewProblem(f.shown, f.err))
		}
		for key, r := range f.rewrites {
			all[key] = r.addedTo(all[key])
		}
	}
	return sortRewrites(all), nil
}

func (r Rewrite) addedTo(sum *Rewrite) *Rewrite {
	if sum == nil {
		return &r
	}
	sum.Tests, sum.weight = sum.Tests+1, sum.weight+r.weight
	if r.clarity > sum.clarity {
		sum.Path, sum.Line, sum.clarity = r.Path, r.Line, r.clarity
	}
	return sum
}

func rewritesIn(file *File, names *symbolPattern) map[rewriteKey]Rewrite {
	d := file.document
	if !slices.ContainsFunc(d.allFeeds(), func(feed symbol.Feed) bool { return len(feed.Passes) > 0 && feed.Language != ir.None }) {
		return nil
	}
	outputs := map[int]*ir.Structure{}
	for _, o := range d.keptOutputs() {
		outputs[o.call] = ir.Parse(d.feed(o.call).Language, o.text)
	}
	rewrites, lines := map[rewriteKey]Rewrite{}, source.NewLines(d.text)
	for _, change := range d.withStructure(d.scanner.ScanStructure(d.asTest(), func(*symbol.Symbol) {})).Changes(outputs) {
		gone, added := firstOfEach(change.Gone), firstOfEach(change.New)
		if len(added) == 0 && outputs[change.Call] != nil { // checks that show nothing new may just leave it out
			added = []rewrite.Op{{}}
		}
		for _, op := range gone {
			if !names.matches([]byte(op.Name), nil) {
				continue
			}
			passes := passesAnswerableFor(op.Name, d.feed(change.Call).Passes)
			r := Rewrite{Op: op.Name, Tests: 1, Path: file.Shown, Line: lines.Position(op.At).Line}
			for _, r.Pass = range passes {
				for _, result := range added {
					r.Becomes, r.clarity = result.Name, 1/float64(len(gone)*len(passes))
					r.weight = r.clarity + r.clarity/float64(len(added))
					key := rewriteKey{r.Op, r.Pass, r.Becomes}
					if r.weight > rewrites[key].weight {
						rewrites[key] = r
					}
				}
			}
		}
	}
	return rewrites
}

func firstOfEach(ops []rewrite.Op) []rewrite.Op {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(ops), func(op rewrite.Op) bool {
		repeated := seen[op.Name]
		seen[op.Name] = true
		return repeated
	})
}

// passesAnswerableFor picks from a pipeline the passes that are named after an op's dialect, or else those that do more than tidy up.
func passesAnswerableFor(op string, passes []string) []string {
	own := slices.DeleteFunc(slices.Clone(passes), func(pass string) bool { return !rewrite.NamesDialect(pass, op) })
	if len(own) > 0 {
		return own
	}
	working := slices.DeleteFunc(slices.Clone(passes), func(pass string) bool { return pass == "canonicalize" || pass == "cse" })
	if len(working) > 0 {
		return working
	}
	return passes
}

// dropBystanders leaves out a result that is seen only where more ops are gone than in the
// clearest test of its op and pass, since it is likely due to one of those.
func dropBystanders(all map[rewriteKey]*Rewrite) {
	const nearly = 0.75
	clearest := map[rewriteKey]float64{}
	for key, r := range all {
		key.becomes = ""
		if r.Becomes != "" {
			clearest[key] = max(clearest[key], r.clarity)
		}
	}
	maps.DeleteFunc(all, func(_ rewriteKey, r *Rewrite) bool {
		return r.clarity < nearly*clearest[rewriteKey{op: r.Op, pass: r.Pass}]
	})
}

func sortRewrites(all map[rewriteKey]*Rewrite) (sorted []Rewrite) {
	dropBystanders(all)
	best := map[rewriteKey]float64{} // for an op and a pass
	for r := range maps.Values(all) {
		sorted = append(sorted, *r)
		best[rewriteKey{op: r.Op, pass: r.Pass}] = max(best[rewriteKey{op: r.Op, pass: r.Pass}], r.weight)
	}
	slices.SortFunc(sorted, func(a, b Rewrite) int {
		if a.Op != b.Op {
			return strings.Compare(a.Op, b.Op)
		}
		return cmp.Or(cmp.Compare(best[rewriteKey{op: b.Op, pass: b.Pass}], best[rewriteKey{op: a.Op, pass: a.Pass}]),
			strings.Compare(a.Pass, b.Pass), cmp.Compare(b.weight, a.weight), strings.Compare(a.Becomes, b.Becomes))
	})
	return sorted
}
