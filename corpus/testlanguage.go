package corpus

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"litscope/corpus/lit"
)

// Language is what a file is written in, as its extension and its comments tell.
type Language string

// The languages that litscope treats in their own way. LanguageOf knows more.
const (
	MLIR     Language = "mlir"
	LLVM     Language = "llvm"
	MIR      Language = "mir"
	Assembly Language = "asm"
	Fortran  Language = "fortran"
	TableGen Language = "tablegen"
	Text     Language = "text" // anything else
)

// commentSyntax is how a language marks comments.
type commentSyntax struct {
	trailing string // starts a comment anywhere outside a string
	leading  string // each of these bytes starts one at the start of a line
	blocks   bool   // has /* */
}

// has reports whether the language has comments that open with a marker.
func (c commentSyntax) has(marker string) bool {
	return marker == "" || c.trailing != "" && strings.HasPrefix(marker, c.trailing) ||
		strings.IndexByte(c.leading, marker[0]) >= 0 || c.blocks && strings.Contains(marker, "*")
}

type languageEntry struct {
	name          Language
	extensions    string // each between blanks
	commentSyntax commentSyntax
}

var languages = [...]languageEntry{
	{LLVM, " ll ", commentSyntax{trailing: ";"}},
	{Assembly, " s asm ", commentSyntax{trailing: "//", leading: "#;@!", blocks: true}},
	{"c", " c h i ", commentSyntax{trailing: "//", blocks: true}},
	{"c++", " cpp cc cxx cppm hpp hh ii ", commentSyntax{trailing: "//", blocks: true}},
	{MIR, " mir ", commentSyntax{trailing: ";", leading: "#"}},
	{MLIR, " mlir fir ", commentSyntax{trailing: "//"}},
	{"firrtl", " fir ", commentSyntax{trailing: ";"}},
	{Fortran, " f90 f f77 f95 f03 f08 for cuf ", commentSyntax{trailing: "!"}},
	{"objective-c", " m ", commentSyntax{trailing: "//", blocks: true}},
	{"objective-c++", " mm ", commentSyntax{trailing: "//", blocks: true}},
	{TableGen, " td ", commentSyntax{trailing: "//", blocks: true}},
	{"opencl", " cl clcpp ", commentSyntax{trailing: "//", blocks: true}},
	{"cuda", " cu cuh ", commentSyntax{trailing: "//", blocks: true}},
	{"hip", " hip ", commentSyntax{trailing: "//", blocks: true}},
	{"hlsl", " hlsl ", commentSyntax{trailing: "//", blocks: true}},
	{"pdll", " pdll ", commentSyntax{trailing: "//"}},
	{"rust", " rs ", commentSyntax{trailing: "//", blocks: true}},
	{"swift", " swift sil ", commentSyntax{trailing: "//", blocks: true}},
	{"verilog", " v sv ", commentSyntax{trailing: "//", blocks: true}},
	{"python", " py ", commentSyntax{trailing: "#"}},
	{"yaml", " yaml yml ", commentSyntax{leading: "#"}},
	{Text, "", commentSyntax{leading: "#;/"}},
}

// Languages lists the names that LanguageOf can return.
func Languages() (names []Language) {
	for i := range languages {
		names = append(names, languages[i].name)
	}
	return names
}

// LanguageOf returns the language of the file with a name.
func LanguageOf(name string) Language { return languageFor(name).name }

// NamesLanguage reports whether a file's extension is that of one language only. If not, Test.Language decides.
func NamesLanguage(name string) bool { return !strings.EqualFold(path.Ext(name), ".fir") }

func languageFor(name string) *languageEntry {
	return cmp.Or(languageWith(name, ""), &languages[len(languages)-1])
}

// languageWith returns the first language that has a file's extension and a comment marker, or nil.
func languageWith(name, marker string) *languageEntry {
	extension := " " + strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) + " "
	for i := range languages {
		if strings.Contains(languages[i].extensions, extension) && languages[i].commentSyntax.has(marker) {
			return &languages[i]
		}
	}
	return nil
}

// findLanguage lets the test's own comment marker correct its extension. A file whose
// comments no IR parser would accept is not that IR, unless it is cut into parts first.
func (t *Test) findLanguage(hasParts bool) *languageEntry {
	t.Marker = t.findMarker()
	language := languageWith(t.Path, t.Marker)
	switch {
	case language != nil:
	case !hasParts && (t.Language == MLIR || t.Language == LLVM || t.Language == MIR):
		language = languageFor("")
	default:
		language = languageFor(t.Path)
	}
	t.Language = language.name
	return language
}

// findMarker returns what stands before the first RUN line, or else before the first directive, read or not.
func (t *Test) findMarker() string {
	at := 0
	if i := slices.IndexFunc(t.Script.Lines, func(line lit.Line) bool { return line.Keyword == lit.Run }); i >= 0 {
		at = t.Script.Lines[i].Span.Start
	} else if len(t.Directives) > 0 && t.scopes == nil {
		at = t.Directives[0].Prefix.Start
	} else if !NamesLanguage(t.Path) {
		at = max(bytes.Index(t.Text, []byte("CHECK")), 0)
	}
	const longest = len("<!--")
	marker := bytes.TrimSpace(t.Text[bytes.LastIndexByte(t.Text[:at], '\n')+1 : at])
	if len(marker) > longest || bytes.ContainsAny(marker, " \t\"") {
		return ""
	}
	switch string(marker) {
	case "REM", "rem", "dnl":
	default:
		if bytes.ContainsFunc(marker, unicode.IsLetter) {
			return ""
		}
	}
	return string(marker)
}
