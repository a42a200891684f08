package execute

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// laySubstitutes writes out the replaced texts. The observer hands them to the tools, under the files' own names.
func (r *runner) laySubstitutes() (remove func(), err error) {
	if len(r.Replaced) == 0 {
		return func() {}, nil
	}
	folder, remove, err := makeScratch()
	if err != nil {
		return nil, err
	}
	r.recorder.disregard(folder)
	for path, content := range r.Replaced {
		original, err := os.Stat(r.Corpus.Abs(path))
		if err != nil {
			continue
		}
		file := filepath.Join(folder, strconv.Itoa(len(r.recorder.substitutes)), filepath.Base(r.Corpus.Abs(path)))
		err = os.Mkdir(filepath.Dir(file), 0o700)
		if err == nil {
			err = os.WriteFile(file, content, original.Mode().Perm())
		}
		if err != nil {
			remove()
			return nil, noScratch(err)
		}
		r.recorder.substitutes = append(r.recorder.substitutes, substitute{original, file})
	}
	return remove, nil
}

// substituteFor returns the file to open in place of one that may be replaced.
func (r *runner) substituteFor(abs string) string {
	if len(r.recorder.substitutes) == 0 {
		return abs
	}
	info, err := os.Stat(abs)
	for _, s := range r.recorder.substitutes {
		if err == nil && os.SameFile(s.original, info) {
			return s.copy
		}
	}
	return abs
}

// missedReplacement reports whether a tool may have read the saved text of a replaced file.
func (r *runner) missedReplacement() bool {
	if !r.copied && !slices.ContainsFunc(r.uses, func(u use) bool { return u.unobserved }) {
		return len(r.Replaced) > 0 && !r.Observed()
	}
	for _, u := range r.uses {
		if !u.unobserved {
			continue
		}
		onlyTheCopy := r.copied && len(r.Replaced) == 1
		if len(r.Replaced) > 0 && !onlyTheCopy && parserOf(&u) == nil {
			return true
		}
		for _, s := range r.recorder.substitutes {
			if slices.ContainsFunc(u.read, func(read os.FileInfo) bool { return os.SameFile(read, s.original) }) {
				return true
			}
		}
	}
	return false
}
