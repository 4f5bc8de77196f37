//===- Graph.cpp - Cycles in a graph of numbers ---------------------------===//

#include "tools/machine/Graph.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

struct Node {
  SmallVector<const Node *, 2> Next;
};

struct NodeTraits {
  using NodeRef = const Node *;
  using ChildIteratorType = const Node *const *;
  // NOLINTBEGIN(readability-identifier-naming): the names are GraphTraits'.
  static NodeRef getEntryNode(NodeRef Root) { return Root; }
  static ChildIteratorType child_begin(NodeRef Node) {
    return Node->Next.begin();
  }
  static ChildIteratorType child_end(NodeRef Node) { return Node->Next.end(); }
  // NOLINTEND(readability-identifier-naming)
};

} // namespace

std::vector<Indices> cyclesOf(ArrayRef<Indices> Successors) {
  std::vector<Node> Nodes(Successors.size());
  Node Root;
  for (auto [Node, Next] : zip(Nodes, Successors)) {
    Root.Next.push_back(&Node);
    for (uint32_t Index : Next)
      Node.Next.push_back(&Nodes[Index]);
  }
  std::vector<Indices> Cycles;
  for (auto Part = scc_iterator<const Node *, NodeTraits>::begin(&Root);
       !Part.isAtEnd(); ++Part) {
    if (!Part.hasCycle())
      continue;
    Indices &Members = Cycles.emplace_back();
    for (const Node *Member : *Part)
      Members.push_back(Member - Nodes.data());
    sort(Members);
  }
  sort(Cycles, [](const Indices &A, const Indices &B) { return A[0] < B[0]; });
  return Cycles;
}

} // namespace loopreport::machine
