//go:build !unix

package corpus

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}
