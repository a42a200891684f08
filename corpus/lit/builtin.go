package lit

import (
	"math"
	"os"
	"path/filepath"
	"strings"
)

// Paths are the absolute paths behind lit's own substitutions.
type Paths struct {
	Source string // %s
	Folder string // %S
	Temp   string // %t, which ends in ".tmp"
	// NoTempFolder leaves %T undefined, as lit 22 does.
	NoTempFolder bool
	// Real resolves symbolic links, for %{s:real} and its kin.
	Real func(path string) string
}

// substituteBuiltins applies lit's own substitutions, and lists what is left that looks like one.
func (e *expander) substituteBuiltins(text traced, unknown *[]Word) traced {
	return text.replace("%", math.MaxInt, func(rest traced) (int, traced) {
		length, value := e.Paths.builtin(rest.text)
		name := unknownName(rest.text, length)
		if name == "" && (length == 0 || value == rest.text[:length]) {
			return 0, traced{}
		} else if name == "" {
			with := standingFor(rest.cut(0, length).span(), value)
			with.origins[0].literal = len(value) > 1 && strings.ContainsAny(value, " \t'\"\\|&;<>*?()$`")
			return length, with
		}
		word := newWord(rest.cut(0, len(name)))
		word.Unknown = true
		*unknown = append(*unknown, word)
		// lit reads an undefined %python as %p and "ython", and so must a run.
		with := standingFor(word.Span, name)
		if e.Paths != nil {
			with.text = value + name[length:]
		}
		with.origins[0].unknown = true
		with.origins[0].spelled = word.Span.Len() == len(name) && with.text == name
		return len(name), with
	})
}

// unknownName returns the name of the undefined substitution that text seems
// to start with, given that lit's own account for its first known bytes.
func unknownName(text string, known int) string {
	if len(text) < 2 || known > 2 {
		return ""
	}
	if name := bracedName(text); name != "" || !isLetter(text[1]) {
		return name
	}
	name := text[:1+lengthOf(text[1:], "-")]
	switch {
	case known == 0:
		return name
	case text[1] == 't' || text[1] == 'T': // any ending makes a temporary file's name
		if strings.HasPrefix(name, "%target") {
			return name
		}
	case len(name) > 2 && isLetter(name[2]):
		return name
	}
	return ""
}

// builtin returns the length and value of lit's own substitution at the start of text.
func (p *Paths) builtin(text string) (length int, value string) {
	if len(text) < 2 {
		return 0, ""
	}
	if path := p.path(text[1]); path != "" {
		return 2, path
	}
	switch {
	case text[1] == '{':
		if end := strings.IndexByte(text[:min(len(text), len("%{/s:regex_replacement}"))], '}'); end > 0 {
			if value := p.braced(text[2:end]); value != "" {
				return end + 1, value
			}
		}
	case strings.HasPrefix(text, "%basename_t"):
		return len("%basename_t"), p.braced("t:stem")
	case strings.HasPrefix(text, "%/et"):
		return 4, strings.ReplaceAll(p.path('t'), `\`, `\\\\`)
	case len(text) > 2 && text[1] == '/' && p.path(text[2]) != "":
		return 3, filepath.ToSlash(p.path(text[2]))
	case len(text) > 2 && text[1] == ':' && p.path(text[2]) != "":
		path := filepath.ToSlash(p.path(text[2]))
		if filepath.VolumeName(path) != "" {
			return 3, strings.Replace(path, ":", "", 1)
		}
		return 3, strings.TrimPrefix(path, "/")
	}
	return 0, ""
}

func (p *Paths) path(letter byte) string {
	static := p == nil
	switch {
	case letter == 's' && static:
		return "%s"
	case letter == 's':
		return p.Source
	case (letter == 'S' || letter == 'p') && static:
		return "%S"
	case letter == 'S' || letter == 'p':
		return p.Folder
	case letter == 't' && static:
		return "%t"
	case letter == 't':
		return p.Temp
	case letter == 'T' && static:
		return "%T"
	case letter == 'T' && !p.NoTempFolder:
		return filepath.Dir(p.Temp)
	}
	return ""
}

// braced returns the value of %{name}, or "" if lit has none.
func (p *Paths) braced(name string) string {
	switch name {
	case "pathsep":
		return string(os.PathListSeparator)
	case "fs-sep":
		return string(filepath.Separator)
	case "fs-src-root":
		return filepath.VolumeName(p.path('s')) + string(filepath.Separator)
	case "fs-tmp-root":
		return filepath.VolumeName(p.path('t')) + string(filepath.Separator)
	case "s:basename", "t:stem":
		if p == nil {
			return "%{" + name + "}"
		}
		return strings.TrimSuffix(filepath.Base(p.path(name[0])), ".tmp")
	}
	name, slashed := strings.CutPrefix(name, "/")
	letter, form, _ := strings.Cut(name, ":")
	if len(letter) != 1 || p.path(letter[0]) == "" {
		return ""
	}
	path := p.path(letter[0])
	if form == "real" && p != nil {
		path = p.Real(path)
	}
	switch {
	case form == "real" && !slashed:
		return path
	case form == "real":
		return filepath.ToSlash(path)
	case form == "regex_replacement" && slashed:
		return strings.NewReplacer("@", `\@`, "&", `\&`).Replace(filepath.ToSlash(path))
	}
	return ""
}
