package corpus

import (
	"bytes"
	"fmt"
	"os"
	"slices"
)

// MaxFileSize is the size of the largest text file that litscope reads.
const MaxFileSize = 256 << 20

// sniffSize is how much ripgrep reads at a time. It leaves a file at the first read that holds a NUL.
const sniffSize = 64 << 10

// Stat describes the regular file at a path in the corpus.
func (c *Corpus) Stat(path string) (File, error) {
	file, err := statPath(c.Abs(path))
	file.Path = path
	return file, err
}

// Read returns all the text of one file. Use a Reader for many.
func (c *Corpus) Read(path string) ([]byte, error) {
	reader := Reader{Corpus: c}
	defer reader.Close()
	if _, err := reader.Open(path); err != nil {
		return nil, &os.PathError{Op: "read", Path: c.Abs(path), Err: err}
	}
	text, _, err := reader.Text(true)
	if err != nil {
		return nil, &os.PathError{Op: "read", Path: c.Abs(path), Err: err}
	}
	return text, nil
}

// A Reader reads one file after another. What it returns is valid until the next Open.
type Reader struct {
	Corpus *Corpus

	root   *os.File // kept open, so that the system need not walk down to it for each file
	fd     descriptor
	isOpen bool
	size   int64
	buffer []byte
}

// Open turns to the file at a path in the corpus, and describes it as it is now.
func (r *Reader) Open(path string) (File, error) {
	r.CloseFile()
	if r.root == nil {
		root, err := openFolder(r.Corpus.Root)
		if err != nil {
			return File{}, err
		}
		r.root = root
	}
	fd, file, err := openIn(r.root, path)
	file.Path = path
	r.fd, r.isOpen, r.size, r.buffer = fd, err == nil, file.Size, r.buffer[:0]
	return file, err
}

// Range returns the open file's bytes from start to end, or those of them that it has.
func (r *Reader) Range(start, end int) ([]byte, error) {
	used := len(r.buffer)
	if cap(r.buffer)-used < end-start {
		// Earlier ranges stay in the old buffer, so nothing needs copying. Room that is never touched costs nothing.
		r.buffer, used = make([]byte, 0, max(end-start, min(8*cap(r.buffer), cap(r.buffer)+4<<20), 32<<10)), 0
	}
	n, err := r.fd.readAt(r.buffer[used:used+end-start], int64(start))
	r.buffer = r.buffer[:used+n]
	return slices.Clip(r.buffer[used:]), err
}

// Text returns the open file's text, and whether its offsets are those of the
// file's bytes. Unless binaryToo, it ends where ripgrep takes the file for binary.
func (r *Reader) Text(binaryToo bool) (text []byte, verbatim bool, err error) {
	if r.size > 64*sniffSize && !binaryToo { // spare the reading of a large binary
		head, err := r.Range(0, sniffSize)
		if err != nil || bytes.IndexByte(Decode(head), 0) >= 0 {
			return nil, true, err
		}
	}
	if r.size > MaxFileSize {
		return nil, true, fmt.Errorf("%d MB is over the limit of %d MB for one file; exclude it in %s",
			r.size>>20, MaxFileSize>>20, SettingsFile)
	}
	r.buffer = r.buffer[:0]
	raw, err := r.Range(0, int(r.size))
	text = Decode(raw)
	verbatim = len(raw) == 0 || len(text) > 0 && &text[0] == &raw[0]
	if !binaryToo {
		text = beforeBinary(text)
	}
	return text, verbatim, err
}

// beforeBinary keeps the lines that ripgrep has searched by the time it meets a NUL.
func beforeBinary(text []byte) []byte {
	nul := bytes.IndexByte(text, 0)
	if nul < 0 {
		return text
	}
	searched := 0
	for window := sniffSize; searched+window <= nul; {
		if end := bytes.LastIndexByte(text[searched:searched+window], '\n'); end >= 0 {
			searched += end + 1
		} else {
			window *= 3
		}
	}
	return text[:searched]
}

// Close releases what the reader has open. The reader can be used again.
func (r *Reader) Close() {
	r.CloseFile()
	if r.root != nil {
		r.root.Close()
		r.root = nil
	}
}

// CloseFile lets go of the open file, which Windows will not replace until then. What was read stays valid.
func (r *Reader) CloseFile() {
	if r.isOpen {
		r.fd.close()
		r.isOpen = false
	}
}
