; After unrolling by two, the left-over iteration starts with a test. SimplifyCFG merges that
; into the branch that decides whether it runs, so a pin of the old condition counts it.
;
; RUN: %follow 'function(loop(loop-rotate),loop-vectorize,loop-unroll<runtime>,instcombine<no-verify-fixpoint>,simplifycfg<bonus-inst-threshold=4>)' %s -unroll-count=2 | FileCheck %s --check-prefix=LLVM%llvm
; LLVM19-NOT: L0: {{[^;]*}}inexact
; LLVM19:     Pin 0: [L0: iterations=1] if its value is true
;
; LLVM 22 reaches that iteration by two edges, and keeps its block.
; LLVM22:     %body.epil.preheader [L0: iterations=1; L1: iterations=1] ->
;
; RUN: %execute | FileCheck %s --check-prefix=COUNTS --match-full-lines
; COUNTS: sparse: 3 entries, 18 iterations

target triple = "x86_64-pc-linux-gnu"

@sink = global i64 0

define void @sparse(i64 %n, i64 %wanted) noinline {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %hit = icmp eq i64 %i, %wanted
  br i1 %hit, label %found, label %join
found:
  store volatile i64 %i, ptr @sink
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
  call void @sparse(i64 9, i64 3)
  call void @sparse(i64 4, i64 3)
  call void @sparse(i64 5, i64 4)
  ret i32 0
}
