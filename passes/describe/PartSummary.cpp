//===- PartSummary.cpp - One walk over a function's finished code ---------===//

#include "passes/describe/PartSummary.h"

#include "passes/analysis/Work.h"
#include "passes/source/LineTables.h"
#include "runtime/Format.h"

using namespace llvm;

namespace loopreport {
namespace {

void addWork(PartSummary &Sum, const Work &Work, NodeId Node,
             Instruction *First, unsigned VectorBits) {
  bool Packed = Work.Lanes > 1;
  auto Add = [&](PartSummary::Amount &Amount, uint64_t Count) {
    if (Count == 0)
      return;
    Amount.ByNode[{Node, {}}] += Count;
    Amount.Total += Count;
    Amount.Packed += Packed ? Count : 0;
    if (Work.Scalable)
      Amount.Scalable[First] += Count;
  };
  Add(Sum.Flops, Work.Flops);
  Add(Sum.IntOps, Work.IntOps);
  Add(Sum.Bytes, Work.Bytes);
  Sum.Flops.Unknown |= Work.ArithmeticUnknown;
  Sum.IntOps.Unknown |= Work.ArithmeticUnknown;
  Sum.Bytes.Unknown |= Work.BytesUnknown;
  if (Work.Bits == 0)
    return;
  Sum.Bits += Packed ? Work.Bits : std::min<uint64_t>(Work.Bits, VectorBits);
  if (Packed) {
    Sum.PackedBits += Work.Bits;
    Sum.Scalable |= Work.Scalable;
    Sum.MostLanes = std::max(Sum.MostLanes, Work.Lanes);
  }
}

void addLine(PartSummary &Sum, const DILocation *Loc,
             const Partition::Copy &Copy) {
  if (!Loc || Loc->getLine() == 0 || isStandIn(Loc->getFile()))
    return;
  size_t Calls = 0;
  for (const DILocation *At = Loc->getInlinedAt(); At; At = At->getInlinedAt())
    ++Calls;
  const DISubprogram *Callee = Loc->getScope()->getSubprogram();
  if (Calls <= Copy.InlinedAt.size() || Callee->getFile() != Loc->getFile())
    return;
  Position Here = positionOf(Loc);
  auto &[First, Last] =
      Sum.Inlined.insert({Callee, {Here, Here}}).first->second;
  First = std::min(First, Here);
  Last = std::max(Last, Here);
}

/// A row of line 0 has no discriminator, so an instruction at line 0 borrows
/// the line of a neighbour. One without a location continues the row before it.
void tag(Instruction &I, uint32_t Tag, const DILocation *Neighbour) {
  const DILocation *Loc = I.getDebugLoc();
  if (Loc && Loc->getLine() == 0 && Neighbour)
    Loc = Neighbour;
  if (Loc)
    I.setDebugLoc(Loc->cloneWithDiscriminator(Tag));
}

const DILocation *lineOf(const Instruction &I) {
  const DILocation *Loc = I.getDebugLoc();
  return Loc && Loc->getLine() != 0 ? Loc : nullptr;
}

} // namespace

std::vector<PartSummary> summarizeAndTag(const ShadowCFG &CFG,
                                         const Partition &Split) {
  const Function &F = *CFG.Nodes[ShadowCFG::FirstBlock].block()->getParent();
  WorkAnalysis Works(F);
  unsigned VectorBits = std::max(targetVectorBits(F), facts::LeastVectorBits);
  std::vector<PartSummary> Sums(Split.Parts.size());

  for (NodeId Node = ShadowCFG::FirstBlock; Node < CFG.Nodes.size(); ++Node) {
    auto Code = CFG.instructions(Node);
    auto FirstLine = find_if(Code, lineOf);
    const DILocation *Neighbour =
        FirstLine == Code.end() ? nullptr : lineOf(*FirstLine);
    for (Instruction &I : Code) {
      auto [Time, Index] = Split.shareOf(I);
      if (Index) {
        addWork(Sums[*Index], Works.of(I), Node, &*Code.begin(), VectorBits);
        addLine(Sums[*Index], I.getDebugLoc(),
                Split.Copies[Split.Parts[*Index].Copy]);
      }
      if (const DILocation *Own = lineOf(I))
        Neighbour = Own;
      tag(I, Time ? format::FirstVersionTag + *Time : format::OutsideLoopsTag,
          Neighbour);
    }
  }
  return Sums;
}

} // namespace loopreport
