package audit

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"litscope/corpus"
)

// Bytes returns a repaired file as it is and as it would be, with its byte-order mark.
// It fails if the file has changed since the audit read it.
func (r *Report) Bytes() (before, after []byte, err error) {
	if before, err = os.ReadFile(r.Corpus.Abs(r.Path)); err != nil {
		return nil, nil, err
	} else if !bytes.Equal(corpus.Decode(before), r.Saved) {
		return nil, nil, errors.New("it changed during the audit; run the audit again")
	}
	mark, verbatim := bytes.CutSuffix(before, r.Saved)
	if !verbatim {
		return nil, nil, errors.New("it is in UTF-16, which FileCheck can't read; save it as UTF-8")
	}
	return before, append(bytes.Clone(mark), r.Text...), nil
}

// Save writes a repaired file, all or nothing, and keeps its mode.
func (r *Report) Save() error {
	path := r.Corpus.Abs(r.Path)
	if info, err := os.Stat(path); err == nil && info.Mode()&0o222 == 0 {
		return errors.New("it is read-only; make it writable")
	}
	_, after, err := r.Bytes()
	if err != nil {
		return err
	}
	// Writing to the disk takes long enough for an editor to save meanwhile.
	return replaceFile(path, after, func() error {
		_, _, err := r.Bytes()
		return err
	})
}

// replaceFile writes a file all or nothing, unless lastCheck objects, and keeps its mode and owner.
// The copy that a kill can leave behind is hidden, so that nothing takes it for a test.
func replaceFile(path string, content []byte, lastCheck func() error) error {
	next, err := os.CreateTemp(filepath.Dir(path), ".litscope-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(next.Name())
	mode := fs.FileMode(0o644)
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode()
		keepOwner(next, old)
	}
	_, err = next.Write(content)
	if err = cmp.Or(err, next.Chmod(mode), next.Sync(), next.Close(), lastCheck()); err != nil {
		return err
	}
	return os.Rename(next.Name(), path)
}
