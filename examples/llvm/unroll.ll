; RUN: opt -passes=loop-unroll -unroll-count=2 -S %s | FileCheck %s

; Unrolling by two stores twice in each iteration.
define void @clear(ptr %bytes) {
; CHECK-LABEL: @clear(
; CHECK:         [[IV0:%.+]] = phi i64
; CHECK:         getelementptr i8, ptr %bytes, i64 [[IV0]]
; CHECK:         [[IV1:%.+]] = add nuw nsw i64 [[IV0]], 1
; CHECK:         getelementptr i8, ptr %bytes, i64 [[IV1]]
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i8, ptr %bytes, i64 %i
  store i8 0, ptr %place
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 1000
  br i1 %done, label %exit, label %loop

exit:
  ret void
}
