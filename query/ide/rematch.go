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
func keptCalls(all []run.Call, path string) (calls []*keptCall) {
	for i := range all {
		ran := &all[i]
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

// A rematch is one kept call, to be matched with one text when first asked for.
type rematch struct {
	*keptCall
	checks *run.CheckFile

	mutex sync.Mutex
	done  bool
	call  *explain.Call // nil if its output was too large to keep, or its part has gone
}

func newRematches(calls []*keptCall, text []byte) []*rematch {
	checks, rematches := run.NewCheckFile(text), make([]*rematch, len(calls))
	for i, kept := range calls {
		rematches[i] = &rematch{keptCall: kept, checks: checks}
	}
	return rematches
}

func (m *rematch) get(ctx context.Context) *explain.Call {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !m.done && ctx.Err() == nil {
		m.call, _ = explain.Match(ctx, m.Call, m.checks)
		m.done = m.call != nil || ctx.Err() == nil
	}
	return m.call
}

// Rematch matches the document with those of some kept calls that read it, once for all that are alike.
// Its only error is the context's.
func (d *Document) Rematch(ctx context.Context, calls []run.Call) ([]*explain.Call, error) {
	return gather(ctx, newRematches(keptCalls(calls, d.Test.Path), d.Test.Text), func(m *rematch) *explain.Call { return m.get(ctx) })
}

// failing returns the kept calls that the text does not meet. Since an edit seldom
// touches the directives of all, it matches only those whose own have changed.
func (d *Document) failing(ctx context.Context) ([]*explain.Call, error) {
	return gather(ctx, d.rematches(), func(m *rematch) *explain.Call {
		if m.Negated || ctx.Err() != nil {
			return nil
		}
		digest := m.digest(d.Test.Text)
		if m.held.Load() == digest {
			return nil
		}
		call := m.get(ctx)
		if call != nil && call.Holds {
			m.held.Store(digest)
			return nil
		}
		return call
	})
}

// reading returns the kept calls that read any of some directives.
func (d *Document) reading(ctx context.Context, directives []corpus.Directive) ([]*explain.Call, error) {
	return gather(ctx, d.rematches(), func(m *rematch) *explain.Call {
		prefixes := m.options.PrefixNames()
		for i := range directives {
			if slices.Contains(prefixes, string(directives[i].Prefix.In(d.Test.Text))) {
				return m.get(ctx)
			}
		}
		return nil
	})
}

// gather returns the calls that pick, in parallel, makes of some rematches.
func gather(ctx context.Context, rematches []*rematch, pick func(*rematch) *explain.Call) (calls []*explain.Call, err error) {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	picks := make([]func() *explain.Call, len(rematches))
	for i, m := range rematches {
		picks[i] = sync.OnceValue(func() *explain.Call { return pick(m) })
		workers.Go(func() error {
			ahead(picks[i])
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	for _, picked := range picks {
		if call := picked(); call != nil {
			calls = append(calls, call)
		}
	}
	return calls, nil
}

// ahead works out a sync.OnceValue, in a goroutine that no panic must end. Whoever
// asks for the value then gets the panic, and may survive it.
func ahead[T any](once func() T) {
	defer func() { _ = recover() }()
	once()
}
