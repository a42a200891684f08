//go:build unix

package corpus

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// These go straight to the kernel: with tens of thousands of small files to a
// query, package os's poller and finalizers cost more than the reads.

// descriptor is an open file.
type descriptor int

// A folder is an open one.
type folder struct {
	fd   int
	abs  string
	file *os.File // owns fd, once the folder has been listed
}

func openFolder(abs string) (*folder, error) {
	fd, err := uninterrupted(func() (int, error) { return unix.Open(abs, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0) })
	if err != nil {
		return nil, err
	}
	return &folder{fd: fd, abs: abs}, nil
}

// entries may be called once.
func (f *folder) entries() ([]os.DirEntry, error) {
	f.file = os.NewFile(uintptr(f.fd), f.abs)
	return f.file.ReadDir(-1)
}

func (f *folder) stamp() Stamp {
	now := time.Now()
	var stat unix.Stat_t
	if unix.Fstat(f.fd, &stat) != nil {
		return Unsettled
	}
	return stampOf(&stat, now)
}

func (f *folder) close() {
	if f.file != nil {
		f.file.Close()
		return
	}
	unix.Close(f.fd)
}

func statIn(dir *folder, name string) (File, error) {
	var stat unix.Stat_t
	return describe(&stat, func() error { return unix.Fstatat(dir.fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) })
}

func statPath(abs string) (File, error) {
	var stat unix.Stat_t
	return describe(&stat, func() error { return unix.Stat(abs, &stat) })
}

// openIn opens a file. It follows no link, and does not wait for the writer of a pipe.
func openIn(dir *folder, name string) (descriptor, File, error) {
	fd, err := uninterrupted(func() (int, error) {
		return unix.Openat(dir.fd, name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	})
	if err == unix.ELOOP {
		err = errIrregular
	}
	if err != nil {
		return 0, File{}, err
	}
	var stat unix.Stat_t
	file, err := describe(&stat, func() error { return unix.Fstat(fd, &stat) })
	if err != nil {
		unix.Close(fd)
	}
	return descriptor(fd), file, err
}

// readAt fills buffer, or as much of it as the file has left.
func (d descriptor) readAt(buffer []byte, offset int64) (int, error) {
	done := 0
	for done < len(buffer) {
		n, err := uninterrupted(func() (int, error) { return unix.Pread(int(d), buffer[done:], offset+int64(done)) })
		if n <= 0 {
			return done, err
		}
		done += n
	}
	return done, nil
}

func (d descriptor) close() { unix.Close(int(d)) }

func describe(stat *unix.Stat_t, fill func() error) (File, error) {
	now := time.Now()
	_, err := uninterrupted(func() (int, error) { return 0, fill() })
	if err != nil {
		return File{}, err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return File{}, errIrregular
	}
	return File{Size: stat.Size, Stamp: stampOf(stat, now), Linked: stat.Nlink > 1}, nil
}

func stampOf(stat *unix.Stat_t, now time.Time) Stamp {
	return newStamp(stat.Size, uint64(stat.Ino), stat.Mtim.Nano(), stat.Ctim.Nano(), now)
}

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		result, err := call()
		if err != unix.EINTR {
			return result, err
		}
	}
}
