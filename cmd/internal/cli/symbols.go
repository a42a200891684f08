package cli

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/query"
)

func init() { register(symbolsCommand) }

func symbolsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "symbols [flags] [PATH...]",
		Short:   "List the names of symbols, with their counts",
		Long:    "List the symbols under PATH, most frequent first, each with the number of its occurrences and files.",
		Example: "  litscope symbols --kind op --in input mlir/test/Dialect/Tensor",
	}
	kinds := command.Flags().StringSlice("kind", nil, "only symbols of this `kind`: "+strings.Join(symbol.KindNames(), ", "))
	places := command.Flags().StringSlice("in", nil, "only symbols in this `place`: "+strings.Join(query.FieldValues("in"), ", "))
	lookup.OfferValues(command, "kind", symbol.KindNames()...)
	lookup.OfferValues(command, "in", query.FieldValues("in")...)
	var format string
	lookup.AddChoice(command, &format, "format", "output `format`", "text", render.JSON)
	command.RunE = func(command *cobra.Command, paths []string) error {
		var request query.UsageRequest
		for _, name := range *kinds {
			kind, err := symbol.ParseKind(name)
			if err != nil {
				return err
			}
			request.Kinds = append(request.Kinds, kind)
		}
		for _, name := range *places {
			place, known := corpus.ParsePlace(name)
			if !known {
				return lookup.Usage(command, "there is no place %q", name)
			}
			request.Places = append(request.Places, place)
		}
		selection, err := selectTests(command, paths)
		if err != nil {
			return err
		}
		defer selection.Close()
		usages, err := query.Usages(command.Context(), selection, request)
		if err != nil {
			return err
		}
		type row struct {
			Kind  string `json:"kind"`
			Name  string `json:"name"`
			Count int    `json:"count"`
			Files int    `json:"files"`
		}
		out := newRows(command, format, fmt.Sprintf("%9s %7s  %-8s %s", "count", "files", "kind", "name"))
		for _, usage := range usages {
			r := row{usage.Kind.String(), usage.Name, usage.Count, len(usage.Files)}
			out.add(r, "%9d %7d  %-8s %s", r.Count, r.Files, r.Kind, r.Name)
		}
		if err := out.finish(selection); err != nil || len(usages) > 0 {
			return err
		}
		return lookup.No
	}
	return command
}

// selectTests opens PATHs whose files will be read as tests.
func selectTests(command *cobra.Command, paths []string) (*indexer.Selection, error) {
	options := lookup.Options(command)
	options.Symbols = true
	return lookup.Select(command, paths, options)
}

// rows prints a table, as text under a heading or as JSON.
type rows struct {
	command *cobra.Command
	out     *bufio.Writer
	style   render.Style
	json    bool
	heading string
}

func newRows(command *cobra.Command, format, heading string) *rows {
	out := command.OutOrStdout()
	return &rows{command, bufio.NewWriterSize(out, 64<<10), render.Style{Safe: render.IsTerminal(out)}, format == render.JSON, heading}
}

// add leaves a failure to write for finish to report.
func (r *rows) add(value any, format string, args ...any) {
	if r.json {
		r.out.Write(r.style.AppendJSON(r.out.AvailableBuffer(), value))
		return
	}
	if r.heading != "" {
		fmt.Fprintln(r.out, r.heading)
		r.heading = ""
	}
	r.out.Write(append(r.style.Append(r.out.AvailableBuffer(), fmt.Appendf(nil, format, args...)), '\n'))
}

func (r *rows) finish(selection *indexer.Selection) error {
	if err := r.out.Flush(); err != nil {
		return err
	}
	return lookup.Report(r.command, selection.Problems)
}
