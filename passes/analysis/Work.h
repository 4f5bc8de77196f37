//===- Work.h - What one instruction computes and moves ---------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_ANALYSIS_WORK_H
#define LOOPREPORT_PASSES_ANALYSIS_WORK_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instruction.h"

#include <cstdint>
#include <optional>

namespace loopreport {

struct Access {
  llvm::Value *Address;
  uint64_t Bytes;
  /// Whether each lane has an address of its own.
  bool Scattered = false;
};

struct Work {
  /// Per lane: add, subtract, multiply, divide and square root count 1, and a
  /// fused multiply-add 2.
  uint64_t Flops = 0;
  /// Operations on packed integers, counted like Flops.
  uint64_t IntOps = 0;
  uint64_t Bytes = 0;
  /// Whether the instruction is not understood, and may do more than these
  /// figures say.
  bool ArithmeticUnknown = false;
  bool BytesUnknown = false;

  /// The width of an instruction that is, or could be, packed; otherwise 0.
  uint64_t Bits = 0;
  unsigned Lanes = 1;
  /// Whether all of these are for vectors of 128 bits, and grow with the CPU's.
  bool Scalable = false;
};

class WorkAnalysis {
public:
  explicit WorkAnalysis(const llvm::Function &F);

  Work of(const llvm::Instruction &I) const;

  /// The data that \p I loads or stores. Scalar variables that only live in
  /// memory because the code is not optimized are spills, not data.
  llvm::SmallVector<Access, 2> accesses(const llvm::Instruction &I) const;

private:
  const llvm::DataLayout &Layout;
  llvm::SmallPtrSet<const llvm::Value *, 16> Variables;
  /// Integers that serve more than addresses and branches.
  llvm::SmallPtrSet<const llvm::Instruction *, 32> Data;
};

/// The widest vector registers that \p F may use; 0 if it takes any width.
unsigned targetVectorBits(const llvm::Function &F);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_ANALYSIS_WORK_H
