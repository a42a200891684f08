package corpus

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// folderNames are the names in a folder. A folder's ends in a slash, so that the names sort as the paths below them do.
type folderNames struct {
	names      []string
	allRegular bool // those with no slash are all files; known only from a real listing
}

func listFolder(dir *folder) (folderNames, error) {
	entries, err := dir.entries()
	listed := folderNames{names: make([]string, len(entries)), allRegular: true}
	for i, entry := range entries {
		listed.names[i] = markFolder(entry.Name(), entry.IsDir())
		listed.allRegular = listed.allRegular && (entry.IsDir() || entry.Type().IsRegular())
	}
	slices.Sort(listed.names)
	return listed, err
}

// Listings are the names that folders had at earlier walks. They spare a walk the listing of each
// folder whose stamp has not changed, on the file systems that are known to change it with any name.
// They say nothing of the files' contents. They are safe for concurrent use.
type Listings struct {
	known map[string]keptListing // by folder; never changed

	mutex   sync.Mutex
	visited []string
	fresh   map[string]keptListing
}

type keptListing struct {
	stamp Stamp
	names string // each ends in a NUL
}

// DecodeListings reads what Encode gave. Nothing is a good start.
func DecodeListings(encoded []byte) *Listings {
	l := &Listings{known: map[string]keptListing{}, fresh: map[string]keptListing{}}
	for record := range strings.SplitAfterSeq(string(encoded), "\x00\x00") { // no name is empty
		digits, rest, _ := strings.Cut(record, "/")
		path, names, found := strings.Cut(rest, "\x00")
		stamp, err := strconv.ParseUint(digits, 16, 64)
		if found && err == nil {
			l.known[path] = keptListing{Stamp(stamp), strings.TrimSuffix(names, "\x00")}
		}
	}
	return l
}

// WorthKeeping reports whether the walks have listed enough folders to pay for an Encode.
func (l *Listings) WorthKeeping() bool { return len(l.fresh) > len(l.visited)/16 }

// Encode returns the listings after walks of some paths. Folders below those that were not met are gone.
func (l *Listings) Encode(walked []string) (encoded []byte) {
	all := maps.Clone(l.known)
	maps.DeleteFunc(all, func(path string, _ keptListing) bool {
		return slices.ContainsFunc(walked, func(top string) bool { return Within(path, top) })
	})
	for _, path := range l.visited {
		all[path] = l.known[path]
	}
	maps.Copy(all, l.fresh)
	for path, kept := range all {
		encoded = fmt.Appendf(encoded, "%x/%s\x00%s\x00", uint64(kept.stamp), path, kept.names)
	}
	return encoded
}

// list returns the names in the open folder at a path.
func (l *Listings) list(dir *folder, path string) (folderNames, error) {
	if l == nil {
		return listFolder(dir)
	}
	stamp := dir.stamp() // before the listing, so that a change during it shows
	l.mutex.Lock()
	l.visited = append(l.visited, path)
	l.mutex.Unlock()
	kept := l.known[path]
	if kept.stamp.Same(stamp) {
		names := strings.Split(kept.names, "\x00")
		return folderNames{names: names[:len(names)-1]}, nil
	}
	listed, err := listFolder(dir)
	if err != nil || stamp == Unsettled || !dir.stampsItsNames() {
		return listed, err
	}
	kept = keptListing{stamp, strings.Join(append(listed.names, ""), "\x00")}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.fresh[path] = kept
	return listed, nil
}
