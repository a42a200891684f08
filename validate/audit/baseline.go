package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"litscope/corpus"
	"litscope/corpus/git"
	"litscope/indexer"
)

// baselineVersion is that of the format in docs/audit.md. Every later release must go on reading it.
const baselineVersion = 1

// A Baseline is the findings that a project has accepted for now.
type Baseline struct {
	Version int              `json:"version"`
	Files   map[string]marks `json:"files"` // by the path from the baseline's folder

	path string
}

// OpenBaseline reads a baseline. With create, one that does not exist is empty.
func OpenBaseline(name string, create bool) (*Baseline, error) {
	path, err := realPath(name)
	var raw []byte
	if err == nil {
		raw, err = os.ReadFile(path)
	}
	b := &Baseline{path: path, Files: map[string]marks{}}
	switch absent := path != "" && errors.Is(err, fs.ErrNotExist); {
	case absent && create:
		return b, nil
	case absent:
		return nil, fmt.Errorf("%s: there is no such baseline; --update-baseline writes one", name)
	case err != nil:
		return nil, fmt.Errorf("%s: %s", name, corpus.NewProblem(name, err).Cause)
	}
	err = json.Unmarshal(corpus.Decode(raw), b)
	if b.Version > baselineVersion {
		return nil, fmt.Errorf("%s: the baseline has version %d, which needs a later litscope", name, b.Version)
	} else if err != nil {
		return nil, fmt.Errorf("%s: not a baseline: %w; repair it, or remove it and record another", name, err)
	} else if b.Version < 1 || b.Files == nil {
		return nil, fmt.Errorf(`%s: not a baseline: it lacks "version" or "files"; name another file`, name)
	}
	return b, nil
}

// realPath resolves the links in the path of a file that need not exist.
func realPath(name string) (string, error) {
	abs, err := filepath.Abs(name)
	if real, missing := filepath.EvalSymlinks(abs); err != nil || missing == nil {
		return real, err
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(abs))
	if err != nil {
		return "", err
	}
	return filepath.Join(folder, filepath.Base(abs)), nil
}

func (b *Baseline) key(abs string) string {
	if key, err := filepath.Rel(filepath.Dir(b.path), abs); err == nil {
		abs = key
	}
	return string([]rune(filepath.ToSlash(abs))) // as JSON will spell bytes that are no UTF-8
}

// Update replaces the entries of the files and rules that an audit judges, drops those of
// the selection's files that were deleted, and keeps the rest. It calls each with every report.
func (b *Baseline) Update(ctx context.Context, selection *indexer.Selection, request Request, each func(*Report)) error {
	options := Options{Select: request.Select, Ignore: request.Ignore}
	request.Baseline = nil
	request.onChosen = func(c *corpus.Corpus, path string) { b.forget(c, path, &options) }
	err := Stream(ctx, selection, request, func(report *Report) error {
		each(report)
		b.add(report)
		return nil
	})
	if err != nil {
		return err
	}
	return b.forgetDeleted(ctx, selection)
}

// forget drops what an audit of a file would record again.
func (b *Baseline) forget(c *corpus.Corpus, path string, options *Options) {
	key := b.key(c.Abs(path))
	if b.Files[key] == nil {
		return
	}
	inForce := options.inForce(c, path)
	maps.DeleteFunc(b.Files[key], func(name string, _ []string) bool {
		rule := RuleNamed(name)
		return rule != nil && inForce(rule)
	})
	if len(b.Files[key]) == 0 {
		delete(b.Files, key)
	}
}

func (b *Baseline) forgetDeleted(ctx context.Context, selection *indexer.Selection) error {
	targets := map[string]bool{}
	for _, target := range selection.Targets {
		targets[target.View.Corpus.Abs(target.Path)] = true
	}
	var checkouts git.Checkouts
	for key := range b.Files {
		abs := filepath.Join(filepath.Dir(b.path), filepath.FromSlash(key))
		_, err := os.Lstat(abs)
		if !corpus.Gone(err) || !slices.ContainsFunc(corpus.Ancestors(abs), func(above string) bool { return targets[above] }) {
			continue
		}
		leftOut, err := checkouts.LeavesOut(ctx, abs)
		if err != nil {
			return fmt.Errorf("the baseline is left as it was, since git can't say whether %s was deleted: %w", key, err)
		}
		if !leftOut {
			delete(b.Files, key)
		}
	}
	return nil
}

// add records the findings of a report.
func (b *Baseline) add(report *Report) {
	key := b.key(report.Corpus.Abs(report.Path))
	all := marksOf(report.Text, report.Findings)
	for rule, kept := range b.Files[key] {
		if all[rule] == nil {
			all[rule] = kept
		}
	}
	b.Files[key] = all
}

// Save writes the baseline, all or nothing.
func (b *Baseline) Save() error {
	b.Version = baselineVersion
	raw, err := json.MarshalIndent(b, "", " ")
	if err != nil {
		return err
	}
	return corpus.WriteFile(b.path, append(raw, '\n'))
}
