package harness

import (
	"slices"
	"strings"

	"litscope/corpus/lit"
	"litscope/filecheck/syntax"
)

// runLines is lit: a test's RUN lines call FileCheck.
type runLines struct{}

func (runLines) Name() string { return Lit }

func (runLines) Read(file *File) (Reading, bool) {
	f := callFinder{file: file, options: file.Options, folder: "%T/.."}
	for i := range file.Commands {
		f.command = i
		if file.Commands[i].Malformed != "" {
			f.doubt(HiddenCall, "")
		}
		for _, pipeline := range file.Commands[i].Pipelines {
			for j, stage := range pipeline.Stages {
				f.follow(&place{stage: stage, piped: j > 0, pipesOn: j+1 < len(pipeline.Stages), afterOr: j == 0 && pipeline.After == "||"})
			}
		}
	}
	for _, split := range f.splits {
		if split == file.Path && f.Parts == nil {
			f.Parts = lit.Parts(file.Text)
		}
	}
	return f.Reading, len(file.Commands) > 0
}

// A callFinder follows a script's commands as far as they decide which file a call reads.
type callFinder struct {
	Reading
	file    *File
	command int               // the one at hand
	options string            // FILECHECK_OPTS
	folder  string            // the working folder, such as "%t"
	splits  map[string]string // from a folder that split-file fills to the path of what it splits
}

// A place is a stage, and how it is joined to those around it.
type place struct {
	stage                   lit.Stage
	piped, pipesOn, afterOr bool
}

// doubt records one doubt for each cause and word.
func (f *callFinder) doubt(cause Cause, word string) {
	const most = 100
	known := slices.ContainsFunc(f.Doubts, func(d Doubt) bool { return d.Cause == cause && (d.Word == word || len(f.Doubts) >= most) })
	if !known {
		f.Doubts = append(f.Doubts, Doubt{cause, word, f.file.Commands[f.command].Line})
	}
}

func (f *callFinder) follow(at *place) {
	program := lit.Unwrap(at.stage.Args)
	args := program.Args
	if len(args) == 0 {
		return
	}
	switch lit.ToolName(args[0].Text) {
	case "cd", "pushd":
		f.folder = f.resolve(args[len(args)-1].Text)
		return
	case "export":
		changes, _ := lit.ReadEnvChanges(nil, args[1:])
		f.options = changedOptions(f.options, changes)
		return
	case "split-file":
		f.noteSplit(args[1:])
		return
	}
	call, found := callIn(at, program)
	if found {
		f.add(call, changedOptions(f.options, program.Env))
	} else if hidesCall(at, args, f.file.Text) {
		f.doubt(HiddenCall, args[0].Text)
	}
}

func changedOptions(options string, changes []lit.EnvChange) string {
	for _, change := range changes {
		if change.Name == "FILECHECK_OPTS" || change.Name == "" {
			options = change.Value
		}
	}
	return options
}

// add reads the flags of a call, and records it.
func (f *callFinder) add(call Call, environment string) {
	call.Test, call.Line, call.Command = f.file.Path, f.file.Commands[f.command].Line, f.command
	call.Python = lit.ToolName(call.Program.Text) == "filecheck"
	if call.Python {
		environment = ""
	}
	call.Options, call.Err = syntax.ParseOptions(environment, lit.Texts(call.Args))
	name := call.Options.CheckFile.Value
	for i, arg := range call.Args {
		switch {
		case arg.Text == "%s" && call.Err != nil && !isValue(&call.Options, i):
			name = arg.Text // another word, such as the value of a wrapper's flag, may have been taken for the file
		case isUnknown(arg) && !isValue(&call.Options, i) && arg.Span != call.Program.Span:
			call.Wrapped, call.Unseen = true, append(call.Unseen, "")
			f.doubt(UnknownFlags, arg.Text)
			if arg.Text == name {
				name = ""
			}
		}
	}
	for _, prefix := range call.Options.Prefixes {
		if unknown := strings.IndexAny(prefix.Value, "%$`"); unknown >= 0 {
			call.Unseen = append(call.Unseen, prefix.Value[:unknown])
			f.doubt(UnknownPrefix, prefix.Value)
		}
	}
	call.PrefixesKnown = len(call.Unseen) == 0
	if call.Wrapped || call.Python || !call.PrefixesKnown {
		call.Err = nil // the flags are not all seen, or not all FileCheck's
	}
	call.File, call.Part, call.Guessed = f.checkFile(name)
	if call.Guessed {
		f.doubt(MadeCheckFile, name)
	}
	f.Calls = append(f.Calls, call)
}

func isUnknown(arg lit.Word) bool {
	return arg.Unknown && arg.Text[0] == '%' || strings.HasPrefix(arg.Text, "$") || strings.HasPrefix(arg.Text, "@%")
}

// isValue reports whether the argument at an index is the value of a flag.
func isValue(options *syntax.Options, index int) bool {
	lies := func(value syntax.Argument) bool { return value.Index == index }
	return options.InputFile != nil && lies(*options.InputFile) || slices.ContainsFunc(options.Prefixes, lies) ||
		slices.ContainsFunc(options.Defines, lies) || slices.ContainsFunc(options.ImplicitNots, lies)
}
