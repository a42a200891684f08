package indexer

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"litscope/corpus"
	"litscope/indexer/watch"
	"litscope/store"
)

// CanWatch says whether this system has a watcher. Elsewhere every query sweeps.
const CanWatch = watch.Supported

// A request to the watcher is a verb and its arguments, and a reply is a list of
// tagged fields. NUL separates both, as no path holds one.
const (
	verbChanges = "changes" // what differs from the index?
	verbReload  = "reload"  // the same, after opening the index anew
	verbStatus  = "status"
	verbStop    = "stop"
)

const socketName = "watch-" + store.Format + ".sock"

func changesRequest(verb string, skipped bool) string {
	home, config := corpus.UserFolders() // with other git settings, the watcher would list other files
	return strings.Join([]string{verb, strconv.FormatBool(skipped), home, config}, "\x00")
}

func encodeChanges(index uint64, changes *Changes, skipped bool) []byte {
	reply := fmt.Appendf(nil, "I%d\x00", index)
	for _, file := range changes.Files {
		reply = fmt.Appendf(reply, "F%d/%s\x00", file.Size, file.Path)
	}
	for _, id := range changes.Stale {
		reply = fmt.Appendf(reply, "D%d\x00", id)
	}
	for _, problem := range changes.Problems {
		reply = fmt.Appendf(reply, "P%s\n%s\x00", problem.Cause, problem.Path)
	}
	for i := 0; skipped && i < len(changes.Skipped); i++ {
		reply = fmt.Appendf(reply, "S%s\x00", changes.Skipped[i])
	}
	return append(reply, '.')
}

// decodeChanges returns no changes for a refusal or a reply that was cut short.
func decodeChanges(reply []byte) (index uint64, changes *Changes) {
	fields, complete := strings.CutSuffix(string(reply), "\x00.")
	if !complete {
		return 0, nil
	}
	changes = &Changes{}
	for field := range strings.SplitSeq(fields, "\x00") {
		switch value := field[1:]; field[0] {
		case 'I':
			index, _ = strconv.ParseUint(value, 10, 64)
		case 'F':
			digits, path, _ := strings.Cut(value, "/")
			size, _ := strconv.ParseInt(digits, 10, 64)
			changes.Files = append(changes.Files, corpus.File{Path: path, Size: size})
		case 'D':
			id, _ := strconv.ParseUint(value, 10, 32)
			changes.Stale = append(changes.Stale, store.FileID(id))
		case 'P':
			cause, path, _ := strings.Cut(value, "\n")
			changes.Problems = append(changes.Problems, corpus.Problem{Path: path, Cause: cause})
		case 'S':
			changes.Skipped = append(changes.Skipped, value)
		}
	}
	return index, changes
}

// What came of asking the watcher.
type outcome int

const (
	absent outcome = iota
	declined
	answered
)

// openWithWatcher opens the view's index, and has the watcher say what changed since.
func (v *View) openWithWatcher(cache string) outcome {
	if v.options.NoWatcher {
		v.Index = openIndex(cache, v.Corpus)
		return absent
	}
	for _, verb := range []string{verbChanges, verbReload} {
		// The watcher works on its reply while the index opens.
		call, err := watch.Send(cache, socketName, changesRequest(verb, v.options.Skipped))
		v.Index.Close()
		if v.Index = openIndex(cache, v.Corpus); err != nil {
			return absent
		}
		index, changes := decodeChanges(call.Reply())
		if changes == nil || v.Index.ID() == 0 {
			break
		} else if index == v.Index.ID() {
			v.Changes = changes
			return answered
		}
	}
	return declined
}

// WatcherStatus describes the watcher of the corpus at root, if one runs.
func WatcherStatus(root string) (status string, running bool) {
	cache, _ := store.Folder(root)
	call, err := watch.Send(cache, socketName, verbStatus)
	if err != nil {
		return "", false
	}
	return cmp.Or(string(call.Reply()), "it does not answer and may be suspended, so queries sweep"), true
}

// StopWatchers ends the watchers, of any release, that serve a cache folder. It reports whether there was one.
func StopWatchers(cache string) (stopped bool, err error) {
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		name, isSocket := strings.CutSuffix(entry.Name(), ".sock")
		if !isSocket {
			continue
		}
		call, err := watch.Send(cache, entry.Name(), verbStop)
		if err != nil {
			continue
		}
		call.Reply()
		lock := watcherLock(filepath.Join(cache, name))
		if !waitForLock(lock, 10*time.Second) {
			return false, errors.New("the watcher does not answer; end its process, which 'ps' shows as 'litscope " + WatcherArgument + "'")
		}
		lock.Close()
		stopped = true
	}
	return stopped, nil
}
