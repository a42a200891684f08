package lookup

import (
	"io"
	"os"

	"litscope/cmd/internal/relay"
)

// widenPipe lets a pipe hold a whole batch.
func widenPipe(out io.Writer) {
	file, isFile := out.(*os.File)
	if isFile {
		relay.Widen(int(file.Fd()))
	}
}
