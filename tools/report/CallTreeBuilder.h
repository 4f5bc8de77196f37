//===- CallTreeBuilder.h - Merging the threads' stacks ----------*- C++ -*-===//
//
// The runtime records a tree of addresses for each thread. This merges those
// trees, and puts the function, the inlined calls and the loops around each
// address above it.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_CALLTREEBUILDER_H
#define LOOPREPORT_TOOLS_REPORT_CALLTREEBUILDER_H

#include "tools/report/CallTree.h"
#include "tools/report/Frames.h"

namespace loopreport::report {

class CallTreeBuilder {
public:
  /// In \p Tree, loops are numbered as the rows of \p Loops, and functions as
  /// in \p Code.
  CallTreeBuilder(CallTree &Tree, Frames &Code, const Inventory &Loops)
      : Tree(Tree), Code(Code), Loops(Loops), FrameOf(Tree.Nodes.size()) {}

  /// Adds a thread's samples, and returns the node of each of its stacks.
  std::vector<ContextId> add(const profile::Thread &Thread);

  const FrameInfo &frameOf(ContextId Instruction) const {
    return *FrameOf[Instruction];
  }
  /// The instructions from \p Leaf up to the root.
  llvm::SmallVector<const FrameInfo *, 64> stackOf(ContextId Leaf) const;

private:
  ContextId child(ContextId Parent, ContextKind Kind, uint32_t Index);
  ContextId instruction(ContextId CallSite, const FrameInfo &Frame);
  ContextId loopNest(ContextId Function, uint32_t CopyIndex);
  uint32_t inlinedCall(const Copy &Loop, size_t Depth);

  CallTree &Tree;
  Frames &Code;
  const Inventory &Loops;
  /// By node; null unless it is an instruction.
  std::vector<const FrameInfo *> FrameOf;
  /// By parent, kind and index.
  llvm::DenseMap<std::tuple<ContextId, uint32_t, uint32_t>, ContextId> Children;
  /// By the call site that led to its function, and its frame.
  llvm::DenseMap<std::pair<ContextId, const FrameInfo *>, ContextId>
      Instructions;
  /// Indices into CallTree::InlinedCalls, by callee, file, line and column.
  std::map<std::tuple<llvm::StringRef, llvm::StringRef, uint32_t, uint32_t>,
           uint32_t>
      InlinedIndex;
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_CALLTREEBUILDER_H
