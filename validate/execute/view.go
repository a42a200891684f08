package execute

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/store/results"
)

// NewView digests what is in sight of a file.
func NewView(abs string, file *corpus.Test, sight results.Sight) results.View {
	view := results.View{File: abs, Sight: sight, Seen: digestSeen(file, sight)}
	if sight != results.SeesInput && sight != results.SeesAll {
		view.Likely = digestSeen(file, likelySight(file))
	}
	for _, line := range file.Script.Lines {
		view.ScriptLines = append(view.ScriptLines, line.Number)
	}
	return view
}

// SameOutput reports whether the tools of a run are sure to print the same for another text of a file.
func SameOutput(view *results.View, file *corpus.Test) bool {
	return view.Seen == digestSeen(file, view.Sight)
}

// LikelySameOutput also takes a tool that is not known to skip comments for one that does,
// unless the run showed otherwise. It is good for a preview, and proves nothing.
func LikelySameOutput(view *results.View, file *corpus.Test) bool {
	if view.Sight == results.SeesInput || view.Sight == results.SeesAll {
		return SameOutput(view, file)
	}
	return view.Likely == digestSeen(file, likelySight(file))
}

// likelySight takes line numbers to matter only where the checks speak of them.
func likelySight(file *corpus.Test) results.Sight {
	if bytes.Contains(file.Text, []byte("@LINE")) {
		return results.SeesLines
	}
	return results.SeesInput
}

// digestSeen digests all of a file that is in sight, and the lines that lit and split-file read.
func digestSeen(file *corpus.Test, sight results.Sight) uint64 {
	if sight >= results.SeesUnknown {
		return xxhash.Sum64(file.Text)
	}
	digest := xxhash.New()
	add := func(text []byte) {
		var length [8]byte
		binary.LittleEndian.PutUint64(length[:], uint64(len(text)))
		_, _ = digest.Write(length[:])
		_, _ = digest.Write(text)
	}
	for _, line := range file.Script.Lines {
		text := line.Span.In(file.Text)
		add(text)
		if bytes.Contains(text, []byte("%(line")) {
			add(binary.AppendUvarint(nil, uint64(line.Number)))
		}
	}
	for _, part := range lit.Parts(file.Text) {
		add([]byte(part.Name))
	}
	if sight == results.SeesNothing {
		return digest.Sum64()
	}
	for line := range commentedLines(file) {
		input := bytes.TrimRight(line.text[:line.comment], " \t\r\n")
		switch {
		case sight == results.SeesLines && len(input) > 0: // a diagnostic quotes the whole line
			add(line.text)
		case sight == results.SeesLines:
			add(line.text[:line.comment])
		case len(input) > 0:
			add(input)
		}
	}
	return digest.Sum64()
}

// A commentedLine has a comment that means nothing to a parser from an offset on, or else that offset is its end.
type commentedLine struct {
	text    []byte
	comment int
}

func commentedLines(file *corpus.Test) func(yield func(commentedLine) bool) {
	return func(yield func(commentedLine) bool) {
		regions, sections := file.Regions, file.Sections
		start, continued := 0, false
		for text := range bytes.Lines(file.Text) {
			end := start + len(text)
			for len(sections) > 1 && sections[0].End <= start {
				sections = sections[1:]
			}
			line := commentedLine{text, len(text)}
			for ; len(regions) > 0 && regions[0].Start < end; regions = regions[1:] {
				at := regions[0].Start - start
				if !continued && isPlainComment(sections[0].Language, text[:at], text[at:]) {
					line.comment = min(line.comment, at)
				}
			}
			if !yield(line) {
				return
			}
			start, continued = end, endsInBackslash(text) && !bytes.Contains(text, []byte(lit.Run))
		}
	}
}

func endsInBackslash(line []byte) bool {
	return bytes.HasSuffix(bytes.TrimRight(line, " \t\r\n"), []byte(`\`))
}

// isPlainComment is false for what may be inside a string, is marked in another language's way, or speaks to a tool.
func isPlainComment(language corpus.Language, before, comment []byte) bool {
	if bytes.Count(before, []byte(`"`))%2 == 1 || bytes.Contains(before, []byte(`\"`)) {
		return false
	}
	for _, meaningful := range []string{"expected-", "---", "{-#", "#-}"} {
		if bytes.Contains(comment, []byte(meaningful)) {
			return false
		}
	}
	if bytes.IndexByte(bytes.TrimRight(comment, "\r\n"), '\r') >= 0 { // it ends a comment as well
		return false
	}
	slashes := bytes.HasPrefix(comment, []byte("//"))
	switch language {
	case corpus.MLIR:
		return slashes
	case corpus.LLVM:
		return comment[0] == ';'
	case corpus.MIR, corpus.Assembly:
		return len(bytes.TrimSpace(before)) == 0 && (slashes || bytes.IndexByte([]byte("#;@!"), comment[0]) >= 0)
	}
	if slices.Contains(languagesOfClang(), language) {
		return slashes && !endsInBackslash(comment) && !bytes.Contains(comment, []byte("*/"))
	}
	return true // no parser is known for it, so this serves only previews
}
