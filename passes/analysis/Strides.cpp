//===- Strides.cpp - How a loop steps through memory ----------------------===//

#include "passes/analysis/Strides.h"

#include "passes/analysis/Addresses.h"
#include "passes/facts/Extents.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IntrinsicInst.h"

#include <map>

using namespace llvm;

namespace loopreport {
namespace {

/// Splits \p Address into a constant and the rest.
std::pair<const SCEV *, int64_t> splitOffset(const SCEV *Address,
                                             ScalarEvolution &SE) {
  if (const auto *Moving = dyn_cast<SCEVAddRecExpr>(Address)) {
    SmallVector<const SCEV *> Operands(Moving->operands());
    auto [Rest, Offset] = splitOffset(Operands.front(), SE);
    Operands.front() = Rest;
    return {SE.getAddRecExpr(Operands, Moving->getLoop(), SCEV::FlagAnyWrap),
            Offset};
  }
  const auto *Sum = dyn_cast<SCEVAddExpr>(Address);
  const auto *Offset =
      Sum ? dyn_cast<SCEVConstant>(Sum->getOperand(0)) : nullptr;
  if (!Offset)
    return {Address, 0};
  SmallVector<const SCEV *> Rest(drop_begin(Sum->operands()));
  return {SE.getAddExpr(Rest), Offset->getAPInt().getSExtValue()};
}

/// The accesses at one offset from a base.
struct Extent {
  /// The most that one of them moves.
  int64_t Bytes = 0;
  const Instruction *First = nullptr;
  bool Stores = false;
};
using Extents = std::map<int64_t, Extent>;

/// What an expression gains in an iteration of an enclosing loop while the
/// loops inside that one stand still.
class OuterStep {
public:
  OuterStep(const Loop &Outer, ScalarEvolution &SE) : Outer(Outer), SE(SE) {}

  /// Absent unless it is a small constant.
  std::optional<int64_t> of(const SCEV *S) {
    if (SE.isLoopInvariant(S, &Outer))
      return 0;
    if (Budget == 0)
      return std::nullopt;
    --Budget;
    if (const auto *Cast = dyn_cast<SCEVCastExpr>(S))
      return of(Cast->getOperand());
    if (const auto *Moving = dyn_cast<SCEVAddRecExpr>(S)) {
      const SCEV *Step = Moving->getStepRecurrence(SE);
      if (Moving->getLoop() == &Outer)
        return small(Step);
      return of(Step) == 0 ? of(Moving->getStart()) : std::nullopt;
    }
    if (const auto *Leaf = dyn_cast<SCEVUnknown>(S)) {
      auto *Load = dyn_cast<LoadInst>(Leaf->getValue());
      if (Load && of(SE.getSCEV(Load->getPointerOperand())) == 0)
        return 0;
      return std::nullopt;
    }
    int64_t Sum = 0;
    bool Still = true;
    for (const SCEV *Operand : S->operands()) {
      std::optional<int64_t> Step = of(Operand);
      if (!Step || !isInt<MostBits>(*Step))
        return std::nullopt;
      Sum += *Step;
      Still &= *Step == 0;
    }
    if (Still || isa<SCEVAddExpr>(S))
      return Sum;
    if (isa<SCEVMulExpr>(S) && S->operands().size() == 2)
      if (std::optional<int64_t> Factor = small(S->operands().front()))
        return *Factor * Sum;
    return std::nullopt;
  }

private:
  static std::optional<int64_t> small(const SCEV *S) {
    const auto *Known = dyn_cast<SCEVConstant>(S);
    if (!Known || !Known->getAPInt().isSignedIntN(MostBits))
      return std::nullopt;
    return Known->getAPInt().getSExtValue();
  }

  static constexpr unsigned MostBits = 16;
  const Loop &Outer;
  ScalarEvolution &SE;
  /// Expressions share parts, so a walk of a large one might never end.
  unsigned Budget = 64;
};

/// The nearest loop around \p L in which \p Stream is a unit stream.
const Loop *findUnitLoop(const SCEV *Base, const Extents &Stream, const Loop &L,
                         ScalarEvolution &SE) {
  for (const Loop *Outer = L.getParentLoop(); Outer;
       Outer = Outer->getParentLoop())
    if (int64_t Step = OuterStep(*Outer, SE).of(Base).value_or(0);
        Step != 0 && facts::coversStep(Stream, std::abs(Step)))
      return Outer;
  return nullptr;
}

void addStrided(facts::StreamKind Kind, const Extents &Stream, int64_t Step,
                const Loop *UnitIn, LoopStreams &Into) {
  Into.Counts.add(Kind);
  const Extent &Lowest = Stream.begin()->second;
  facts::Stream Facts;
  Facts.Kind = Kind;
  Facts.StepBytes = Step;
  Facts.ElementBytes = Lowest.Bytes;
  Facts.Stores =
      any_of(make_second_range(Stream), std::mem_fn(&Extent::Stores));
  Into.Strided.push_back({Facts, Lowest.First, UnitIn});
}

using UnitStreams = SmallVector<std::pair<const SCEV *, Extents>>;

/// How many of \p Units would step over memory if \p Outer were innermost.
uint32_t countSpoiled(const UnitStreams &Units, const Loop &Outer,
                      ScalarEvolution &SE) {
  return count_if(Units, [&](const auto &Unit) {
    std::optional<int64_t> Step = OuterStep(Outer, SE).of(Unit.first);
    return !Step ||
           (*Step != 0 && !facts::coversStep(Unit.second, std::abs(*Step)));
  });
}

void addStreams(const SCEV *Base, const Extents &Accesses, const Loop &L,
                ScalarEvolution &SE, LoopStreams &Into, UnitStreams &Units) {
  const auto *Moving = steppingIn(Base, L);
  bool Regular = Moving;
  const auto *Known =
      Regular ? dyn_cast<SCEVConstant>(Moving->getOperand(1)) : nullptr;
  auto Step = static_cast<int64_t>(
      Known ? Known->getAPInt().abs().getLimitedValue(INT64_MAX) : 0);
  auto Add = [&](const Extents &Stream) {
    using enum facts::StreamKind;
    if (Known && facts::coversStep(Stream, Step))
      Units.emplace_back(Base, Stream);
    else if (!Regular && SE.isLoopInvariant(Base, &L))
      ++Into.Counts.Invariant;
    else
      addStrided(Known ? Constant : (Regular ? Unknown : Indirect), Stream,
                 Step, findUnitLoop(Base, Stream, L, SE), Into);
  };
  facts::forEachStream(Accesses, Step, Add);
}

/// Whether \p I writes what \p Moved names. A copy only reads its source.
bool stores(const Instruction &I, const Access &Moved) {
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return Moved.Address == Copy->getRawDest();
  return I.mayWriteToMemory() && !isa<LoadInst>(I);
}

} // namespace

LoopStreams classifyStreams(const Loop &L, Analyses &A,
                            const WorkAnalysis &Works) {
  LoopStreams Found;
  Addresses Where(L, A);
  MapVector<const SCEV *, Extents> ByBase;
  for (const BasicBlock *Block : L.blocks()) {
    if (A.LI.getLoopFor(Block) != &L)
      continue;
    for (const Instruction &I : *Block)
      for (const Access &Moved : Works.accesses(I)) {
        Extent Alone{static_cast<int64_t>(Moved.Bytes), &I, stores(I, Moved)};
        if (Moved.Scattered) {
          addStrided(facts::StreamKind::Indirect, {{0, Alone}}, 0, nullptr,
                     Found);
          continue;
        }
        for (const SCEV *Address : Where.of(*Moved.Address)) {
          auto [Base, Offset] = splitOffset(Address, A.SE);
          Extent &Here = ByBase[Base].try_emplace(Offset, Alone).first->second;
          Here.Bytes = std::max(Here.Bytes, Alone.Bytes);
          Here.Stores |= Alone.Stores;
        }
      }
  }
  UnitStreams Units;
  for (const auto &[Base, Accesses] : ByBase)
    addStreams(Base, Accesses, L, A.SE, Found, Units);
  Found.Counts.Unit = Units.size();
  for (StridedStream &Each : Found.Strided)
    if (Each.UnitIn)
      Each.Facts.Spoils = countSpoiled(Units, *Each.UnitIn, A.SE);
  return Found;
}

} // namespace loopreport
