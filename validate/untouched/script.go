package untouched

import (
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/corpus/symbol"
)

// A Command says what stands between a test's input and the FileCheck calls of one RUN line.
type Command struct {
	Passes []string
	// RoundTrip says that tools only read the input and print it again.
	RoundTrip bool
	// Hidden says that a substitution which only lit's configuration defines may stand for a tool or for passes.
	Hidden bool
}

// Describe reads a test's commands, and runs nothing. The keys are the lines of the commands.
func Describe(commands []lit.Command) map[int]Command {
	described := map[int]Command{}
	var earlier []string // the passes whose output lies in files
	for _, command := range commands {
		s := strip(command)
		passes := slices.Concat(described[command.Line].Passes, s.passes)
		if len(s.passes) == 0 && !s.foreign {
			passes = append(passes, earlier...)
		}
		if !s.checks {
			earlier = append(earlier, s.passes...)
		}
		slices.Sort(passes)
		hidden := len(command.Unknown) > 0
		described[command.Line] = Command{slices.Compact(passes), len(passes) == 0 && s.drives && !s.foreign && !hidden, hidden}
	}
	return described
}

// A stripped command has lost its passes.
type stripped struct {
	lit.Command
	passes  []string
	checks  bool // it calls FileCheck
	drives  bool // it starts a tool that can run passes
	foreign bool // it starts a program that does more than pass its input on
	unsafe  bool // such a program would get IR that the passes have not lowered, or a tool is meant to fail
}

func strip(command lit.Command) stripped {
	s := stripped{Command: command, unsafe: command.Malformed != ""}
	s.Pipelines = nil
	for _, pipeline := range command.Pipelines {
		pipeline.Stages = slices.Clone(pipeline.Stages)
		for i := range pipeline.Stages {
			s.stripStage(&pipeline.Stages[i])
		}
		s.Pipelines = append(s.Pipelines, pipeline)
		if s.checks || len(s.passes) > 0 { // these may well fail now, and the later commands must still run
			succeed := lit.Stage{Args: []lit.Word{{Text: ":"}}}
			s.Pipelines = append(s.Pipelines, lit.Pipeline{After: "||", Stages: []lit.Stage{succeed}})
		}
	}
	return s
}

func (s *stripped) stripStage(stage *lit.Stage) {
	program := lit.Unwrap(stage.Args)
	if len(program.Args) == 0 {
		return
	}
	name := program.Args[0].Text
	kept, passes, drives := symbol.WithoutPasses(program.Args)
	switch {
	case drives:
		wrappers := stage.Args[:len(stage.Args)-len(program.Args)]
		stage.Args = slices.Concat(wrappers, kept)
		s.passes, s.drives = append(s.passes, passes...), true
		s.unsafe = s.unsafe || len(program.Negations) > 0
	case corpus.IsFileCheck(name):
		s.checks = true
	case !passesOn(lit.ToolName(name)):
		s.foreign = true
		s.unsafe = s.unsafe || len(s.passes) > 0
	}
}

// passesOn knows the programs that move or respell their input, and neither compile nor run it.
func passesOn(tool string) bool {
	const known = " : cat cd cp cut echo export grep head llvm-as llvm-dis mkdir mv rm sed sort split-file tail tee tr uniq "
	return strings.Contains(known, " "+tool+" ")
}

// withoutPasses returns the commands that give FileCheck the input as the tools print it, and those that set them up.
func withoutPasses(commands []lit.Command) (kept []lit.Command) {
	leftFiles, needed := false, 0
	for _, command := range commands {
		s := strip(command)
		readsThem := leftFiles && len(s.passes) == 0
		if s.unsafe || readsThem && s.foreign || s.checks && len(s.passes) == 0 && !leftFiles {
			continue
		}
		kept = append(kept, s.Command)
		if s.checks {
			needed = len(kept)
		}
		leftFiles = leftFiles || len(s.passes) > 0 && !s.checks
	}
	return kept[:needed]
}
