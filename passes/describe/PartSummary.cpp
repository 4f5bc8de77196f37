//===- PartSummary.cpp - One walk over a function's finished code ---------===//

#include "passes/describe/PartSummary.h"

#include "passes/analysis/Work.h"
#include "passes/source/LineTables.h"
#include "runtime/Format.h"

using namespace llvm;

namespace loopreport {
namespace {

void addWork(PartSummary &Sum, const Work &Done, NodeId Node,
             Instruction *First, unsigned VectorBits) {
  bool Packed = Done.Lanes > 1;
  auto Add = [&](PartSummary::Amount &Into, uint64_t Count) {
    if (Count == 0)
      return;
    Into.ByNode[{Node, {}}] += Count;
    Into.Total += Count;
    Into.Packed += Packed ? Count : 0;
    if (Done.Scalable)
      Into.Scalable[First] += Count;
  };
  Add(Sum.Flops, Done.Flops);
  Add(Sum.IntOps, Done.IntOps);
  Add(Sum.Bytes, Done.Bytes);
  Sum.Flops.Unknown |= Done.ArithmeticUnknown;
  Sum.IntOps.Unknown |= Done.ArithmeticUnknown;
  Sum.Bytes.Unknown |= Done.BytesUnknown;
  if (Done.Bits == 0)
    return;
  Sum.Bits += Packed ? Done.Bits : std::min<uint64_t>(Done.Bits, VectorBits);
  if (Packed) {
    Sum.PackedBits += Done.Bits;
    Sum.Scalable |= Done.Scalable;
    Sum.MostLanes = std::max(Sum.MostLanes, Done.Lanes);
  }
}

void addLine(PartSummary &Sum, const DILocation *Loc,
             const Partition::Copy &Of) {
  if (!Loc || Loc->getLine() == 0 || isStandIn(Loc->getFile()))
    return;
  size_t Calls = 0;
  for (const DILocation *At = Loc->getInlinedAt(); At; At = At->getInlinedAt())
    ++Calls;
  const DISubprogram *Callee = Loc->getScope()->getSubprogram();
  if (Calls <= Of.InlinedAt.size() || Callee->getFile() != Loc->getFile())
    return;
  Position Here = Position::of(Loc);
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
