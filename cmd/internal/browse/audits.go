package browse

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/query"
	"litscope/store"
	"litscope/validate/audit"
)

// quickToAudit is how much text is audited before a person would rather see the page without its findings.
const quickToAudit = 12 << 20

// maxExcerpt is how many bytes of a finding's line are kept.
const maxExcerpt = 300

// A Finding is the audit's, with the start of its line.
type Finding struct {
	Path     string
	Line     int
	Rule     string
	Severity audit.Severity
	Message  string
	Excerpt  query.Line // its one hit is what the finding points at
}

// An audited is what one file was found to hold. It is never changed.
type audited struct {
	// basis stands for the file, the tests that read it and the settings. Surroundings
	// stands for all the corpus, and counts only if a rule asked about that.
	basis, surroundings corpus.Stamp
	askedAround         bool

	isTest   bool
	findings []Finding
	problem  string // why it could not be read
}

// An auditCache spares a visit the files that cannot have other findings than before.
type auditCache struct {
	sync.Mutex
	files map[string]*audited
}

// combine returns a stamp that changes with any of its parts, and is unsettled if one of them is.
func combine(stamp corpus.Stamp, files ...corpus.File) corpus.Stamp {
	for _, file := range files {
		if stamp == corpus.Unsettled || file.Stamp == corpus.Unsettled {
			return corpus.Unsettled
		}
		stamp = (stamp*0x9E3779B97F4A7C15 + corpus.Stamp(xxhash.Sum64String(file.Path))) ^ file.Stamp
	}
	return stamp
}

func stampOf(values ...any) corpus.Stamp {
	return corpus.Stamp(xxhash.Sum64(fmt.Appendf(nil, "%#v", values)))
}

// audits returns what each file of a listing holds. Unless patient, it returns nil rather than take long.
func (v *Visit) audits(ctx context.Context, listing *Listing, patient bool) ([]*audited, error) {
	if err := audit.CheckSettings(v.Corpus); err != nil {
		return nil, err
	}
	readers, err := v.target.Readers(ctx)
	if err != nil {
		return nil, err
	}
	view, settings := v.target.View, stampOf(v.Corpus.Root, v.Corpus.Settings.Tests)
	surroundings := combine(stampOf(view.Index.ID(), view.Stale), v.changed("")...)
	results, due, weight := make([]*audited, len(listing.Files)), map[string]*audited{}, int64(0)
	cache := &v.site.audits
	cache.Lock()
	for i, file := range listing.Files {
		basis := combine(settings, corpus.File{Stamp: audit.Basis(v.Corpus, file, readers)})
		if results[i] = cache.files[file.Path]; !results[i].stands(basis, surroundings) {
			results[i] = &audited{basis: basis, surroundings: surroundings}
			due[file.Path], weight = results[i], weight+store.Weight(file)
		}
		if !patient && weight > quickToAudit {
			cache.Unlock()
			return nil, nil
		}
	}
	if cache.files == nil || listing.Path == v.Top && len(cache.files) > len(results) {
		cache.files = make(map[string]*audited, len(results)) // forget the files that have gone
		for i, file := range listing.Files {
			if due[file.Path] == nil {
				cache.files[file.Path] = results[i]
			}
		}
	}
	cache.Unlock()
	if len(due) > 0 {
		err = v.audit(ctx, listing.Path, due)
	}
	return results, err
}

func (a *audited) stands(basis, surroundings corpus.Stamp) bool {
	return a != nil && a.basis.Same(basis) && (!a.askedAround || a.surroundings.Same(surroundings))
}

// audit fills in the files that are due. It keeps each as it goes, so that a visit that is cut short is not wasted.
func (v *Visit) audit(ctx context.Context, folder string, due map[string]*audited) error {
	plan, err := query.NewPlan(ctx, v.narrowed(folder), query.Request{Tests: true})
	if err != nil {
		return err
	}
	plan.Keep(func(_ *indexer.Target, file corpus.File) bool { return due[file.Path] != nil })
	facts := audit.NewFacts(ctx, v.Corpus, v.site.Options)
	keep := func(path string) {
		v.site.audits.Lock()
		defer v.site.audits.Unlock()
		v.site.audits.files[path] = due[path]
	}
	var askedAround []string
	fill := func(file *query.File) (string, bool) {
		if file.Err != nil { // not kept, as the cause may pass
			due[file.Path].problem = corpus.NewProblem(file.Path, file.Err).Cause
			return "", false
		}
		due[file.Path].fill(v.Corpus, file.Test, facts)
		return file.Path, true
	}
	for path, err := range query.Collect(ctx, plan, fill) {
		switch {
		case err != nil:
			return errors.Join(err, facts.Close())
		case due[path].askedAround:
			askedAround = append(askedAround, path)
		default:
			keep(path)
		}
	}
	err = facts.Close() // rules keep quiet where the facts fail them, which only closing tells
	if err != nil {
		return err
	}
	for _, path := range askedAround {
		keep(path)
	}
	return nil
}

func (a *audited) fill(c *corpus.Corpus, test *corpus.Test, facts *audit.Facts) {
	a.isTest = test.Role().Runs
	for _, found := range audit.Test(c, test, audit.Options{Facts: facts, OnFact: func() { a.askedAround = true }}) {
		line := source.LineAround(test.Text, found.Span.Start)
		text := bytes.TrimSuffix(line.In(test.Text), []byte{'\r'})
		excerpt := query.Line{Number: found.Line, Text: bytes.Clone(text[:min(len(text), maxExcerpt)])}
		if end := found.Span.End - line.Start; end <= len(excerpt.Text) {
			excerpt.Hits = []query.Hit{{Span: source.Span{Start: found.Span.Start - line.Start, End: end}}}
		}
		a.findings = append(a.findings, Finding{test.Path, found.Line, found.Rule, found.Severity, found.Message, excerpt})
	}
}
