// Package git asks git which files of a corpus it tracks, and what they held at a commit.
package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// run starts git in a folder, and returns what it prints.
func run(ctx context.Context, folder string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-C", folder}, args...)...)
	// In a hook, git sets these for the top of its own work tree, which need not be this folder.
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

// An entry is how git's index has a path.
type entry struct {
	submodule bool
	sparse    bool // a sparse checkout leaves it out, or git was told to act so
	assumed   bool // git was told that it does not change
}

// readIndex returns the entries at or below a folder, by their paths from it.
func readIndex(ctx context.Context, folder string) (map[string]entry, error) {
	out, err := run(ctx, folder, "ls-files", "-z", "-v", "--stage")
	entries := map[string]entry{}
	for record := range strings.SplitSeq(string(out), "\x00") {
		if head, path, found := strings.Cut(record, "\t"); found { // as in "H 100644 OBJECT 0\tPATH"
			tag, mode := head[0], head[2:]
			entries[path] = entry{submodule: strings.HasPrefix(mode, "160000"), sparse: tag == 'S' || tag == 's', assumed: tag >= 'a'}
		}
	}
	return entries, err
}

// tracksFiles reports whether the repository at top may have an index. One to which nothing was ever added has none.
func tracksFiles(top string) bool {
	if info, err := os.Stat(filepath.Join(top, ".git")); err == nil && !info.IsDir() {
		return true // a worktree or a submodule has its index elsewhere
	}
	_, err := os.Stat(filepath.Join(top, ".git", "index"))
	return err == nil
}
