package cli

import (
	"bufio"
	"fmt"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/lookup"
	"litscope/cmd/internal/render"
	"litscope/indexer"
)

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
