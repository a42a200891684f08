package store

import (
	"encoding/binary"
	"errors"

	"github.com/cespare/xxhash/v2"
)

// ErrDamaged says that the index cannot be trusted. Discard it and build another.
var ErrDamaged = errors.New("the index is damaged")

// seal ends a blob with a checksum that also covers the place it belongs in. The
// files are not synced to disk, so after a power cut they can hold anything.
func seal(blob []byte, place uint64) []byte {
	return binary.LittleEndian.AppendUint32(blob, checksum(blob, place))
}

func unseal(blob []byte, place uint64) ([]byte, error) {
	end := len(blob) - 4
	if end < 0 || binary.LittleEndian.Uint32(blob[end:]) != checksum(blob[:end], place) {
		return nil, ErrDamaged
	}
	return blob[:end], nil
}

func checksum(blob []byte, place uint64) uint32 { return uint32(xxhash.Sum64(blob) + place) }

func appendNumber[N int | int64 | uint32 | uint64](blob []byte, number N) []byte {
	return binary.AppendUvarint(blob, uint64(number))
}

func appendText[T string | []byte](blob []byte, text T) []byte {
	return append(appendNumber(blob, len(text)), text...)
}

// decoder reads back what the functions above wrote. Only blobs that passed their checksum get here.
type decoder []byte

// numberAt returns the number at an offset, and where the next starts. Unlike
// binary.Uvarint it is inlined, which halves the time that postings take to read.
func numberAt(blob []byte, at int) (number uint64, next int) {
	for shift := 0; ; shift += 7 {
		c := blob[at]
		if at, number = at+1, number|uint64(c&0x7F)<<(shift&63); c < 0x80 {
			return number, at
		}
	}
}

func (d *decoder) large() uint64 {
	number, next := numberAt(*d, 0)
	*d = (*d)[next:]
	return number
}

func (d *decoder) number() int { return int(d.large()) }

func (d *decoder) take(length int) []byte {
	taken := (*d)[:length:length]
	*d = (*d)[length:]
	return taken
}

func (d *decoder) text() []byte { return d.take(d.number()) }
