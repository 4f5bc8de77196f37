//===- Flame.cpp - Functions and loops under their callers ----------------===//

#include "tools/report/Flame.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringRef.h"

#include <map>

using namespace llvm;

namespace loopreport::report {
namespace {

struct MergedNode {
  FlameNode Node;
  uint32_t Parent = 0;
  std::vector<uint32_t> Children = {};
};

/// The root is first, and a parent comes before its children.
std::vector<MergedNode> mergeCallSites(const CallTree &Calls) {
  std::vector<MergedNode> Merged(1);
  std::vector<uint32_t> MergedAt(Calls.Nodes.size());
  // An inlined call goes by its callee, and any other node by its index.
  std::map<std::tuple<uint32_t, ContextKind, uint32_t, StringRef>, uint32_t>
      Known;
  for (size_t Id : seq<size_t>(1, Calls.Nodes.size())) {
    const ContextNode &Node = Calls.Nodes[Id];
    uint32_t At = MergedAt[Node.Parent];
    bool Inlined = Node.Kind == ContextKind::Inlined;
    StringRef Callee =
        Inlined ? StringRef(Calls.InlinedCalls[Node.Index].Callee) : "";
    if (Inlined ? !Callee.empty() : Node.Kind != ContextKind::Instruction) {
      auto [Entry, New] = Known.try_emplace(
          {At, Node.Kind, Inlined ? 0 : Node.Index, Callee}, Merged.size());
      if (New) {
        Merged[At].Children.push_back(Entry->second);
        uint32_t Depth = At ? Merged[At].Node.Depth + 1 : 0;
        Merged.push_back({{Node.Kind, Node.Index, Depth}, At});
      }
      At = Entry->second;
    }
    MergedAt[Id] = At;
    Merged[At].Node.SelfNs += Node.CpuNs;
  }
  for (MergedNode &Child : reverse(drop_begin(Merged))) {
    Child.Node.TotalNs += Child.Node.SelfNs;
    Merged[Child.Parent].Node.TotalNs += Child.Node.TotalNs;
  }
  return Merged;
}

} // namespace

std::vector<FlameNode> flameGraph(const CallTree &Calls) {
  std::vector<MergedNode> Merged = mergeCallSites(Calls);
  uint64_t LeastNs = std::max<uint64_t>(1, Merged.front().Node.TotalNs / 10000);
  auto TotalOf = [&](uint32_t Index) { return Merged[Index].Node.TotalNs; };
  std::vector<FlameNode> Preorder;
  for (SmallVector<uint32_t> Pending = {0}; !Pending.empty();) {
    uint32_t Index = Pending.pop_back_val();
    if (Index)
      Preorder.push_back(Merged[Index].Node);
    std::ranges::sort(Merged[Index].Children, {}, [&](uint32_t Child) {
      return std::pair(TotalOf(Child), Child);
    });
    copy_if(Merged[Index].Children, std::back_inserter(Pending),
            [&](uint32_t Child) { return TotalOf(Child) >= LeastNs; });
  }
  return Preorder;
}

} // namespace loopreport::report
