//===- VectorizerObserver.cpp - Following the loop vectorizer -------------===//

#include "passes/versions/VectorizerObserver.h"

#include "passes/analysis/Paths.h"
#include "passes/ledger/Cycles.h"
#include "passes/ledger/Transfer.h"
#include "passes/versions/VersionDiscovery.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace loopreport {
namespace {

using facts::VersionKind;

constexpr StringLiteral WhyInexact =
    "the vectorizer merged its iterations with those of other code";
constexpr StringLiteral WhyMasked =
    "the vectorizer gave it masked or scalable vectors before the link; "
    "-flto=thin keeps such counts";

} // namespace

VectorizerObserver::VectorizerObserver(Ledger &TheLedger, Function &F,
                                       Pinning Pins)
    : TheLedger(TheLedger), F(F), Pins(Pins), Names(F) {
  Analyses A(F);
  DenseMap<const Loop *, TrackedId> Versions;
  if (!TheLedger.stateOf(F)->HasVersions)
    Versions = discoverVersions(TheLedger, F, A);
  const ShadowCFG &CFG = *TheLedger.stateOf(F)->CFG;
  for (const Loop *L : A.LI.getLoopsInPreorder()) {
    ScalarLoop &Scalar = Scalars[L->getHeader()];
    if (auto Version = Versions.find(L); Version != Versions.end()) {
      Scalar.Version = Version->second;
      Scalar.Explained = !TheLedger[Version->second].Version->Remarks.empty();
    }
    // The vectorizer's own remark would blame its cost model.
    Scalar.Forbidden =
        getOptionalIntLoopAttribute(L, "llvm.loop.vectorize.width") == 1;
    if (TrackedLoop *Version =
            Scalar.Version ? &TheLedger[*Scalar.Version] : nullptr;
        Version && Scalar.Forbidden)
      Version->Version->Remarks.push_back(
          {"DisabledByPragma",
           "loop not vectorized: a pragma has explicitly disabled it",
           Version->Loop->Begin});
    Scalar.Innermost = L->isInnermost();
    Scalar.Top = CFG.firstNode(L->getHeader());
    Scalar.Preheader = L->getLoopPredecessor();
    // Only a pragma has an outer loop vectorized.
    if (Scalar.Innermost ||
        getBooleanLoopAttribute(L, "llvm.loop.vectorize.enable"))
      Scalar.Trip = oneTrip(CFG, *L);
    if (Scalar.Innermost)
      Scalar.Trips = A.constantTrips(*L);
    for (const BasicBlock *Block : L->blocks())
      Headers[Block] = L->getHeader();
  }
  Listener.emplace(F.getContext(),
                   [this](const auto &Remark) { onRemark(Remark); });
}

void VectorizerObserver::onRemark(const DiagnosticInfoIROptimization &Remark) {
  auto Found = Scalars.find(Headers.lookup(Remark.getCodeRegion()));
  if (Found == Scalars.end())
    return;
  ScalarLoop &Scalar = Found->second;
  if (is_contained({"Vectorized", "Interleaved"}, Remark.getRemarkName())) {
    unsigned Copies = 1;
    bool Scalable = false;
    for (const auto &Argument : Remark.getArgs()) {
      StringRef Number = Argument.Val;
      Scalable |= Number.consume_front("vscale x ");
      if (Argument.Key == "VectorizationFactor")
        Number.getAsInteger(10, Scalar.Lanes);
      if (Argument.Key == "InterleaveCount")
        Number.getAsInteger(10, Copies);
    }
    Scalar.Reported = ElementCount::get(Scalar.Lanes * Copies, Scalable);
  }
  if (!Scalar.Version || Scalar.Forbidden ||
      (Scalar.Explained && Scalar.Lanes == 1))
    return;
  if (std::exchange(Scalar.Explained, false))
    TheLedger[*Scalar.Version].Version->Remarks.clear();

  // A remark keeps no more of its place than the line and the file's name.
  TrackedLoop &Version = TheLedger[*Scalar.Version];
  Position Where = Version.Loop->Begin;
  DiagnosticLocation Location = Remark.getLocation();
  if (const auto *Block = dyn_cast<BasicBlock>(Remark.getCodeRegion());
      Block && Location.isValid())
    for (const auto &[Member, Header] : Headers)
      if (Header == Found->first)
        for (const Instruction &I : *cast<BasicBlock>(Member))
          if (Position Here = positionOf(I.getDebugLoc());
              Here.Line != 0 && Here.Line == Location.getLine() &&
              Here.Column == Location.getColumn() &&
              Here.File->getFilename() == Location.getRelativePath())
            Where = Here;
  Version.Version->Remarks.push_back(
      {Remark.getRemarkName().str(), Remark.getMsg(), Where});
}

void VectorizerObserver::finish() {
  Listener.reset();
  ShadowCFG &Old = *TheLedger.stateOf(F)->CFG;
  SmallPtrSet<const BasicBlock *, 32> Kept;
  for (const ShadowCFG::Node &Node : Old.Nodes)
    Kept.insert(Node.block());
  auto IsNew = [&](const BasicBlock *Block) { return !Kept.contains(Block); };
  if (none_of(make_pointer_range(F), IsNew) && Old.describes(F))
    return;
  DominatorTree DT(F);
  LoopInfo LI(DT);

  std::vector<std::pair<const ScalarLoop *, Vectorized>> Widened;
  for (const ScalarLoop &Scalar : make_second_range(Scalars)) {
    if (!Scalar.Top || Scalar.Reported.isZero())
      continue;
    Vectorized New;
    if (Scalar.Preheader)
      New = readVectorized(*cast<BasicBlock>(Scalar.Preheader), LI, IsNew);
    if (New.Loops.empty())
      for (TrackedId Id : make_first_range(Scalar.Trip))
        TheLedger.markInexact(Old.Nodes[ShadowCFG::FirstBlock].Effects, Id,
                              WhyInexact);
    else if (!Old.Nodes[*Scalar.Top].block())
      moveHeaderLabel(*Scalar.Top, New);
    if (!New.Loops.empty())
      Widened.emplace_back(&Scalar, std::move(New));
  }

  transfer(TheLedger, {&F}, traitsOf("LoopVectorizePass"));
  for (const auto &[Scalar, New] : Widened)
    recordVectorLoops(*Scalar, New, LI);
  if (!TheLedger.stateOf(F)->CFG->describes(F))
    transfer(TheLedger, {&F}, {});
}

void VectorizerObserver::moveHeaderLabel(NodeId Top, const Vectorized &New) {
  ShadowCFG::Node &Gone = TheLedger.stateOf(F)->CFG->Nodes[Top];
  Gone.Effects = {};
  Gone.Out = {{Top, {}}};
  for (const VectorLoop &Vector : New.Loops)
    TheLedger.label(Top, *Vector.Blocks.front());
}

void VectorizerObserver::recordVectorLoops(const ScalarLoop &Scalar,
                                           const Vectorized &New,
                                           const LoopInfo &LI) {
  ShadowCFG &CFG = *TheLedger.stateOf(F)->CFG;
  for (const VectorLoop &Vector : New.Loops) {
    std::optional<NodeId> Top = CFG.firstNode(Vector.Blocks.front());
    if (!Top)
      continue;
    std::optional<ElementCount> Step = Vector.step(Scalar.Reported);
    int64_t Least = Step ? Step->getKnownMinValue() : 1;
    Events Trip = Scalar.Trip;
    VersionNotes *NewNotes = nullptr;
    if (Scalar.Version) {
      TrackedId NewVersion = TheLedger.add(TheLedger[*Scalar.Version]);
      NewNotes = &*TheLedger[NewVersion].Version;
      NewNotes->Kind = Scalar.Lanes == 1   ? VersionKind::Scalar
                       : Vector.IsEpilogue ? VersionKind::Epilogue
                                           : VersionKind::Vector;
      // The epilogue is never interleaved.
      NewNotes->Lanes = Vector.IsEpilogue ? Least : Scalar.Lanes;
      if (Scalar.Lanes != 1)
        NewNotes->Paths = Vector.Cycle ? countPaths(*Vector.Cycle, LI) : 1;
      Trip.set(CFG.TrackedLoops.emplace_back(NewVersion),
               Trip.get(*Scalar.Version));
      Trip.set(*Scalar.Version, {});
    }

    bool Followed = Step && Scalar.Innermost && !New.LeavesEarly &&
                    (!New.RoundsUp ||
                     any_of(New.Loops, std::mem_fn(&VectorLoop::RunsToTheEnd)));
    bool Exact = Followed && (Pins == Pinning::Needless ||
                              pinLanes(Scalar, New, Vector, *Step, Trip));
    if (NewNotes)
      NewNotes->HidesLanes = !Exact && (Vector.RunsToTheEnd || New.LeavesEarly);
    StringRef Why =
        Followed && Pins == Pinning::Forbidden ? WhyMasked : WhyInexact;
    for (const auto &[Id, Effect] : Trip) {
      CFG.Nodes[*Top].Effects.append(Id, Effect.repeated(Least));
      if (!Exact || Effect.Inexact)
        TheLedger.markInexact(CFG.Nodes[*Top].Effects, Id, Why);
    }
  }
  if (!Scalar.Version)
    return;
  bool OnlyFallback =
      New.Checked && any_of(New.Loops, std::mem_fn(&VectorLoop::RunsToTheEnd));
  VersionNotes &Notes = *TheLedger[*Scalar.Version].Version;
  Notes.Kind = OnlyFallback ? VersionKind::Fallback : VersionKind::Remainder;
  Notes.AlsoFallback = New.Checked && !OnlyFallback;
}

bool VectorizerObserver::pinLanes(const ScalarLoop &Scalar,
                                  const Vectorized &New,
                                  const VectorLoop &Vector, ElementCount Step,
                                  const Events &Trip) {
  int64_t Least = Step.getKnownMinValue();
  bool Masked = Vector.RunsToTheEnd &&
                (New.RoundsUp || (Scalar.Trips && *Scalar.Trips % Least != 0) ||
                 (!Scalar.Trips && Vector.RunsOnce));
  if (!Step.isScalable() &&
      (!Masked || (Scalar.Trips && *Scalar.Trips % Least == 0)))
    return true;
  if (Pins == Pinning::Forbidden || !Vector.Before)
    return false;
  IRBuilder<> Builder(Vector.Before->getTerminator());
  Value *Held = nullptr;
  if (!Masked)
    Held = Vector.iterations(Step, Builder);
  else
    Held = Scalar.Trips ? Builder.getInt64(*Scalar.Trips - 1)
                        : Vector.lastIteration(Builder);
  if (!Held)
    return false;
  if (Masked && Step.isScalable())
    Held = Builder.CreateAdd(Held, ConstantInt::get(Held->getType(), 1));
  insertPin(TheLedger, Held, &*Builder.GetInsertPoint(),
            {Trip,
             Step.isScalable() ? PinnedEvents::Rule::RestOfScalable
                               : PinnedEvents::Rule::LessMaskedLanes,
             Least});
  return true;
}

} // namespace loopreport
