package main

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"litscope/cmd/internal/cli"
	"litscope/corpus/lit"
	"litscope/filecheck/syntax"
)

// TestTheManualsCommands tries every command that the manual or --help shows outside a console block.
// All must fit the real commands and flags, and those that need only the examples are run too.
func TestTheManualsCommands(t *testing.T) {
	all := pages(t)
	for _, command := range cli.Root().Commands() {
		all = append(all, page{command.Name() + " --help", "```sh\n" + command.Example + "\n```"})
	}
	for _, page := range all {
		t.Run(page.name, func(t *testing.T) {
			t.Parallel()
			folder := newSandbox(t)
			for _, words := range page.commands() {
				if err := folder.try(t, words); err != nil {
					t.Errorf("%s: %v", strings.Join(words, " "), err)
				}
			}
		})
	}
}

func TestAWrongCommandInTheManualIsNoticed(t *testing.T) {
	folder := newSandbox(t)
	for _, text := range []string{
		"`litscope adit`", "`audit --fixes`", "`litscope symbols [--sort K]`", "    litscope run --format=xml a/b", "`litscope search 'opp:a'`",
		"`refs --format=grep\nIV1 -Z`", "    llc a.ll | filecheck a.ll --prefix=A", "```yaml\n- run: litscope audit --from main\n```",
		"`go test ./nowhere`", "`go test ./corpus -run NoSuchTest`", "`go test ./corpus -every 1`", "`go run ./cmd/litscope refs -Z a`",
		"`release/make VERSION`", "`curl http://127.0.0.1:7117/api/v9`",
	} {
		if !slices.ContainsFunc(page{text: text}.commands(), func(words []string) bool { return folder.try(t, words) != nil }) {
			t.Errorf("%s passes", text)
		}
	}
}

func TestTheManualsTablesOfFlags(t *testing.T) {
	for _, page := range pages(t) {
		for _, table := range captured(`(?m)^\| Flags? \|.*\n((?:\|.*\n)+)`, page.text) {
			for _, flag := range captured("[` ](--?[a-zA-Z][a-z-]*)", strings.Join(captured(`(?m)^\|(.*?) \|`, table), "")) {
				if !slices.ContainsFunc(cli.Root().Commands(), func(command *cobra.Command) bool { return hasFlag(command, flag) }) {
					t.Errorf("%s: no command has %s", page.name, flag)
				}
			}
		}
	}
}

// commands returns the words of each program that is called in a block or between backquotes.
func (p page) commands() (calls [][]string) {
	prose := regexp.MustCompile("(?ms)^```.*?^```$").ReplaceAllString(p.text, "")
	lines := slices.Concat(
		captured("`([^`]+)`", prose),
		captured(`(?m)^    (.*)`, prose),
		captured(`(?m)^(.+)`, strings.Join(p.blocks("sh"), "")),
		captured(`(?m)^(?:\$|[ -]*run:) (.*)`, strings.Join(p.blocks("(?:text|yaml)"), "")),
	)
	for _, line := range lines {
		line, _, _ = strings.Cut(strings.ReplaceAll(line, "\n", " "), "  # ")
		commands, _ := lit.Parse([]byte("RUN: " + line)).Expand(lit.Env{})
		for _, command := range commands {
			for _, pipeline := range command.Pipelines {
				for _, stage := range pipeline.Stages {
					if _, args := lit.ReadEnvChanges(nil, stage.Args); len(args) > 0 {
						calls = append(calls, lit.Texts(args))
					}
				}
			}
		}
	}
	return calls
}

// try passes what is no command of this project's, such as a sample of a test.
func (s sandbox) try(t *testing.T, words []string) error {
	switch program, args := words[0], words[1:]; {
	case program == "litscope":
		return s.tryLitscope(args)
	case program == "filecheck":
		return s.tryLitscope(append([]string{"check"}, args...))
	case program == "go" && len(args) > 1 && args[0] == "run" && args[1] == "./cmd/litscope":
		return s.tryLitscope(args[2:])
	case program == "go":
		return tryGo(args)
	case program == "curl":
		return s.tryRequest(t, args[len(args)-1])
	case strings.HasPrefix(program, "release/") || strings.HasPrefix(program, ".ci/"):
		_, err := os.Stat(filepath.Join(checkout, program))
		return err
	case len(args) > 0 && subcommand(program) != nil:
		return s.tryLitscope(words)
	}
	return nil
}

func subcommand(name string) *cobra.Command {
	root := cli.Root()
	root.InitDefaultCompletionCmd()
	if command, _, _ := root.Find([]string{name}); command != root {
		return command
	}
	return nil
}

func hasFlag(command *cobra.Command, flag string) bool {
	command.InitDefaultHelpFlag()
	name, _, _ := strings.Cut(flag, "=")
	if long, found := strings.CutPrefix(name, "--"); found {
		return command.Flags().Lookup(long) != nil
	}
	return command.Flags().ShorthandLookup(name[1:2]) != nil
}

func (s sandbox) tryLitscope(args []string) error {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return s.run(args)
	}
	command := subcommand(args[0])
	if command == nil {
		return errors.New("there is no such command")
	} else if command.DisableFlagParsing {
		_, err := syntax.ParseOptions("", args[1:])
		return err
	}
	if synopsis := regexp.MustCompile(`(^| )(\[|[A-Z]+\b)`); synopsis.MatchString(strings.Join(args, " ")) {
		for _, flag := range captured(`[ \[](--?[a-zA-Z][a-z-]*)`, strings.Join(args, " ")) {
			if !hasFlag(command, flag) {
				return fmt.Errorf("there is no flag %s", flag)
			}
		}
		return nil
	}
	command.InitDefaultHelpFlag()
	err := command.ParseFlags(args[1:])
	if _, onlyNamed := errors.AsType[*pflag.ValueRequiredError](err); onlyNamed {
		return nil
	} else if err != nil || len(args) == 1 {
		return err
	}
	needsMore := slices.Contains([]string{"run", "update", "explain", "strength", "mcp", "serve", "lsp", "watch"}, args[0]) ||
		slices.ContainsFunc([]string{"verify", "since", "ops", "at", "undo"}, command.Flags().Changed)
	if fragment := command.Flags().NArg() == 0 && regexp.MustCompile(` [A-Z]`).MatchString(command.Use); needsMore || fragment {
		return nil
	}
	// The examples stand in for a folder of LLVM's tests.
	args = slices.Clone(args)
	for i, arg := range args {
		if slices.Contains(strings.Split(arg, "/"), "test") {
			args[i] = "examples"
		}
	}
	return s.run(args)
}

// run accepts that a command finds nothing in the examples.
func (s sandbox) run(args []string) error {
	command := s.command("litscope", args...)
	if out, err := command.CombinedOutput(); err != nil && command.ProcessState.ExitCode() != 1 {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}

// tryGo checks that the packages exist, with the tests and the flags of their own that are named.
func tryGo(args []string) error {
	var sources strings.Builder
	for _, arg := range args {
		if !strings.HasPrefix(arg, "./") {
			continue
		}
		folder := filepath.Join(checkout, strings.TrimSuffix(arg, "..."))
		if _, err := os.Stat(folder); err != nil {
			return err
		}
		files, _ := filepath.Glob(filepath.Join(folder, "*.go"))
		for _, file := range files {
			text, _ := os.ReadFile(file)
			sources.Write(text)
		}
	}
	kinds := map[string]string{"-run": "Test", "-bench": "Benchmark", "-fuzz": "Fuzz"}
	for i, arg := range args {
		if kind := kinds[arg]; kind != "" && i+1 < len(args) {
			pattern, _, _ := strings.Cut(args[i+1], "/")
			names := captured(`func (`+kind+`\w*)`, sources.String())
			if none := slices.Contains([]string{"-", "none", "^$"}, pattern); !none && !slices.ContainsFunc(names, regexp.MustCompile(pattern).MatchString) {
				return fmt.Errorf("%s %s matches nothing", arg, pattern)
			}
		} else if len(arg) > 1 && arg[0] == '-' && !slices.Contains([]string{"-o", "-v", "-race", "-count", "-tags", "-timeout", "-benchtime", "-fuzztime"}, arg) {
			if name, _, _ := strings.Cut(arg[1:], "="); !regexp.MustCompile(`flag\.\w+\("` + name + `"`).MatchString(sources.String()) {
				return fmt.Errorf("there is no flag %s", arg)
			}
		}
	}
	return nil
}

// tryRequest asks a server of the examples for what an address names.
func (s sandbox) tryRequest(t *testing.T, address string) error {
	server := s.command("litscope", "serve", "--listen", "127.0.0.1:0", "examples")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return err
	}
	defer server.Wait()
	defer server.Process.Kill()
	greeting, _ := bufio.NewReader(out).ReadString('\n')
	host := regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	if !host.MatchString(greeting) || !host.MatchString(address) {
		t.Fatalf("%s is not on the server that said %q", address, greeting)
	}
	response, err := http.Get(host.FindString(greeting) + host.ReplaceAllString(address, ""))
	if err != nil {
		return err
	} else if response.Body.Close(); response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return nil
}
