; The checks are in another file.
; RUN: llc -mtriple=x86_64 -mattr=+popcnt < %s | FileCheck %S/Inputs/popcount.checks

define i32 @bits(i32 %n) {
  %count = call i32 @llvm.ctpop.i32(i32 %n)
  ret i32 %count
}
