; No loop is left, and the one block has the events of all three trips.
;
; RUN: %follow 'function(loop(loop-rotate),loop(loop-unroll-full),simplifycfg)' %s | FileCheck %s
; CHECK:      2 %entry [L0: iterations=3 entries=1 clear] -> exit
;
; RUN: %execute | FileCheck %s --check-prefix=COUNTS --match-full-lines
; COUNTS: three: 2 entries, 6 iterations
; COUNTS-NEXT: unrolled: 6

target triple = "x86_64-pc-linux-gnu"

@sink = global i64 0

define void @three() noinline {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, 3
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

define i32 @main() {
  call void @three()
  call void @three()
  ret i32 0
}
