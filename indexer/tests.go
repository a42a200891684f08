package indexer

import (
	"context"
	"errors"
	"slices"

	"litscope/corpus"
	"litscope/corpus/git"
)

// SelectToJudge is Select for a command whose success vouches for all that it was given. It takes in the
// files that git tracks though an ignore file lists them. A folder all of whose files are left out is a Problem.
func SelectToJudge(ctx context.Context, dir string, paths []string, options Options) (*Selection, error) {
	options.Skipped = true
	s, err := Select(ctx, dir, paths, options)
	if err != nil {
		return nil, err
	}
	named := slices.Clone(s.Targets)
	var bare []corpus.Problem // folders with nothing to leave out
	for _, target := range named {
		if target.IsFile || s.addTracked(ctx, target, named) {
			continue
		}
		empty := target.View.Corpus.WhyEmpty(target.Path)
		if empty != nil && empty.Filtered {
			s.Problems = append(s.Problems, target.nothingRead(empty))
		} else if empty != nil {
			bare = append(bare, target.nothingRead(empty))
		}
	}
	if len(bare) == len(named) {
		s.Problems = append(s.Problems, bare...)
	}
	return s, nil
}

// addTracked adds a second target for the ignored files in a folder that git tracks, and reports whether there are any.
func (s *Selection) addTracked(ctx context.Context, target Target, named []Target) bool {
	c := target.View.Corpus
	tracked := git.Tracked(ctx, c, target.Path, target.View.Skipped)
	for _, problem := range tracked.Problems {
		s.Problems = append(s.Problems, corpus.Problem{Path: target.Show(problem.Path), Cause: problem.Cause})
	}
	found := len(tracked.Files) > 0
	tracked.Files = slices.DeleteFunc(tracked.Files, func(file corpus.File) bool {
		return slices.ContainsFunc(named, func(other Target) bool {
			return other.View.Corpus == c && len(other.Path) > len(target.Path) && corpus.Within(file.Path, other.Path)
		})
	})
	if len(tracked.Files) > 0 {
		target.View = unindexedView(c, corpus.Listing{Files: tracked.Files})
		s.Targets = append(s.Targets, target)
	}
	return found
}

func (t *Target) nothingRead(empty *corpus.Emptiness) corpus.Problem {
	shown := t.Shown
	if shown == "" {
		shown = "."
	}
	return corpus.Problem{Path: shown, Cause: "no file was read, as " + empty.Cause}
}

// Empty returns an error that names the cause if a selection holds no file at all.
func (s *Selection) Empty() error {
	var causes []error
	for _, target := range s.Targets {
		if target.IsFile {
			return nil
		}
		empty := target.View.Corpus.WhyEmpty(target.Path)
		if empty == nil {
			return nil
		}
		problem := target.nothingRead(empty)
		causes = append(causes, errors.New(problem.Path+": "+problem.Cause))
	}
	return errors.Join(causes...)
}
