//===- ShadowCFG.h - Where each loop event happens --------------*- C++ -*-===//
//
// A shadow CFG is a copy of a function's control flow, with Events on its nodes
// and edges. It outlives the IR that it was copied from, so after a pass it
// still shows the function as it was. For `for (i = 0; i < n; ++i) body;` it
// is:
//
//     %entry --[start]--> %head --> %body [iterate] --> %step --> %head
//                         %head --> %done
//
// A node is a run of instructions that all execute equally often: a basic
// block, cut after each call that may not return. A node's events happen at its
// start. So if such a call throws, exits or calls longjmp, the events after it
// are not counted. Nodes are numbered in reverse post-order, so an edge to a
// node that is not later is a back edge.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_SHADOWCFG_H
#define LOOPREPORT_PASSES_LEDGER_SHADOWCFG_H

#include "passes/ledger/Events.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/ValueHandle.h"

#include <map>
#include <vector>

namespace loopreport {

using NodeId = uint32_t;

/// How the names of the labels that mark nodes begin.
inline constexpr llvm::StringLiteral LabelPrefix = "loopreport.";

/// Whether \p I is a call that may throw, longjmp, exit or return twice.
bool mayNotComeBack(const llvm::Instruction &I);

struct ShadowCFG {
  struct Edge {
    NodeId To;
    Events Effects;
  };

  struct Node {
    /// Null for Entry and Exit, and once the block is deleted.
    llvm::WeakVH Block;
    /// Valid only until the function's instructions next change.
    llvm::Instruction *First = nullptr;
    /// False for the first node of a block.
    bool AfterCall = false;
    /// The call before the node, until a pass deletes it.
    llvm::WeakVH Call;
    /// Whether it held an instruction that cannot be run speculatively.
    bool Unspeculatable = false;
    /// Whether it held an instruction with a side effect.
    bool HasEffects = false;
    Events Effects;
    llvm::SmallVector<Edge, 2> Out;
    llvm::SmallVector<NodeId, 2> In;

    llvm::BasicBlock *block() const {
      return llvm::cast_or_null<llvm::BasicBlock>(Block);
    }
  };

  static constexpr NodeId Entry = 0;
  static constexpr NodeId Exit = 1;
  /// The node of the function's first instruction.
  static constexpr NodeId FirstBlock = 2;

  ShadowCFG() = default;
  /// The reachable blocks of \p F in reverse post-order, with no events.
  /// \p AllEdges includes what constant conditions rule out.
  explicit ShadowCFG(llvm::Function &F, bool AllEdges = false);

  /// Whether the live control flow of \p F, and its calls, are still as copied.
  /// \p AllowDeadEdges accepts edges that are still in the IR, but that a
  /// constant condition has since ruled out.
  bool describes(const llvm::Function &F, bool AllowDeadEdges = false) const;

  /// Sets Unspeculatable and HasEffects anew, after passes that kept the
  /// control flow but may have deleted loads and stores.
  void refreshEffects();

  /// Moves events that all edges into a node share onto the node, and likewise
  /// iterations that both edges out of a branch share. Counts do not change.
  void normalize();

  Edge *edge(NodeId From, NodeId To);
  const Edge *edge(NodeId From, NodeId To) const;
  /// The first and the last node of a block; none if it is unreachable.
  std::optional<NodeId> firstNode(const llvm::BasicBlock *Block) const;
  std::optional<NodeId> lastNode(const llvm::BasicBlock *Block) const;
  llvm::iota_range<NodeId> nodesOf(const llvm::BasicBlock *Block) const;
  /// Needs Node::First to be valid.
  llvm::iterator_range<llvm::BasicBlock::iterator>
  instructions(NodeId Id) const;
  /// Whether a back edge leads to the node, as to a loop header.
  bool closesCycle(NodeId Id) const;
  /// Whether control never leaves a node, as after a call of `exit`.
  bool isDeadEnd(NodeId Id) const {
    return Id >= FirstBlock && Nodes[Id].Out.empty();
  }
  /// Whether a run may end in a node, in a call that does not come back.
  bool mayStopIn(NodeId Id) const { return isDeadEnd(Id) || isCutAfter(Id); }
  /// Whether the call before a node was deleted, or moved away from its label.
  bool callMoved(NodeId Id) const;

  /// Visits the events of every node and every edge.
  template <typename Self, typename Visitor>
  static void forEachPlace(Self &CFG, Visitor &&Visit) {
    for (NodeId Id = 0; Id < CFG.Nodes.size(); ++Id) {
      Visit(Place{Id, std::nullopt}, CFG.Nodes[Id].Effects);
      for (auto &Next : CFG.Nodes[Id].Out)
        Visit(Place{Id, Next.To}, Next.Effects);
    }
  }

  /// A node, or the edge from it to another.
  struct Place {
    NodeId From;
    std::optional<NodeId> To;
    auto operator<=>(const Place &) const = default;
  };

  Events &at(Place Where);
  std::map<TrackedId, std::map<Place, Effect>> effectsByLoop() const;

  std::vector<Node> Nodes;
  /// Every tracked loop of the function, with events or not.
  std::vector<TrackedId> TrackedLoops;

private:
  /// Whether a node ends in a call, after which its block goes on.
  bool isCutAfter(NodeId Id) const {
    return Id + 1 < Nodes.size() && Nodes[Id + 1].AfterCall;
  }

  llvm::DenseMap<const llvm::BasicBlock *, NodeId> FirstNodes;
};

using EffectsByPlace = std::map<ShadowCFG::Place, Effect>;

/// The sum over places of weight x how often the place ran.
using Weights = std::map<ShadowCFG::Place, int64_t>;

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_SHADOWCFG_H
