; Each way into the header knows the loop's first test, and jump threading goes around it.
;
; RUN: %follow 'function(jump-threading)' %s -jump-threading-across-loop-headers | FileCheck %s
; CHECK:      2 %entry -> 3 [L0: start], 4
; CHECK-NEXT: 3 %head [L0: iterate] -> 3, 5
; CHECK-NEXT: 4 %head.thread{{[0-9]*}} [L0: start] -> 5
;
; RUN: %execute | FileCheck %s --check-prefix=COUNTS --match-full-lines
; COUNTS: skip: 1 entries, 9 iterations

target triple = "x86_64-pc-linux-gnu"

@sink = global i64 0

define void @skip(i64 %n, i1 %whole) noinline {
entry:
  br i1 %whole, label %head, label %part
part:
  store volatile i64 -1, ptr @sink
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ 5, %part ], [ %next, %step ]
  %more = phi i1 [ true, %entry ], [ false, %part ], [ %again, %step ]
  br i1 %more, label %body, label %done
body:
  store volatile i64 %i, ptr @sink
  br label %step
step:
  %next = add nsw i64 %i, 1
  %again = icmp slt i64 %next, %n
  br label %head
done:
  ret void
}

define i32 @main() {
  call void @skip(i64 9, i1 true)
  call void @skip(i64 9, i1 false)
  ret i32 0
}
