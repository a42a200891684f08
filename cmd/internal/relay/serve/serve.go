// Package serve is the watcher's end of package relay.
package serve

import (
	"context"
	"io"

	"litscope/cmd/internal/relay"
)

// A Call is a command line that a caller would run itself.
type Call struct {
	Program        string // the name of its executable
	Args           []string
	Dir            string
	Traits         relay.Trait
	Stdout, Stderr io.Writer
}

// A Handler runs a call. Unless it is answered, or its output is long and has started to flow, the caller sees nothing of what it wrote.
type Handler func(context.Context, *Call) (status int, answered bool)
