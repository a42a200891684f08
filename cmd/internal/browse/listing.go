package browse

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/store"
)

// A Listing is the files at or below a path.
type Listing struct {
	Path  string
	Files []corpus.File // sorted
}

// IsFile reports whether the path is that of a file.
func (l *Listing) IsFile() bool { return len(l.Files) == 1 && l.Files[0].Path == l.Path }

// List returns what the index covers at a path, or ErrNotFound.
func (v *Visit) List(ctx context.Context, path string) (*Listing, error) {
	path, err := v.confine(path)
	if err != nil {
		return nil, err
	}
	view, listing := v.target.View, &Listing{Path: path}
	err = view.Use(ctx, func() error {
		stale := slices.Sorted(slices.Values(view.Stale))
		listing.Files = nil
		return view.Index.Under(path, func(entry store.Entry) {
			if _, isStale := slices.BinarySearch(stale, entry.ID); !isStale {
				listing.Files = append(listing.Files, entry.File().File)
			}
		})
	})
	if err != nil {
		return nil, err
	}
	listing.Files = append(listing.Files, v.changed(path)...)
	if len(listing.Files) == 0 && path != v.Top {
		return nil, ErrNotFound
	}
	slices.SortStableFunc(listing.Files, func(a, b corpus.File) int { return strings.Compare(a.Path, b.Path) }) // quick on a few sorted runs
	return listing, nil
}

// changed returns the files at or below a path that the index has yet to take in, with the stamps that the watcher leaves out.
func (v *Visit) changed(path string) (files []corpus.File) {
	for _, file := range v.target.View.Files {
		if corpus.Within(file.Path, path) {
			if now, err := v.Corpus.Stat(file.Path); !corpus.Gone(err) {
				files = append(files, now)
			}
		}
	}
	return files
}

// Raw opens an indexed file.
func (v *Visit) Raw(ctx context.Context, path string) (*os.File, error) {
	listing, err := v.List(ctx, path)
	if err != nil {
		return nil, err
	} else if !listing.IsFile() {
		return nil, ErrNotFound
	}
	file, err := os.OpenInRoot(v.Corpus.Root, filepath.FromSlash(listing.Path))
	return file, unreadable(listing.Path, err)
}

// unreadable keeps the server's own paths out of a failure to read a file.
func unreadable(path string, err error) error {
	if _, aboutFile := errors.AsType[*os.PathError](err); !aboutFile {
		return err
	} else if corpus.Gone(err) {
		return ErrNotFound
	}
	return Refusal(path + ": " + corpus.NewProblem(path, err).Cause)
}
