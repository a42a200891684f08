package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const queryLanguage = `Find lines of tests by what they mean. Terms side by side must all hold in one file; OR, NOT, - and brackets combine them.
A term is a word, a "phrase", has * wildcards, or is a /regex/.
Fields: op: attr: irtype: map: func: value: capture: (IR and CHECK patterns); pass: flag: tool: prefix: requires: (RUN lines);
refs: (a word in its case); path:; status:pass|fail|outdated|none; text:"words" (ranks tests by their comments and names).
These restrict the terms beside them: in:input|check|not|run|comment|diagnostic|output, and for an op: inside:OP has:OP feeds:OP uses:OP becomes:OP with:(QUERY).
Examples: op:tensor.pad pass:canonicalize in:input | op:scf.for inside:scf.forall | op:tensor.pad becomes:tensor.cast | op:linalg.generic with:(map:(i,j)->(j,i))`

func (s *server) addTools(server *sdk.Server) {
	reads := &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	offer(s, server, sdk.Tool{Name: "search", Annotations: reads, Description: queryLanguage}, s.search)
	offer(s, server, sdk.Tool{Name: "find_examples", Annotations: reads, Description: `Find short hand-written tests to copy the style of, the best first.
The query is in the language of search, such as pass:canonicalize op:tensor.pad. Each result has a RUN line, and a place for show_block.`}, s.findExamples)
	offer(s, server, sdk.Tool{Name: "show_block", Annotations: reads, Description: `Show one case of a test, with its checks: the section or -LABEL block at a line, after the file's RUN lines.`}, s.showBlock)
	offer(s, server, sdk.Tool{Name: "audit", Annotations: reads, Description: `Find checks that FileCheck ignores or that cannot fail, such as a CHECK with no colon. It runs nothing.`}, s.audit)
	offer(s, server, sdk.Tool{Name: "run", Description: `Run tests as lit would. It counts them by status, and lists each failure with its cause.`}, s.run)
	offer(s, server, sdk.Tool{Name: "explain", Description: `Say why a test fails, with each mismatch of a block. With a line, say what that check matched. It runs the test if need be.`}, s.explain)
	offer(s, server, sdk.Tool{Name: "update", Description: `Get a diff that repairs the checks of failing tests as their author would, or with add, writes checks for functions that have none. The test passes with it. A change that looks like a bug is refused, with the reason.`}, s.update)
	offer(s, server, sdk.Tool{Name: "strength", Description: `List the blocks of passing tests whose checks would miss a miscompile, the weakest first, with faults that they miss. With tighten, get a diff that catches those.`}, s.strength)
}

// Within names the files and folders that a tool looks at.
type Within struct {
	Paging
	Paths []string `json:"paths,omitempty" jsonschema:"files or folders; all by default"`
}

// Place is a file, or one line of it.
type Place struct {
	Paging
	Path string `json:"path,omitempty" jsonschema:"a test; required"`
	Line int    `json:"line,omitempty"`
}

// Tests choose among the tests under some paths.
type Tests struct {
	Within
	Query string `json:"query,omitempty" jsonschema:"only the tests that this search finds"`
}

type searchArguments struct {
	Within
	Query string `json:"query,omitempty" jsonschema:"required"`
	Scope string `json:"scope,omitempty" jsonschema:"where the terms must meet: file (the default), section, block or line"`
	Files bool   `json:"files,omitempty" jsonschema:"list only the paths"`
}

var (
	errNoQuery = errors.New("give a query, such as op:tensor.pad pass:canonicalize")
	errNoPath  = errors.New("give the path of one test")
)

func (s *server) search(ctx context.Context, in searchArguments) (*results, error) {
	if in.Query == "" {
		return nil, errNoQuery
	}
	paths, err := s.confine(in.Paths...)
	if err != nil {
		return nil, err
	}
	flags := []string{"search", "--scope=" + cmp.Or(in.Scope, "file"), flag("files-with-matches", in.Files)}
	return s.objects(ctx, flags, append([]string{in.Query}, paths...), everything)
}

func flag(name string, on bool) string { return fmt.Sprintf("--%s=%t", name, on) }

type auditArguments struct {
	Within
	Since string `json:"since,omitempty" jsonschema:"only what is new since this git commit, such as HEAD"`
}

func (s *server) audit(ctx context.Context, in auditArguments) (*results, error) {
	paths, err := s.confine(in.Paths...)
	if err != nil {
		return nil, err
	}
	flags := []string{"audit"}
	if in.Since != "" {
		flags = append(flags, "--since="+in.Since)
	}
	return s.objects(ctx, flags, paths, everything)
}

// running returns the start of a command that runs tests, and its paths.
func (s *server) running(name string, in Tests) (flags, paths []string, err error) {
	if len(s.RunFlags) == 0 {
		return nil, nil, errRunningOff
	}
	flags = slices.Concat([]string{name}, s.RunFlags)
	if name != "explain" { // it takes no folder
		flags = append(flags, "--no-links")
	}
	if in.Query != "" {
		flags = append(flags, "--query="+in.Query)
	}
	paths, err = s.confine(in.Paths...)
	return flags, paths, err
}

type runArguments struct {
	Tests
	Changed bool `json:"changed,omitempty" jsonschema:"skip the tests whose last result still stands"`
}

func (s *server) run(ctx context.Context, in runArguments) (*results, error) {
	flags, paths, err := s.running("run", in.Tests)
	if err != nil {
		return nil, err
	}
	return s.objects(ctx, append(flags, flag("changed", in.Changed)), paths, func(test row, found *results) bool {
		found.count(fmt.Sprint(test["status"]), 1)
		return test["status"] != "PASS" && test["status"] != "XFAIL"
	})
}

func (s *server) explain(ctx context.Context, in Place) (*results, error) {
	flags, paths, err := s.running("explain", Tests{Within: Within{Paths: []string{in.Path}}})
	if err != nil {
		return nil, err
	}
	place, err := s.place(paths[0], in.Line)
	if err != nil {
		return nil, err
	}
	return s.objects(ctx, append(flags, flag("failures", in.Line == 0)), []string{place}, everything)
}

// place spells FILE[:LINE], unless a command could take that for another file, which confine has not seen.
func (s *server) place(path string, line int) (string, error) {
	place := fmt.Sprintf("%s:%d", path, line)
	_, missing := os.Lstat(filepath.Join(s.Folder, place))
	if missing == nil || regexp.MustCompile(`:[0-9]+:?$`).MatchString(path) {
		return "", fmt.Errorf("%s: a file's name that ends like a line number makes this ambiguous; rename that file", path)
	}
	if line == 0 {
		return path, nil
	}
	return place, nil
}

type updateArguments struct {
	Tests
	Add   bool `json:"add,omitempty" jsonschema:"also write checks for each function that has none"`
	Line  int  `json:"line,omitempty" jsonschema:"with add and one file, only for the function at this line"`
	Force bool `json:"force,omitempty" jsonschema:"accept a change that was refused as a likely bug"`
}

func (s *server) update(ctx context.Context, in updateArguments) (*results, error) {
	flags, paths, err := s.running("update", in.Tests)
	if err != nil {
		return nil, err
	}
	if in.Line != 0 && len(paths) != 1 {
		return nil, errNoPath
	}
	if in.Line != 0 {
		paths[0], err = s.place(paths[0], in.Line)
	}
	if err != nil {
		return nil, err
	}
	flags = append(flags, "--diff", flag("add", in.Add), flag("force", in.Force))
	return s.objects(ctx, flags, paths, func(object row, found *results) bool {
		if object["type"] != "test" {
			return false
		}
		found.count(fmt.Sprint(object["status"]), 1)
		delete(object, "edits") // the diff has them
		return object["diff"] != nil || object["refusal"] != nil
	})
}

type strengthArguments struct {
	Tests
	Since   string `json:"since,omitempty" jsonschema:"only the blocks that differ from this git commit, such as HEAD"`
	Tighten bool   `json:"tighten,omitempty" jsonschema:"return a diff with tighter checks"`
}

func (s *server) strength(ctx context.Context, in strengthArguments) (*results, error) {
	flags, paths, err := s.running("strength", in.Tests)
	if err != nil {
		return nil, err
	}
	if in.Since != "" {
		flags = append(flags, "--since="+in.Since)
	}
	if in.Tighten {
		return s.patch(ctx, flags, paths)
	}
	return s.objects(ctx, flags, paths, func(block row, found *results) bool {
		faults, _ := block["faults"].(float64)
		caught, _ := block["caught"].(float64)
		found.count("blocks", 1)
		found.count("faults", int(faults))
		found.count("caught", int(caught))
		return caught < faults || block["blind"] == true && block["meant"] != true
	})
}
