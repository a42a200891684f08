package query_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"litscope/indexer"
	"litscope/query"
	"litscope/query/syntax"
)

func ExampleSearch() {
	ctx := context.Background()
	folder, err := filepath.Abs("../examples")
	if err != nil {
		log.Fatal(err)
	}
	node, err := syntax.Parse("op:tensor.pad in:input")
	if err != nil {
		log.Fatal(err)
	}
	selection, err := indexer.Select(ctx, folder, nil, indexer.Options{Symbols: true, NoUpdate: true})
	if err != nil {
		log.Fatal(err)
	}
	defer selection.Close()
	for file, err := range query.Search(ctx, selection, query.Request{Query: node}) {
		if err != nil {
			log.Fatal(err)
		}
		for _, line := range file.Lines {
			fmt.Println(file.Path, line.Number)
		}
	}
	// Output: mlir/canonicalize.mlir 9
}
