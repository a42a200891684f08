package execute

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"litscope/store/results"
)

func (r *runner) record(d results.Dependency) {
	if r.Stamper == nil || r.named[d] || r.isTemporary(d.Path) {
		return
	}
	r.named[d] = true
	d.State = r.Stamper.current(d)
	r.Dependencies = append(r.Dependencies, d)
}

func (r *runner) dependOn(abs string) { r.record(results.Dependency{Path: abs}) }

// dependOnInput takes even a path with nothing there yet, such as a plugin that is still to be built.
// It takes a folder only in the corpus or from %S: a system folder would take too long to look through.
func (r *runner) dependOnInput(abs string) {
	if r.Stamper == nil || abs == r.source || r.isTemporary(abs) {
		return
	}
	if !strings.HasPrefix(abs+string(filepath.Separator), r.Corpus.Root+string(filepath.Separator)) && !strings.HasPrefix(abs, r.folder) {
		if info, err := os.Stat(abs); err == nil && !info.Mode().IsRegular() {
			return
		}
	}
	r.dependOn(filepath.Clean(abs))
}

// dependOnArguments finds the paths in arguments such as -I%S/Inputs or --libs=/a.so,/b.so.
// Once the working folder is not the test's own temporary one, any argument may be a path from there.
func (r *runner) dependOnArguments(dir string, args []string) {
	dependOnRelative := func(name string) {
		if name != "" && !filepath.IsAbs(name) && !r.isTemporary(dir) && exists(filepath.Join(dir, name)) {
			r.dependOnInput(filepath.Join(dir, name))
		}
	}
	isSeparator := func(c rune) bool { return c == '=' || c == ',' || c == ';' || c == os.PathListSeparator }
	for _, arg := range args {
		if filepath.IsAbs(arg) && exists(arg) { // its name may hold a separator
			r.dependOnInput(arg)
			continue
		}
		for piece := range strings.FieldsFuncSeq(arg, isSeparator) {
			dependOnRelative(piece)
			if at := strings.Index(piece, r.folder); at >= 0 {
				r.dependOnInput(piece[at:])
			} else if piece = strings.TrimLeft(piece, "@-ILFB"); filepath.IsAbs(piece) {
				r.dependOnInput(piece)
			} else {
				dependOnRelative(piece)
			}
		}
	}
}

// dependOnIncludes follows the quoted includes of C, TableGen and assembly, which no command names.
func (r *runner) dependOnIncludes(file string, text []byte) {
	if r.Stamper == nil {
		return
	}
	for _, keyword := range []string{`include "`, `import "`} {
		for rest, found := text, true; found; {
			_, rest, found = bytes.Cut(rest, []byte(keyword))
			length := bytes.IndexAny(rest[:min(len(rest), 1024)], "\"\n")
			if length <= 0 {
				continue
			}
			path := filepath.Join(filepath.Dir(file), string(rest[:length]))
			if r.named[results.Dependency{Path: path}] {
				continue
			}
			if included, err := r.readFile(path); err == nil {
				r.dependOn(path)
				r.dependOnIncludes(path, included)
			}
		}
	}
}
