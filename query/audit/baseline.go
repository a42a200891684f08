package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/corpus/source"
)

// baselineVersion is that of the format in docs/audit.md. Every later release must go on reading it.
const baselineVersion = 1

// A Baseline is the findings that a project has accepted for now.
type Baseline struct {
	Version int              `json:"version"`
	Files   map[string]marks `json:"files"` // by the path from the baseline's folder

	path string
}

// marks stand for the lines that findings cover, by rule. They do not depend on where a line is.
type marks map[string][]string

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
		return nil, fmt.Errorf("%s: not a baseline: %w", name, err)
	} else if b.Version < 1 || b.Files == nil {
		return nil, fmt.Errorf(`%s: not a baseline: it lacks "version" or "files"`, name)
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

// Forget drops what is recorded at or below an absolute path, for the rules that a request's flags leave on.
func (b *Baseline) Forget(abs string, request *Request) {
	target := &corpus.Corpus{Root: abs}
	for key, byRule := range b.Files {
		if _, inside := target.Rel(filepath.Join(filepath.Dir(b.path), filepath.FromSlash(key))); !inside {
			continue
		}
		maps.DeleteFunc(byRule, func(name string, _ []string) bool {
			rule := RuleNamed(name)
			return rule != nil && (len(request.Select) == 0 || rule.among(request.Select)) && !rule.among(request.Ignore)
		})
		if len(byRule) == 0 {
			delete(b.Files, key)
		}
	}
}

// Add records the findings of a report.
func (b *Baseline) Add(report *Report) {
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
	return replaceFile(b.path, append(raw, '\n'))
}

func marksOf(text []byte, findings []Finding) marks {
	all, lines := marks{}, source.NewLines(text)
	for _, finding := range findings {
		for _, line := range finding.Lines {
			all[finding.Rule] = append(all[finding.Rule], markOf(lines.Span(line).In(text)))
		}
	}
	for _, list := range all {
		slices.Sort(list)
	}
	return all
}

func markOf(line []byte) string {
	words := bytes.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' })
	return fmt.Sprintf("%016x", xxhash.Sum64(bytes.Join(words, []byte(" "))))
}

// subtract drops the findings all of whose lines are marked. Each mark excuses one line.
func (m marks) subtract(text []byte, findings []Finding) []Finding {
	if len(m) == 0 {
		return findings
	}
	left, lines := map[[2]string]int{}, source.NewLines(text)
	for rule, list := range m {
		for _, mark := range list {
			left[[2]string{rule, mark}]++
		}
	}
	return slices.DeleteFunc(findings, func(finding Finding) bool {
		known := true
		for _, line := range finding.Lines {
			key := [2]string{finding.Rule, markOf(lines.Span(line).In(text))}
			left[key]--
			known = known && left[key] >= 0
		}
		return known
	})
}
