//===- VectorLoop.h - What the vectorizer made of one loop ------*- C++ -*-===//
//
// The vectorizer's new blocks can be told apart only by their names, since it
// may leave a body without a loop, and delete the scalar loop.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_VERSIONS_VECTORLOOP_H
#define LOOPREPORT_PASSES_VERSIONS_VECTORLOOP_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

#include <optional>

namespace loopreport {

/// Makes the blocks that are created in its scope keep their names, in a
/// compiler that drops them.
class KeptNames {
public:
  explicit KeptNames(llvm::Function &F);
  KeptNames(const KeptNames &) = delete;
  KeptNames &operator=(const KeptNames &) = delete;
  ~KeptNames();

private:
  llvm::Function &F;
  bool Dropped;
};

/// A main body or an epilogue.
struct VectorLoop {
  /// The blocks of the body, starting with its first.
  llvm::SetVector<llvm::BasicBlock *> Blocks;
  /// Null if it is known to make one trip, and so has no branch back.
  llvm::Loop *Cycle = nullptr;
  llvm::BasicBlock *Before = nullptr;
  bool IsEpilogue = false;
  bool RunsOnce = false;
  /// Whether more than its counter decides when it ends.
  bool MayStop = false;
  /// Whether it never leaves anything over for the next.
  bool RunsToTheEnd = false;

  /// The source iterations in a trip. \p Reported is the vectorizer's own
  /// figure for the main body.
  std::optional<llvm::ElementCount> step(llvm::ElementCount Reported) const;

  /// The number of the last iteration, taken from the mask that hides later
  /// ones. Null if it has none.
  llvm::Value *lastIteration(llvm::IRBuilder<> &Builder) const;

  /// All the iterations that it does without a mask; null if that is unclear.
  llvm::Value *iterations(llvm::ElementCount Step,
                          llvm::IRBuilder<> &Builder) const;
};

struct Vectorized {
  llvm::SmallVector<VectorLoop, 2> Loops;
  /// Whether run-time checks can send a whole entry to the scalar loop.
  bool Checked = false;
  /// Whether it stops where some lane would have left the loop.
  bool LeavesEarly = false;
  /// Whether the trip count is rounded up, at run time, to whole trips.
  bool RoundsUp = false;
};

/// Reads the new blocks that follow \p Preheader.
Vectorized
readVectorized(llvm::BasicBlock &Preheader, const llvm::LoopInfo &LI,
               llvm::function_ref<bool(const llvm::BasicBlock *)> IsNew);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_VERSIONS_VECTORLOOP_H
