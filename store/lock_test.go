package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

func TestALockIsAwaitedOnlyWhileItsHolderIsAtWork(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	suspended := flock.New(path)
	if err := errors.Join(suspended.Lock(), os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute))); err != nil {
		t.Fatal(err)
	}
	if _, err := LockFile(t.Context(), path, true); !errors.Is(err, ErrBusy) {
		t.Fatalf("with a silent holder, got %v", err)
	}
	suspended.Close()

	unlock, err := LockFile(t.Context(), path, true)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(2*heartbeat, unlock)
	next, err := LockFile(t.Context(), path, true)
	if err != nil {
		t.Fatalf("with a holder at work, got %v", err)
	}
	next()
}
