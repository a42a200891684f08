package corpus

import "golang.org/x/sys/unix"

// preferLargePages spares a look-up a miss in the processor's page tables for each file.
func preferLargePages(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
