//go:build !linux

package serve

import "context"

// Start does nothing, as only Linux has a watcher.
func Start(context.Context, string, Handler) (stop, wait func()) { return func() {}, func() {} }
