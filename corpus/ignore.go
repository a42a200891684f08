package corpus

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The kinds of ignore file. As in ripgrep, an earlier kind overrules a later
// one at any depth, and within a kind the deepest file decides.
const (
	rgIgnore = iota
	plainIgnore
	gitIgnore
	gitExclude
	gitGlobal
	ignoreKinds
)

var ignoreNames = [...]string{rgIgnore: ".rgignore", plainIgnore: ".ignore", gitIgnore: ".gitignore"}

// ShapesWalk reports whether a file of this name can change which other files a walk finds.
func ShapesWalk(name string) bool {
	return name == ".git" || name == SettingsFile || slices.Contains(ignoreNames[:], name)
}

// ignoreFile is a link in a chain that runs from a folder up to the top of the file system.
type ignoreFile struct {
	path     string
	folder   string // absolute and slash-separated, ending in a slash
	patterns patterns
	above    *ignoreFile
}

// ignoreRules are the ignore files in force in one folder.
type ignoreRules struct {
	chains [ignoreKinds]*ignoreFile
	inGit  bool // git's files count only inside a repository
}

// decider returns the pattern that decides for an absolute, slash-separated path, and its file. Both are nil if none does.
func (r *ignoreRules) decider(path string, isFolder bool) (*pattern, *ignoreFile) {
	for _, file := range r.chains {
		for ; file != nil; file = file.above {
			if p := file.patterns.last(path[len(file.folder):], isFolder); p != nil {
				return p, file
			}
		}
	}
	return nil, nil
}

// rulesIn adds the ignore files of an absolute folder to those above it.
func (w *Walker) rulesIn(folder string, rules ignoreRules, holds func(name string) bool) ignoreRules {
	add := func(kind int, file string) {
		if patterns := parsePatterns(w.consult(file)); len(patterns) > 0 {
			base := strings.TrimSuffix(filepath.ToSlash(folder), "/") + "/"
			rules.chains[kind] = &ignoreFile{file, base, patterns, rules.chains[kind]}
		}
	}
	if holds(".git") {
		rules.inGit = true
		clear(rules.chains[gitIgnore:])
		add(gitExclude, filepath.Join(w.gitFolder(folder), "info", "exclude"))
		add(gitGlobal, w.globalIgnoreFile())
	}
	for kind, name := range ignoreNames {
		if (kind != gitIgnore || rules.inGit) && holds(name) {
			add(kind, filepath.Join(folder, name))
		}
	}
	return rules
}

// gitFolder follows the links of a worktree or submodule to the repository's own folder.
func (w *Walker) gitFolder(folder string) string {
	follow := func(from string, link string) string {
		if link = strings.TrimSpace(link); filepath.IsAbs(link) {
			return link
		}
		return filepath.Join(from, link)
	}
	git := filepath.Join(folder, ".git")
	if info, err := os.Stat(git); err == nil && !info.IsDir() {
		git = follow(folder, strings.TrimPrefix(string(w.consult(git)), "gitdir:"))
		git = follow(git, string(w.consult(filepath.Join(git, "commondir"))))
	}
	return git
}

// globalIgnoreFile finds git's core.excludesFile where ripgrep looks for it.
func (w *Walker) globalIgnoreFile() string {
	home, config := UserFolders()
	for _, file := range []string{filepath.Join(home, ".gitconfig"), filepath.Join(config, "git", "config")} {
		for line := range strings.Lines(string(w.consult(file))) {
			key, value, _ := strings.Cut(line, "=")
			if strings.EqualFold(strings.TrimSpace(key), "excludesfile") {
				value = strings.Trim(value, " \t\r\n\"")
				if rest, ok := strings.CutPrefix(value, "~"); ok {
					return home + rest
				}
				return value
			}
		}
	}
	return filepath.Join(config, "git", "ignore")
}

// UserFolders returns the two folders whose git settings shape a walk.
func UserFolders() (home, config string) {
	home, _ = os.UserHomeDir()
	if config = os.Getenv("XDG_CONFIG_HOME"); config == "" {
		config = filepath.Join(home, ".config")
	}
	return home, config
}

// consult returns the text of a file that shapes the walk, or nothing if it cannot be read.
func (w *Walker) consult(file string) []byte {
	w.consulting(file)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil // reading a pipe would never end
	}
	raw, _ := os.ReadFile(file)
	return Decode(raw)
}

func (w *Walker) consulting(file string) {
	if w.OnConsult != nil {
		w.OnConsult(file)
	}
}
