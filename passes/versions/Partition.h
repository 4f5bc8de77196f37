//===- Partition.h - Which version each instruction is part of --*- C++ -*-===//
//
// Divides the finished code of a function among the copies of source loops that
// it holds. An instruction in an IR loop is that loop's. One outside takes the
// time of the loop that its position is in, unless it also runs when that loop
// is skipped. It does that loop's work only if it is on a way out of the body,
// or follows an iteration that was peeled off or left over.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_VERSIONS_PARTITION_H
#define LOOPREPORT_PASSES_VERSIONS_PARTITION_H

#include "passes/analysis/Analyses.h"
#include "passes/ledger/Cycles.h"

namespace loopreport {

class Partition {
public:
  /// A source loop at one place in the function.
  struct Copy {
    const SourceLoop *Loop;
    CallChain InlinedAt;
    /// More than one where a call was duplicated and then inlined.
    llvm::SmallVector<TrackedId, 1> TrackedLoops;
    std::optional<unsigned> Parent;
    llvm::SmallVector<unsigned, 2> Parts;
  };

  /// One IR loop of a copy, or the straight code of one of its versions.
  struct Part {
    unsigned Copy;
    facts::VersionKind Kind;
    /// Absent if no iteration can be found in it.
    std::optional<TrackedId> Version;
    const llvm::Loop *Cycle = nullptr;
    /// Where its iterations happen, and how many at a time.
    Weights Iterations;
    int64_t PerTrip = 0;

    /// Whether the work of its instructions is its own, not its parent's.
    bool works() const;
  };

  Partition(const Ledger &TheLedger, const ShadowCFG &CFG, Analyses &A);

  /// The parts that an instruction's time and work go to, if any.
  struct Share {
    std::optional<unsigned> Time;
    std::optional<unsigned> Work;
  };
  Share shareOf(const llvm::Instruction &I) const;

  /// A parent comes before its children.
  std::vector<Copy> Copies;
  std::vector<Part> Parts;

private:
  struct Around {
    unsigned Copy;
    bool Leaving;
  };

  unsigned addPart(unsigned CopyId, facts::VersionKind Kind,
                   std::optional<TrackedId> Version = std::nullopt,
                   const llvm::Loop *Cycle = nullptr);
  void listCopies();
  void listParts();
  void nameLeftovers();
  void findLibraryCalls();
  void findPreheaders();
  bool bypasses(const llvm::Instruction &I, unsigned CopyId) const;
  /// The copies that the position of \p I lies in, innermost first.
  llvm::SmallVector<Around> copiesAround(const llvm::Instruction &I) const;
  llvm::SmallVector<Around> copiesAround(Inventory::Membership Membership,
                                         llvm::ArrayRef<Position> Calls) const;
  std::optional<unsigned> cyclePart(const llvm::BasicBlock *Block) const;
  std::optional<unsigned> straightPart(const llvm::Instruction &I,
                                       unsigned CopyId) const;
  std::optional<unsigned> nearestPart(const llvm::Instruction &I,
                                      unsigned CopyId) const;

  const Ledger &TheLedger;
  const ShadowCFG &CFG;
  Analyses &A;
  std::map<std::pair<const SourceLoop *, CallChain>, unsigned> CopyIndex;
  llvm::DenseMap<TrackedId, unsigned> CopyOfTracked;
  llvm::DenseMap<const llvm::Loop *, unsigned> CycleParts;
  /// The straight parts with work of their own that iterate in each block.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::SmallVector<unsigned, 2>>
      StraightParts;
  llvm::DenseMap<const llvm::Instruction *, unsigned> LibraryCalls;
  /// The preheaders of each copy, by its index.
  llvm::DenseMap<unsigned, llvm::SmallVector<const llvm::BasicBlock *, 1>>
      Preheaders;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_VERSIONS_PARTITION_H
