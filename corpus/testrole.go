package corpus

import (
	"bytes"
	"path"
	"strings"
	"unicode"

	"litscope/corpus/lit"
	"litscope/internal/source"
)

// A Role answers "is this a test?" for every command.
type Role struct {
	// Runs says that lit would find a RUN line, even one such as "case RUN:".
	Runs bool
	// Written says that somebody wrote the file as a test: a call reads a
	// directive in it, or a RUN line stands where people put one.
	Written bool
	// Document says that any RUN lines are only quoted: the file is a manual,
	// a patch, an editor's copy, a script's expected output or lit's configuration.
	Document bool
	// Data says that it lies in a folder that lit skips, where the tests beside it decide how it is read.
	Data bool
}

// SetAside reports whether a suite leaves the file out, whatever it holds.
func (r Role) SetAside() bool { return r.Document || r.Data }

// Role returns what the file is to its suite.
func (t *Test) Role() Role {
	role := RoleOf(t.Path, t.Text, t.Script)
	role.Written = role.Written || len(t.Directives) > 0
	return role
}

// RoleOf is Test.Role as far as a file's script tells, which is far cheaper to read.
func RoleOf(file string, text []byte, script *lit.Script) Role {
	role := RoleByName(file)
	for _, line := range script.Lines {
		if line.Keyword != lit.Run {
			continue
		}
		role.Runs = true
		before := text[source.LineAround(text, line.Span.Start).Start:line.Span.Start]
		marked := len(bytes.TrimSpace(before)) > 0 || LanguageOf(file) == Text
		if marked && !bytes.ContainsFunc(before, unicode.IsLetter) {
			role.Written = true
			break
		}
	}
	return role
}

// RoleByName is Test.Role as far as a path tells.
func RoleByName(file string) Role {
	rooted := "/" + file
	return Role{Document: isDocument(path.Base(file)), Data: strings.Contains(rooted, "/Inputs/") || strings.Contains(rooted, "/Output/")}
}

func isDocument(name string) bool {
	switch path.Ext(name) {
	case ".md", ".rst", ".html", ".cfg", ".expected", ".orig", ".rej", ".bak", ".patch", ".diff":
		return true
	}
	return strings.HasPrefix(name, "README") || strings.HasPrefix(name, "lit.") || strings.HasSuffix(name, "~")
}
