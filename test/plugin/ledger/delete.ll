; A deleted loop with a constant trip count has all its iterations where it stood.
; Any other is inexact.
;
; RUN: %follow 'function(loop(loop-rotate),loop(loop-deletion))' %s | FileCheck %s
; CHECK:      L0: loop 1 of constant, deleted
; CHECK-NEXT: %entry [L0: iterations=100 entries=1 clear] ->
; CHECK:      L1: loop 1 of variable, deleted (the optimizer removed it,
; CHECK:      %body.lr.ph [L1: iterate inexact] ->
;
; RUN: %execute | FileCheck %s --check-prefix=COUNTS --match-full-lines
; COUNTS: constant: 2 entries, 200 iterations
; COUNTS: variable: None entries, None iterations: the optimizer removed it, {{.*}}

target triple = "x86_64-pc-linux-gnu"

define void @constant() noinline {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, 100
  br i1 %more, label %body, label %done
body:
  br label %step
step:
  %next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

define void @variable(i64 %n) noinline {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  br label %step
step:
  %next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

define i32 @main() {
  call void @constant()
  call void @constant()
  call void @variable(i64 8)
  ret i32 0
}
