package corpus

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// OnlyIgnored reports whether nothing but an ignore file could keep the walk of
// a folder from a path in it: no name on the way is hidden, or excluded by the settings.
func (c *Corpus) OnlyIgnored(folder, path string, isFolder bool) bool {
	for ; len(path) > len(folder); path, isFolder = Parent(path), true {
		if isHidden(path) || !c.Settings.admits(path, isFolder) {
			return false
		}
	}
	return true
}

// An Emptiness says why the walk of a folder finds no file.
type Emptiness struct {
	Cause string
	// Filtered says that there are files to see, which the settings or an ignore file leave out.
	Filtered bool
}

// WhyEmpty returns nil if the walk of a folder finds a file, or a problem to report.
func (c *Corpus) WhyEmpty(folder string) *Emptiness {
	w := Walker{Corpus: c, Limit: 1}
	listing := w.Walk(folder)
	if len(listing.Files)+len(listing.Problems) > 0 {
		return nil
	}
	visible := slices.IndexFunc(listing.Skipped, func(entry string) bool { return !isHidden(strings.TrimSuffix(entry, "/")) })
	if visible < 0 {
		return &Emptiness{Cause: "it holds no file, or only hidden ones and symbolic links"}
	}
	entry, isFolder := strings.CutSuffix(listing.Skipped[visible], "/")
	return &Emptiness{Cause: w.whySkipped(entry, isFolder), Filtered: true}
}

func (w *Walker) whySkipped(entry string, isFolder bool) string {
	c := w.Corpus
	rules := w.rulesDownTo(c.Abs(Parent(entry)))
	decider, file := rules.decider(filepath.ToSlash(c.Abs(entry)), isFolder)
	if decider.inclusion() == Excluded {
		return fmt.Sprintf("the pattern %s in %s leaves out files such as %s", decider.written, file.path, entry)
	}
	key := "include"
	if withoutInclude := (Settings{Exclude: c.Settings.Exclude}); !withoutInclude.admits(entry, isFolder) {
		key = "exclude"
	}
	return fmt.Sprintf("%s in %s leaves out files such as %s", key, c.Abs(SettingsFile), entry)
}
