package watch

import (
	"encoding/binary"
	"os"
	"path"
	"sync"

	"golang.org/x/sys/unix"

	"litscope/corpus"
)

// Writes count too, as a file stays open after the name by which it was opened is gone.
const fileEvents = unix.FAN_ATTRIB | unix.FAN_MODIFY | unix.FAN_CLOSE_WRITE | unix.FAN_DELETE_SELF

// links hears when a file gains a name outside the tree, or changes through one.
// Only a watch on the file itself is told of that. These are fanotify's, since
// one of inotify's for each file would leave too few for the user's editor.
type links struct {
	mutex    sync.Mutex
	fanotify int               // negative where the system refuses
	paths    map[string]string // by file handle
}

func newLinks() *links {
	// A process with no privilege may do this since Linux 5.13.
	fd, _ := unix.FanotifyInit(unix.FAN_CLASS_NOTIF|unix.FAN_REPORT_FID|unix.FAN_CLOEXEC|unix.FAN_NONBLOCK, unix.O_RDONLY)
	return &links{fanotify: fd, paths: map[string]string{}}
}

func (l *links) close() {
	if l.fanotify >= 0 {
		unix.Close(l.fanotify)
	}
	l.fanotify, l.paths = -1, nil
}

func handleKey(kind int32, bytes []byte) string {
	return string(append(binary.NativeEndian.AppendUint32(nil, uint32(kind)), bytes...))
}

// addAll watches the files in a folder, given by its absolute path and by that in the tree.
func (l *links) addAll(abs, folder string) {
	l.mutex.Lock()
	refused := l.fanotify < 0
	l.mutex.Unlock()
	if refused {
		return
	}
	dir, err := os.OpenFile(abs, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return // the sweep will say why
	}
	defer dir.Close()
	entries, _ := dir.ReadDir(-1)
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			l.add(int(dir.Fd()), entry.Name(), path.Join(folder, entry.Name()))
		}
	}
}

// add gives up all files if it cannot watch one, which also returns the marks to the user.
func (l *links) add(dir int, name, path string) {
	handle, _, err := unix.NameToHandleAt(dir, name, 0)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.fanotify < 0 {
		return
	}
	if err == nil {
		key := handleKey(handle.Type(), handle.Bytes())
		if l.paths[key] == "" {
			err = unix.FanotifyMark(l.fanotify, unix.FAN_MARK_ADD|unix.FAN_MARK_DONT_FOLLOW, fileEvents, dir, name)
		}
		if err == nil {
			l.paths[key] = path
		}
	}
	if err != nil && err != unix.EACCES && !corpus.Gone(err) {
		l.close()
	}
}

// drain returns the files whose text, count of names or other attributes changed.
func (l *links) drain(buffer []byte) (paths []string, lost bool) {
	// An event is a header, the file system's id, and the handle's length, type and bytes.
	const maskAt, lengthAt, typeAt, bytesAt = 8, unix.FAN_EVENT_METADATA_LEN + 12, unix.FAN_EVENT_METADATA_LEN + 16, unix.FAN_EVENT_METADATA_LEN + 20
	for l.fanotify >= 0 {
		length, err := unix.Read(l.fanotify, buffer)
		if err != nil {
			return paths, err != unix.EAGAIN
		}
		for event := buffer[:length]; len(event) > 0; event = event[binary.NativeEndian.Uint32(event):] {
			mask := binary.NativeEndian.Uint64(event[maskAt:])
			if mask&unix.FAN_Q_OVERFLOW != 0 {
				return nil, true
			}
			key := handleKey(int32(binary.NativeEndian.Uint32(event[typeAt:])), event[bytesAt:][:binary.NativeEndian.Uint32(event[lengthAt:])])
			if l.paths[key] != "" {
				paths = append(paths, l.paths[key])
			}
			if mask&unix.FAN_DELETE_SELF != 0 {
				delete(l.paths, key)
			}
		}
	}
	return nil, false
}
