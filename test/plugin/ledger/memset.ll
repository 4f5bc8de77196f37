; The ledger keeps one trip, and the length of the memset gives the others.
;
; RUN: %follow 'function(loop(loop-rotate),loop(loop-idiom,loop-deletion))' %s | FileCheck %s
; CHECK:      L0: loop 1 of clear, deleted
; CHECK-NEXT: L1: library call, 4 bytes for each [L0: iterate]
; CHECK:      %body.lr.ph [L0: iterate; L1: iterations=1] ->
;
; RUN: %execute | FileCheck %s --check-prefix=COUNTS --match-full-lines
; COUNTS: clear: 2 entries, 111 iterations

target triple = "x86_64-pc-linux-gnu"

@values = global [100 x i32] zeroinitializer

define void @clear(ptr %values, i64 %n) noinline {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %values, i64 %i
  store i32 0, ptr %at
  br label %step
step:
  %next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

define i32 @main() {
  call void @clear(ptr @values, i64 100)
  call void @clear(ptr @values, i64 0)
  call void @clear(ptr @values, i64 11)
  ret i32 0
}
