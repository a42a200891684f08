package corpus

import (
	"path"
	"slices"
	"strings"

	"litscope/corpus/lit"
	"litscope/filecheck/syntax"
)

// A Call is one use of FileCheck.
type Call struct {
	Test    string // the path of the test that makes it
	Line    int    // where its RUN line starts in that test; 0 for a harness's call
	Command int    // its index in that test's Commands, unless Line is 0
	Program lit.Word
	Args    []lit.Word // what Options was read from; see Word
	Options syntax.Options
	Err     error // why FileCheck would refuse the flags
	Negated bool  // the test expects it to fail
	// Examined says that FileCheck itself is under test: its messages are piped on, or a wrapper takes its status.
	Examined bool

	// File is the path of the check file, or "" for one outside the corpus or
	// none. Part names the split-file part of it, if only that is read.
	File, Part string
	// Guessed says that the check file is made while the test runs, or hides
	// behind a substitution. File is then the test, which is most often its source.
	Guessed bool
	// PrefixesKnown is false where an unknown substitution may supply prefixes.
	PrefixesKnown bool
}

// Word returns the place of a flag's value in the test that makes the call,
// unless it came from FILECHECK_OPTS or a harness.
func (c *Call) Word(value syntax.Argument) (word lit.Word, written bool) {
	if value.Index < 0 || value.Index >= len(c.Args) {
		return lit.Word{}, false
	}
	return c.Args[value.Index].Slice(value.Offset, value.Offset+len(value.Value)), true
}

// Reads reports whether a call's check file is this file or a part of it.
func (t *Test) Reads(call *Call) bool { return call.File == t.Path }

// PrefixesKnown reports whether every prefix that reads this file is known.
func (t *Test) PrefixesKnown() bool {
	for i := range t.Calls {
		if call := &t.Calls[i]; t.Reads(call) && !call.PrefixesKnown {
			return false
		}
	}
	return true
}

// CheckFiles lists, sorted, the paths of the other files that the test's calls read.
func (t *Test) CheckFiles() (paths []string) {
	for i := range t.Calls {
		if call := &t.Calls[i]; call.File != "" && !t.Reads(call) {
			paths = append(paths, call.File)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// CallsTo returns the test's calls that read another file: the foreign calls of that file's Test.
func (t *Test) CallsTo(path string) (calls []Call) {
	for _, call := range t.Calls {
		if call.File == path && call.Test == t.Path {
			calls = append(calls, call)
		}
	}
	return calls
}

// IsFileCheck reports whether a program's name is FileCheck's, such as "bin/FileCheck-19".
func IsFileCheck(program string) bool {
	name := strings.TrimRight(lit.ToolName(program), "-.0123456789")
	return name == "FileCheck" || name == "filecheck"
}

// A callFinder follows a script's commands as far as they decide which file a call reads.
type callFinder struct {
	test     *Test
	options  string            // FILECHECK_OPTS
	folder   string            // the working folder, such as "%t"
	splits   map[string]string // from a folder that split-file fills to the path of what it splits
	examined bool              // of a call in the stage at hand; see Call
}

// findCalls also reports whether the test gives itself to split-file.
func (t *Test) findCalls(settings *TestSettings) (split bool) {
	f := callFinder{test: t, options: settings.FileCheckOptions, folder: "%T/.."}
	for i := range t.Commands {
		for _, pipeline := range t.Commands[i].Pipelines {
			for j, stage := range pipeline.Stages {
				f.examined = j+1 < len(pipeline.Stages) || stage.Args[0].Unknown
				f.follow(i, lit.Unwrap(stage.Args))
			}
		}
	}
	if len(settings.Prefixes) > 0 {
		call := Call{Test: t.Path, File: t.Path, PrefixesKnown: true}
		call.Options, call.Err = syntax.ParseOptions(settings.FileCheckOptions,
			[]string{"--allow-unused-prefixes", "--check-prefixes=" + strings.Join(slices.Compact(slices.Sorted(slices.Values(settings.Prefixes))), ",")})
		t.Calls = append(t.Calls, call)
	}
	for _, file := range f.splits {
		split = split || file == t.Path
	}
	return split
}

func (f *callFinder) follow(command int, program lit.Program) {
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
	// FileCheck may stand behind any wrapper: a substitution, xargs, llvm-reduce.
	for i := range args {
		if word := &args[i]; strings.Contains(word.Text, "heck") && IsFileCheck(strings.TrimPrefix(word.Text, "--test=")) {
			f.add(command, program, i, true)
			return
		}
	}
	if name := args[0].Text; args[0].Unknown && strings.Contains(strings.ToLower(name), "filecheck") {
		f.add(command, program, 0, false)
	} else if i := slices.IndexFunc(args, func(w lit.Word) bool { return strings.Contains(w.Text, "| FileCheck ") }); i > 0 {
		program.Args = args[:i+1] // in the script of "sh -c"
		f.add(command, program, i, false)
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

func (f *callFinder) noteSplit(args []lit.Word) {
	names := slices.DeleteFunc(lit.Texts(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if len(names) != 2 {
		return
	}
	if f.splits == nil {
		f.splits = map[string]string{}
	}
	if file, inSource := f.sourcePath(f.resolve(names[0])); inSource {
		f.splits[f.resolve(names[1])] = file
	}
}

// add records the call whose program is the argument at an index.
func (f *callFinder) add(command int, program lit.Program, at int, direct bool) {
	t := f.test
	call := Call{
		Test: t.Path, Line: t.Commands[command].Line, Command: command, Program: program.Args[at],
		Args: program.Args[at+1:], Negated: len(program.Negations)%2 == 1, PrefixesKnown: direct,
		Examined: f.examined || len(program.Negations) > 0 || at > 0 && program.Args[at-1].Text == "not",
	}
	if at > 0 && strings.HasSuffix(program.Args[at-1].Text, "-test") || strings.HasPrefix(call.Program.Text, "--test=") {
		call.Args, call.Negated = reducerArgs(program.Args), false
	}
	call.Options, call.Err = syntax.ParseOptions(changedOptions(f.options, program.Env), lit.Texts(call.Args))
	name := call.Options.CheckFile.Value
	for _, arg := range call.Args {
		if arg.Unknown && arg.Text[0] == '%' || strings.HasPrefix(arg.Text, "$") || strings.HasPrefix(arg.Text, "@%") {
			call.PrefixesKnown = false
			if arg.Text == name {
				name = ""
			}
		}
	}
	for _, prefix := range call.Options.Prefixes {
		call.PrefixesKnown = call.PrefixesKnown && !strings.ContainsAny(prefix.Value, "%$`")
	}
	if at > 0 || !call.PrefixesKnown {
		call.Err = nil // the flags are not all seen, or not all FileCheck's
	}
	call.File, call.Part, call.Guessed = f.checkFile(name)
	t.Calls = append(t.Calls, call)
}

// reducerArgs picks what llvm-reduce hands to its --test program.
func reducerArgs(args []lit.Word) (passed []lit.Word) {
	for i, arg := range args {
		flag, value, joined := strings.Cut(arg.Text, "=")
		if strings.TrimLeft(flag, "-") != "test-arg" {
			continue
		}
		if joined {
			passed = append(passed, arg.Slice(len(arg.Text)-len(value), len(arg.Text)))
		} else if i+1 < len(args) {
			passed = append(passed, args[i+1])
		}
	}
	return passed
}

func (f *callFinder) checkFile(name string) (file, part string, guessed bool) {
	if name == "%s" {
		return f.test.Path, "", false
	}
	resolved := f.resolve(name)
	if file, inSource := f.sourcePath(resolved); inSource || path.IsAbs(resolved) {
		return file, "", false
	}
	for folder := resolved; name != "" && strings.Contains(folder, "/"); {
		folder = folder[:strings.LastIndexByte(folder, '/')]
		if file, found := f.splits[folder]; found {
			return file, resolved[len(folder)+1:], false
		}
	}
	return f.test.Path, "", true
}

// resolve makes a name start with a substitution or a slash.
func (f *callFinder) resolve(name string) string {
	if !strings.HasPrefix(name, "%") && !path.IsAbs(name) {
		name = f.folder + "/" + name
	}
	if head, rest, found := strings.Cut(name, "/"); found && head != "" {
		return strings.TrimSuffix(head+"/"+path.Clean(rest), "/.")
	}
	return name
}

// sourcePath turns a name that starts at %s or %S into a path in the corpus, or "" if it leaves it.
func (f *callFinder) sourcePath(name string) (file string, inSource bool) {
	if rest, found := strings.CutPrefix(name, "%S/"); found {
		file = path.Join(path.Dir(f.test.Path), rest)
	} else if name == "%s" || strings.HasPrefix(name, "%s.") || strings.HasPrefix(name, "%s-") {
		file = f.test.Path + name[len("%s"):]
	} else {
		return "", false
	}
	if Within(file, "..") {
		return "", true
	}
	return file, true
}
