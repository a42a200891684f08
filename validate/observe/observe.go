// Package observe tells which paths some processes use, just before they use them.
//
// On Linux a seccomp filter holds up each system call that takes a path until this process
// has seen it. Unlike ptrace, that leaves debuggers and LeakSanitizer working.
package observe

// An Op is what a process is about to do with a path.
type Op uint8

// The ops.
const (
	Read      Op = iota // open a file or a folder to read it
	Update              // open a file to read and write it
	Stat                // ask about it
	StatLink            // the same, without following a link at its end
	Execute             // run it
	Overwrite           // replace all that it holds
	Append              // write to it without reading it
	Create              // make it, which fails if it is there
	Symlink             // create it as a symbolic link
	Remove
)

// An Access is one use of a path.
type Access struct {
	Op    Op
	Path  string     // absolute, and not cleaned
	Group func() int // gives the process group that makes it; nil for this process
}

// A Handler is told of what the processes do, one thing at a time, while they wait.
type Handler interface {
	// Access may return another file, which a Read, Stat or StatLink then gets in place of the path's.
	Access(Access) (substitute string)
	// NewGroup says that a process is about to lead a group of its own.
	NewGroup(leader int)
	// Lost says that something went unseen.
	Lost()
	// Interrupted says that a signal reached a process while its call waited. If the signal's
	// handler does not restart calls, as dash's does not, the call has failed where it never would unobserved.
	Interrupted()
}
