; Unswitching copies the loop, labels and all. Both copies count for one source loop.
;
; RUN: %follow 'function(loop-mssa(simple-loop-unswitch<nontrivial>))' %s | FileCheck %s
; CHECK:      %entry [L0: start] ->
; CHECK:      %body.us [L0: iterate] ->
; CHECK:      %body [L0: iterate] ->
;
; RUN: %execute | FileCheck %s --check-prefix=COUNTS --match-full-lines
; COUNTS: pick: 2 entries, 37 iterations
; COUNTS-DAG: scalar: 7
; COUNTS-DAG: scalar: 30

target triple = "x86_64-pc-linux-gnu"

@sink = global i64 0

define void @pick(i64 %n, i1 noundef %flag) noinline {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  br i1 %flag, label %left, label %right
left:
  store volatile i64 %i, ptr @sink
  br label %step
right:
  store volatile i64 0, ptr @sink
  br label %step
step:
  %next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

define i32 @main() {
  call void @pick(i64 7, i1 true)
  call void @pick(i64 30, i1 false)
  ret i32 0
}
