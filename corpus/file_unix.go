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

func openFolder(abs string) (*os.File, error) {
	fd, err := uninterrupted(func() (int, error) { return unix.Open(abs, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0) })
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), abs), nil
}

func statIn(dir *os.File, name string) (File, error) {
	return describe(func() (stat unix.Stat_t, err error) {
		err = unix.Fstatat(int(dir.Fd()), name, &stat, unix.AT_SYMLINK_NOFOLLOW)
		return stat, err
	})
}

func statPath(abs string) (File, error) {
	return describe(func() (stat unix.Stat_t, err error) {
		err = unix.Stat(abs, &stat)
		return stat, err
	})
}

// openIn opens a file. It follows no link, and does not wait for the writer of a pipe.
func openIn(dir *os.File, name string) (descriptor, File, error) {
	fd, err := uninterrupted(func() (int, error) {
		return unix.Openat(int(dir.Fd()), name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	})
	if err == unix.ELOOP {
		err = errIrregular
	}
	if err != nil {
		return 0, File{}, err
	}
	file, err := describe(func() (stat unix.Stat_t, err error) {
		err = unix.Fstat(fd, &stat)
		return stat, err
	})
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

func describe(call func() (unix.Stat_t, error)) (File, error) {
	now := time.Now()
	stat, err := uninterrupted(call)
	if err != nil {
		return File{}, err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return File{}, errIrregular
	}
	stamp := newStamp(stat.Size, uint64(stat.Ino), stat.Mtim.Nano(), stat.Ctim.Nano(), now)
	return File{Size: stat.Size, Stamp: stamp, Linked: stat.Nlink > 1}, nil
}

func uninterrupted[T any](call func() (T, error)) (T, error) {
	for {
		if result, err := call(); err != unix.EINTR {
			return result, err
		}
	}
}
