package harness

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"litscope/corpus/lit"
)

// callIn finds FileCheck in a stage, by itself or behind a wrapper. It leaves the flags unread.
func callIn(at *place, program lit.Program) (call Call, found bool) {
	args := program.Args
	call = Call{Negated: len(program.Negations)%2 == 1, Examined: at.pipesOn || len(program.Negations) > 0}
	i := slices.IndexFunc(args, func(arg lit.Word) bool {
		return strings.Contains(arg.Text, "heck") && IsFileCheck(strings.TrimPrefix(arg.Text, "--test="))
	})
	if wrapper := wrapperIn(args); i != 0 && wrapper >= 0 && wrapper != i {
		call.Program, call.Args, call.Wrapped = args[wrapper], args[wrapper+1:], true
		return call, true
	}
	if i < 0 {
		return strayCall(at, args, call)
	}
	call.Program, call.Args = args[i], args[i+1:]
	if i == 0 {
		call.Unpiped = at.afterOr && len(at.stage.Redirects) == 0 && !slices.ContainsFunc(args, func(arg lit.Word) bool { return strings.Contains(arg.Text, "-input") })
		return call, true
	}
	// FileCheck may stand behind any launcher: a substitution, xargs, llvm-reduce.
	before := strings.TrimLeft(args[i-1].Text, "-")
	call.Examined = call.Examined || args[0].Unknown && args[0].Span != call.Program.Span || before == "not"
	call.Wrapped = true
	switch {
	case before == "test" || strings.HasPrefix(call.Program.Text, "--test="):
		call.Args, call.Negated, call.Wrapped = reducerArgs(args), false, false
	case before != "" && before != "exec" && before != "test-arg" && !isScript(args[0]) && namesTest(args[:i]) && namesTest(call.Args):
		call.Unpiped, call.Examined = true, false // "tool %s FileCheck %s"
	}
	return call, true
}

// wrapperIn returns the index of a program that is FileCheck under another name, or -1.
// Its name says so, or it is unknown and takes FileCheck's own flag.
func wrapperIn(args []lit.Word) int {
	at := 0
	if len(args) > 1 && (isInterpreter(args[0]) || args[0].Unknown && args[0].Span == args[1].Span) {
		at = 1
	}
	name := strings.ToLower(lit.ToolName(args[at].Text))
	if strings.Contains(name, "filecheck") || strings.Contains(name, "file-check") || strings.Contains(name, "file_check") || strings.HasPrefix(name, "%fcheck") {
		return at
	}
	takesPrefix := func(arg lit.Word) bool { return strings.HasPrefix(strings.TrimLeft(arg.Text, "-"), "check-prefix") }
	if args[0].Unknown && at == 0 && !strings.Contains(name, "tidy") && slices.ContainsFunc(args, takesPrefix) && !slices.ContainsFunc(args, func(arg lit.Word) bool { return IsFileCheck(arg.Text) }) {
		return 0
	}
	return -1
}

// strayCall finds FileCheck where it is no argument: in the script of "sh -c", or after ">".
func strayCall(at *place, args []lit.Word, call Call) (Call, bool) {
	if i := slices.IndexFunc(args, func(arg lit.Word) bool { return strings.Contains(arg.Text, "| FileCheck ") }); i > 0 {
		call.Program, call.Wrapped, call.Unseen = args[i], true, []string{""}
		return call, true
	}
	for _, redirect := range at.stage.Redirects {
		if redirect.Target.Text != "FileCheck" {
			continue
		}
		call.Program, call.Unpiped, call.Examined = redirect.Target, true, false
		call.Args = slices.DeleteFunc(slices.Clone(args), func(arg lit.Word) bool { return arg.Span.Start < redirect.Target.Span.Start })
		return call, true
	}
	return call, false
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

// hidesCall reports whether a stage in which no FileCheck is seen may yet call it.
// A program whose output is piped on, or that takes a compiler's arguments, does not.
func hidesCall(at *place, args []lit.Word, test []byte) bool {
	program := args[0]
	switch {
	case slices.ContainsFunc(args, func(arg lit.Word) bool { return arg.Unknown && soundsLikeChecker(arg.Text) }):
		return true
	case at.pipesOn:
		return false
	case isInterpreter(program) && len(args) > 1 && args[1].Text == "%s":
		return bytes.Contains(bytes.ToLower(test), []byte("filecheck"))
	case isInterpreter(program) && len(args) > 2 && args[1].Text == "-m": // a module is a tool like any other
		return soundsLikeChecker(args[2].Text) || strings.Contains(args[2].Text, "test")
	case isScript(program):
		return true
	case !program.Unknown && !isMacro(program.Text), strings.HasPrefix(program.Text, "%t%"), strings.HasPrefix(program.Text, "%t."), strings.HasPrefix(program.Text, "%t/"):
		return false
	}
	if at.piped {
		return namesTest(args)
	}
	return len(args) == 1 || program.Spelled && strings.Contains(strings.ToLower(program.Text), "test")
}

func soundsLikeChecker(word string) bool {
	return strings.Contains(strings.ReplaceAll(strings.ToLower(word), "typecheck", ""), "check")
}

// isMacro reports whether a program is named as a bare-word substitution or a shell's variable is.
func isMacro(name string) bool {
	return strings.HasPrefix(name, "$") || len(name) > 2 && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == ""
}

func isInterpreter(program lit.Word) bool {
	name := strings.ToLower(strings.Trim(lit.ToolName(program.Text), "%${}"))
	return name == "sh" || name == "bash" || name == "perl" || strings.Contains(name, "python") || name == "sys.executable"
}

func isScript(program lit.Word) bool {
	extension := path.Ext(program.Text)
	return isInterpreter(program) || extension == ".py" || extension == ".sh" || extension == ".pl"
}

func namesTest(args []lit.Word) bool {
	return slices.ContainsFunc(args, func(arg lit.Word) bool { return arg.Text == "%s" })
}
