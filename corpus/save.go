package corpus

import (
	"bytes"
	"errors"
	"os"
)

// A Change is a new text for a file of a corpus. Both texts are as Decode gives them.
type Change struct {
	Corpus   *Corpus
	Path     string
	Old, New []byte
}

// Bytes returns the file as it is and as it would be, with its byte-order mark.
// It fails if the file no longer holds the old text.
func (c Change) Bytes() (before, after []byte, err error) {
	before, err = os.ReadFile(c.Corpus.Abs(c.Path))
	if err != nil {
		return nil, nil, err
	}
	if !bytes.Equal(Decode(before), c.Old) {
		return nil, nil, errors.New("it changed after it was read; run the command again")
	}
	mark, verbatim := bytes.CutSuffix(before, c.Old)
	if !verbatim {
		return nil, nil, errors.New("it is in UTF-16, which FileCheck can't read; save it as UTF-8")
	}
	return before, append(bytes.Clone(mark), c.New...), nil
}

// Save writes the new text as WriteFile does, unless the file has changed meanwhile.
func (c Change) Save() error {
	path := c.Corpus.Abs(c.Path)
	info, err := os.Stat(path)
	if err == nil && info.Mode()&0o222 == 0 {
		return errors.New("it is read-only; make it writable")
	}
	_, after, err := c.Bytes()
	if err != nil {
		return err
	}
	// Writing to the disk takes long enough for an editor to save meanwhile.
	return replaceFile(path, after, func() error {
		_, _, err := c.Bytes()
		return err
	})
}
