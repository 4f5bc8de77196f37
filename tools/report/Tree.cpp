//===- Tree.cpp - Loops under those that hold or call them ----------------===//
//
// Keeps only the loops of the calling-context tree, and folds recursion. The
// result is flat, so that a view needs only each node's depth.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Tree.h"

using namespace llvm;

namespace loopreport::report {
namespace {

/// A loop as reached through one chain of enclosing and calling loops.
struct LoopContext {
  uint32_t Loop = 0;
  /// Whether a call lies between it and the next loop out.
  bool Called = false;
  uint64_t SelfNs = 0;
  uint64_t TotalNs = 0;
  /// From a loop to an index into the same contexts.
  std::map<uint32_t, uint32_t> Children = {};
};

/// The first is the root, which stands for no loop.
using LoopContexts = std::vector<LoopContext>;

uint32_t childContext(LoopContexts &Contexts, uint32_t Parent, uint32_t Loop,
                      bool Called) {
  uint32_t Child = Contexts[Parent]
                       .Children.try_emplace(Loop, Contexts.size())
                       .first->second;
  if (Child == Contexts.size())
    Contexts.push_back({Loop, Called});
  return Child;
}

/// The loops around \p Leaf, outermost first, each with LoopContext::Called.
/// Recursion returns to the context in which a loop was first entered.
SmallVector<std::pair<uint32_t, bool>> loopPath(const CallTree &Calls,
                                                ContextId Leaf) {
  SmallVector<std::pair<uint32_t, bool>> Path;
  bool InLoop = false;
  bool Called = false;
  for (const ContextNode *Node : Calls.pathTo(Leaf)) {
    Called |= InLoop && Node->Kind == ContextKind::Function;
    if (Node->Kind != ContextKind::Loop)
      continue;
    auto *Earlier =
        find_if(Path, [&](auto Outer) { return Outer.first == Node->Index; });
    if (Earlier == Path.end())
      Path.emplace_back(Node->Index, Called);
    else
      Path.erase(Earlier + 1, Path.end());
    InLoop = true;
    Called = false;
  }
  return Path;
}

LoopContexts sampledContexts(const CallTree &Calls) {
  LoopContexts Contexts(1);
  for (auto [Id, Node] : enumerate(Calls.Nodes)) {
    if (!Node.Samples || Node.Waiting)
      continue;
    uint32_t At = 0;
    for (auto [Loop, Called] : loopPath(Calls, Id)) {
      At = childContext(Contexts, At, Loop, Called);
      Contexts[At].TotalNs += Node.CpuNs;
    }
    Contexts[At].SelfNs += Node.CpuNs;
  }
  return Contexts;
}

/// Adds a context for each loop that has none.
void placeUnsampled(LoopContexts &Contexts, ArrayRef<Loop> Loops) {
  // The hottest context of each loop; the root stands for none.
  std::vector<uint32_t> Hottest(Loops.size());
  for (uint32_t At = 1; At < Contexts.size(); ++At) {
    uint32_t &Best = Hottest[Contexts[At].Loop];
    if (!Best || Contexts[At].TotalNs > Contexts[Best].TotalNs)
      Best = At;
  }
  for (uint32_t Index = 0; Index < Loops.size(); ++Index) {
    SmallVector<uint32_t> Unplaced;
    std::optional<uint32_t> Outer = Index;
    for (; Outer && !Hottest[*Outer]; Outer = Loops[*Outer].Parent)
      Unplaced.push_back(*Outer);
    uint32_t At = Outer ? Hottest[*Outer] : 0;
    for (uint32_t Next : reverse(Unplaced))
      At = Hottest[Next] = childContext(Contexts, At, Next, /*Called=*/false);
  }
}

} // namespace

std::vector<TreeNode> buildTree(const CallTree &Calls, ArrayRef<Loop> Loops,
                                const Threads &Clock) {
  LoopContexts Contexts = sampledContexts(Calls);
  placeUnsampled(Contexts, Loops);

  std::vector<TreeNode> Tree;
  std::vector<std::pair<uint32_t, uint32_t>> Pending;
  auto PushChildren = [&](const LoopContext &Parent, uint32_t Depth) {
    SmallVector<uint32_t> Children(make_second_range(Parent.Children));
    sort(Children, [&](uint32_t A, uint32_t B) {
      return std::tie(Contexts[B].TotalNs, Contexts[A].Loop) <
             std::tie(Contexts[A].TotalNs, Contexts[B].Loop);
    });
    for (uint32_t Child : reverse(Children))
      Pending.emplace_back(Child, Depth);
  };
  PushChildren(Contexts.front(), 0);
  while (!Pending.empty()) {
    auto [At, Depth] = Pending.back();
    Pending.pop_back();
    const LoopContext &Next = Contexts[At];
    TreeNode &Node = Tree.emplace_back();
    Node.Loop = Next.Loop;
    Node.Depth = Depth;
    Node.Called = Next.Called;
    if (Loops[Next.Loop].Timing) {
      Node.Self = seconds(Next.SelfNs);
      Node.Total = seconds(Next.TotalNs);
      Node.SelfPct = Clock.share(Next.SelfNs).Pct;
      Node.TotalPct = Clock.share(Next.TotalNs).Pct;
    }
    PushChildren(Next, Depth + 1);
  }
  return Tree;
}

} // namespace loopreport::report
