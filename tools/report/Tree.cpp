//===- Tree.cpp - Loops under those that hold or call them ----------------===//
//
// Flattens the contexts, so that a view needs only each node's depth.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Tree.h"

using namespace llvm;

namespace loopreport::report {
namespace {

/// Adds a context for each loop that has none. Rows are the report's here.
void placeUnsampled(std::vector<Context> &Contexts, ArrayRef<Loop> Loops) {
  // The hottest context of each loop; the root stands for none.
  std::vector<uint32_t> Home(Loops.size());
  for (uint32_t At = 1; At < Contexts.size(); ++At) {
    uint32_t &Best = Home[Contexts[At].Row];
    if (!Best || Contexts[At].TotalNs > Contexts[Best].TotalNs)
      Best = At;
  }
  for (uint32_t Index = 0; Index < Loops.size(); ++Index) {
    SmallVector<uint32_t> Homeless;
    std::optional<uint32_t> Outer = Index;
    for (; Outer && !Home[*Outer]; Outer = Loops[*Outer].Parent)
      Homeless.push_back(*Outer);
    uint32_t At = Outer ? Home[*Outer] : 0;
    for (uint32_t Next : reverse(Homeless)) {
      Contexts[At].Children[Next] = Contexts.size();
      At = Home[Next] = Contexts.size();
      Contexts.push_back({Next, false, 0, 0, {}});
    }
  }
}

} // namespace

std::vector<TreeNode> buildTree(std::vector<Context> Contexts,
                                ArrayRef<Loop> Loops, ArrayRef<uint32_t> Rank,
                                const Threads &Clock) {
  for (Context &Each : drop_begin(Contexts))
    Each.Row = Rank[Each.Row];
  for (Context &Each : Contexts) {
    std::map<uint32_t, uint32_t> Renumbered;
    for (uint32_t Child : make_second_range(Each.Children))
      Renumbered[Contexts[Child].Row] = Child;
    Each.Children = std::move(Renumbered);
  }
  placeUnsampled(Contexts, Loops);

  std::vector<TreeNode> Tree;
  std::vector<std::pair<uint32_t, uint32_t>> Pending;
  auto PushChildren = [&](const Context &Of, uint32_t Depth) {
    SmallVector<uint32_t> Children(make_second_range(Of.Children));
    sort(Children, [&](uint32_t A, uint32_t B) {
      return std::tie(Contexts[B].TotalNs, Contexts[A].Row) <
             std::tie(Contexts[A].TotalNs, Contexts[B].Row);
    });
    for (uint32_t Child : reverse(Children))
      Pending.emplace_back(Child, Depth);
  };
  PushChildren(Contexts.front(), 0);
  while (!Pending.empty()) {
    auto [At, Depth] = Pending.back();
    Pending.pop_back();
    const Context &Next = Contexts[At];
    TreeNode &Node = Tree.emplace_back();
    Node.Loop = Next.Row;
    Node.Depth = Depth;
    Node.Called = Next.Called;
    if (Loops[Next.Row].Timing) {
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
