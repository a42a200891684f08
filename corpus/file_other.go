//go:build !unix

package corpus

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// descriptor is an open file.
type descriptor struct{ file *os.File }

func openFolder(abs string) (*os.File, error) { return os.Open(abs) }

func statIn(dir *os.File, name string) (File, error) {
	now := time.Now()
	info, err := os.Lstat(filepath.Join(dir.Name(), name))
	return describe(info, err, now)
}

func statPath(abs string) (File, error) {
	now := time.Now()
	info, err := os.Stat(abs)
	return describe(info, err, now)
}

func openIn(dir *os.File, name string) (descriptor, File, error) {
	file, err := statIn(dir, name)
	if err != nil {
		return descriptor{}, file, err
	}
	opened, err := os.Open(filepath.Join(dir.Name(), name))
	return descriptor{opened}, file, err
}

func (d descriptor) readAt(buffer []byte, offset int64) (int, error) {
	n, err := d.file.ReadAt(buffer, offset)
	if err == io.EOF {
		err = nil
	}
	return n, err
}

func (d descriptor) close() { d.file.Close() }

func describe(info fs.FileInfo, err error, now time.Time) (File, error) {
	if err != nil {
		return File{}, err
	}
	if !info.Mode().IsRegular() {
		return File{}, errIrregular
	}
	modified := info.ModTime().UnixNano()
	return File{Size: info.Size(), Stamp: newStamp(info.Size(), 0, modified, modified, now)}, nil
}
