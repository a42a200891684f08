package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
)

// say prints one line, which may hold paths, on standard output.
func say(command *cobra.Command, format string, args ...any) {
	out := command.OutOrStdout()
	fmt.Fprintln(out, render.Style{Safe: render.IsTerminal(out)}.Text(fmt.Sprintf(format, args...)))
}

// fields are a JSON object.
type fields map[string]any

// addFormat gives --format to a command that only announces what it did.
func addFormat(command *cobra.Command) {
	lookup.AddChoice(command, new(string), "format", "output `format`", "text", render.JSON)
}

// announce says one line or, under --format=json, prints an object in its place.
func announce(command *cobra.Command, object fields, format string, args ...any) {
	if command.Flag("format").Value.String() != render.JSON {
		say(command, format, args...)
		return
	}
	out := command.OutOrStdout()
	fmt.Fprintf(out, "%s", render.Style{Safe: render.IsTerminal(out)}.AppendJSON(nil, object))
}
