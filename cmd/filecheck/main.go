// Filecheck is a drop-in for LLVM's FileCheck. It is "litscope check", linked with less so that it starts faster.
package main

import (
	"context"
	"os"

	"litscope/filecheck"
)

func main() {
	os.Exit(filecheck.Process(os.Args[0], os.Args[1:]).Run(context.Background()))
}
