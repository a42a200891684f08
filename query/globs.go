package query

import (
	"slices"
	"strings"

	"litscope/corpus"
)

// applyGlobs drops the candidates that the globs exclude, and adds the
// hidden and ignored files that they name. Globs see paths as they are shown.
func applyGlobs(globs corpus.Globs, t *targetPlan, candidates []candidate) []candidate {
	judge := func(path string, isFolder bool) corpus.Inclusion { return globs.Judge(t.Show(path), isFolder) }
	open := map[string]bool{t.Path: true}
	var isOpen func(folder string) bool
	isOpen = func(folder string) bool {
		if _, known := open[folder]; !known {
			open[folder] = isOpen(corpus.Parent(folder)) && judge(folder, true) != corpus.Excluded
		}
		return open[folder]
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
		return !isOpen(corpus.Parent(c.Path)) || judge(c.Path, false) == corpus.Excluded
	})
	if !globs.Includes() {
		return candidates
	}
	walker := corpus.Walker{Corpus: t.View.Corpus, Override: judge}
	for _, skipped := range t.View.Skipped {
		path, isFolder := strings.CutSuffix(skipped, "/")
		if corpus.Within(corpus.Parent(path), t.Path) && isOpen(corpus.Parent(path)) && judge(path, isFolder) == corpus.Included {
			files := []corpus.File{{Path: path}}
			if isFolder {
				files = walker.Walk(path).Files
			}
			for _, file := range files {
				candidates = append(candidates, t.unindexed(file))
			}
		}
	}
	return sortByPath(candidates)
}
