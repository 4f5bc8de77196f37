//===- Paths.cpp - How many ways lead through a loop's body ---------------===//

#include "passes/analysis/Paths.h"

#include "llvm/Analysis/LoopIterator.h"

using namespace llvm;

namespace loopreport {

uint64_t countPaths(Loop &L, const LoopInfo &LI) {
  // An inner loop is one node, which its header stands for.
  auto NodeOf = [&](const BasicBlock *Block) {
    const Loop *Inner = LI.getLoopFor(Block);
    if (Inner == &L)
      return Block;
    while (Inner->getParentLoop() != &L)
      Inner = Inner->getParentLoop();
    return static_cast<const BasicBlock *>(Inner->getHeader());
  };

  LoopBlocksRPO Order(&L);
  Order.perform(&LI);
  DenseMap<const BasicBlock *, uint64_t> PathsTo;
  auto Arrivals = [&](const BasicBlock *Node) {
    SmallPtrSet<const BasicBlock *, 4> Counted;
    uint64_t Sum = 0;
    for (const BasicBlock *Block : predecessors(Node))
      if (L.contains(Block) && Counted.insert(NodeOf(Block)).second)
        Sum = std::min(Sum + PathsTo.lookup(NodeOf(Block)), MostPaths);
    return Sum;
  };
  for (const BasicBlock *Block : Order)
    if (NodeOf(Block) == Block) {
      uint64_t Count = Block == L.getHeader() ? 1 : Arrivals(Block);
      PathsTo[Block] = Count;
    }
  return Arrivals(L.getHeader());
}

} // namespace loopreport
