//===- ReplayLegality.h - What a loop needs to be replayed ------*- C++ -*-===//
//
// A loop is refused if running it again could reach outside the process, or if
// a variant with other data would take other paths.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_REQUESTS_REPLAYLEGALITY_H
#define LOOPREPORT_PASSES_REQUESTS_REPLAYLEGALITY_H

#include "passes/analysis/Analyses.h"

#include "llvm/ADT/SetVector.h"

namespace loopreport {

struct MemoryUse {
  enum class Moves : uint8_t { Never, Evenly, Irregularly };

  llvm::Instruction *At = nullptr;
  /// The number of the operand that is the address.
  unsigned Address = 0;
  bool Stores = false;
  Moves How = Moves::Never;
  /// For an irregular address, the integer, or vector of them, that varies.
  /// Null if there is no single one.
  llvm::Value *Index = nullptr;
  /// The slot that the access uses in place of the program's data, and the slot
  /// of the store that it reads from, if any.
  uint64_t Slot = 0;
  std::optional<uint64_t> SharedSlot;

  llvm::Value *data() const { return Stores ? At->getOperand(0) : At; }
};

/// Whether one innermost IR loop, in its final form, can be replayed, and the
/// parts that its variants change.
struct ReplayLegality {
  ReplayLegality(llvm::Loop &L, Analyses &A);

  llvm::Loop &L;
  /// Why the loop cannot be replayed. If this is not empty, the other members
  /// are incomplete.
  std::string Refusal;

  const llvm::SCEV *BackEdges = nullptr;
  /// The values that it takes from the code before it, and leaves to that
  /// after.
  llvm::SetVector<llvm::Value *> Inputs;
  llvm::SmallVector<llvm::Instruction *> Results;
  llvm::SmallVector<MemoryUse> Accesses;
  /// What no variant has: counters, hints to the optimizer, prefetches.
  llvm::SmallVector<llvm::Instruction *> Omitted;
  llvm::SmallVector<llvm::Instruction *> Prefetches;
  /// Loop-carried values and divisions, except those that a branch depends on.
  llvm::SmallVector<llvm::PHINode *> Carried;
  llvm::SmallVector<llvm::Instruction *> Divides;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_REQUESTS_REPLAYLEGALITY_H
