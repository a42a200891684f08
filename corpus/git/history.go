// Package git asks git what a corpus held at a commit.
package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"litscope/corpus"
)

// A History knows which files of a corpus differ from a commit.
type History struct {
	root, commit string
	// before has, for each such file, its path in the commit, or "" for a new one.
	before map[string]string
}

// Since compares a corpus with the commit at which HEAD parted from ref.
func Since(ctx context.Context, c *corpus.Corpus, ref string) (*History, error) {
	h := &History{root: c.Root, before: map[string]string{}}
	base, err := h.git(ctx, "merge-base", "--end-of-options", ref, "HEAD")
	if err != nil {
		return nil, fmt.Errorf("--since %s: %w; name a commit of this repository, and in a shallow clone fetch the history first", ref, err)
	}
	h.commit = strings.TrimSpace(string(base))
	changed, err := h.git(ctx, "diff", "--name-status", "--find-renames", "--relative", "--no-ext-diff", "-z", h.commit, "--")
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
	untracked, err := h.git(ctx, "ls-files", "--others", "--exclude-standard", "-z")
	for path := range strings.SplitSeq(string(untracked), "\x00") {
		h.before[path] = ""
	}
	return h, err
}

// Changed reports whether a file differs from the commit. Without a history, all do.
func (h *History) Changed(path string) bool {
	if h == nil {
		return true
	}
	_, changed := h.before[path]
	return changed
}

func (h *History) git(ctx context.Context, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-C", h.root}, args...)...)
	// In a hook, git sets these for the top of its own work tree, which need not be the corpus's root.
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	var complaint bytes.Buffer
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		first, _, _ := strings.Cut(complaint.String(), "\n")
		return nil, fmt.Errorf("git %s: %s", args[0], cmp.Or(first, err.Error()))
	}
	return out, nil
}

// Text returns what a changed file held in the commit.
func (h *History) Text(ctx context.Context, path string) ([]byte, error) {
	if h.before[path] == "" {
		return nil, nil
	}
	raw, err := h.git(ctx, "cat-file", "blob", h.commit+":./"+h.before[path])
	return corpus.Decode(raw), err
}
