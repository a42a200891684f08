//go:build !linux && !darwin

package corpus

import "os"

func copyAttributes(string, *os.File) error { return nil }
