; The plugin assumes that each llvm.annotation call with null strings is one of its pins.
; This one is not. In a user's build, only the function that has it loses its counts.
;
; DEFINE: %{compile} = clang -w -O2 -fpass-plugin=%plugin -c -emit-llvm %s -o %t.bc
;
; RUN: env -u LOOPREPORT_VERIFY_LEDGER %{compile} 2>&1 | count 0
; RUN: %execute | FileCheck %s --match-full-lines
; CHECK: annotated: None entries, None iterations: the plugin lost track of its function: {{.*}}
; CHECK: plain: 1 entries, 7 iterations
;
; Under the verifier, as in all other tests, it is an error.
;
; RUN: not opt -load-pass-plugin %plugin -passes='default<O2>' -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=STRICT
; STRICT: Ledger of annotated:
; STRICT: broken ledger of annotated: it has an llvm.annotation call that the plugin did not make

target triple = "x86_64-pc-linux-gnu"

@sink = global i64 0

define void @annotated(i64 %n) noinline {
entry:
  %limit = call i64 @llvm.annotation(i64 %n, ptr null, ptr null, i32 1000000)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store volatile i64 %i, ptr @sink
  %next = add nuw i64 %i, 1
  %last = icmp eq i64 %next, %limit
  br i1 %last, label %done, label %loop
done:
  ret void
}

define void @plain(i64 %n) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store volatile i64 %i, ptr @sink
  %next = add nuw i64 %i, 1
  %last = icmp eq i64 %next, %n
  br i1 %last, label %done, label %loop
done:
  ret void
}

define i32 @main() {
  call void @annotated(i64 5)
  %four = load volatile i64, ptr @sink
  call void @plain(i64 7)
  %wrong = icmp ne i64 %four, 4
  %status = zext i1 %wrong to i32
  ret i32 %status
}
