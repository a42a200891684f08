package corpus

import (
	"errors"
	"math/bits"
	"time"
)

// A Stamp stands for a file's content: equal stamps, unless Unsettled, mean equal bytes.
type Stamp uint64

// Unsettled is the stamp of a file that changed so lately that it could change
// again within the same tick of the file system's clock.
const Unsettled Stamp = 0

// Same reports whether two stamps prove that a file has not changed.
func (s Stamp) Same(other Stamp) bool { return s == other && s != Unsettled }

// Tick is longer than a tick of any clock that stamps files with fractions of a second.
const Tick = 25 * time.Millisecond

var errIrregular = errors.New("not a regular file")

// newStamp takes times in nanoseconds; changed is the one that no program can set.
func newStamp(size int64, inode uint64, modified, changed int64, now time.Time) Stamp {
	tick := Tick
	if changed%int64(time.Second) == 0 {
		tick += 2 * time.Second // FAT's
	}
	if now.Sub(time.Unix(0, changed)).Abs() < tick {
		return Unsettled
	}
	var sum uint64
	for _, part := range [...]uint64{uint64(size), inode, uint64(modified), uint64(changed)} {
		sum = bits.RotateLeft64((sum^part)*0x9E3779B97F4A7C15, 29)
	}
	return Stamp(max(sum, 1))
}

// StampOf returns the stamp of the regular file at any absolute path. It is Unsettled if there is none.
func StampOf(abs string) Stamp {
	file, _ := statPath(abs)
	return file.Stamp
}
