package execute

import (
	"slices"
	"strings"

	"litscope/corpus/lit"
	"litscope/store/results"
)

// blame ties a failure to its command. Many a passing
// command holds a stray "%name", so only a failure makes it an unknown substitution.
func blame(failure *results.Failure, command *lit.Command) {
	failure.Line, failure.Command = command.Line, command.Quoted
	if name := suspectSubstitution(command); name != "" && failure.Cause != results.TimedOut {
		*failure = results.Failure{
			Cause: results.UnknownSubstitution, Name: name, Message: "unknown substitution " + name,
			Line: command.Line, Command: command.Quoted, Output: failure.Output, Stdout: failure.Stdout,
		}
	}
}

// suspectSubstitution passes over the likes of printf's %d, and IR values in the patterns of grep, sed and FileCheck.
func suspectSubstitution(command *lit.Command) string {
	const mostTried = 100 // each takes a pass over the command
	for _, unknown := range command.Unknown[:min(len(command.Unknown), mostTried)] {
		if len(unknown.Text) > len("%d") && !inPattern(command, unknown) {
			return unknown.Text
		}
	}
	return ""
}

func inPattern(command *lit.Command, unknown lit.Word) bool {
	for stage := range command.Stages {
		args := lit.Unwrap(stage.Args).Args
		for i := 1; i < len(args); i++ {
			isPattern := slices.Contains([]string{"grep", "egrep", "sed", "awk", "echo", "printf"}, lit.ToolName(args[0].Text)) ||
				strings.Contains(args[i].Text, "-implicit-check-not") || strings.HasSuffix(args[i-1].Text, "-implicit-check-not")
			if isPattern && args[i].Span.Holds(unknown.Span.Start) {
				return true
			}
		}
	}
	return false
}
