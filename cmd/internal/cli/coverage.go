package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/corpus"
	"litscope/corpus/tablegen"
	"litscope/query"
	"litscope/query/syntax"
)

func init() { register(coverageCommand) }

func coverageCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "coverage [flags] [OP] [PATH... | --ops SOURCE...]",
		Short: "List the ops that no test has, or what the passes make of them",
		Long: `List the ops that no test has in its input or its checks ("untested"), and those that
are in some input but in no live CHECK line ("unchecked"). With --by pass, list for each
op the passes that some test feeds it to. With --by rewrite, list the passes that take
an op out of a function, and the ops that they bring in; OP, which may have wildcards,
picks the ops.

A SOURCE is a TableGen file, a folder of them, or a file with a name on each line.
Without --ops, the ops are those that the tests under PATH have.`,
		Example: `  litscope coverage --ops ../include/mlir/Dialect/Tensor/IR/*.td
  litscope coverage --ops ops.txt --by pass --tests Dialect/Linalg
  litscope coverage --by rewrite tensor.pad`,
	}
	sources := command.Flags().StringArray("ops", nil, "take the ops from `SOURCE`, and from the arguments after it")
	paths := command.Flags().StringArray("tests", nil, "look at the tests under `PATH`, and not the working folder")
	all := command.Flags().Bool("all", false, "list the covered ops too")
	var by, format string
	lookup.AddChoice(command, &by, "by", "the `rows` to list", "op", "pass", "rewrite")
	lookup.AddChoice(command, &format, "format", "output `format`", "text", render.JSON)
	command.RunE = func(command *cobra.Command, args []string) error {
		var op *syntax.Term
		if by == "rewrite" {
			op, args = takeOp(args)
		}
		if len(*sources) == 0 {
			*paths, args = append(*paths, args...), nil
		}
		ops, err := readOps(command, slices.Concat(*sources, args))
		if err != nil {
			return err
		}
		if by == "rewrite" {
			return listRewrites(command, format, op, ops, *paths)
		}
		selection, err := lookup.SelectTests(command, *paths)
		if err != nil {
			return err
		}
		defer selection.Close()
		report, err := query.Coverage(command.Context(), selection, ops, by == "pass")
		if err != nil {
			return err
		}
		if by == "pass" {
			return passRows(command, format, report).finish(selection)
		}
		return opRows(command, format, report, *all).finish(selection)
	}
	return command
}

func opRows(command *cobra.Command, format string, report []query.OpCoverage, all bool) *rows {
	type row struct {
		Op     string `json:"op"`
		Status string `json:"status"`
		Inputs int    `json:"inputs"`
		Checks int    `json:"checks"`
	}
	out, counts := newRows(command, format, fmt.Sprintf("%-9s %7s %7s  %s", "status", "inputs", "checks", "op")), map[string]int{}
	for _, op := range report {
		r := row{op.Op, "covered", op.Inputs, op.Checks}
		if op.Inputs+op.Checks == 0 {
			r.Status = "untested"
		} else if op.Checks == 0 {
			r.Status = "unchecked"
		}
		if counts[r.Status]++; all || op.Checks == 0 {
			out.add(r, "%-9s %7d %7d  %s", r.Status, r.Inputs, r.Checks, r.Op)
		}
	}
	if !out.json {
		fmt.Fprintf(out.out, "%s: %d untested, %d unchecked\n", render.Count(len(report), "op"), counts["untested"], counts["unchecked"])
	}
	return out
}

func passRows(command *cobra.Command, format string, report []query.OpCoverage) *rows {
	type row struct {
		Op    string `json:"op"`
		Pass  string `json:"pass"`
		Tests int    `json:"tests"`
	}
	out := newRows(command, format, fmt.Sprintf("%6s  %-40s %s", "tests", "op", "pass"))
	for _, op := range report {
		if len(op.Passes) == 0 {
			out.add(row{Op: op.Op}, "%6d  %-40s -", 0, op.Op)
		}
		for _, pass := range op.Passes {
			out.add(row{op.Op, pass.Pass, pass.Tests}, "%6d  %-40s %s", pass.Tests, op.Op, pass.Pass)
		}
	}
	return out
}

// readOps returns nil for no source.
func readOps(command *cobra.Command, sources []string) (ops []string, err error) {
	var definitions []string
	for _, source := range sources {
		if info, missing := os.Stat(source); missing == nil && info.IsDir() {
			err = filepath.WalkDir(source+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() && corpus.LanguageOf(entry.Name()) == corpus.TableGen {
					definitions = append(definitions, path)
				}
				return err
			})
		} else if missing == nil && corpus.LanguageOf(source) == corpus.TableGen {
			definitions = append(definitions, source)
		} else {
			var raw []byte
			raw, err = os.ReadFile(source)
			for line := range strings.Lines(string(corpus.Decode(raw))) {
				names, _, _ := strings.Cut(line, "#")
				ops = append(ops, strings.Fields(strings.ReplaceAll(names, ",", " "))...)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %s", source, corpus.NewProblem(source, err).Cause)
		}
	}
	defined, err := tablegen.Read(definitions)
	if len(defined.Unnamed) > 0 {
		lookup.Warn(command, fmt.Errorf("left out, since their names or dialects are defined out of reach: %s", strings.Join(defined.Unnamed, ", ")))
	}
	if ops = append(ops, defined.Names...); err == nil && len(ops) == 0 && len(sources) > 0 {
		err = errors.New("no op is defined in " + strings.Join(sources, ", "))
	}
	return ops, err
}
