package store

import (
	"encoding/binary"
	"os"
	"runtime/debug"

	"github.com/edsrzf/mmap-go"
)

// A table is a numbered list of records, mapped into memory: the offset of each
// and of the end, then the sealed records. A layer keeps its header and files in one,
// since a look-up picks thousands of scattered files, and SQLite would copy a page for each.
type table struct{ data mmap.MMap }

const offsetSize = 8

// encodeTable lays out the records that appendRecord adds.
func encodeTable(count int, appendRecord func(data []byte, number int) []byte) []byte {
	data := make([]byte, offsetSize*(count+1))
	for number := 0; ; number++ {
		start := len(data)
		if binary.LittleEndian.PutUint64(data[offsetSize*number:], uint64(start)); number == count {
			return data
		}
		data = appendRecord(data, number)
		data = binary.LittleEndian.AppendUint32(data, checksum(data[start:], uint64(number)))
	}
}

func openTable(path string) (*table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	return &table{data}, err
}

func (t *table) close() { _ = t.data.Unmap() } // it fails only if it is not mapped

// record is for use within readingTables, and its result is valid no longer than that.
func (t *table) record(number int) decoder {
	if at := offsetSize * number; at+2*offsetSize <= len(t.data) {
		start, end := binary.LittleEndian.Uint64(t.data[at:]), binary.LittleEndian.Uint64(t.data[at+offsetSize:])
		if start <= end && end <= uint64(len(t.data)) {
			if record, err := unseal(t.data[start:end], uint64(number)); err == nil {
				return record
			}
		}
	}
	panic(ErrDamaged)
}

// readingTables calls read, and returns ErrDamaged if that meets a bad record, or
// the memory fault that comes of a table cut short while it is mapped.
func readingTables(read func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if _, fault := cause.(interface{ Addr() uintptr }); fault || cause == ErrDamaged {
			err = ErrDamaged
		} else if cause != nil {
			panic(cause)
		}
	}()
	read()
	return nil
}
