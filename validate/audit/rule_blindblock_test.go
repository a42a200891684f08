package audit

import (
	"testing"

	"litscope/corpus"
	"litscope/store/results"
	"litscope/validate/execute"
	"litscope/validate/trial"
)

func TestAnOutputTooLargeToKeepDoesNotEndTheAudit(t *testing.T) {
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	c := &corpus.Corpus{Root: t.TempDir()}
	test := c.NewTest("a.mlir", []byte("// RUN: cat %s | FileCheck %s\n// CHECK: a\n"), nil)
	ran := &results.Result{Status: results.Pass, Calls: []results.Call{{Line: 1, File: test.Path, Passed: true, Dropped: true}}}
	p := &ranPass{pass: &pass{Test: test, corpus: c}, ctx: t.Context(), own: trial.Run{Job: execute.Job{Corpus: c, Path: test.Path}, Result: ran}}
	err := findBlindBlocks(p)
	if err != nil || len(p.findings) > 0 {
		t.Errorf("got %v and %v", err, p.findings)
	}
}
