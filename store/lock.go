package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy says that another process is writing the index.
var ErrBusy = errors.New("another process is updating the index")

// The holder of a lock touches its file at each heartbeat, so that others can tell when it has been suspended.
const heartbeat, longestSilence = 250 * time.Millisecond, 3 * time.Second

// Lock makes the caller the only writer in a cache folder, until it calls unlock or ends.
func Lock(folder string, wait bool) (unlock func(), err error) {
	return LockFile(context.Background(), filepath.Join(folder, "index-"+Format+".lock"), wait)
}

// LockFile takes the lock that a file stands for. It waits, if asked to, only as long as the holder is at work.
func LockFile(ctx context.Context, path string, wait bool) (unlock func(), err error) {
	lock := flock.New(path, flock.SetPermissions(0o600))
	held, err := lock.TryLock()
	for !held && err == nil && wait {
		silent := isSilent(path) // asked before the wait, since one who has just taken the lock has not touched it yet
		patience, cancel := context.WithTimeout(ctx, heartbeat)
		held, err = lock.TryLockContext(patience, 2*time.Millisecond)
		if err != nil && patience.Err() != nil {
			err = ctx.Err()
		}
		cancel()
		if !held && silent && isSilent(path) {
			err = fmt.Errorf("%w and seems to be suspended; resume it with fg, or end it", ErrBusy)
		}
	}
	if err == nil && !held {
		err = ErrBusy
	}
	if err != nil {
		return nil, err
	}
	released := make(chan struct{})
	go beat(path, released)
	return func() {
		close(released)
		lock.Close()
	}, nil
}

func beat(path string, released <-chan struct{}) {
	for {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst, others give up waiting
		select {
		case <-released:
			return
		case <-time.After(heartbeat):
		}
	}
}

func isSilent(path string) bool {
	info, err := os.Stat(path)
	return err != nil || time.Since(info.ModTime()).Abs() > longestSilence
}
