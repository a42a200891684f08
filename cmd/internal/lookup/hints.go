package lookup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/render"
	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
	"litscope/query/syntax"
)

// hint says what may have been meant by a query that matches nothing. A failure only costs the hint.
func (s *Search) hint(selection *indexer.Selection, q *query.Query, text string) {
	message := q.Advise(s.command.Context(), selection, text).String()
	if message == "" {
		message = linkHint(selection)
	}
	if message == "" && render.IsTerminal(s.command.ErrOrStderr()) { // to a person, silence looks like a fault
		message = "nothing matches " + text
	}
	if message != "" {
		Warn(s.command, errors.New(message))
	}
}

// linkHint points out a symbolic link to a folder that lies right in a PATH, as in a folder of links to repositories.
func linkHint(selection *indexer.Selection) string {
	for _, target := range selection.Targets {
		folder := target.View.Corpus.Abs(target.Path)
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if entry.Type() != fs.ModeSymlink || strings.HasPrefix(entry.Name(), ".") {
				continue
			}
			info, err := os.Stat(filepath.Join(folder, entry.Name()))
			if err == nil && info.IsDir() {
				return fmt.Sprintf("symbolic links such as %s are followed only as a PATH; try %s/",
					path.Join(target.Shown, entry.Name()), path.Join(target.Shown, "*"))
			}
		}
	}
	return ""
}

// NearOps returns "; did you mean ...?" for an op that the selection lacks, or else "".
func NearOps(command *cobra.Command, selection *indexer.Selection, op *syntax.Term) string {
	near := query.NearOps(command.Context(), selection, op, corpus.Globs{})
	if len(near) == 0 {
		return ""
	}
	return "; did you mean " + strings.Join(near, ", ") + "?"
}
