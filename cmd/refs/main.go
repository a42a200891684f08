// Command refs is "litscope refs", linked with less so that it starts faster.
package main

import (
	"os"

	"litscope/cmd/internal/lookup"
)

func main() { os.Exit(lookup.Main(lookup.Refs())) }
