; RUN: opt -passes=instcombine -S %s | FileCheck %s --check-prefixes=CHECK,COMBINED
; RUN: opt -passes=verify -S %s | FileCheck %s --check-prefixes=CHECK,PLAIN

; Multiplying by a power of two is a shift.
define i32 @times_eight(i32 %n) {
; CHECK-LABEL: @times_eight(
; COMBINED-NEXT: [[R:%.+]] = shl i32 %n, 3
; PLAIN-NEXT:    [[R:%.+]] = mul i32 %n, 8
; CHECK-NEXT:    ret i32 [[R]]
  %r = mul i32 %n, 8
  ret i32 %r
}
