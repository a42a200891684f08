package web_test

import (
	"testing"

	"litscope/cmd/internal/web"
	"litscope/validate/suite"
)

func TestRewritesAreDrawnAndSearched(t *testing.T) {
	s := newSite(t, func(c *web.Config) { c.Site.Request.Outputs = suite.Outputs })
	s.write("lower.mlir", `// RUN: mlir-opt %s -convert-scf-to-cf | FileCheck %s
// CHECK: cf.br
func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
  }
  return
}
`)
	s.expect("/overview/", 200, "Following ops through passes")
	s.expect("/part/rewrites/", 200, "1 op of scf to cf, by convert-scf-to-cf")
	s.expect("/part/rewrites/?ops=arith.", 200, "!scf")
	s.expect("/search?q=op:scf.*+becomes:cf.*+type:mlir", 200, "lower.mlir", "4 scf.for")
	s.expect("/search?q=op:scf.for+inside:func.fnuc", 200, "Did you mean func.func?")
}
