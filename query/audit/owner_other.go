//go:build !unix

package audit

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}
