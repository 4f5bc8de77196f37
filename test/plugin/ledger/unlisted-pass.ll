; PassTraits.cpp lists neither of these passes. The first only splits edges, which is allowed.
;
; RUN: %follow 'function(break-crit-edges)' %s | FileCheck %s --implicit-check-not=inexact
; CHECK: %body [L0: iterate] ->
; CHECK: %body.join_crit_edge ->
;
; RUN: %execute | FileCheck %s --check-prefix=COUNTS --match-full-lines
; COUNTS: choose: 1 entries, 5 iterations
;
; The second does more, so the function is inexact from its entry on.
;
; RUN: %follow 'function(lower-switch,structurizecfg)' %s | FileCheck %s --check-prefix=MORE
; MORE: %entry [L0: start inexact] ->
;
; RUN: %execute | FileCheck %s --check-prefix=NULL
; NULL: choose: None entries, None iterations: an optimization that loopreport cannot follow

target triple = "x86_64-pc-linux-gnu"

@sink = global i64 0

define void @choose(i64 %n) noinline {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  switch i64 %i, label %join [ i64 1, label %one
                               i64 3, label %three ]
one:
  store volatile i64 1, ptr @sink
  br label %join
three:
  store volatile i64 3, ptr @sink
  br label %join
join:
  br label %step
step:
  %next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

define i32 @main() {
  call void @choose(i64 5)
  ret i32 0
}
