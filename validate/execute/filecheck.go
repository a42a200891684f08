package execute

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"sync"

	"litscope/corpus"
	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/store/results"
)

// fileCheck is FileCheck in process. It keeps the call if it could read both files.
func fileCheck(ctx context.Context, s *stage) exit {
	command := filecheck.Command{
		Name: s.args[0], Args: s.args[1:], Stdout: s.stdout, Stderr: s.stderr,
		Getenv: func(name string) string { return s.env[name] }, ReadFile: s.read,
		Brief: s.stderr == &s.errors || s.stderr == &s.output, // no command reads its messages, and an explanation says more
	}
	call := results.Call{Line: s.line, Args: command.ExpandedArgs(), Options: s.env[optionsVariable], Negated: len(s.negations)%2 == 1}
	options, err := syntax.ParseOptions(call.Options, call.Args)
	checkFile, inputFile := filesOf(&options)
	if err != nil || checkFile == "" || checkFile == "-" {
		return exit{code: command.Run(ctx)}
	}
	checks, checksErr := s.readChecks(checkFile)
	call.Input, err = s.read(inputFile)
	if s.fatal != nil {
		return exit{code: 2}
	}
	command.Checks, command.ReadFile = checks, func(name string) ([]byte, error) {
		if name == inputFile { // standard input can be read only once
			return call.Input, err
		}
		return s.read(name)
	}
	code := command.Run(ctx)
	s.gaveUp = command.GaveUp
	if call.Passed = code == 0; checksErr == nil && err == nil {
		s.placeChecks(&call, s.abs(checkFile), checks.Text)
		s.call = &call
		if call.File == "" { // it may be a part that the test has changed
			s.see(s.abs(checkFile))
		}
	}
	return exit{code: code}
}

// ownChecks is the test itself as a check file, which most calls read, and some tests make thousands.
type ownChecks struct {
	mu   sync.Mutex
	text *syntax.Shared
	was  os.FileInfo
}

func (s *stage) readChecks(name string) (*syntax.Shared, error) {
	read := func() (*syntax.Shared, error) {
		raw, err := s.load(name)
		if err != nil {
			return nil, err
		}
		return syntax.NewShared(corpus.Decode(raw)), nil
	}
	now, err := os.Stat(s.abs(name))
	if err != nil || s.abs(name) != s.source {
		return read()
	}
	own := &s.ownChecks
	own.mu.Lock()
	defer own.mu.Unlock()
	if own.text == nil || now.Size() != own.was.Size() || !now.ModTime().Equal(own.was.ModTime()) {
		own.text, err = read()
		own.was = now
	}
	return own.text, err
}

func filesOf(options *syntax.Options) (checkFile, inputFile string) {
	if options.InputFile == nil {
		return options.CheckFile.Value, "-"
	}
	return options.CheckFile.Value, options.InputFile.Value
}

// placeChecks says where in the corpus a call's check file came from, or else keeps its text.
func (sh *shell) placeChecks(call *results.Call, abs string, checks []byte) {
	if part, made := sh.parts[filepath.Clean(abs)]; made && part.file != "" && bytes.Equal(part.content, checks) {
		call.File, call.Part, call.LeadingLines = part.file, part.name, part.leadingLines
	} else if call.File = sh.corpusPath(abs); call.File == "" {
		call.Checks = checks
	}
}
