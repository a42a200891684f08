package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/corpus"
	"litscope/corpus/symbol"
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
	var kinds, places []string
	lookup.AddChoices(command, &kinds, "kind", "only symbols of this `kind`", symbol.KindNames()...)
	lookup.AddChoices(command, &places, "in", "only symbols in this `place`", query.PlaceNames()[:corpus.InOutput]...)
	var format string
	lookup.AddChoice(command, &format, "format", "output `format`", "text", render.JSON)
	command.RunE = func(command *cobra.Command, paths []string) error {
		var request query.UsageRequest
		for _, name := range kinds {
			kind, _ := symbol.ParseKind(name)
			request.Kinds = append(request.Kinds, kind)
		}
		for _, name := range places {
			place, _ := corpus.ParsePlace(name)
			request.Places = append(request.Places, place)
		}
		selection, err := lookup.SelectTests(command, paths)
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
