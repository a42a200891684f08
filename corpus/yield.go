package corpus

import "runtime"

// Yield is for the gaps in a long run of system calls. Go's runtime takes the processor from a goroutine that has
// run for 10 ms and is in a call, and then polls all the faster. That costs a tenth of a walk or a search.
func Yield() { runtime.Gosched() }
