//go:build !linux || !(amd64 || arm64)

package observe

import "os/exec"

// An Observer does not exist on this system.
type Observer struct{}

// Available reports whether processes can be observed here.
func Available() bool { return false }

// Attach returns nil.
func Attach(Handler) *Observer { return nil }

// Start starts a command.
func (*Observer) Start(command *exec.Cmd) error { return command.Start() }

// CatchUp does nothing.
func (*Observer) CatchUp() {}

// Release does nothing.
func (*Observer) Release() {}
