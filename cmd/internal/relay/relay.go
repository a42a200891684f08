// Package relay hands a look-up to the corpus's watcher before the rest of the program has started.
//
// Most of a rare name's time is the start-up of libraries and the opening of the index, and the watcher
// has done both. This package imports only syscall, so Go initialises it before os and all that needs os.
// If the watcher answers, it prints the answer and exits; in every other case the program goes on as usual.
package relay

// A Trait is a fact about the caller that shapes the output. A request is a byte of them, then the command line.
type Trait byte

// The traits.
const (
	OutputIsTerminal Trait = 1 << iota
	ErrorIsTerminal
	NoColor
)

const (
	// MaxMessage bounds a request, and a reply: the exit status and standard error. Standard output comes as an open file.
	MaxMessage = 8 << 10
	// PatienceMillis is how long a caller waits for the reply.
	PatienceMillis = 250
)
