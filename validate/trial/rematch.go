package trial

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

	"litscope/filecheck/syntax"
	"litscope/store/results"
	"litscope/validate/execute"
	"litscope/validate/explain"
)

// A keptCall is a call of the last run that read the file. All versions of the text share it.
type keptCall struct {
	*results.Call
	options syntax.Options
	held    atomic.Uint64 // the digest of the directives that last met its output
}

// Outputs are the calls of a run that read one file, with what the tools printed.
type Outputs []*keptCall

// NewOutputs leaves out each call that must come out like an earlier one, as when two RUN lines reach one output.
func NewOutputs(all []results.Call, path string) (calls Outputs) {
	for i := range all {
		ran := &all[i]
		options, err := syntax.ParseOptions(ran.Options, ran.Args)
		if err == nil && ran.File == path && !slices.ContainsFunc(calls, func(other *keptCall) bool {
			return other.Part == ran.Part && other.Negated == ran.Negated && slices.Equal(other.Args, ran.Args) &&
				other.Options == ran.Options && bytes.Equal(other.Input, ran.Input)
		}) {
			calls = append(calls, &keptCall{Call: ran, options: options})
		}
	}
	return calls
}

// digestDirectives stands for all in a text that decides a call's verdict, and is far cheaper than a match.
func digestDirectives(options *syntax.Options, text []byte, withLines bool) uint64 {
	digest, record := xxhash.New(), []byte(nil)
	for directive := range options.Finder().All(text) {
		record = append(record[:0], directive.Span().In(text)...)
		if withLines || bytes.Contains(record, []byte("@LINE")) {
			record = binary.AppendUvarint(record, uint64(directive.Line))
		}
		record = append(record, '\n')
		_, _ = digest.Write(record)
	}
	return digest.Sum64()
}

// A Rematch is some outputs and one text of their check file. Each call is matched
// when first asked for, and starts no tool. It is safe for concurrent use.
type Rematch struct {
	text  []byte
	calls []*rematch
}

type rematch struct {
	*keptCall
	checks *execute.CheckFile

	mutex sync.Mutex
	call  *explain.Call
	err   error // its output was too large to keep, or its part has gone
}

// Against pairs the outputs with a text, which must not change.
func (o Outputs) Against(text []byte) *Rematch {
	checks := execute.NewCheckFile(text)
	r := &Rematch{text: text}
	for _, kept := range o {
		r.calls = append(r.calls, &rematch{keptCall: kept, checks: checks})
	}
	return r
}

func (m *rematch) get(ctx context.Context) (*explain.Call, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.call != nil || m.err != nil {
		return m.call, m.err
	}
	call, err := explain.Match(ctx, m.Call, m.checks)
	if ctx.Err() == nil {
		m.call, m.err = call, err
	}
	return call, err
}

// All returns the calls that can be matched. Its only error, as for Failing and Reading, is the context's.
func (r *Rematch) All(ctx context.Context) ([]*explain.Call, error) {
	return r.Reading(ctx, func([]string) bool { return true })
}

// Reading returns the calls whose prefixes are wanted.
func (r *Rematch) Reading(ctx context.Context, wanted func(prefixes []string) bool) ([]*explain.Call, error) {
	return gather(ctx, r.calls, func(m *rematch) *explain.Call {
		if !wanted(m.options.PrefixNames()) {
			return nil
		}
		call, _ := m.get(ctx)
		return call
	})
}

// Failing returns the calls that the text does not meet. Since an edit seldom touches
// the directives of all, it matches only those whose own have changed since they last held.
func (r *Rematch) Failing(ctx context.Context) ([]*explain.Call, error) {
	return gather(ctx, r.calls, func(m *rematch) *explain.Call {
		if m.Negated || ctx.Err() != nil {
			return nil
		}
		digest := digestDirectives(&m.options, r.text, m.Part != "")
		if m.held.Load() == digest {
			return nil
		}
		call, _ := m.get(ctx)
		if call != nil && call.Holds {
			m.held.Store(digest)
			return nil
		}
		return call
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
			Ahead(picks[i])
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

// Ahead works out a sync.OnceValue, in a goroutine that no panic must end. Whoever
// asks for the value then gets the panic, and may survive it.
func Ahead[T any](once func() T) {
	defer func() { _ = recover() }()
	once()
}
