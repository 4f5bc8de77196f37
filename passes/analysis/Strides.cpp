//===- Strides.cpp - How a loop steps through memory ----------------------===//

#include "passes/analysis/Strides.h"

#include "passes/analysis/Addresses.h"
#include "passes/facts/Extents.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugProgramInstruction.h"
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
  /// The size of the widest of these accesses.
  int64_t Bytes = 0;
  const Instruction *First = nullptr;
  bool Stores = false;
};
using Extents = std::map<int64_t, Extent>;

/// What an expression gains in an iteration of an enclosing loop while the
/// loops inside that one stand still.
class OuterStepFinder {
public:
  OuterStepFinder(const Loop &Outer, ScalarEvolution &SE)
      : Outer(Outer), SE(SE) {}

  /// Absent unless it is a constant of about MostBits.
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

  static constexpr unsigned MostBits = 31;
  const Loop &Outer;
  ScalarEvolution &SE;
  /// Expressions share parts, so a walk of a large one might never end.
  unsigned Budget = 64;
};

/// The name of the variable that holds \p Pointer; empty if it is not known.
StringRef variableName(Value &Pointer) {
  if (isa<GlobalVariable>(Pointer))
    return Pointer.getName();
  if (auto *Local = LocalAsMetadata::getIfExists(&Pointer))
    for (DbgVariableRecord *Record : Local->getAllDbgVariableRecordUsers())
      if (Record->getExpression()->getNumElements() == 0)
        return Record->getVariable()->getName();
  return {};
}

class StreamFinder {
public:
  StreamFinder(const Loop &L, ScalarEvolution &SE) : L(L), SE(SE) {}

  /// Adds a gather or scatter.
  void addScattered(const Extent &Access) {
    add(facts::StreamKind::Indirect, {{0, Access}}, 0);
  }

  /// Adds the streams of the accesses at constant offsets from \p Base.
  void addAround(const SCEV *Base, const Extents &Accesses) {
    using enum facts::StreamKind;
    const auto *Moving = steppingIn(Base, L);
    const auto *Known =
        Moving ? dyn_cast<SCEVConstant>(Moving->getOperand(1)) : nullptr;
    auto Step = static_cast<int64_t>(
        Known ? Known->getAPInt().abs().getLimitedValue(INT64_MAX) : 0);
    facts::forEachStream(Accesses, Step, [&](const Extents &Stream) {
      facts::StreamKind Kind = Moving ? Unknown : Indirect;
      if (Known)
        Kind = facts::coversStep(Stream, Step) ? Unit : Constant;
      else if (!Moving && SE.isLoopInvariant(Base, &L))
        Kind = Invariant;
      if (Kind == Unit)
        Units.emplace_back(Base, Stream);
      IRStream &Added = add(Kind, Stream, Step);
      addObject(Base, Added);
      addOuterSteps(Base, Stream, Added);
    });
  }

  std::vector<IRStream> finish() && {
    for (IRStream &Stream : Streams)
      if (Stream.UnitIn)
        Stream.Spoils = countSpoiled(**Stream.UnitIn);
    return std::move(Streams);
  }

private:
  IRStream &add(facts::StreamKind Kind, const Extents &Stream, int64_t Step) {
    const Extent &Lowest = Stream.begin()->second;
    IRStream &Added = Streams.emplace_back();
    Added.Kind = Kind;
    Added.Where = Lowest.First;
    Added.StepBytes = Step;
    Added.ElementBytes = Lowest.Bytes;
    Added.Stores =
        any_of(make_second_range(Stream), std::mem_fn(&Extent::Stores));
    return Added;
  }

  void addObject(const SCEV *Base, IRStream &Result) {
    const auto *Pointer = dyn_cast<SCEVUnknown>(SE.getPointerBase(Base));
    if (!Pointer || !SE.isLoopInvariant(Pointer, &L))
      return;
    Result.Object =
        Objects.try_emplace(Pointer, Objects.size() + 1).first->second;
    Result.ObjectName = variableName(*Pointer->getValue());
  }

  void addOuterSteps(const SCEV *Base, const Extents &Stream,
                     IRStream &Result) {
    for (const Loop *Outer = L.getParentLoop(); Outer;
         Outer = Outer->getParentLoop()) {
      std::optional<uint64_t> Bytes = outerStep(Base, *Outer);
      Result.OuterSteps.push_back({Outer, Bytes});
      if (isStrided(Result.Kind) && !Result.UnitIn && Bytes > 0U &&
          facts::coversStep(Stream, *Bytes))
        Result.UnitIn = Outer;
    }
  }

  std::optional<uint64_t> outerStep(const SCEV *Base, const Loop &Outer) const {
    if (std::optional<int64_t> Step = OuterStepFinder(Outer, SE).of(Base))
      return std::abs(*Step);
    return std::nullopt;
  }

  /// How many unit streams would step over memory if \p Outer were innermost.
  uint32_t countSpoiled(const Loop &Outer) const {
    return count_if(Units, [&](const auto &Unit) {
      std::optional<uint64_t> Bytes = outerStep(Unit.first, Outer);
      return !Bytes || (*Bytes != 0 && !facts::coversStep(Unit.second, *Bytes));
    });
  }

  const Loop &L;
  ScalarEvolution &SE;
  std::vector<IRStream> Streams;
  /// The base and the accesses of each unit stream.
  SmallVector<std::pair<const SCEV *, Extents>> Units;
  DenseMap<const SCEV *, uint32_t> Objects;
};

/// Whether \p I writes what \p Moved names. A copy only reads its source.
bool stores(const Instruction &I, const Access &Moved) {
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return Moved.Address == Copy->getRawDest();
  return I.mayWriteToMemory() && !isa<LoadInst>(I);
}

} // namespace

std::vector<IRStream> classifyStreams(const Loop &L, Analyses &A,
                                      const WorkAnalysis &Works) {
  StreamFinder Finder(L, A.SE);
  Addresses Where(L, A);
  MapVector<const SCEV *, Extents> ByBase;
  for (const BasicBlock *Block : L.blocks()) {
    if (A.LI.getLoopFor(Block) != &L)
      continue;
    for (const Instruction &I : *Block)
      for (const Access &Moved : Works.accesses(I)) {
        Extent Alone{static_cast<int64_t>(Moved.Bytes), &I, stores(I, Moved)};
        if (Moved.Scattered) {
          Finder.addScattered(Alone);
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
  for (const auto &[Base, Accesses] : ByBase)
    Finder.addAround(Base, Accesses);
  return std::move(Finder).finish();
}

} // namespace loopreport
