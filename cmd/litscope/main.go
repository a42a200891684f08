// Command litscope searches, runs and audits the lit tests of LLVM and its kin.
package main

import (
	"os"

	"litscope/cmd/internal/cli"
	"litscope/cmd/internal/lookup"
)

func main() { os.Exit(lookup.Main(cli.Root())) }
