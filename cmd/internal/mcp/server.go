// Package mcp serves coding agents over the Model Context Protocol.
//
// Most tools start this same program with --format=json and page what it prints, so they cannot
// differ from the commands. None writes a test, and none leaves the folder that is served.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
)

// Options say what to serve.
type Options struct {
	Version string
	Program string // litscope itself
	Folder  string // absolute, with no symbolic link in it
	Index   indexer.Options
	Request query.Request // starts each search in this process
	// RunFlags are passed to each command that runs tests. Without any, none is run.
	RunFlags []string
}

const instructions = `litscope knows the lit and FileCheck tests in this folder. Prefer it to grep and to reading whole tests.
To add a test: find_examples, show_block, write the RUN line and the input yourself, then update with add, apply the diff,
and strength with tighten. No tool writes a file: apply diffs with "git apply" or by hand. Paths start at the served folder.
A reply is one page of results; to get the next, call the same tool with only its cursor.`

type server struct {
	Options
	pages pager
}

// Serve answers one client until it leaves.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := &server{Options: options}
	server := sdk.NewServer(&sdk.Implementation{Name: "litscope", Version: options.Version}, &sdk.ServerOptions{Instructions: instructions})
	s.addTools(server)
	return server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}})
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// Paging is in every tool's arguments.
type Paging struct {
	Cursor string `json:"cursor,omitempty" jsonschema:"from an earlier reply, to get its next page"`
}

func (p Paging) cursor() string { return p.Cursor }

// offer adds a tool, whose results are worked out once and then paged.
func offer[In interface{ cursor() string }](s *server, server *sdk.Server, tool sdk.Tool, work func(context.Context, In) (*results, error)) {
	sdk.AddTool(server, &tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Reply, error) {
		if in.cursor() != "" {
			reply, err := s.pages.next(in.cursor())
			return nil, reply, err
		}
		found, err := work(ctx, in)
		if err != nil {
			return nil, Reply{}, err
		}
		return nil, s.pages.first(found), nil
	})
}

var errRunningOff = errors.New("running tests is off; the user can turn it on by starting the server with --bin DIR or --build DIR")

// confine returns the real place of each path, from the served folder. It refuses all that a search of that folder would not reach.
func (s *server) confine(paths ...string) ([]string, error) {
	served := &corpus.Corpus{Root: s.Folder}
	c, top, err := indexer.Locate(s.Folder, ".")
	if err != nil {
		return nil, err
	}
	var confined []string
	for _, path := range paths {
		refusal := fmt.Errorf("%s is not among the served files; paths start at %s", path, s.Folder)
		own, inOwn, err := indexer.Locate(s.Folder, path)
		if err != nil {
			return nil, refusal // why would tell what lies outside
		}
		abs := own.Abs(inOwn)
		inCorpus, _ := c.Rel(abs)
		below, inside := served.Rel(abs)
		_, notFile := c.Stat(inCorpus)
		if !inside || !(&corpus.Walker{Corpus: c}).ReachesFrom(top, inCorpus, notFile != nil) {
			return nil, refusal
		}
		confined = append(confined, filepath.Clean(below))
	}
	return confined, nil
}
