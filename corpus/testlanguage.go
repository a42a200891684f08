package corpus

import (
	"path"
	"strings"
)

// Language is what a file is written in, as its extension tells.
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

func languageFor(name string) *languageEntry {
	extension := " " + strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) + " "
	for i := range languages {
		if strings.Contains(languages[i].extensions, extension) {
			return &languages[i]
		}
	}
	return &languages[len(languages)-1]
}
