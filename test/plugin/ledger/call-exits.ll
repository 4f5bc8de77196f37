; A block is cut after a call that may not return. The second of the unrolled
; iterations comes after the cut, so it does not count when the first call exits.
;
; RUN: %follow 'function(loop(loop-rotate),loop-unroll,simplifycfg)' %s | FileCheck %s
; CHECK:      2 %entry [L0: iterations=1 entries=1 clear] -> 3
; CHECK-NEXT: 3 %entry+1 [L0: iterate] -> 4
; CHECK-NEXT: 4 %entry+2 -> exit
;
; RUN: %execute | FileCheck %s --check-prefix=COUNTS --match-full-lines
; COUNTS: stops: 1 entries, 1 iterations

target triple = "x86_64-pc-linux-gnu"

declare void @exit(i32)

define void @check(i64 %i) noinline {
  %stop = icmp eq i64 %i, 0
  br i1 %stop, label %quit, label %return
quit:
  call void @exit(i32 0)
  unreachable
return:
  ret void
}

define void @stops() noinline {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, 2
  br i1 %more, label %body, label %done
body:
  call void @check(i64 %i)
  br label %step
step:
  %next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

define i32 @main() {
  call void @stops()
  ret i32 0
}
