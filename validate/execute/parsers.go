package execute

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/store/results"
)

// A parser is a family of tools that skip the comments of some languages.
type parser struct {
	languages []corpus.Language
	least     results.Sight
	// A flag that holds one of the words makes line numbers, or the comments themselves, matter.
	lineWords, commentWords []string
}

func languagesOfClang() []corpus.Language {
	return []corpus.Language{"c", "c++", "objective-c", "objective-c++", "opencl", "cuda", "hip", "hlsl"}
}

// parserOf returns nil for any other program, and for one that only bears such a name.
func parserOf(u *use) (p *parser) {
	name := strings.TrimRight(u.name, "-.0123456789")
	switch {
	case slices.Contains([]string{"opt", "llc", "llvm-as", "llvm-dis", "llvm-link", "llvm-extract"}, name):
		p = &parser{languages: []corpus.Language{corpus.LLVM, corpus.MIR}, least: results.SeesInput, commentWords: []string{" -load", " --load"}}
	case name == "llvm-mc":
		p = &parser{languages: []corpus.Language{corpus.Assembly}, least: results.SeesInput, commentWords: []string{"-g ", "comment", "-as-lex"}}
	case strings.HasSuffix(name, "-opt") || strings.HasSuffix(name, "-translate"):
		p = &parser{
			languages: []corpus.Language{corpus.MLIR, corpus.LLVM}, least: results.SeesInput,
			lineWords:    []string{"debuginfo", "debug-info", "-location", "-emit-bytecode"},
			commentWords: []string{"-split-input-file=", "-input-split-marker", " -load-", " --load-"},
		}
	case name == "clang" || name == "clang++":
		p = &parser{
			languages: languagesOfClang(), least: results.SeesLines,
			commentWords: []string{" -E ", " -g", "debug-info", "comment", "documentation", "coverage", "-ast-", "-verify=", "rewrite", "plugin", "-dump", "-analyze", "-extract-api", "trigraphs", "-emit-pch", "module", "-W"},
		}
	}
	if p == nil || !isBuiltOnLLVM(u) {
		return nil
	}
	return p
}

// isBuiltOnLLVM reports whether a tool loaded LLVM's libraries, or is a binary that is large enough to hold them.
func isBuiltOnLLVM(u *use) bool {
	const leastSize = 4 << 20
	file, err := os.Open(u.tool)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [2]byte
	_, err = io.ReadFull(file, start[:])
	if err != nil || string(start[:]) == "#!" {
		return false
	}
	_, err = file.ReadAt(start[:], leastSize)
	return err == nil || slices.ContainsFunc(u.read, func(read os.FileInfo) bool {
		return strings.HasPrefix(read.Name(), "libLLVM") || strings.HasPrefix(read.Name(), "libMLIR")
	})
}

// sight is what one use sees of a text that it read. The parser may be nil.
func (p *parser) sight(u *use, read piece, text []byte) results.Sight {
	language := read.language
	textTools := []string{"cat", "grep", "egrep", "fgrep", "sed", "awk", "wc", "head", "tail", "sort", "tr", "cut", "cp", "diff", "cmp", "count"}
	if u.tool == "" || slices.Contains(textTools, u.name) {
		return results.SeesAll
	}
	if p == nil || !slices.Contains(p.languages, language) {
		return results.SeesUnknown
	}
	flags := " "
	for _, arg := range u.args {
		if strings.HasPrefix(arg, "@") { // more flags, in a file
			return results.SeesUnknown
		}
		if strings.HasPrefix(arg, "-") {
			flags += arg + " "
		}
	}
	inFlags := func(word string) bool { return strings.Contains(flags, word) }
	rawStrings := slices.Contains(languagesOfClang(), language) && (bytes.Contains(text, []byte(`R"`)) || bytes.Contains(text, []byte("embed")))
	expectsByLine := inFlags("-verify-diagnostics") && bytes.Contains(text, []byte("expected-"))
	asFlagValue := inFlags(read.info.Name() + " ") // it may be read as a list or a profile, and not be parsed
	switch {
	case slices.ContainsFunc(p.commentWords, inFlags) || asFlagValue || rawStrings || bytes.Contains(text, []byte(".incbin")):
		return results.SeesUnknown
	case slices.ContainsFunc(p.lineWords, inFlags) || expectsByLine || language == corpus.MIR: // YAML minds how a comment is indented
		return max(p.least, results.SeesLines)
	}
	return p.least
}
