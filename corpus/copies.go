package corpus

import (
	"context"
	"runtime"

	"github.com/edsrzf/mmap-go"
)

// Copies are the bytes of some files, by their stamps. Opening, reading and closing a small file
// takes three times as long as a look at its stamp, which is all that a Reader needs to use its copy.
// They never change, so any number of Readers may share them.
type Copies struct {
	memory mmap.MMap // outside Go's heap, which may grow to a multiple of what it holds
	places map[Stamp]copyPlace
}

type copyPlace struct{ start, end uint32 }

// Copy reads files, of under 4 GB in all, into memory. It leaves out any that is not as described.
func (c *Corpus) Copy(ctx context.Context, files []File) (*Copies, error) {
	size := 1 // a map cannot be empty
	for _, file := range files {
		size += int(file.Size)
	}
	memory, err := mmap.MapRegion(nil, size, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, err
	}
	copies := &Copies{memory: memory, places: make(map[Stamp]copyPlace, len(files))}
	runtime.AddCleanup(copies, func(memory mmap.MMap) { _ = memory.Unmap() }, memory) // it fails only if it is not mapped
	preferLargePages(memory)
	reader := Reader{Corpus: c}
	defer reader.Close()
	used := 0
	for _, file := range files {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		end := used + int(file.Size)
		if reader.fill(memory[used:end], file) {
			copies.places[file.Stamp] = copyPlace{uint32(used), uint32(end)}
			used = end
		}
	}
	return copies, nil
}

// fill reads a whole file. A write meanwhile gives the file another stamp, so that these bytes are never used.
func (r *Reader) fill(buffer []byte, file File) bool {
	now, err := r.Open(file.Path)
	if err != nil || !now.Stamp.Same(file.Stamp) {
		return false
	}
	length, err := r.fd.readAt(buffer, 0)
	return err == nil && length == len(buffer)
}

// Has reports whether there is a copy of a file as described.
func (c *Copies) Has(file File) bool {
	_, found := c.bytesOf(file)
	return found
}

// bytesOf returns memory that is valid as long as c is reachable.
func (c *Copies) bytesOf(file File) ([]byte, bool) {
	if c == nil {
		return nil, false
	}
	place, found := c.places[file.Stamp]
	return c.memory[place.start:place.end:place.end], found && int64(place.end-place.start) == file.Size
}
