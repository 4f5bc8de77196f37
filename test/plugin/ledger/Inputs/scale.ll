; for (i = 0; i < n; ++i) values[i] *= 3;
;
; It is called with 1003, 0 and 5, so it has 2 entries and 1008 iterations.

target triple = "x86_64-pc-linux-gnu"

define void @scale(ptr noalias %values, i64 %n) noinline {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %values, i64 %i
  %old = load i32, ptr %at
  %new = mul i32 %old, 3
  store i32 %new, ptr %at
  br label %step
step:
  %next = add nsw i64 %i, 1
  br label %head
done:
  ret void
}

@values = global [1003 x i32] zeroinitializer

define i32 @main() {
  call void @scale(ptr @values, i64 1003)
  call void @scale(ptr @values, i64 0)
  call void @scale(ptr @values, i64 5)
  ret i32 0
}
