//===- Hazards.h - Where a thread's counters are not its alone --*- C++ -*-===//
//
// A thread adds to counters of its own, with no lock. Three things get in the
// way of that, and each is looked for once in a module:
//
// - A fiber can go into a call on one thread and come out of it on another.
// - A signal handler can add to a counter between the load and the store of
//   the code that it interrupted.
// - An ifunc resolver runs before the thread has any storage.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_COUNTERS_HAZARDS_H
#define LOOPREPORT_PASSES_COUNTERS_HAZARDS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace loopreport {

class Hazards {
public:
  /// \p M must have no counters yet.
  explicit Hazards(const llvm::Module &M);

  bool mayChangeThread(const llvm::Instruction &I) const;
  /// It sees only the handlers that the module itself installs.
  bool mayRunInHandler(const llvm::Function &F) const {
    return InHandlers.contains(&F);
  }
  bool runsInResolver(const llvm::Function &F) const {
    return InResolvers.contains(&F);
  }

private:
  using Functions = llvm::SetVector<const llvm::Function *>;

  Functions ChangingThread;
  Functions InHandlers;
  Functions InResolvers;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_COUNTERS_HAZARDS_H
