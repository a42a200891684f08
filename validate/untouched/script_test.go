package untouched

import (
	"strings"
	"testing"

	"litscope/corpus/lit"
)

func TestWithoutPasses(t *testing.T) {
	for script, want := range map[string]string{
		"mlir-opt %s -cse --canonicalize=top-down -split-input-file -verify-diagnostics | FileCheck %s": "mlir-opt %s -split-input-file | FileCheck %s",
		"toy-opt %s --pass-pipeline 'builtin.module(cse)' | toy-opt -inline | FileCheck %s":             "toy-opt %s | toy-opt | FileCheck %s",
		"opt -passes=gvn -enable-pre -S %s | FileCheck %s":                                              "opt -enable-pre -S %s | FileCheck %s",
		"clang -emit-llvm %s -o - | opt -O2 | llvm-dis | FileCheck %s":                                  "clang -emit-llvm %s -o - | opt | llvm-dis | FileCheck %s",
		"llc -run-pass=machine-cse %s -o - | FileCheck %s":                                              "llc %s -o - -run-pass=none | FileCheck %s",
		"opt -p dce %s -S -o %t\nlli %t\nFileCheck %s --input-file %t":                                  "opt %s -S -o %t\nFileCheck %s --input-file %t",

		"mlir-opt %s -cse | mlir-cpu-runner | FileCheck %s": "",
		"not mlir-opt %s -cse | FileCheck %s":               "",
		"mlir-opt %s | FileCheck %s":                        "",
		"llc %s -o - | FileCheck %s":                        "",
	} {
		commands, _ := lit.Parse([]byte("RUN: " + strings.ReplaceAll(script, "\n", "\nRUN: "))).Expand(lit.Env{})
		var got []string
		for _, command := range withoutPasses(commands) {
			var stages []string
			for _, stage := range command.Pipelines[0].Stages {
				stages = append(stages, strings.Join(lit.Texts(stage.Args), " "))
			}
			got = append(got, strings.Join(stages, " | "))
		}
		if strings.Join(got, "\n") != want {
			t.Errorf("%s\ngives %q\n want %q", script, got, want)
		}
	}
}
