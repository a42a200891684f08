package ide

import (
	"bytes"
	"context"
	"encoding/binary"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"litscope/corpus"
	"litscope/corpus/check"
	"litscope/corpus/run"
	"litscope/query/explain"
)

// A keptCall is a call of the last run that read the file. All versions of the text share it.
type keptCall struct {
	*run.Call
	options check.Options
	held    atomic.Uint64 // the digest of the directives that last met its output
}

// keptCalls leaves out each call that must come out like an earlier one, as when two RUN lines reach one output.
func keptCalls(result *run.Result, path string) (calls []*keptCall) {
	for i := range result.Calls {
		ran := &result.Calls[i]
		options, err := check.ParseOptions(ran.Options, ran.Args)
		if err == nil && ran.File == path && !slices.ContainsFunc(calls, func(other *keptCall) bool {
			return other.Part == ran.Part && other.Negated == ran.Negated && slices.Equal(other.Args, ran.Args) &&
				other.Options == ran.Options && bytes.Equal(other.Input, ran.Input)
		}) {
			calls = append(calls, &keptCall{Call: ran, options: options})
		}
	}
	return calls
}

// digest stands for all in a text that decides the call's verdict, and is far cheaper than a match.
func (k *keptCall) digest(text []byte) uint64 {
	digest, record := xxhash.New(), []byte(nil)
	for directive := range k.options.Finder().All(text) {
		record = append(record[:0], directive.Span().In(text)...)
		if k.Part != "" || bytes.Contains(record, []byte("@LINE")) {
			record = binary.AppendUvarint(record, uint64(directive.Line))
		}
		record = append(record, '\n')
		_, _ = digest.Write(record)
	}
	return digest.Sum64()
}

// A rematch is one kept call, matched with one text.
type rematch struct {
	sync.Mutex
	done bool
	call *explain.Call // nil if its output was too large to keep, or its part has gone
}

func (m *rematch) get(ctx context.Context, kept *keptCall, text []byte) *explain.Call {
	m.Lock()
	defer m.Unlock()
	if !m.done {
		m.call, _ = explain.Match(ctx, kept.Call, text)
		m.done = ctx.Err() == nil
	}
	return m.call
}

// failing returns the kept calls that the text does not meet. Since an edit seldom
// touches the directives of all, it matches only those whose own have changed.
func (d *Document) failing(ctx context.Context) ([]*explain.Call, error) {
	return d.eachKept(ctx, func(kept *keptCall, m *rematch) *explain.Call {
		digest := kept.digest(d.Test.Text)
		if kept.Negated || kept.held.Load() == digest {
			return nil
		}
		call := m.get(ctx, kept, d.Test.Text)
		if call != nil && call.Holds {
			kept.held.Store(digest)
			return nil
		}
		return call
	})
}

// reading returns the kept calls that read any of some directives.
func (d *Document) reading(ctx context.Context, directives []corpus.Directive) ([]*explain.Call, error) {
	return d.eachKept(ctx, func(kept *keptCall, m *rematch) *explain.Call {
		prefixes := kept.options.PrefixNames()
		for i := range directives {
			if slices.Contains(prefixes, string(directives[i].Prefix.In(d.Test.Text))) {
				return m.get(ctx, kept, d.Test.Text)
			}
		}
		return nil
	})
}

// eachKept gathers, in parallel, what pick makes of each kept call, unless the tools would
// no longer print what was kept. It starts none of them, and its only error is the context's.
func (d *Document) eachKept(ctx context.Context, pick func(*keptCall, *rematch) *explain.Call) ([]*explain.Call, error) {
	if !d.keptOutputStands() {
		return nil, nil
	}
	calls, panics := make([]*explain.Call, len(d.rematches)), make([]any, len(d.rematches))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, kept := range d.around.calls {
		workers.Go(func() error {
			defer func() { panics[i] = recover() }()
			calls[i] = pick(kept, &d.rematches[i])
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	for _, cause := range panics {
		if cause != nil {
			panic(cause) // in the goroutine of the caller, who may survive it
		}
	}
	return slices.DeleteFunc(calls, func(call *explain.Call) bool { return call == nil }), nil
}
