; Inlined code brings its labels along, and its loop is tracked anew in the caller.
; The inner loop runs 0 + 1 + 2 + 3 + 4 times, so its first start is no entry.
;
; RUN: %follow 'always-inline' %s | FileCheck %s
; CHECK:      Ledger of outer:
; CHECK-NEXT: L1: loop 1 of outer
; CHECK-NEXT: L2: loop 1 of inner, inlined at line
; CHECK:      %body [L1: iterate; L2: start] ->
; CHECK:      %body.i [L2: iterate] ->
;
; RUN: %execute | FileCheck %s --check-prefix=COUNTS --match-full-lines
; COUNTS: inner: 4 entries, 10 iterations
; COUNTS: outer: 1 entries, 5 iterations

target triple = "x86_64-pc-linux-gnu"

@sink = global i64 0

define internal void @inner(i64 %n) alwaysinline {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  store volatile i64 %i, ptr @sink
  br label %step
step:
  %next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

define void @outer(i64 %n) noinline {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @inner(i64 %i)
  br label %step
step:
  %next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

define i32 @main() {
  call void @outer(i64 5)
  ret i32 0
}
