package lit_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"litscope/corpus/lit"
)

func commandsOf(text string, env lit.Env) (commands, problems []string) {
	script := lit.Parse([]byte(text))
	expanded, more := script.Expand(env)
	for _, command := range expanded {
		commands = append(commands, command.Text)
	}
	for _, problem := range append(script.Problems, more...) {
		problems = append(problems, problem.Message)
	}
	return commands, problems
}

func TestStaticCommands(t *testing.T) {
	env := lit.Env{Substitutions: lit.Literal(map[string]string{"%cc": "cc -c %s", "%cc1": "cc -cc1", "%{mode}": "-O0"})}
	for name, test := range map[string]struct{ text, want string }{
		"continuation":       {"// RUN: a \\\ncode\n// RUN: | b\r\n// RUN: c", "a  | b\nc"},
		"anywhere in a line": {"x NORUN: a RUN: b", "a RUN: b"},
		"end":                {"RUN: a\nEND.\nRUN: b", "a"},
		"not quite the end":  {"END. RUN: a\nRUN: b END.\nRUN: c", "b END.\nc"},
		"line numbers":       {"\nRUN: a %(line) \\\nRUN: %(line+2) %(line - 1) %(line3)", "a 2  5 2 %(line3)"},
		"percent":            {"RUN: printf %%s %%%p", "printf %s %%S"},
		"spellings of paths": {"RUN: a %/s %{S:real} %p %{/t:regex_replacement}", "a %s %S %S %t"},
		"configured":         {"RUN: %cc1 && %cc", "cc -cc1 && cc -c %s"},
		"empty":              {"RUN:\nRUN: a", "a"},
		"definitions": {
			"DEFINE: %{p} = A\nDEFINE: %{c} = x \\\nDEFINE:    %{p}\nRUN: %{c}\nREDEFINE: %{p} = B\nRUN: %{c}",
			"x A\nx B",
		},
		"a later definition is not seen": {"DEFINE: %{a} = %{b}\nDEFINE: %{b} = x\nRUN: %{a}", "%{b}"},
		"redefining the configuration":   {"RUN: %{mode}\nREDEFINE: %{mode} = -O2\nRUN: %{mode}", "-O0\n-O2"},
		"both branches":                  {"RUN: a %if x %{b%} %else %{c%if y %{d%} %else %{e%}%}", "a b\na cd\na ce"},
		"whole command in a branch":      {"RUN: %if x %{ a %}", "a"},
	} {
		commands, problems := commandsOf(test.text, env)
		if got := strings.Join(commands, "\n"); got != test.want || problems != nil {
			t.Errorf("%s: got %q and %q, want %q", name, got, problems, test.want)
		}
	}
}

func TestCommandsOfARun(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("spells Unix paths")
	}
	env := lit.Env{
		Paths:    &lit.Paths{Source: "/src/a@b.ll", Folder: "/src", Temp: "/out/a.ll.tmp", Real: func(path string) string { return "/real" + path }},
		Features: []string{"asserts", "target=x86_64-linux"},
	}
	for text, want := range map[string]string{
		"%s %S %p %t.o %T %:t":                         "/src/a@b.ll /src /src /out/a.ll.tmp.o /out out/a.ll.tmp",
		"%basename_t %{t:stem} %{s:basename}":          "a.ll a.ll a@b.ll",
		"%{S:real} %{/s:regex_replacement} %{pathsep}": `/real/src /src/a\@b.ll :`,
		"%python %x":                    "/srcython %x",
		"%if asserts %{a%} %else %{b%}": "a",
		"%if !(target={{x86.*}} || no) %{a%} %else %{b%}": "b",
	} {
		if got, problems := commandsOf("RUN: "+text, env); !slices.Equal(got, []string{want}) || problems != nil {
			t.Errorf("%s: got %q and %q, want %q", text, got, problems, want)
		}
	}
	env.Recursion = 2
	if got, _ := commandsOf("DEFINE: %{a} = %{b}\nDEFINE: %{b} = %if asserts %{x%}\nRUN: %{a}", env); !slices.Equal(got, []string{"x"}) {
		t.Errorf("with recursion: got %q", got)
	}
}

func TestAPathWithBlanksStaysOneWord(t *testing.T) {
	paths := &lit.Paths{Source: "/Tom's tests/a&b.ll", Temp: "/t.tmp"}
	commands, _ := lit.Parse([]byte(`RUN: opt %s "-I%s" x`)).Expand(lit.Env{Paths: paths})
	if got := lit.Texts(commands[0].Pipelines[0].Stages[0].Args); !slices.Equal(got, []string{"opt", paths.Source, "-I" + paths.Source, "x"}) {
		t.Errorf("got %q", got)
	}
}

func TestProblems(t *testing.T) {
	doubling := "DEFINE: %{d0} =\n"
	for i := range 60 {
		doubling += fmt.Sprintf("DEFINE: %%{d%d} = %%{d%d}%%{d%d}\n", i+1, i, i)
	}
	for text, want := range map[string]string{
		`RUN: a \`:                           "no RUN: line continues it",
		"RUN: a \\\nDEFINE: %{a} = b":        "no RUN: line continues it",
		"DEFINE: %{a}":                       "needs the form",
		"DEFINE: %a = b":                     "no name for a substitution",
		"DEFINE: %{a} = b\nDEFINE: %{a} = c": "already defined",
		"REQUIRES: a b":                      `expected && or || before "b"`,
		"REQUIRES: *":                        "only XFAIL",
		"XFAIL: (a":                          "expected ) at the end",
		"ALLOW_RETRIES: some":                "whole number",
		"RUN: %if a %{ b":                    "closing %}",
		doubling + "RUN: %{d60}":             "add more than 4 MB",
	} {
		if _, problems := commandsOf(text, lit.Env{}); len(problems) != 1 || !strings.Contains(problems[0], want) {
			t.Errorf("%.40q: got %q, want %q", text, problems, want)
		}
	}
}

func TestConditions(t *testing.T) {
	script := lit.Parse([]byte("REQUIRES: a, b || \\\nREQUIRES: !c && true,, x{{[0-9]+}}.y, b && a\nXFAIL: *"))
	var got []bool
	for _, condition := range append(script.Requires, script.XFails...) {
		holds, err := condition.Holds([]string{"a", "x86.y"})
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, holds)
	}
	if want := []bool{true, true, true, false, true}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if features := lit.Texts(script.Requires[1].Features); !slices.Equal(features, []string{"b", "c", "true"}) {
		t.Errorf("got the features %q", features)
	}
}

func firstCommand(text string) lit.Command {
	commands, _ := lit.Parse([]byte(text)).Expand(lit.Env{})
	return commands[0]
}

func TestShell(t *testing.T) {
	for text, want := range map[string]string{
		`a $X "b c"'d' e\ f "" \g`: `["a" "$X" "b cd" "e f" "" "\\g"]`,
		`a "\"\\\n" '\'`:           `["a" "\"\\\\n" "\\"]`,
		`a<in 2>&1|b x>>log &>all`: `["a"]-1<in2>&1 ["b" "x"]-1>>log-1&>all`,
		`a && b || c; d`:           `["a"] &&["b"] ||["c"] ;["d"]`,
		`a "never closed`:          `["a" "never closed"] the quote " is never closed`,
		`a | | b`:                  `["a"] ["b"] | needs a program before it`,
		`a >`:                      `["a"] > needs a file after it`,
		`a;`:                       `["a"] ; needs a program after it`,
	} {
		command := firstCommand("RUN: " + text)
		got := ""
		for _, pipeline := range command.Pipelines {
			got += pipeline.After
			for _, stage := range pipeline.Stages {
				got += fmt.Sprintf("%q", lit.Texts(stage.Args))
				for _, redirect := range stage.Redirects {
					got += fmt.Sprint(redirect.Descriptor, redirect.Operator, redirect.Target.Text)
				}
				got += " "
			}
		}
		if got = strings.TrimSpace(got + command.Malformed); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestWordsKeepTheirPlaces(t *testing.T) {
	text := "; DEFINE: %{f} = --from-definition\n; RUN: opt %{f} -passes='a,\\\n; RUN:b' %p/x %flags \"*\" *.o"
	args := firstCommand(text).Pipelines[0].Stages[0].Args
	passes := args[2]
	var got []string
	for _, word := range append(args, passes.Slice(8, 9), passes.Slice(10, 11)) {
		got = append(got, fmt.Sprintf("%s at %s spelled=%t unknown=%t glob=%t", word.Text, word.Span.In([]byte(text)), word.Spelled, word.Unknown, word.Glob))
	}
	want := []string{
		"opt at opt spelled=true unknown=false glob=false",
		"--from-definition at --from-definition spelled=true unknown=false glob=false",
		"-passes=a,b at -passes='a, spelled=false unknown=false glob=false",
		"%S/x at %p/x spelled=false unknown=false glob=false",
		"%flags at %flags spelled=true unknown=true glob=false",
		"* at * spelled=true unknown=false glob=false",
		"*.o at *.o spelled=true unknown=false glob=true",
		"a at a spelled=true unknown=false glob=false",
		"b at b spelled=true unknown=false glob=false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestUnwrap(t *testing.T) {
	program := lit.Unwrap(firstCommand("RUN: not env A=b -u C not --crash tool D=e").Pipelines[0].Stages[0].Args)
	got := fmt.Sprint(lit.Texts(program.Args), program.Negations, program.Env)
	if want := "[tool D=e] [1 2] [{A b false} {C  true}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Whatever the text, every span lies in it, and a spelled word is really there.
func FuzzWords(f *testing.F) {
	f.Add("DEFINE: %{a} = 'x %(line)' \\\nDEFINE: y\nRUN: a\\ %{a} %if b %{ \"c%%\" %} %else %{ %d %} 2>&1 | e \\\nRUN:f\nREQUIRES: a && !b")
	f.Fuzz(func(t *testing.T, text string) {
		script := lit.Parse([]byte(text))
		commands, _ := script.Expand(lit.Env{})
		var words []lit.Word
		for _, condition := range script.Requires {
			words = append(words, condition.Features...)
		}
		for _, command := range commands {
			words = append(words, command.Unknown...)
			for _, pipeline := range command.Pipelines {
				for _, stage := range pipeline.Stages {
					words = append(words, stage.Args...)
				}
			}
		}
		for _, whole := range words {
			for _, word := range []lit.Word{whole, whole.Slice(len(whole.Text)/2, len(whole.Text))} {
				if there := text[word.Span.Start:word.Span.End]; word.Spelled && there != word.Text {
					t.Errorf("%q is said to be spelled at %q", word.Text, there)
				}
			}
		}
	})
}
