//go:build unix && !linux

package corpus

import "os"

func createNameless(string) (file *os.File, giveName func() error) { return nil, nil }
