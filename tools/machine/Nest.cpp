//===- Nest.cpp - The loops of a function ---------------------------------===//

#include "tools/machine/Nest.h"

#include "llvm/ADT/STLExtras.h"

#include <queue>

using namespace llvm;

namespace loopreport::machine {
namespace {

void cutOffUnreachable(ControlFlow &Function) {
  std::vector<Block> &Blocks = Function.Blocks;
  constexpr uint32_t Unreached = UINT32_MAX;
  std::vector<uint32_t> RootOf(Blocks.size(), Unreached);
  for (uint32_t Root = 0; Root < Blocks.size(); ++Root) {
    if (RootOf[Root] != Unreached)
      continue;
    RootOf[Root] = Root;
    for (Indices Pending = {Root}; !Pending.empty();)
      for (uint32_t Next : Blocks[Pending.pop_back_val()].Next)
        if (RootOf[Next] == Unreached) {
          RootOf[Next] = Root;
          Pending.push_back(Next);
        }
  }
  for (uint32_t Number = 0; Number < Blocks.size(); ++Number) {
    auto Apart = [&](uint32_t Other) {
      return RootOf[Other] != RootOf[Number];
    };
    erase_if(Blocks[Number].Next, Apart);
    erase_if(Blocks[Number].Before, Apart);
  }
}

} // namespace

Nest::Nest(ControlFlow &Function) : LoopOf(Function.Blocks.size(), NoLoop) {
  cutOffUnreachable(Function);
  findLoops(Function, to_vector<2>(seq<uint32_t>(Function.Blocks.size())),
            NoLoop);
  order(Function);
}

bool Nest::isHeader(uint32_t Block) const {
  return LoopOf[Block] != NoLoop &&
         binary_search(Loops[LoopOf[Block]].Headers, Block);
}

/// The strongly connected components among Blocks, which are those of the loop
/// In, once the edges that lead to the blocks in Cut are removed.
std::vector<Indices> Nest::cyclesAmong(const ControlFlow &Function,
                                       const Indices &Blocks, LoopId In,
                                       const Indices &Cut) const {
  std::vector<Indices> Successors(Blocks.size());
  for (auto [Block, Inside] : zip(Blocks, Successors))
    for (uint32_t Next : Function.Blocks[Block].Next)
      if (LoopOf[Next] == In && !binary_search(Cut, Next))
        Inside.push_back(lower_bound(Blocks, Next) - Blocks.begin());
  std::vector<Indices> Cycles = cyclesOf(Successors);
  for (Indices &Members : Cycles)
    for (uint32_t &Member : Members)
      Member = Blocks[Member];
  return Cycles;
}

/// A compiler that copies the first test or `switch` of a loop enters it at
/// each arm. From the second trip on it is an ordinary loop.
void Nest::unifyHeaders(ControlFlow &Function, LoopId Id) {
  Cycle &Loop = Loops[Id];
  std::vector<Block> &Blocks = Function.Blocks;
  Indices Joins = Loop.Blocks;
  sort(Joins, [&](uint32_t A, uint32_t B) {
    return std::pair(Blocks[B].Before.size(), A) <
           std::pair(Blocks[A].Before.size(), B);
  });
  constexpr size_t MostTries = 6;
  Joins.truncate(std::min(Joins.size(), MostTries));
  const auto *Top = find_if(Joins, [&](uint32_t Join) {
    return none_of(cyclesAmong(Function, Loop.Blocks, Id, {Join}),
                   [&](const Indices &Left) {
                     return any_of(Loop.Headers, [&](uint32_t Header) {
                       return binary_search(Left, Header);
                     });
                   });
  });
  if (Top == Joins.end())
    return;
  for (uint32_t Header : std::exchange(Loop.Headers, {*Top}))
    for (uint32_t From : Indices(Blocks[Header].Before)) {
      if (LoopOf[From] == Id)
        continue;
      erase(Blocks[From].Next, Header);
      erase(Blocks[Header].Before, From);
      if (!is_contained(Blocks[From].Next, *Top)) {
        Blocks[From].Next.push_back(*Top);
        Blocks[*Top].Before.push_back(From);
      }
    }
}

void Nest::findLoops(ControlFlow &Function, const Indices &Blocks,
                     LoopId Parent) {
  for (const Indices &Members :
       cyclesAmong(Function, Blocks, Parent,
                   Parent == NoLoop ? Indices() : Loops[Parent].Headers)) {
    auto Id = static_cast<LoopId>(Loops.size());
    for (uint32_t Member : Members)
      LoopOf[Member] = Id;
    Cycle Found{Parent, 0, {}, Members};
    for (uint32_t Member : Members)
      if (any_of(Function.Blocks[Member].Before,
                 [&](uint32_t From) { return LoopOf[From] != Id; }))
        Found.Headers.push_back(Member);
    // A loop that no edge enters starts at the function's entry, or is
    // unreachable.
    if (Found.Headers.empty())
      Found.Headers = {Members.front()};
    Loops.push_back(std::move(Found));
    if (Loops[Id].Headers.size() > 1)
      unifyHeaders(Function, Id);
    findLoops(Function, Members, Id);
    Loops[Id].End = Loops.size();
  }
}

void Nest::order(const ControlFlow &Function) {
  std::vector<uint32_t> Waiting(Function.Blocks.size());
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> Ready;
  for (uint32_t To = 0; To < Waiting.size(); ++To) {
    Waiting[To] = count_if(Function.Blocks[To].Before, [&](uint32_t From) {
      return !isBackEdge(From, To);
    });
    if (!Waiting[To])
      Ready.push(To);
  }
  Rank.resize(Waiting.size());
  while (!Ready.empty()) {
    Rank[Ready.top()] = Order.size();
    uint32_t From = Order.emplace_back(Ready.top());
    Ready.pop();
    for (uint32_t To : Function.Blocks[From].Next)
      if (!isBackEdge(From, To) && --Waiting[To] == 0)
        Ready.push(To);
  }
  assert(Order.size() == Waiting.size() && "every cycle has a back edge");
}

} // namespace loopreport::machine
