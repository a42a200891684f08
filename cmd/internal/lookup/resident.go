package lookup

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"litscope/cmd/internal/relay"
	"litscope/cmd/internal/relay/serve"
	"litscope/cmd/internal/render"
	"litscope/corpus"
	"litscope/indexer"
	"litscope/query"
)

// Relayed are the commands that a watcher runs for callers, by name. A program adds those that only it links.
var Relayed = map[string]func() *cobra.Command{}

// isResident says that this process is a watcher.
var isResident bool

// Watch runs the watcher of the corpus at root, as indexer.Watch does, and answers look-ups for callers meanwhile.
func Watch(ctx context.Context, root string, idle time.Duration, listening func()) error {
	isResident, Relayed["refs"], Relayed["defs"] = true, Refs, Defs
	wait := func() {}
	defer func() { wait() }()
	return indexer.Watch(ctx, root, idle, func(resident *indexer.Resident) (stop func()) {
		stop, wait = serve.Start(ctx, root, func(ctx context.Context, call *serve.Call) (int, bool) { return answer(ctx, resident, call) })
		listening()
		return stop
	})
}

// A caller is the process for which a watcher runs a command.
type caller struct {
	dir      string
	resident *indexer.Resident
}

type callerKey struct{}

// callerOf returns nil for a command that runs in its own process.
func callerOf(command *cobra.Command) *caller {
	if command.Context() == nil {
		return nil
	}
	c, _ := command.Context().Value(callerKey{}).(*caller)
	return c
}

// answer runs the very command that the caller would. On any error it declines, and the caller then meets that error itself.
func answer(ctx context.Context, resident *indexer.Resident, call *serve.Call) (status int, answered bool) {
	name, args := call.Program, call.Args
	if name == "litscope" && len(args) > 0 {
		name, args = args[0], args[1:]
	}
	if Relayed[name] == nil || len(args) == 0 || isCobras(args[0]) {
		return 0, false
	}
	command := Relayed[name]()
	if call.Program != name {
		(&cobra.Command{Use: call.Program}).AddCommand(command)
	}
	command.SetContext(context.WithValue(ctx, callerKey{}, &caller{call.Dir, resident}))
	stream := func(to io.Writer, terminal relay.Trait) io.Writer {
		return render.Relayed{Writer: to, Terminal: call.Traits&terminal != 0, NoColor: call.Traits&relay.NoColor != 0}
	}
	command.SetOut(stream(call.Stdout, relay.OutputIsTerminal))
	command.SetErr(stream(call.Stderr, relay.ErrorIsTerminal))
	if command.ParseFlags(args) != nil || command.ValidateArgs(command.Flags().Args()) != nil {
		return 0, false
	}
	err := command.RunE(command, command.Flags().Args())
	return conclude(command, err), err == nil || errors.Is(err, No)
}

// isCobras reports whether a first argument may be one of the commands that cobra adds.
func isCobras(arg string) bool {
	return strings.HasPrefix(arg, cobra.ShellCompRequestCmd) || slices.Contains([]string{"help", "completion"}, arg)
}

var errForCaller = errors.New("this search is for the caller's own process")

// leaveResultsToCaller makes a search fail that needs the ranking or a kept run. Those have files of
// their own, and whether a run is current can depend on the process that asks.
func leaveResultsToCaller(request *query.Request) {
	outputs := request.Outputs
	request.Rank, request.Statuses = nil, nil
	if outputs == nil {
		return
	}
	request.Outputs = func(c *corpus.Corpus) (*query.Kept, error) {
		kept, err := outputs(c)
		if err == nil && len(kept.Paths) > 0 {
			return nil, errForCaller
		}
		return kept, err
	}
}

// differsByProcess reports whether a PATH, such as /dev/fd/3, may name another file here than for the caller.
func differsByProcess(path string) bool {
	path = filepath.Clean(path)
	return strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/dev/fd") || strings.HasPrefix(path, "/dev/std")
}

// mostRelayedFiles bounds any search but one for a name. A longer one may
// parse each file, and is for the caller, which runs under its own limits.
const mostRelayedFiles = 1500
