package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/query"
	"litscope/query/syntax"
	"litscope/validate/suite"
)

// takeOp takes from the arguments a first one that names no file and is spelt like an op.
func takeOp(args []string) (op *syntax.Term, rest []string) {
	if len(args) == 0 || args[0] == "" || strings.ContainsAny(args[0], `/\`) {
		return nil, args
	}
	_, missing := os.Lstat(args[0])
	if missing == nil {
		return nil, args
	}
	op = &syntax.Term{Field: "op", Text: strings.TrimPrefix(args[0], "op:")}
	if strings.ContainsAny(op.Text, "*?") {
		op.Form = syntax.Wildcard
	}
	return op, args[1:]
}

// listRewrites is "coverage --by rewrite". Ops, unless nil, are the only ones to list.
func listRewrites(command *cobra.Command, format string, op *syntax.Term, ops, paths []string) error {
	selection, err := lookup.SelectTests(command, paths)
	if err != nil {
		return err
	}
	defer selection.Close()
	rewrites, err := query.Rewrites(command.Context(), selection, query.RewriteRequest{Ops: op, Outputs: suite.Outputs})
	if err != nil {
		return err
	}
	slices.Sort(ops)
	type row struct {
		Op      string `json:"op"`
		Pass    string `json:"pass"`
		Becomes string `json:"becomes"`
		Tests   int    `json:"tests"`
		Path    string `json:"path"`
		Line    int    `json:"line"`
	}
	opWidth, passWidth, newWidth := 0, len("pass"), len("becomes")
	rewrites = slices.DeleteFunc(rewrites, func(r query.Rewrite) bool {
		_, listed := slices.BinarySearch(ops, r.Op)
		return ops != nil && !listed
	})
	for _, r := range rewrites {
		opWidth, passWidth, newWidth = max(opWidth, len(r.Op)), max(passWidth, len(r.Pass)), max(newWidth, len(r.Becomes))
	}
	const widest = 40
	layout := fmt.Sprintf("%%6v  %%-%ds  %%-%ds  %%-%ds  %%s", min(opWidth, widest), min(passWidth, widest), min(newWidth, widest))
	out := newRows(command, format, fmt.Sprintf(layout, "tests", "op", "pass", "becomes", "example"))
	for _, r := range rewrites {
		example := fmt.Sprintf("%s:%d", r.Path, r.Line)
		out.add(row{r.Op, r.Pass, r.Becomes, r.Tests, r.Path, r.Line}, layout, r.Tests, r.Op, r.Pass, cmp.Or(r.Becomes, "-"), example)
	}
	err = out.finish(selection)
	if err != nil || len(rewrites) > 0 {
		return err
	}
	message := "no test shows a pass to rewrite an op"
	if op != nil {
		message = "no test shows a pass to rewrite " + op.Text + lookup.NearOps(command, selection, op)
	}
	lookup.Warn(command, errors.New(message))
	return lookup.No
}
