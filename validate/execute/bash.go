package execute

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/filecheck/syntax"
	"litscope/store/results"
)

// callRecorder stands between a script and the suite's own FileCheck, and leaves in
// a numbered folder what the call was given. The verbs are its name and the parent folder.
const callRecorder = `function %[1]s {
  local kept=1 status=0
  until mkdir %[2]s/$kept 2>/dev/null; do kept=$((kept + 1)); [ $kept -lt 100000 ] || return 2; done
  cat >%[2]s/$kept/input
  command %[1]s "$@" <%[2]s/$kept/input || status=$?
  printf '%%s\0' "$litscope_command" $status "$PWD" "$FILECHECK_OPTS" "$@" >%[2]s/$kept/call
  if [ $status != 0 ] && [ -s %[2]s/$kept/input ]; then : >%[2]s/refused$litscope_command; fi
  return $status
}
`

// onFailure notes the status of each stage of the pipeline that failed, and ends the script unless its verb, a command, succeeds.
const onFailure = `litscope_status=$? litscope_stages="${PIPESTATUS[*]}"; echo "$litscope_stages" >%[2]s/statuses; %[4]s || exit $litscope_status`

// onlyChecks succeeds if FileCheck refused its input, and nothing before it in the pipeline counts as failed. The verb is the folder of notes.
const onlyChecks = `function litscope_only_checks {
  [ -e %s/refused$litscope_command ] && { [[ ! -o pipefail ]] || [[ ! $litscope_stages =~ [1-9][0-9]*\  ]]; }
}
`

// needsBash is false for a command that only pipes tools together, as most do.
// Both shells read that alike, and ours has FileCheck in process.
func (sh *shell) needsBash(command lit.Command) bool {
	if command.Malformed != "" || hasBashSyntax(command.Text) {
		return true
	}
	for stage := range command.Stages {
		args := lit.Unwrap(stage.Args).Args
		negatesPipeline := stage.Args[0].Text == "!"
		if len(args) == 0 || negatesPipeline || slices.ContainsFunc(stage.Redirects, isRareRedirect) {
			return true
		}
		// One shell or the other has its own version of these. Bash's keywords are on no PATH.
		own := []string{"cat", "cd", "diff", "echo", "kill", "mkdir", "printf", "pwd", "rm", "test", "time"}
		if name := args[0].Text; slices.Contains(own, name) || sh.findTool(name, sh.env) == "" {
			return true
		}
	}
	return slices.ContainsFunc(command.Pipelines, func(p lit.Pipeline) bool { return p.After == "&" })
}

func isRareRedirect(r lit.Redirect) bool {
	return r.Descriptor > 2 || r.Descriptor == 0 || r.Operator == "<&" || r.Operator == ">&" && r.Target.Text != "1" ||
		strings.HasPrefix(r.Target.Text, "/dev/") && r.Target.Text != "/dev/null"
}

func hasBashSyntax(text string) bool {
	var quote rune
	for _, c := range text {
		switch {
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == quote:
			quote = 0
		case quote != '\'' && strings.ContainsRune("$`\\", c), quote == 0 && strings.ContainsRune("(){}[*?#~", c):
			return true
		}
	}
	return quote != 0
}

// runExternally gives all the commands to one bash, as lit does for a suite that asks for the external shell.
func (sh *shell) runExternally(ctx context.Context, commands []lit.Command) *results.Failure {
	notes, err := os.MkdirTemp(sh.scratch, "bash")
	path := filepath.Join(notes, "script")
	if err == nil {
		err = os.WriteFile(path, []byte(sh.bashScript(commands, notes)), 0o666)
	}
	if err != nil {
		return &results.Failure{Cause: results.CommandFailed, Message: err.Error()}
	}
	bash := lit.Pipeline{Stages: []lit.Stage{{Args: []lit.Word{{Text: "bash"}, {Text: path}}}}}
	failure, _ := sh.runPipeline(ctx, 0, bash)
	sh.collectCalls(commands, notes)
	failure = sh.placeFailure(failure, commands, notes)
	sh.Complete = failure == nil || failure.Cause == results.CheckFailed && failure.Line == commands[len(commands)-1].Line && len(commands[len(commands)-1].Pipelines) == 1
	first := sh.firstPassedOver(commands, notes)
	if first == nil || failure != nil && failure.Cause == results.TimedOut {
		return failure
	}
	if failure != nil && failure.Cause != results.CheckFailed {
		sh.Blocker = failure
	}
	return first
}

// firstPassedOver returns the first failed check that KeepGoing took bash past, or nil.
func (sh *shell) firstPassedOver(commands []lit.Command, notes string) *results.Failure {
	for i := range commands {
		if !sh.KeepGoing || !sh.exists(filepath.Join(notes, "passed-over"+strconv.Itoa(i))) {
			continue
		}
		failure := &results.Failure{Cause: results.CheckFailed, Message: "a check failed"}
		failure.Call = slices.IndexFunc(sh.Calls, func(call results.Call) bool { return call.Line == commands[i].Line && !call.Passed })
		if failure.Call < 0 { // it left no record
			failure = &results.Failure{Cause: results.CommandFailed, Message: "FileCheck failed"}
			sh.Complete = false
		}
		blame(failure, &commands[i])
		return failure
	}
	return nil
}

// placeFailure turns a failure of bash into one of the command that it had reached.
func (sh *shell) placeFailure(failure *results.Failure, commands []lit.Command, notes string) *results.Failure {
	reached, _ := os.ReadFile(filepath.Join(notes, "reached"))
	last, err := strconv.Atoi(strings.TrimSpace(string(reached)))
	if failure == nil || err != nil || last >= len(commands) {
		return failure
	}
	failure.Tool, failure.Message = "", strings.Replace(failure.Message, "bash exited", "the command exited", 1)
	n := len(sh.Calls) - 1
	missing := sh.missingFrom(failure.Output, filepath.Join(notes, "script"), &commands[last])
	upstream := sh.failureUpstream(&commands[last], notes)
	switch {
	case failure.Cause != results.CommandFailed:
	case missing != "":
		failure.Cause, failure.Name, failure.Message = results.MissingTool, missing, missing+": no such tool"
	case upstream != "":
		failure.Message = upstream
	case n >= 0 && sh.Calls[n].Line == commands[last].Line && !sh.Calls[n].Passed && len(sh.Calls[n].Input) > 0:
		failure.Cause, failure.Message, failure.Call = results.CheckFailed, "a check failed", n
	}
	blame(failure, &commands[last])
	return failure
}

// failureUpstream tells of a tool that failed before the end of bash's last pipeline, whose check only complains of the output that it cut off.
func (sh *shell) failureUpstream(command *lit.Command, notes string) string {
	noted, _ := os.ReadFile(filepath.Join(notes, "statuses"))
	statuses := strings.Fields(string(noted))
	at := slices.IndexFunc(statuses, func(status string) bool { return status != "0" })
	if !sh.Config.Pipefail || at < 0 || at == len(statuses)-1 {
		return ""
	}
	var names []string // in each pipeline that it may have been
	for _, pipeline := range command.Pipelines {
		if len(pipeline.Stages) == len(statuses) {
			names = append(names, lit.ToolName(programOf(pipeline.Stages[at])))
		}
	}
	name := "the command"
	if len(names) == 1 && names[0] != "" && !strings.ContainsAny(names[0], "=$({") {
		name = names[0]
	}
	if corpus.IsFileCheck(name) {
		return ""
	}
	return name + " exited with status " + statuses[at]
}

// missingFrom finds a tool that is not there in bash's complaint, such as "SCRIPT: line 3: opt: command not found".
func (sh *shell) missingFrom(output, script string, command *lit.Command) string {
	for line := range strings.Lines(output) {
		complaint, own := strings.CutPrefix(line, script+": line ")
		fields := strings.Split(strings.TrimSpace(complaint), ": ")
		if !own || len(fields) != 3 {
			continue
		} else if fields[2] == "command not found" {
			return fields[1]
		}
		for stage := range command.Stages { // for one with a path, its words are those for any missing file
			if args := lit.Unwrap(stage.Args).Args; len(args) > 0 && args[0].Text == fields[1] && !sh.exists(sh.abs(fields[1])) {
				return fields[1]
			}
		}
	}
	return ""
}

func (sh *shell) bashScript(commands []lit.Command, notes string) string {
	notes = "'" + strings.ReplaceAll(notes, "'", `'\''`) + "'"
	var script strings.Builder
	if sh.Config.Pipefail {
		script.WriteString("set -o pipefail\n")
	}
	fmt.Fprintf(&script, onlyChecks, notes)
	for i, command := range commands {
		// lit's parser understands enough of most bash to find the FileCheck calls.
		for stage := range command.Stages {
			if name := programOf(stage); corpus.IsFileCheck(name) && !strings.ContainsAny(name, " \t'\"\\$`(){}") {
				fmt.Fprintf(&script, callRecorder, name, notes)
			}
		}
		goOn := "false"
		if sh.KeepGoing && len(command.Pipelines) == 1 && !branchesOnChecks(command) {
			goOn = fmt.Sprintf("litscope_only_checks && : >%s/passed-over%d", notes, i)
		}
		fmt.Fprintf(&script, "litscope_command=%d; echo %[1]d >%s/reached\n{ %s; } || { "+onFailure+"; }\n", i, notes, forBash(command.Quoted), goOn)
	}
	return script.String()
}

// forBash spells %{readfile:NAME} as lit does for an external shell.
func forBash(command string) string {
	before, rest, found := strings.Cut(command, "%{readfile:")
	name, after, closed := strings.Cut(rest, "}")
	if !found || !closed {
		return command
	}
	return before + "$(cat " + name + ")" + forBash(after)
}

func programOf(stage lit.Stage) string {
	args := lit.Unwrap(stage.Args).Args
	if len(args) == 0 {
		return ""
	}
	return args[0].Text
}

func (sh *shell) collectCalls(commands []lit.Command, notes string) {
	for number := 1; ; number++ {
		folder := filepath.Join(notes, strconv.Itoa(number))
		record, err := os.ReadFile(filepath.Join(folder, "call"))
		fields := strings.Split(string(record), "\x00")
		command, _ := strconv.Atoi(fields[0])
		if err != nil || len(fields) < 5 || command >= len(commands) {
			return
		}
		sh.dir = fields[2]
		call := results.Call{Line: commands[command].Line, Passed: fields[1] == "0", Options: fields[3], Args: fields[4 : len(fields)-1]}
		options, err := syntax.ParseOptions(call.Options, call.Args)
		checkFile, inputFile := filesOf(&options)
		if inputFile == "-" {
			inputFile = filepath.Join(folder, "input")
		}
		checks, checksErr := sh.readFile(sh.abs(checkFile))
		if err == nil && checksErr == nil {
			call.Input, err = sh.readFile(sh.abs(inputFile))
			call.Dropped = err != nil
			sh.placeChecks(&call, sh.abs(checkFile), corpus.Decode(checks))
			sh.keep(call)
		}
	}
}
