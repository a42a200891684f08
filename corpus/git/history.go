package git

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"litscope/corpus"
)

// A History knows which files of a folder differ from a commit. It is safe for concurrent use.
type History struct {
	root   string
	commit string // empty where all is new
	index  map[string]entry
	// before has, for each tracked file that differs, its path in the commit, or "" for a new one.
	before map[string]string
	// submodules are compared when first asked about, since one may be far larger than the tests beside it.
	submodules map[string]func() (*History, error)
}

// Since compares a corpus with the commit at which HEAD parted from ref.
func Since(ctx context.Context, c *corpus.Corpus, ref string) (*History, error) {
	base, err := run(ctx, c.Root, "merge-base", "--end-of-options", ref, "HEAD")
	if err != nil && (ref == "HEAD" || ref == "@") && hasNoCommit(ctx, c.Root) {
		return &History{}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("--since %s: %w; name a commit of this repository, and in a shallow clone fetch the history first", ref, err)
	}
	return compare(ctx, c.Root, strings.TrimSpace(string(base)))
}

// hasNoCommit reports whether HEAD names a branch that has not been born.
func hasNoCommit(ctx context.Context, folder string) bool {
	_, noBranch := run(ctx, folder, "symbolic-ref", "--quiet", "HEAD")
	_, noCommit := run(ctx, folder, "rev-parse", "--quiet", "--verify", "HEAD")
	return noBranch == nil && noCommit != nil
}

func compare(ctx context.Context, root, commit string) (*History, error) {
	h := &History{root: root, commit: commit, before: map[string]string{}, submodules: map[string]func() (*History, error){}}
	changed, err := run(ctx, root, "diff", "--name-status", "--find-renames", "--relative", "--no-ext-diff", "--ignore-submodules=dirty", "-z", commit, "--")
	if err != nil {
		return nil, err
	}
	for fields := strings.Split(string(changed), "\x00"); len(fields) > 2; fields = fields[2:] {
		switch status, path := fields[0][0], fields[1]; status {
		case 'A':
			h.before[path] = ""
		case 'R', 'C':
			h.before[fields[2]], fields = path, fields[1:]
		default:
			h.before[path] = path
		}
	}
	h.index, err = readIndex(ctx, root)
	for path, entry := range h.index {
		if entry.submodule {
			h.submodules[path] = sync.OnceValues(func() (*History, error) { return h.compareSubmodule(ctx, path) })
		}
	}
	return h, err
}

func (h *History) compareSubmodule(ctx context.Context, path string) (*History, error) {
	then, _ := h.pathThen(path)
	if then == "" {
		return &History{}, nil
	}
	commit, err := run(ctx, h.root, "rev-parse", "--verify", h.commit+":./"+then)
	if err != nil {
		return nil, err
	}
	inner, err := compare(ctx, filepath.Join(h.root, path), strings.TrimSpace(string(commit)))
	if err != nil {
		return nil, fmt.Errorf("%w; fetch the history of the submodule %s", err, path)
	}
	return inner, nil
}

// holder returns the history of the innermost submodule that holds a file, or else h, and the file's path there.
func (h *History) holder(path string) (*History, string, error) {
	for folder := corpus.Parent(path); folder != "" && len(h.submodules) > 0; folder = corpus.Parent(folder) {
		if open := h.submodules[folder]; open != nil {
			inner, err := open()
			if err != nil {
				return nil, "", err
			}
			return inner.holder(path[len(folder)+1:])
		}
	}
	return h, path, nil
}

// pathThen returns a file's path in the commit, or "" if it is new.
func (h *History) pathThen(path string) (then string, changed bool) {
	if then, changed := h.before[path]; changed {
		return then, true
	}
	entry, tracked := h.index[path]
	if !tracked {
		return "", true
	}
	return path, entry.assumed || entry.sparse // git has not looked at those
}

// Changed reports whether a file may differ from the commit. Without a history, all do.
func (h *History) Changed(path string) bool {
	if h == nil {
		return true
	}
	h, path, err := h.holder(path)
	if err != nil {
		return true // Text reports it
	}
	_, changed := h.pathThen(path)
	return changed
}

// Text returns what a file held in the commit, or nil if it is new.
func (h *History) Text(ctx context.Context, path string) ([]byte, error) {
	h, path, err := h.holder(path)
	if err != nil {
		return nil, err
	}
	then, _ := h.pathThen(path)
	if then == "" {
		return nil, nil
	}
	raw, err := run(ctx, h.root, "cat-file", "blob", h.commit+":./"+then)
	return corpus.Decode(raw), err
}
