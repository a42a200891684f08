package lookup

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/render"
	"litscope/corpus"
	"litscope/query"
	"litscope/query/syntax"
)

// Search is the flags of a command that prints matching lines.
type Search struct {
	// Request is the command's to start. Run adds what the flags say.
	query.Request

	command               *cobra.Command
	format, color         string
	globs                 []string
	before, after, around uint
	pathsOnly, counts     bool
}

// findsText marks a command whose first argument may well start with a dash.
const findsText = "finds-text"

// NewSearch gives a command the flags.
func NewSearch(command *cobra.Command) *Search {
	s := &Search{command: command}
	command.Annotations = map[string]string{findsText: ""}
	flags := command.Flags()
	AddChoice(command, &s.format, "format", "output `format`", render.Page, render.Grep, render.Vimgrep, render.JSON, "text")
	AddColor(command, &s.color)
	flags.BoolVarP(&s.pathsOnly, "files-with-matches", "l", false, "print only the paths of the files that match")
	flags.BoolVarP(&s.counts, "count", "c", false, "print only the number of matching lines in each file")
	flags.BoolVarP(&s.IgnoreCase, "ignore-case", "i", false, "match in any case")
	flags.UintVarP(&s.after, "after-context", "A", 0, "show `N` lines after each match")
	flags.UintVarP(&s.before, "before-context", "B", 0, "show `N` lines before each match")
	flags.UintVarP(&s.around, "context", "C", 0, "show `N` lines before and after each match")
	flags.StringArrayVarP(&s.globs, "glob", "g", nil, "search only the files that match `GLOB`, or not those of !GLOB")
	return s
}

// Run prints the lines under paths that match a query, whose text is for the title and for errors.
func (s *Search) Run(node syntax.Node, text string, paths []string) (err error) {
	lines, err := s.lines(text)
	if err != nil {
		return err
	}
	if s.Globs, err = corpus.ParseGlobs(s.globs); err != nil {
		return err
	}
	s.Query, s.PathsOnly = node, s.pathsOnly
	s.Describe = s.Describe && s.format == render.JSON && !s.pathsOnly && !s.counts
	relayed := callerOf(s.command) != nil
	if relayed {
		leaveResultsToCaller(&s.Request)
	}
	q, err := Compile(s.Request, text)
	if err != nil {
		return err
	}
	options := Options(s.command)
	options.Hurry, options.AsGiven = true, true
	selection, err := Select(s.command, paths, q.Options(options))
	if err != nil {
		return err
	}
	defer selection.Close()
	plan, err := q.Plan(s.command.Context(), selection)
	if err != nil {
		return err
	}
	if relayed && plan.Len() > mostRelayedFiles && !q.IsPlainName() {
		return errForCaller
	}
	lines.OneFile = len(paths) == 1 && len(selection.Targets) == 1 && selection.Targets[0].IsFile
	if plan.Len() > 100 {
		widenPipe(lines.Out)
	}
	if err := query.Stream(s.command.Context(), plan, lines.Add, lines.Flush); err != nil {
		return err
	}
	if err := Report(s.command, slices.Concat(selection.Problems, lines.Problems)); err != nil || lines.Matched {
		return err
	}
	if err := selection.Empty(); err != nil && !s.Globs.Includes() {
		if hint := linkHint(selection); hint != "" {
			err = fmt.Errorf("%w; %s", err, hint)
		}
		return err
	}
	s.hint(selection, q, text)
	return No
}

// Compile is query.Compile with errors that can point into the query's text.
func Compile(request query.Request, text string) (*query.Query, error) {
	q, err := query.Compile(request)
	if term, ok := request.Query.(*syntax.Term); ok && term.Offset == 0 && term.Field != syntax.DefaultField {
		return q, err // it was not parsed from the text
	}
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		fault.Query = text
	}
	return q, err
}

// lines reads the flags that shape the output.
func (s *Search) lines(title string) (*render.Lines, error) {
	if s.format == "text" { // as the other commands call their default
		s.format = render.Page
	}
	out := s.command.OutOrStdout()
	style, err := render.NewStyle(out, s.color)
	if !s.pathsOnly && !s.counts {
		context := func(flag string, value uint) int {
			if !s.command.Flags().Changed(flag) {
				value = s.around
			}
			return int(min(value, corpus.MaxFileSize))
		}
		s.Before, s.After = context("before-context", s.before), context("after-context", s.after)
	}
	return &render.Lines{Style: style, Out: out, Format: s.format, Query: title, Context: s.Before+s.After > 0,
		Described: s.Describe, PathsOnly: s.pathsOnly, Counts: s.counts}, err
}
