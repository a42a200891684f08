//go:build !linux

package corpus

func preferLargePages([]byte) {}
