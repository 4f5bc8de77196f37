//===- IdleLoops.cpp - Loops that were not seen to run --------------------===//

#include "tools/compare/IdleLoops.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace loopreport::compare {

void limitIdleLoops(const Comparison &From, Selection &Chosen) {
  constexpr size_t MostIdleLoops = 100;
  auto Ran = [&](const Row &Row) {
    return any_of(seq(From.Runs.size()), [&](size_t Run) {
      const report::Loop *Loop = From.loop(Row, Run);
      return Loop && (Loop->Work.Iterations > 0U ||
                      (Loop->Timing && Loop->Timing->Total > 0));
    });
  };
  std::vector<uint32_t> Kept;
  size_t Idle = 0;
  for (uint32_t Index : Chosen.Loops)
    if (Ran(From.Loops[Index]) || ++Idle <= MostIdleLoops)
      Kept.push_back(Index);
  Chosen.MoreLoops += Chosen.Loops.size() - Kept.size();
  Chosen.Loops = std::move(Kept);
  Chosen.Described = std::min(Chosen.Described, Chosen.Loops.size());
}

} // namespace loopreport::compare
