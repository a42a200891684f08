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

// syntax is how a language marks comments.
type syntax struct {
	trailing string // starts a comment anywhere outside a string
	leading  string // each of these bytes starts one at the start of a line
	blocks   bool   // has /* */
}

type languageEntry struct {
	name       Language
	extensions string // each between blanks
	syntax     syntax
}

var languages = [...]languageEntry{
	{LLVM, " ll ", syntax{trailing: ";"}},
	{Assembly, " s asm ", syntax{trailing: "//", leading: "#;@!", blocks: true}},
	{"c", " c h i ", syntax{trailing: "//", blocks: true}},
	{"c++", " cpp cc cxx cppm hpp hh ii ", syntax{trailing: "//", blocks: true}},
	{MIR, " mir ", syntax{trailing: ";", leading: "#"}},
	{MLIR, " mlir fir ", syntax{trailing: "//"}},
	{Fortran, " f90 f f77 f95 f03 f08 for cuf ", syntax{trailing: "!"}},
	{"objective-c", " m ", syntax{trailing: "//", blocks: true}},
	{"objective-c++", " mm ", syntax{trailing: "//", blocks: true}},
	{TableGen, " td ", syntax{trailing: "//", blocks: true}},
	{"opencl", " cl clcpp ", syntax{trailing: "//", blocks: true}},
	{"cuda", " cu cuh ", syntax{trailing: "//", blocks: true}},
	{"hip", " hip ", syntax{trailing: "//", blocks: true}},
	{"hlsl", " hlsl ", syntax{trailing: "//", blocks: true}},
	{"pdll", " pdll ", syntax{trailing: "//"}},
	{"rust", " rs ", syntax{trailing: "//", blocks: true}},
	{"swift", " swift sil ", syntax{trailing: "//", blocks: true}},
	{"verilog", " v sv ", syntax{trailing: "//", blocks: true}},
	{"python", " py ", syntax{trailing: "#"}},
	{"yaml", " yaml yml ", syntax{leading: "#"}},
	{Text, "", syntax{leading: "#;/"}},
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
