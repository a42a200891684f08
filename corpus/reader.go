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
	Copies *Copies // optional

	root   *folder // kept open, so that the system need not walk down to it for each file
	parent string  // of the last file
	inner  *folder // that folder, once a few files have been read in it
	streak int     // how many
	fd     descriptor
	isOpen bool
	copied []byte // stands in for the open file, unless nil
	cut    bool   // the last Text stopped at a NUL
	size   int64
	buffer []byte
}

// Open turns to the file at a path in the corpus, and describes it as it is now.
func (r *Reader) Open(path string) (File, error) {
	err := r.leave()
	if err != nil {
		return File{}, err
	}
	fd, file, err := openIn(r.nearest(path))
	file.Path = path
	r.fd, r.isOpen, r.size, r.buffer = fd, err == nil, file.Size, r.buffer[:0]
	return file, err
}

// Reopen is Open for a file as it once was. If it still is so, and there is a copy of it, the copy is read.
func (r *Reader) Reopen(file File) (File, error) {
	copied, found := r.Copies.bytesOf(file)
	if !found || r.leave() != nil {
		return r.Open(file.Path)
	}
	now, err := statIn(r.nearest(file.Path))
	if err != nil || !now.Stamp.Same(file.Stamp) {
		return r.Open(file.Path)
	}
	r.copied, r.size = copied, file.Size
	return file, nil
}

// leave gets ready for the next file.
func (r *Reader) leave() (err error) {
	r.CloseFile()
	r.copied = nil
	if r.root == nil {
		r.root, err = openFolder(r.Corpus.Root)
	}
	return err
}

// nearest returns an open folder above a path, and the rest of the path. Most files
// follow a neighbour, and looking up each folder on the way is a tenth of reading a small one.
func (r *Reader) nearest(path string) (*folder, string) {
	parent := Parent(path)
	if parent != r.parent {
		r.closeFolder()
		r.parent, r.streak = parent, 1
		return r.root, path
	}
	const worthOpening = 4
	r.streak++
	if r.streak == worthOpening && parent != "" {
		r.inner, _ = openFolder(r.Corpus.Abs(parent)) // opening the file will meet the same error
	}
	if r.inner == nil {
		return r.root, path
	}
	return r.inner, path[len(parent)+1:]
}

func (r *Reader) closeFolder() {
	if r.inner != nil {
		r.inner.close()
	}
	r.parent, r.inner = "", nil
}

// Range returns the open file's bytes from start to end, or those of them that it has.
func (r *Reader) Range(start, end int) ([]byte, error) {
	if r.copied != nil {
		end = min(end, len(r.copied))
		return r.copied[min(start, end):end:end], nil
	}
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
	r.cut = false
	if r.size > 64*sniffSize && !binaryToo { // spare the reading of a large binary
		head, err := r.Range(0, sniffSize)
		if err != nil || bytes.IndexByte(Decode(head), 0) >= 0 {
			r.cut = err == nil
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
		whole := len(text)
		text = beforeBinary(text)
		r.cut = len(text) < whole
	}
	return text, verbatim, err
}

// TestText is Text for a file that a walk found. A test may hold a NUL on purpose, and is then read whole.
func (r *Reader) TestText() (text []byte, verbatim bool, err error) {
	text, verbatim, err = r.Text(false)
	if err != nil || !r.CutATestShort() {
		return text, verbatim, err
	}
	return r.Text(true)
}

// CutATestShort reports whether Text stopped at a NUL in what looks like a test. In a
// large file the RUN line must come before the NUL, since programs hold all kinds of text.
func (r *Reader) CutATestShort() bool {
	const small = 1 << 20
	if !r.cut {
		return false
	}
	head, _ := r.Range(0, int(min(r.size, small))) // Text has reported any error
	head = Decode(head)
	if r.size > small {
		head, _, _ = bytes.Cut(head, []byte{0})
	}
	return bytes.Contains(head, []byte("RUN:"))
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
	r.closeFolder()
	if r.root != nil {
		r.root.close()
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
