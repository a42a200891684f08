//go:build !linux

package watch

import (
	"errors"
)

// Supported says whether this package works on this system.
const Supported = false

var errUnsupported = errors.New("the watcher needs Linux; here each query checks the files itself")

// These mirror the Linux files, which document them. None can be obtained.
type (
	Tree     struct{}
	Call     struct{}
	Listener struct{}
)

func MachineMemory() int64                       { return 0 }
func NewTree(string) (*Tree, error)              { return nil, errUnsupported }
func (*Tree) Add(string)                         {}
func (*Tree) Drain() ([]string, bool)            { return nil, true }
func (*Tree) HearsOfLinks() bool                 { return false }
func (*Tree) Err() error                         { return errUnsupported }
func (*Tree) Close()                             {}
func Send(string, string, string) (*Call, error) { return nil, errUnsupported }
func (*Call) Reply() []byte                      { return nil }
func Listen(string, string) (*Listener, error)   { return nil, errUnsupported }
func (*Listener) Reachable() bool                { return false }
func (*Listener) Serve(func(string) []byte)      {}
func (*Listener) Close()                         {}
