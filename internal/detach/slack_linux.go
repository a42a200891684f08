package detach

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// withLaxTimers lets the timers of the processes that start starts be late. Go's runtime otherwise
// wakes a thread every 70 µs while it works, which takes a fifth of a short job's time.
func withLaxTimers(start func() error) error {
	const slack, usual = 2 * time.Millisecond, 0
	runtime.LockOSThread() // a process inherits the slack of the thread that starts it
	defer runtime.UnlockOSThread()
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(slack), 0, 0, 0)
	defer func() { _ = unix.Prctl(unix.PR_SET_TIMERSLACK, usual, 0, 0, 0) }()
	return start()
}
