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

// A reply is one or more messages. Each is a Part, the exit status or More, and text.
// The watcher declines by sending none.
type Part byte

// The parts.
const (
	Output Part = iota
	Errors
	// Pipe comes with a pipe that carries a long output, and has no text.
	Pipe
)

const (
	// More stands for the status in each message but the last.
	More = 255
	// HeaderSize is where the text of a reply's message starts.
	HeaderSize = 2
	// MaxMessage bounds a request, and each message of a reply.
	MaxMessage = 64 << 10
	// PatienceMillis is how long a caller waits for the reply to start.
	PatienceMillis = 250
)
