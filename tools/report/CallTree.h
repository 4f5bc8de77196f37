//===- CallTree.h - The calling-context tree --------------------*- C++ -*-===//
//
// One tree holds the samples of all threads. Say `main` has a loop that calls
// an inlined `scale`, whose own loop calls `expf`:
//
//   Function main
//     Loop app.c:40
//       Inlined scale, called at app.c:41
//         Loop app.c:12
//           Instruction 0x11a0     30 samples
//           Instruction 0x11b3     the call site
//             Function expf
//               Instruction 0x4f10 70 samples
//
// Samples are on instructions only. The times of loops and functions
// (Attribution.h), the tree of loops (Tree.h) and the folded stacks
// (Stacks.h) are all sums over this tree.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_CALLTREE_H
#define LOOPREPORT_TOOLS_REPORT_CALLTREE_H

#include "tools/report/Basics.h"

#include "llvm/ADT/SmallVector.h"

#include <algorithm>
#include <vector>

namespace loopreport::report {

/// An index into CallTree::Nodes.
using ContextId = uint32_t;

enum class ContextKind : uint8_t {
  Root,
  /// Stands for the outer frames of stacks that could not be unwound.
  UnknownCallers,
  /// One call of a function. Unless it is outermost, its parent is the call
  /// site.
  Function,
  /// One inlined call. Only those that hold a loop are known.
  Inlined,
  Loop,
  /// An instruction that was sampled, or that called its children.
  Instruction,
};

struct ContextNode {
  ContextKind Kind = ContextKind::Root;
  /// Whether its samples are of waiting, and not of work.
  bool Waiting = false;
  ContextId Parent = 0;
  /// For a loop, an index into Report::Loops; for an inlined call, into
  /// CallTree::InlinedCalls; for a function or its instruction, into
  /// Report::Functions.
  uint32_t Index = 0;
  /// Of an instruction; see profile::Frame.
  uint64_t Address = 0;
  /// For an instruction, an index into CallTree::Sources.
  uint32_t Source = 0;
  /// Without those of its children.
  uint64_t Samples = 0;
  uint64_t CpuNs = 0;
};

struct InlinedCall {
  /// Empty if it has no loop of its own, and only leads to one.
  std::string Callee;
  Location CallSite;
};

/// A function on a stack, inlined or not, and the line that it has reached.
struct SourceFrame {
  std::string Function;
  Location Where;
};

struct CallTree {
  static constexpr ContextId Root = 0;

  /// The root is first, and a parent comes before its children.
  std::vector<ContextNode> Nodes = std::vector<ContextNode>(1);
  std::vector<InlinedCall> InlinedCalls;
  /// Each is innermost first, and ends in the function that holds the code.
  std::vector<std::vector<SourceFrame>> Sources;

  /// The nodes below the root down to \p Leaf, outermost first.
  llvm::SmallVector<const ContextNode *, 64> pathTo(ContextId Leaf) const {
    llvm::SmallVector<const ContextNode *, 64> Path;
    for (ContextId Id = Leaf; Id != Root; Id = Nodes[Id].Parent)
      Path.push_back(&Nodes[Id]);
    std::ranges::reverse(Path);
    return Path;
  }

  /// Follows a sort of the loops or functions that moved each to its \p Rank.
  void renumber(ContextKind Kind, const std::vector<uint32_t> &Rank) {
    for (ContextNode &Node : Nodes)
      if (Node.Kind == Kind)
        Node.Index = Rank[Node.Index];
  }
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_CALLTREE_H
