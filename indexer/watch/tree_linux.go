package watch

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"

	"litscope/corpus"
)

// Supported says whether this package works on this system.
const Supported = true

// IN_CLOSE_WRITE is the only trace of a write through a memory map.
const events = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE |
	unix.IN_MOVED_FROM | unix.IN_MOVED_TO | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW | unix.IN_EXCL_UNLINK

// A Tree reports the paths at which something happened in the folders added to it.
type Tree struct {
	root    string
	self    os.FileInfo
	inotify int
	mounts  int // /proc/self/mountinfo, which polls as ready after any mount or unmount
	links   *links
	buffer  []byte

	mutex   sync.Mutex
	folders map[int32]string
	err     error
}

// NewTree starts to watch nothing yet under root.
func NewTree(root string) (*Tree, error) {
	self, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	t := &Tree{root: root, self: self, folders: map[int32]string{}, buffer: make([]byte, 64<<10)}
	if t.inotify, err = unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK); err != nil {
		return nil, fmt.Errorf("inotify: %w; raise fs.inotify.max_user_instances", err)
	}
	if t.mounts, err = unix.Open("/proc/self/mountinfo", unix.O_RDONLY|unix.O_CLOEXEC, 0); err != nil {
		unix.Close(t.inotify)
		return nil, fmt.Errorf("/proc/self/mountinfo: %w", err)
	}
	t.links = newLinks()
	return t, nil
}

// Close gives up all watches.
func (t *Tree) Close() {
	unix.Close(t.inotify)
	unix.Close(t.mounts)
	t.links.close()
}

// Add watches one folder, given by its path below the root. Calls may be concurrent.
func (t *Tree) Add(folder string) {
	abs := filepath.Join(t.root, folder)
	id, err := unix.InotifyAddWatch(t.inotify, abs, events)
	var system unix.Statfs_t
	if err == nil {
		err = unix.Statfs(abs, &system)
	}
	if err == nil && isLocal(&system) {
		t.links.addAll(abs, folder)
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch {
	case corpus.Gone(err), err == unix.EACCES: // its parent will tell when that changes
	case err == unix.ENOSPC:
		t.err = errors.New("too few inotify watches; raise fs.inotify.max_user_watches")
	case err != nil:
		t.err = fmt.Errorf("%s: %w", abs, err)
	case !isLocal(&system):
		t.err = fmt.Errorf("%s is on a file system that can change without notice", abs)
	default:
		t.folders[int32(id)] = folder
	}
}

func isLocal(system *unix.Statfs_t) bool {
	return corpus.IsOnLocalDisk(system) || uint32(system.Type) == unix.OVERLAYFS_SUPER_MAGIC
}

// HearsOfLinks reports whether a file that gains a name elsewhere raises an event.
func (t *Tree) HearsOfLinks() bool { return t.links.fanotify >= 0 }

// Err says why some added folder is not being watched.
func (t *Tree) Err() error { return t.err }

// Drain returns the paths of all events so far. If events were lost, the tree is of no more use.
func (t *Tree) Drain() (paths []string, lost bool) {
	mounts := []unix.PollFd{{Fd: int32(t.mounts), Events: unix.POLLPRI}}
	if ready, _ := unix.Poll(mounts, 0); ready != 0 {
		return nil, true
	}
	if now, err := os.Stat(t.root); err != nil || !os.SameFile(now, t.self) {
		return nil, true
	}
	paths, lost = t.links.drain(t.buffer)
	if lost {
		return nil, true
	}
	for {
		n, err := unix.Read(t.inotify, t.buffer)
		if err != nil {
			return paths, err != unix.EAGAIN
		}
		for rest := t.buffer[:n]; len(rest) > 0; {
			id, mask := int32(binary.NativeEndian.Uint32(rest)), binary.NativeEndian.Uint32(rest[4:])
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(rest[12:])
			name := bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00")
			rest = rest[end:]
			folder, watched := t.folders[id]
			if mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT) != 0 || len(paths) > 1<<16 {
				return nil, true
			}
			if !watched {
				continue
			}
			at := path.Join(folder, string(name))
			paths = append(paths, at)
			t.forget(id, mask, at)
			if mask&(unix.IN_CREATE|unix.IN_MOVED_TO|unix.IN_ATTRIB) != 0 && mask&unix.IN_ISDIR == 0 {
				t.links.add(unix.AT_FDCWD, filepath.Join(t.root, at), at)
			}
		}
	}
}

// forget drops the watches of folders that have gone or moved. A sweep of the new place adds them again.
func (t *Tree) forget(id int32, mask uint32, at string) {
	const movedFolder = unix.IN_MOVED_FROM | unix.IN_ISDIR
	if mask&unix.IN_IGNORED != 0 {
		delete(t.folders, id)
	} else if mask&movedFolder == movedFolder {
		maps.DeleteFunc(t.folders, func(id int32, folder string) bool {
			moved := corpus.Within(folder, at)
			if moved {
				_, _ = unix.InotifyRmWatch(t.inotify, uint32(id)) // fails only if it is gone already
			}
			return moved
		})
	}
}
