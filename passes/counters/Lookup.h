//===- Lookup.h - Finding a thread's counters -------------------*- C++ -*-===//
//
// A module has one thread-local word, the bias, which leads from its counters
// to this thread's copy of them:
//
//     %base = @counters + load @loopreport.offset
//     if (%base < 0)                           ; once a thread and module
//       call the runtime to set the bias, and compute %base again
//
// On x86-64 the call is in inline assembly and keeps all registers, so a leaf
// function still needs no stack frame. After a call, the whole lookup is one
// statement of assembly, since more blocks would slow the back end down.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_COUNTERS_LOOKUP_H
#define LOOPREPORT_PASSES_COUNTERS_LOOKUP_H

#include "llvm/IR/Module.h"

namespace loopreport {

/// Whether \p M is for x86-64, and its compiler can parse assembly, which Flang
/// cannot.
bool takesX86Assembly(const llvm::Module &M);

void hideFromSanitizers(llvm::Instruction *I);

/// The thread-local word of \p M, which is added on first use.
llvm::GlobalVariable *biasOf(llvm::Module &M);

/// Emits the base of \p Slots before \p Point, and may split its block. A
/// function's first lookup keeps its rare path out of line.
llvm::Value *emitLookup(llvm::GlobalVariable *Slots, llvm::Instruction *Point,
                        bool IsFirst);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_COUNTERS_LOOKUP_H
