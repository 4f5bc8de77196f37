//===- Storage.h - A function's counters in the IR --------------*- C++ -*-===//
//
// Each use costs one add to memory. Before the first, on paths that reach one,
// the function finds this thread's copy of its counters (Lookup.h):
//
//     %base = ...
//     *(%base - 1 + 8 * index) += amount
//
// It finds them again after each call that a fiber may leave on another thread,
// if an add can follow.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_COUNTERS_STORAGE_H
#define LOOPREPORT_PASSES_COUNTERS_STORAGE_H

#include "passes/counters/Hazards.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/ValueHandle.h"

namespace loopreport {

struct Increment {
  uint32_t Counter;
  llvm::Instruction *Before;
  /// The i64 value to add.
  llvm::WeakTrackingVH Amount;
};

/// Adds \p NumCounters counters to \p F, and returns their slots.
llvm::GlobalVariable *emitCounters(llvm::Function &F, uint32_t NumCounters,
                                   llvm::ArrayRef<Increment> Increments,
                                   const Hazards &Risks);

/// Drops from \p Counted, and from all that may call them, any claim that they
/// leave memory alone.
void admitMemoryEffects(llvm::ArrayRef<llvm::Function *> Counted);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_COUNTERS_STORAGE_H
