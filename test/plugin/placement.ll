; Where counters go, under opt. The program at the end runs the result.
;
; DEFINE: %{opt} = opt -load-pass-plugin %plugin -S
; RUN: %{opt} -passes=loopreport-instrument %s -o %t.ll
; RUN: FileCheck %s < %t.ll
;
; A module that is seen twice is instrumented once.
; RUN: %{opt} -passes=loopreport-instrument %t.ll | tail -n +2 > %t.twice
; RUN: opt -S %t.ll | tail -n +2 | diff - %t.twice
;
; Passes between the two steps are followed.
; RUN: %{opt} %s -o %t.unrolled.ll \
; RUN:   -passes='loopreport-inventory,function(loop-unroll<runtime>),print<loopreport>' \
; RUN:   -unroll-count=4 2>&1 | FileCheck %s --check-prefix=FACTS
; RUN: %{opt} %s -o %t.default.ll -passes='default<O3>'
;
; RUN: for module in %t.ll %t.unrolled.ll %t.default.ll; do \
; RUN:   rm -rf %t.profile && clang -w $module %flags -o %t && \
; RUN:   LOOPREPORT_OUTPUT=%t.profile %t && \
; RUN:   loopreport %t.profile --format json | %python -c 'import json, sys; \
; RUN:     print(sorted((x["function"], x["entries"], x["iterations"], x["flops"]) \
; RUN:                  for x in json.load(sys.stdin)["loops"]))' \
; RUN:   | FileCheck %s --check-prefix=COUNTS || exit; \
; RUN: done
; COUNTS: [('counted', 1, 1003, 1003), ('search', 1, 4, 0)]

target triple = "x86_64-pc-linux-gnu"

; The trips are added before the loop, and its body is as it was.
;
; FACTS: "symbol":"counted"{{.*}}"per_trip":4
; CHECK-LABEL: define void @counted(
; CHECK:      %[[TRIPS:[0-9]+]] = sub i64 %n, 0
; CHECK:      asm "addq {{.*}} i64 %[[TRIPS]],
; CHECK:      {{^}}loop:
; CHECK-NEXT:   %i = phi
; CHECK-NEXT:   %at = getelementptr
; CHECK-NEXT:   %old = load
; CHECK-NEXT:   %new = fadd
; CHECK-NEXT:   store float %new
; CHECK-NEXT:   %next = add
; CHECK-NEXT:   %done = icmp
; CHECK-NEXT:   br i1 %done
define void @counted(ptr %values, i64 %n) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr float, ptr %values, i64 %i
  %old = load float, ptr %at
  %new = fadd float %old, 1.0
  store float %new, ptr %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; This one counts in a register, and no longer claims that it only reads.
;
; CHECK:      define ptr @search(ptr %text) #[[PLAIN:[0-9]+]]
; CHECK:      {{^}}loop:
; CHECK:        %[[SUM:[0-9]+]] = call i64 asm "subq $$-1
; CHECK-NOT:    addq
; CHECK:        br i1 %done
; CHECK:        asm "addq {{.*}} i64 %[[SUM]],
; CHECK:      attributes #[[PLAIN]] = { noinline noredzone }
define ptr @search(ptr %text) noinline memory(argmem: read) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %text, %entry ], [ %next, %loop ]
  %char = load i8, ptr %at
  %next = getelementptr i8, ptr %at, i8 %char
  %done = icmp eq i8 %char, 0
  br i1 %done, label %exit, label %loop
exit:
  ret ptr %at
}

@values = global [1003 x float] zeroinitializer
@text = global [4 x i8] c"\01\01\01\00"
@end = global ptr null

define i32 @main() {
  call void @counted(ptr @values, i64 1003)
  %end = call ptr @search(ptr @text)
  store ptr %end, ptr @end
  ret i32 0
}
