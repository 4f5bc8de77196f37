; The recursion becomes an IR loop that is no source loop. 4 + 3 + 2 + 1 + 0 = 10.
;
; RUN: %follow 'function(tailcallelim)' %s | FileCheck %s
; CHECK:      3 %tailrecurse [L0: start] ->
; CHECK:      %body [L0: iterate] ->
; CHECK:      %again -> 3
;
; RUN: %execute | FileCheck %s --check-prefix=COUNTS --match-full-lines
; COUNTS: recurse: 4 entries, 10 iterations

target triple = "x86_64-pc-linux-gnu"

@sink = global i64 0

define void @recurse(i64 %n) noinline {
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
  %last = icmp eq i64 %n, 0
  br i1 %last, label %return, label %again
again:
  %less = sub i64 %n, 1
  call void @recurse(i64 %less)
  br label %return
return:
  ret void
}

define i32 @main() {
  call void @recurse(i64 4)
  ret i32 0
}
