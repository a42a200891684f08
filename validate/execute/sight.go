package execute

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/filecheck/syntax"
	"litscope/store/results"
)

// A use is one program that ran, with the files that it read other than as FileCheck's check file.
type use struct {
	name string
	args []string
	tool string // its path, or "" for a built-in program
	read []os.FileInfo
	// unobserved says that read lists only the files that its command names.
	unobserved bool
}

// A piece is a file that holds all of a corpus's file, or one split-file part of it.
type piece struct {
	info     os.FileInfo
	file     string // in the corpus
	language corpus.Language
}

// views says how much the tools saw of the test and of each of its check files.
func (r *runner) views(test *corpus.Test) []results.View {
	// Some processes left the group of their stage, or outlived it.
	if strays := r.recorder.takeReads(0); len(strays) > 0 {
		r.uses = append(r.uses, use{tool: "?", read: strays})
	}
	views := []results.View{NewView(r.Corpus.Abs(r.Path), test, r.sightOf(test, r.source))}
	seen := map[string]bool{"": true, r.Path: true}
	for i := range r.Calls {
		path := r.Calls[i].File
		if seen[path] {
			continue
		}
		seen[path] = true
		abs := r.Corpus.Abs(path)
		raw, err := r.readFile(abs)
		if err == nil {
			file := r.Corpus.NewTest(path, corpus.Decode(raw), test.CallsTo(path))
			views = append(views, NewView(abs, file, r.sightOf(file, abs)))
		}
	}
	return views
}

// distrustVariedViews lets no output stand in where the tools may have seen another text than the view did.
func (r *runner) distrustVariedViews() {
	for _, d := range r.Dependencies {
		if d.Aspect != results.Unseen {
			continue
		}
		for i := range r.Views {
			view := &r.Views[i]
			if d.Path == view.File {
				*view = results.View{File: view.File, Sight: results.SeesAll}
			}
		}
	}
}

func (r *runner) sightOf(file *corpus.Test, abs string) results.Sight {
	info, err := os.Stat(abs)
	if err != nil {
		return results.SeesAll
	}
	pieces := []piece{{info, file.Path, file.Language}}
	for _, part := range r.pieces {
		if part.file == file.Path {
			pieces = append(pieces, part)
		}
	}
	sight, filtered := results.SeesNothing, false
	for i := range r.uses {
		u := &r.uses[i]
		parser := parserOf(u)
		if parser == nil && (u.tool != "" || u.name == "diff") {
			filtered = true // it may compare a place, or drop the name from one and leave the line number
		}
		if parser == nil && u.unobserved {
			sight = max(sight, results.SeesUnknown)
		}
		for _, piece := range pieces {
			if slices.ContainsFunc(u.read, func(read os.FileInfo) bool { return os.SameFile(read, piece.info) }) {
				sight = max(sight, parser.sight(u, piece, file.Text))
			}
		}
	}
	if r.branches || r.observer != nil && r.recorder.hasLost() || r.checkedUnderAnotherName(file.Path, info) {
		sight = max(sight, results.SeesUnknown)
	}
	if sight == results.SeesNothing {
		return sight
	}
	if filtered {
		sight = max(sight, results.SeesLines)
	}
	for i := range r.Calls {
		sight = max(sight, shownBy(&r.Calls[i], pieces))
	}
	return sight
}

// checkedUnderAnotherName reports whether a call's check file is a link to a file, which an edit then changes too.
func (r *runner) checkedUnderAnotherName(path string, info os.FileInfo) bool {
	tried := map[string]bool{"": true, path: true}
	for i := range r.Calls {
		name := r.Calls[i].File
		if tried[name] {
			continue
		}
		tried[name] = true
		other, err := os.Stat(r.Corpus.Abs(name))
		if err == nil && os.SameFile(other, info) {
			return true
		}
	}
	return false
}

// shownBy finds traces of comments and of places in the output that a call read.
func shownBy(call *results.Call, pieces []piece) results.Sight {
	options, err := syntax.ParseOptions(call.Options, call.Args)
	if err != nil || call.Dropped {
		return results.SeesUnknown
	}
	for range options.Finder().All(call.Input) {
		return results.SeesAll
	}
	if bytes.Contains(call.Input, []byte("!srcloc")) { // Clang's offset in bytes
		return results.SeesUnknown
	}
	for _, piece := range pieces {
		traces := []string{piece.info.Name(), "<stdin>"}
		if piece.language == corpus.MLIR {
			traces = append(traces, `"-":`, "omp_offloading")
		} else { // the name alone heads each module of LLVM IR
			traces = []string{traces[0] + ":", traces[1] + ":"}
		}
		if slices.ContainsFunc(traces, func(trace string) bool { return bytes.Contains(call.Input, []byte(trace)) }) {
			return results.SeesLines
		}
	}
	return results.SeesNothing
}

// branchesOnChecks reports whether a FileCheck call's verdict or messages can decide more than whether the test passes.
func branchesOnChecks(command lit.Command) bool {
	for i, pipeline := range command.Pipelines {
		for j, stage := range pipeline.Stages {
			args := lit.Unwrap(stage.Args).Args
			if len(args) == 0 || !corpus.IsFileCheck(args[0].Text) {
				continue
			}
			writes := slices.ContainsFunc(stage.Redirects, func(r lit.Redirect) bool { return r.Operator != "<" && r.Target.Text != "1" })
			followed := slices.ContainsFunc(command.Pipelines[i+1:], func(next lit.Pipeline) bool { return next.After != "&&" })
			if writes || followed || j+1 < len(pipeline.Stages) {
				return true
			}
		}
	}
	return false
}

// noteUse remembers what a stage that has ended read.
func (s *stage) noteUse() {
	for path, part := range s.made {
		info, err := os.Stat(path)
		if err == nil && part.file != "" {
			language := corpus.LanguageOf(part.name)
			if language == corpus.Text {
				language = corpus.LanguageOf(part.file)
			}
			s.pieces = append(s.pieces, piece{info, part.file, language})
			s.seen = nil // it is the readers of the parts that count
		}
	}
	u := use{name: lit.ToolName(s.args[0]), args: s.args[1:], tool: s.tool, read: s.seen, unobserved: s.tool != "" && s.observer == nil}
	if s.group != 0 {
		u.read = append(u.read, s.recorder.takeReads(s.group)...)
	}
	if u.unobserved {
		for _, arg := range u.args {
			info, err := os.Stat(s.abs(arg[strings.LastIndexByte(arg, '=')+1:]))
			if err == nil {
				u.read = append(u.read, info)
			}
		}
	}
	s.uses = append(s.uses, u)
}

// see notes that the stage's program reads a file.
func (s *stage) see(abs string) {
	info, err := os.Stat(abs)
	if err == nil {
		s.seen = append(s.seen, info)
	}
}
