//===- Verifier.cpp - Checking the ledger's invariants --------------------===//

#include "passes/ledger/Verifier.h"

#include "passes/ledger/Printer.h"

#include "llvm/ADT/DenseSet.h"

#include <cstdlib>

using namespace llvm;

namespace loopreport {
namespace {

using TrackedSet = SmallDenseSet<TrackedId, 16>;

Error broken(const Twine &Invariant) {
  return createStringError(inconvertibleErrorCode(), Invariant);
}

Error verifyGraph(const ShadowCFG &CFG) {
  if (CFG.Nodes.size() <= ShadowCFG::FirstBlock)
    return broken("the shadow CFG has no blocks");
  SmallVector<std::pair<NodeId, NodeId>> BySource;
  SmallVector<std::pair<NodeId, NodeId>> ByTarget;
  for (auto [Id, Node] : enumerate(CFG.Nodes)) {
    for (const ShadowCFG::Edge &Edge : Node.Out)
      BySource.emplace_back(Id, Edge.To);
    for (NodeId From : Node.In)
      ByTarget.emplace_back(From, Id);
    if (Id >= ShadowCFG::FirstBlock && Node.In.empty())
      return broken("node " + Twine(Id) + " has no predecessor");
  }
  sort(BySource);
  sort(ByTarget);
  if (BySource != ByTarget ||
      std::adjacent_find(BySource.begin(), BySource.end()) != BySource.end())
    return broken("an edge is not listed once at each of its ends");
  return Error::success();
}

Error verifyTrackedLoops(const Ledger &TheLedger, const ShadowCFG &CFG,
                         TrackedSet &Own) {
  for (TrackedId Id : CFG.TrackedLoops)
    if (!TheLedger.contains(Id) || !Own.insert(Id).second)
      return broken("L" + Twine(Id) + " is unknown or listed twice");
  for (TrackedId Id : CFG.TrackedLoops)
    if (const std::optional<VersionNotes> &Version = TheLedger[Id].Version;
        Version &&
        !(Own.contains(Version->Parent) && TheLedger[Version->Parent].isLoop()))
      return broken("L" + Twine(Id) + " is a version of no loop here");
  return Error::success();
}

/// What is wrong with \p Value as the effect on \p Tracked; empty if nothing.
StringRef faultOf(const TrackedLoop &Tracked, const Effect &Value) {
  if (Value.Iterations < 0 || Value.Entries < 0)
    return "has a negative count";
  if (!Tracked.isLoop() && (Value.starts() || Value.TakesStart))
    return "is no source loop but has entries";
  if (Tracked.isLoop() && Value.Inexact && Tracked.WhyInexact.empty())
    return "is inexact without a reason";
  return {};
}

Error verifyEvents(const Ledger &TheLedger, const ShadowCFG &CFG,
                   const TrackedSet &Own) {
  std::string Problem;
  ShadowCFG::forEachPlace(CFG, [&](ShadowCFG::Place Where,
                                   const Events &Effects) {
    for (const auto &[Id, Value] : Effects) {
      StringRef Fault;
      if (!Own.contains(Id))
        Fault = "belongs to another function";
      else if (Where.From < ShadowCFG::FirstBlock ||
               Where.To == ShadowCFG::Exit)
        Fault = "has events outside the function's code";
      else
        Fault = faultOf(TheLedger[Id], Value);
      if (!Fault.empty() && Problem.empty())
        Problem =
            ("at node " + Twine(Where.From) + ", L" + Twine(Id) + " " + Fault)
                .str();
    }
  });
  return Problem.empty() ? Error::success() : broken(Problem);
}

/// A shadow CFG of \p F as it is now, with the tracked loops of \p Old that are
/// sound. It keeps their iterations in the blocks that are left, which still
/// say what code, and so what time, belongs to each loop.
std::unique_ptr<ShadowCFG> salvage(const Ledger &TheLedger, Function &F,
                                   const ShadowCFG &Old) {
  auto New = std::make_unique<ShadowCFG>(F);
  TrackedSet Listed(Old.TrackedLoops.begin(), Old.TrackedLoops.end());
  auto IsSourceLoop = [&](TrackedId Id) {
    return TheLedger.contains(Id) && TheLedger[Id].isLoop() &&
           Listed.contains(Id);
  };
  TrackedSet Kept;
  for (TrackedId Id : Old.TrackedLoops) {
    bool IsVersion = TheLedger.contains(Id) && TheLedger[Id].Version &&
                     IsSourceLoop(TheLedger[Id].Version->Parent);
    if ((IsVersion || IsSourceLoop(Id)) && Kept.insert(Id).second)
      New->TrackedLoops.push_back(Id);
  }
  ShadowCFG::forEachPlace(
      Old, [&](ShadowCFG::Place Where, const Events &Effects) {
        const BasicBlock *Block = Old.Nodes[Where.From].block();
        if (std::optional<NodeId> Node = New->firstNode(Block))
          for (const auto &[Id, Value] : Effects)
            if (Kept.contains(Id) && Value.Iterations > 0)
              New->Nodes[*Node].Effects.append(
                  Id, Effect::iterations(Value.Iterations));
      });
  return New;
}

} // namespace

bool verifiesStrictly() {
  static const bool Strict =
      StringRef(std::getenv("LOOPREPORT_VERIFY_LEDGER")) == "1";
  return Strict;
}

Error verifyLedger(Ledger &TheLedger, const Function &F) {
  const FunctionState *State = TheLedger.stateOf(F);
  if (!State)
    return Error::success();
  const ShadowCFG &CFG = *State->CFG;
  if (Error Failure = verifyGraph(CFG))
    return Failure;
  // LLVM 22's InstCombine can make a condition constant and report no change.
  // The events on an edge that never runs do no harm.
  if (!CFG.describes(F, /*AllowDeadEdges=*/true))
    return broken("its control flow is not what the ledger recorded");
  TrackedSet Own;
  if (Error Failure = verifyTrackedLoops(TheLedger, CFG, Own))
    return Failure;
  return verifyEvents(TheLedger, CFG, Own);
}

void reportBrokenAssumption(Ledger &TheLedger, Function &F,
                            const Twine &Problem) {
  if (verifiesStrictly()) {
    printLedger(errs(), TheLedger, F);
    report_fatal_error("loopreport: broken ledger of " + F.getName() + ": " +
                           Problem,
                       /*gen_crash_diag=*/false);
  }
  LEDGER_DEBUG(F, errs() << "*** Broken ledger of " << F.getName() << ": "
                         << Problem << " ***\n");
  giveUp(TheLedger, F,
         ("the plugin lost track of its function: " + Problem).str());
}

void giveUp(Ledger &TheLedger, Function &F, StringRef Why) {
  std::unique_ptr<ShadowCFG> New =
      salvage(TheLedger, F, *TheLedger.stateOf(F)->CFG);
  for (TrackedId Id : New->TrackedLoops) {
    TheLedger[Id].WhyInexact = Why;
    New->Nodes[ShadowCFG::FirstBlock].Effects.append(Id, Effect::inexact());
  }
  TheLedger.attach(F, std::move(New));
}

void verifyOrRecover(Ledger &TheLedger, Function &F, const Twine &When) {
  if (Error Failure = verifyLedger(TheLedger, F))
    reportBrokenAssumption(TheLedger, F,
                           When + ", " + toString(std::move(Failure)));
}

} // namespace loopreport
