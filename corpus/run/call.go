package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/corpus/check"
	"litscope/corpus/filecheck"
	"litscope/corpus/lit"
)

// A Call is one FileCheck call as it ran, with enough to make it again without any tool.
type Call struct {
	Line    int      // where its RUN line starts
	Args    []string // after the program's name
	Options string   `json:",omitempty"` // FILECHECK_OPTS
	Passed  bool
	Negated bool `json:",omitempty"` // the test expects it to fail

	// File is the check file's path in the corpus, and Part the split-file part of
	// it, if only that was read. For any other check file, Checks has the text.
	File         string `json:",omitempty"`
	Part         string `json:",omitempty"`
	LeadingLines bool   `json:",omitempty"` // the part's lines count from the top of the file

	Input   []byte `json:"-"` // the tool output that it read
	Checks  []byte `json:"-"`
	Dropped bool   `json:",omitempty"` // Input and Checks were too large to keep
}

// ErrDropped says that a call's input is not there to match against.
var ErrDropped = errors.New("the tool's output was too large to keep")

// Parse reads the call's directives from a text of its File, which need not be
// the one that ran. Spans count in that text, even for a part.
func (c *Call) Parse(text []byte) (*check.File, error) {
	options, err := check.ParseOptions(c.Options, c.Args)
	if err != nil {
		return nil, err
	}
	if c.File == "" {
		text = c.Checks
	} else if c.Part != "" {
		parts := lit.Parts(text)
		i := slices.IndexFunc(parts, func(part lit.Part) bool { return part.Name == c.Part })
		if i < 0 {
			return nil, fmt.Errorf("%s has no part %s", c.File, c.Part)
		}
		text = bytes.Clone(text[:parts[i].Body.End])
		for at, char := range text[:parts[i].Body.Start] { // blank out the rest, and so keep offsets and @LINE right
			if char != '\n' || !c.LeadingLines {
				text[at] = ' '
			}
		}
	}
	return check.Parse(text, &options), nil
}

// Match makes the call again with a text of its File, and starts no tool. If
// FileCheck would reject that text, the error is filecheck.ErrInvalid and Parse tells why.
func (c *Call) Match(ctx context.Context, text []byte) (*filecheck.Result, error) {
	if c.Dropped {
		return nil, ErrDropped
	}
	file, err := c.Parse(text)
	if err != nil {
		return nil, err
	}
	return filecheck.Match(ctx, file, c.Input)
}

// ShapeOf digests what in a test can change its tools' output: the input, lit's
// lines, and the comments that tools read. Checks and other comments can come
// and go, unless they move input whose line numbers the test looks at.
func ShapeOf(test *corpus.Test) uint64 {
	digest := xxhash.New()
	numbered := bytes.Contains(test.Text, []byte("@LINE")) || bytes.Contains(test.Text, []byte("%(line"))
	add := func(text []byte, line int) {
		if text = bytes.TrimSpace(text); len(text) > 0 {
			_, _ = digest.Write(text)
			if _, _ = digest.WriteString("\n"); numbered {
				fmt.Fprintln(digest, line)
			}
		}
	}
	regions, start, number := test.Regions, 0, 0
	for line := range bytes.Lines(test.Text) {
		end := start + len(line)
		for number++; len(regions) > 0 && regions[0].Start < end; regions = regions[1:] {
			region := regions[0]
			text := region.In(test.Text)
			if region.Place == corpus.InRun || region.Place == corpus.InComment && (bytes.Contains(text, []byte("expected-")) || bytes.Contains(text, []byte("---"))) {
				continue
			}
			add(test.Text[start:region.Start], number)
			start = region.End
		}
		add(test.Text[start:end], number)
		start = end
	}
	return digest.Sum64()
}

// fileCheck is FileCheck in process.
func fileCheck(ctx context.Context, s *stage) exit {
	env := s.env
	if s.stderr == &s.output { // no command reads the dump, and an explanation says more
		env = env.with([]lit.EnvChange{{Name: optionsVariable, Value: "--dump-input=never " + env[optionsVariable]}})
	}
	command := filecheck.Command{
		Name: s.args[0], Args: s.args[1:], Stdin: s.stdin, Stdout: s.stdout, Stderr: s.stderr,
		Getenv: func(name string) string { return env[name] }, ReadFile: s.read,
	}
	options, err := check.ParseOptions(s.env[optionsVariable], command.Args)
	checkFile, inputFile := filesOf(&options)
	if err != nil || checkFile == "" || checkFile == "-" {
		return exit{code: command.Run(ctx)}
	}
	checks, checksErr := s.read(checkFile)
	input, inputErr := s.read(inputFile)
	if s.fatal != nil {
		return exit{code: 2}
	}
	command.Stdin = bytes.NewReader(input)
	command.ReadFile = func(name string) ([]byte, error) {
		if name == checkFile {
			return corpus.Decode(checks), checksErr
		}
		return input, inputErr
	}
	code := command.Run(ctx)
	if checksErr == nil && inputErr == nil {
		s.call = &Call{Line: s.line, Args: command.Args, Options: s.env[optionsVariable], Passed: code == 0, Negated: len(s.negations)%2 == 1, Input: input}
		s.placeChecks(s.call, s.abs(checkFile), checks)
	}
	return exit{code: code}
}

func filesOf(options *check.Options) (checkFile, inputFile string) {
	if options.InputFile == nil {
		return options.CheckFile.Value, "-"
	}
	return options.CheckFile.Value, options.InputFile.Value
}

// placeChecks says where in the corpus a call's check file came from, or else keeps its text.
func (sh *shell) placeChecks(call *Call, abs string, checks []byte) {
	if part, made := sh.parts[filepath.Clean(abs)]; made && part.file != "" && bytes.Equal(part.content, checks) {
		call.File, call.Part, call.LeadingLines = part.file, part.name, part.leadingLines
	} else if call.File = sh.corpusPath(abs); call.File == "" {
		call.Checks = corpus.Decode(checks)
	}
}
