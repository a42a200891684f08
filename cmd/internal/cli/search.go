package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
	"litscope/query/rank"
	"litscope/query/syntax"
	"litscope/validate/suite"
)

func init() {
	register(searchCommand)
	lookup.Relayed["search"] = searchCommand
}

// fullRequest starts a request that can use every field.
func fullRequest() query.Request {
	return query.Request{Rank: rank.Tests, RankLimit: 20, Statuses: statuses, Outputs: suite.Outputs}
}

func statuses(c *corpus.Corpus) (map[string]string, error) {
	states, err := suite.States(c, "")
	names := make(map[string]string, len(states))
	for path, state := range states {
		names[path] = string(state)
	}
	return names, err
}

func searchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "search [flags] QUERY [PATH...]",
		Short: "Search by words, symbols, structure and places",
		Long: `Show the lines that make a query hold. Terms side by side must all hold; AND, OR, NOT,
+, - and brackets combine them. A term can be a "phrase", have * and ?, be a /regex/
or be fuzzy~.

  refs: full: defs:            a word in its case, in any case (the default), its definitions
  capture: op: attr: map:      symbols of the IR and of CHECK patterns
  value: func: irtype:
  tool: pass: flag: prefix:    symbols of RUN lines
  requires:
  inside: has: feeds: uses:    the op beside it lies in, holds, gives a result to or takes
  with: becomes:               one from another op; carries a symbol; is rewritten to an op
  in:                          input, check (assertion or not), run, comment, dead, diagnostic,
                               or output: what the tools printed in the last run
  role:                        use, definition, or named: as an op in a string is
  multiline:                   a "phrase" or /regex/ that may cross lines
  path: type: generated:       the file's path, its language, yes or no
  status:                      pass, fail, outdated or none, from 'litscope run'
  text:"some words"            rank tests by their comments, function names and paths`,
		Example: `  litscope search 'op:tensor.pad pass:canonicalize in:input'
  litscope search 'op:scf.for inside:scf.forall has:(op:arith.mulf -feeds:arith.addf)'
  litscope search 'op:tensor.pad becomes:tensor.cast'
  litscope search 'map:(i,j)->(j,i)' mlir/test
  litscope search --scope=block 'op:scf.for attr:strides=[1,1]'
  litscope search 'text:"loop fusion with reduction"'`,
		Args:              lookup.NeedsArgument("QUERY"),
		ValidArgsFunction: completeQuery,
	}
	search := lookup.NewSearch(command)
	search.Request = fullRequest()
	command.Flags().BoolVarP(&search.Multiline, "multiline", "U", false, "let phrases and regexes cross lines, as multiline: does")
	var scope string
	lookup.AddChoice(command, &scope, "scope", "the `unit` in which the terms must meet", query.ScopeNames()...)
	command.Flags().IntVar(&search.RankLimit, "limit", search.RankLimit, "show the best `N` tests of a text: search")
	command.RunE = func(_ *cobra.Command, args []string) error {
		node, err := syntax.Parse(args[0])
		if err != nil {
			return err
		}
		if search.Scope, err = query.ParseScope(scope); err != nil {
			return err
		}
		if search.RankLimit < 1 {
			return lookup.Usage(command, "--limit must be 1 or more")
		}
		if command.Flags().Changed("limit") && !strings.Contains(args[0], "text:") {
			return lookup.Usage(command, "--limit is for a text: search; cut other results with head")
		}
		if at := slices.IndexFunc(args[1:], isStrayTerm); at >= 0 {
			return lookup.Usage(command, "%s is no PATH; put the whole query in quotes", args[1+at])
		}
		search.Rank = rank.WithProgress(render.Progress(command.ErrOrStderr(), "Reading comments"))
		search.Describe = true
		return search.Run(node, args[0], args[1:])
	}
	return command
}

// isStrayTerm reports whether a PATH is more likely the rest of a query that lacks its quotes.
func isStrayTerm(path string) bool {
	field, _, hasField := strings.Cut(strings.TrimLeft(path, "+!("), ":")
	if !slices.Contains([]string{"AND", "OR", "NOT"}, path) && !(hasField && slices.Contains(query.Fields(), field)) {
		return false
	}
	_, err := os.Lstat(path)
	return err != nil
}

func completeQuery(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	found, directive := lookup.CompleteWith(command, func(selection *indexer.Selection) ([]string, error) {
		return query.CompleteQuery(command.Context(), selection, typed, lookup.MaxCompletions)
	})
	if len(found) == 1 && strings.HasSuffix(found[0], ":") {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	return found, directive
}
