package lookup

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/render"
	"litscope/corpus"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/query"
)

// SplitPlace reads FILE[:LINE[:COL]]. A missing number is 0.
func SplitPlace(place string) (path string, at source.Position) {
	parts := regexp.MustCompile(`(?s)^(.*?)(?::([1-9][0-9]{0,8})(?::([1-9][0-9]{0,8}))?:?)?$`).FindStringSubmatch(place)
	at.Line, _ = strconv.Atoi(parts[2])
	at.Column, _ = strconv.Atoi(parts[3])
	return parts[1], at
}

// ReadTest reads the one file that a command names.
func ReadTest(command *cobra.Command, path string) (*indexer.Target, *corpus.Test, error) {
	selection, err := SelectTests(command, []string{path})
	if err != nil {
		return nil, nil, err
	}
	defer selection.Close()
	if len(selection.Targets) == 0 {
		return nil, nil, Report(command, selection.Problems)
	}
	test, err := query.ReadTest(command.Context(), &selection.Targets[0])
	return &selection.Targets[0], test, err
}

// runAt prints the lines of one binding. field is refs or defs.
func (s *Search) runAt(field, place string, args []string) error {
	path, at := SplitPlace(place)
	if at.Line == 0 || len(args) > 1 {
		return Usage(s.command, "--at takes FILE:LINE[:COL], counted from 1, and no PATH")
	}
	target, test, err := ReadTest(s.command, path)
	if err != nil {
		return err
	}
	names, hits, err := query.Binding(test, at, strings.Join(args, ""), field == "defs")
	if err != nil {
		return fmt.Errorf("%s: %w", place, err)
	} else if len(hits) == 0 {
		Warn(s.command, fmt.Errorf("%s: nothing in this file defines %s", place, strings.Join(names, " or ")))
		return No
	}
	lines, err := s.lines(field + ":" + strings.Join(names, " "+field+":"))
	if err != nil {
		return err
	}
	lines.OneFile, lines.Described = true, true
	var batch render.Batch
	lines.Add(&batch, &query.File{Shown: target.Shown, Lines: query.LinesOf(test.Text, hits, s.Before, s.After)})
	return lines.Flush(&batch)
}
