package execute

import (
	"path/filepath"
	"strings"

	"litscope/corpus/lit"
)

// expandGlob leaves a word that matches nothing as it is. As under lit, matches are absolute.
func (sh *shell) expandGlob(word lit.Word) []string {
	if !word.Glob {
		return []string{word.Text}
	}
	const separator = string(filepath.Separator)
	pattern := filepath.FromSlash(word.Text)
	if !filepath.IsAbs(pattern) {
		pattern = sh.dir + separator + pattern
	}
	root, rest, _ := strings.Cut(pattern, separator)
	paths := []string{root}
	for step := range strings.SplitSeq(rest, separator) {
		var longer []string
		for _, folder := range paths {
			for _, name := range sh.namesMatching(folder+separator, step) {
				longer = append(longer, folder+separator+name)
			}
		}
		paths = longer
	}
	var matches []string
	for _, path := range paths {
		if sh.exists(path) {
			matches = append(matches, path)
		}
	}
	if len(matches) == 0 {
		return []string{word.Text}
	}
	return matches
}

// namesMatching finds a hidden name only for a pattern that starts with a dot.
func (sh *shell) namesMatching(folder, pattern string) (names []string) {
	if !strings.ContainsAny(pattern, "*?[") {
		return []string{pattern}
	}
	entries, _ := sh.readFolder(folder) // what is no folder has no match
	for _, entry := range entries {
		name := entry.Name()
		matched, _ := filepath.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
		if name == pattern || matched && (name[0] != '.' || pattern[0] == '.') {
			names = append(names, name)
		}
	}
	return names
}
