//go:build !linux

package lookup

import "io"

func widenPipe(io.Writer) {}
