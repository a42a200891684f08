//go:build unix && !linux

package detach

func withLaxTimers(start func() error) error { return start() }
