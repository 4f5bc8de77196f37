//===- PartSummary.h - One walk over a function's finished code -*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_DESCRIBE_PARTSUMMARY_H
#define LOOPREPORT_PASSES_DESCRIBE_PARTSUMMARY_H

#include "passes/versions/Partition.h"

#include "llvm/ADT/MapVector.h"

namespace loopreport {

/// What the instructions of one part add up to.
struct PartSummary {
  /// One kind of work: for each run of each node, for one pass through all the
  /// nodes, and the packed share of that total.
  struct Amount {
    Weights ByNode;
    int64_t Total = 0;
    int64_t Packed = 0;
    /// Whether an instruction that is not understood may add to it.
    bool Unknown = false;
    /// The part that is in scalable vectors, by the first instruction of its
    /// node.
    llvm::MapVector<llvm::Instruction *, int64_t> Scalable;
  };
  Amount Flops;
  Amount IntOps;
  Amount Bytes;

  /// The summed widths of the instructions that could be packed, and of those
  /// that are.
  uint64_t Bits = 0;
  uint64_t PackedBits = 0;
  unsigned MostLanes = 1;
  bool Scalable = false;

  /// The first and last line of each function inlined into the part.
  llvm::MapVector<const llvm::DISubprogram *, std::pair<Position, Position>>
      Inlined;
};

/// Sums up each of \p Split's parts, and writes its tag, FirstVersionTag plus
/// its index, into the locations of its instructions.
std::vector<PartSummary> summarizeAndTag(const ShadowCFG &CFG,
                                         const Partition &Split);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_DESCRIBE_PARTSUMMARY_H
