package corpus

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// An Inclusion is what a list of patterns says of a path.
type Inclusion int8

// The inclusions. Of several matching patterns the last one decides.
const (
	Unmatched Inclusion = iota
	Excluded
	Included
)

// pattern is one line of an ignore file.
type pattern struct {
	written    string
	glob       string
	head, tail string // literal ends, which reject most names without a glob match
	anchored   bool   // matches the whole path, not the last name
	folderOnly bool
	negated    bool
}

type patterns []pattern

// parsePattern reads gitignore's syntax. It returns false for a comment, an
// empty line or a malformed glob.
func parsePattern(line string) (p pattern, ok bool) {
	if !strings.HasSuffix(line, `\ `) {
		line = strings.TrimRight(line, " \t\r")
	}
	if strings.HasPrefix(line, "#") {
		return p, false
	}
	p.written = line
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.folderOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	p.glob = strings.TrimPrefix(line, "/")
	if strings.HasSuffix(p.glob, "/**") {
		p.glob += "/*" // what is inside the folder, and not the folder
	}
	const special = `*?[]{}\`
	p.head, p.tail = p.glob, p.glob
	if first := strings.IndexAny(p.glob, special); first >= 0 {
		p.head = p.glob[:first]
		p.tail = strings.TrimPrefix(p.glob[strings.LastIndexAny(p.glob, special)+1:], "/")
	}
	p.glob = bytewise(p.glob)
	return p, p.glob != "" && doublestar.ValidatePattern(p.glob)
}

// bytewise makes a character of each byte. In git and ripgrep, ? and [...] match one byte, and é has two.
func bytewise(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	characters := make([]rune, len(text))
	for i := range characters {
		characters[i] = rune(text[i])
	}
	return string(characters)
}

func parsePatterns(text []byte) patterns {
	var all patterns
	for line := range strings.SplitSeq(string(text), "\n") {
		if p, ok := parsePattern(line); ok {
			all = append(all, p)
		}
	}
	return all
}

// judge matches a slash-separated path, relative to the patterns' folder.
func (all patterns) judge(path string, isFolder bool) Inclusion {
	return all.last(path, isFolder).inclusion()
}

func (p *pattern) inclusion() Inclusion {
	switch {
	case p == nil:
		return Unmatched
	case p.negated:
		return Included
	}
	return Excluded
}

// last returns the pattern that decides for a path, or nil.
func (all patterns) last(path string, isFolder bool) *pattern {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for i := len(all) - 1; i >= 0; i-- {
		p, subject := &all[i], name
		if p.anchored {
			subject = path
		}
		if (isFolder || !p.folderOnly) && strings.HasSuffix(subject, p.tail) && strings.HasPrefix(subject, p.head) &&
			doublestar.MatchUnvalidated(p.glob, bytewise(subject)) {
			return p
		}
	}
	return nil
}

// Globs selects paths as ripgrep's --glob does: a glob includes, "!glob"
// excludes, and either overrides ignore files.
type Globs struct {
	patterns patterns
	includes bool
}

// ParseGlobs reads the values of a --glob flag.
func ParseGlobs(globs []string) (Globs, error) {
	var g Globs
	for _, glob := range globs {
		p, ok := parsePattern(glob)
		if !ok {
			return g, fmt.Errorf("the glob %q is malformed; check its brackets and braces", glob)
		}
		p.negated = !p.negated
		g.patterns = append(g.patterns, p)
	}
	g.includes = slices.ContainsFunc(g.patterns, func(p pattern) bool { return p.negated })
	return g, nil
}

// Empty reports whether there is no glob.
func (g Globs) Empty() bool { return len(g.patterns) == 0 }

// Includes reports whether some glob can bring in an ignored or hidden path.
func (g Globs) Includes() bool { return g.includes }

// Judge says what the globs make of one slash-separated path, leaving the folders above it aside.
func (g Globs) Judge(path string, isFolder bool) Inclusion {
	verdict := g.patterns.judge(path, isFolder)
	if verdict == Unmatched && g.includes && !isFolder {
		return Excluded
	}
	return verdict
}
