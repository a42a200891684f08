package lookup

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// widenPipe lets a pipe hold a whole batch, which saves a switch to the reader for every 64 KB.
func widenPipe(out io.Writer) {
	if file, ok := out.(*os.File); ok {
		_, _ = unix.FcntlInt(file.Fd(), unix.F_SETPIPE_SZ, 1<<20) // it may be no pipe
	}
}
