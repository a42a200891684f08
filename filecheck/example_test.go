package filecheck_test

import (
	"context"
	"fmt"
	"log"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
)

func ExampleMatch() {
	checks := []byte(`
X64:      mov [[REG:r[a-z]+]], 1
X64-NEXT: push [[REG]]
`)
	options, err := syntax.ParseOptions("", []string{"--check-prefix=X64"})
	if err != nil {
		log.Fatal(err)
	}
	result, err := filecheck.Match(context.Background(), syntax.Parse(checks, &options), []byte("mov rax, 1\npush rbx\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("passed:", result.Passed)
	for _, step := range result.Steps {
		fmt.Printf("line %d: %v\n", step.Directive.Line, step.Outcome)
		for _, capture := range step.Captures {
			fmt.Printf("  bound %s\n", capture.Value)
		}
	}
	// Output:
	// passed: false
	// line 2: matched
	//   bound rax
	// line 3: missing
}
