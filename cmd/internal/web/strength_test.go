package web_test

import (
	"testing"

	"litscope/corpus"
	"litscope/validate/strength"
	"litscope/validate/suite"
)

func TestStrength(t *testing.T) {
	s := newSite(t)
	s.write("weak/sum.test", "RUN: echo 'sum 42 of 7' | FileCheck %s\nCHECK: sum 42\n")
	s.runTests("weak")
	s.expect("/xref/weak/sum.test", 200, "PASS", "!unchecked")
	s.expect("/overview/weak", 200, "No test here has been judged")

	c, err := corpus.Open(s.root)
	check(t, err)
	plan, err := suite.Select(t.Context(), c, suite.Selection{Targets: []string{"weak"}})
	check(t, err)
	check(t, strength.Survey(t.Context(), plan, strength.Request{}, func(*strength.Report) error { return nil }))
	s.expect("/xref/weak/sum.test", 200, "unchecked a fault in what is marked would pass output 1 sum 42 of 7")
	s.expect("/overview/weak", 200, "Strength by file", "sum.test 66%")
	s.expect("/overview/", 200, "Strength by file in weak", "sum.test 66%")

	s.write("weak/sum.test", "RUN: echo 'sum 43 of 7' | FileCheck %s\nCHECK: sum 43\n")
	s.expect("/xref/weak/sum.test", 200, "!unchecked")
	s.expect("/overview/weak", 200, "No test here has been judged")
}
