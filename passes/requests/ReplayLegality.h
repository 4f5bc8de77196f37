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
  /// Of an irregular address: the integer, or vector of them, that varies. Null
  /// if there is no single one.
  llvm::Value *Index = nullptr;
  /// Its own place among the slots, and that of the store that it reads from.
  uint64_t Slot = 0;
  std::optional<uint64_t> SharedSlot;

  llvm::Value *data() const { return Stores ? At->getOperand(0) : At; }
};

/// Of one innermost IR loop, in its final form.
struct ReplayLegality {
  ReplayLegality(llvm::Loop &L, Analyses &A);

  llvm::Loop &L;
  /// Why it cannot be replayed. Unless it is empty, the rest is incomplete.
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
  /// These two leave out what steers its branches.
  llvm::SmallVector<llvm::PHINode *> Carried;
  llvm::SmallVector<llvm::Instruction *> Divides;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_REQUESTS_REPLAYLEGALITY_H
