//===- Printer.cpp - The ledger as text -----------------------------------===//

#include "passes/ledger/Printer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/ModuleSlotTracker.h"

#include <cstdlib>

using namespace llvm;

namespace loopreport {
namespace {

void printTrackedLoop(raw_ostream &OS, const TrackedLoop &Tracked) {
  if (Tracked.Call) {
    OS << "library call, " << Tracked.Call->BytesPerTrip << " bytes for each "
       << Tracked.Call->Trip;
  } else if (Tracked.Version) {
    OS << facts::name(Tracked.Version->Kind) << " version of L"
       << Tracked.Version->Parent;
  } else if (Tracked.Loop) {
    OS << "loop " << Tracked.Loop->Ordinal << " of " << Tracked.Function;
    for (Position Call : Tracked.InlinedAt)
      OS << ", inlined at line " << Call.Line;
  }
  if (Tracked.Deleted)
    OS << ", deleted";
  if (!Tracked.WhyInexact.empty())
    OS << " (" << Tracked.WhyInexact << ')';
}

StringRef wordsFor(PinnedEvents::Rule Times) {
  switch (Times) {
  case PinnedEvents::Rule::IfTrue:
    return "if its value is true";
  case PinnedEvents::Rule::IfFalse:
    return "if its value is false";
  case PinnedEvents::Rule::LessMaskedLanes:
    return "less for each masked lane";
  case PinnedEvents::Rule::RestOfScalable:
    return "for each lane beyond the narrowest vectors";
  }
  llvm_unreachable("every rule is handled");
}

void printNode(raw_ostream &OS, const ShadowCFG &CFG, NodeId Id,
               ModuleSlotTracker &Slots) {
  const ShadowCFG::Node &Node = CFG.Nodes[Id];
  OS << Id << ' ';
  if (Node.block())
    Node.block()->printAsOperand(OS, /*PrintType=*/false, Slots);
  else
    OS << "<deleted>";
  NodeId BlockStart = Id;
  while (CFG.Nodes[BlockStart].AfterCall)
    --BlockStart;
  if (BlockStart != Id)
    OS << '+' << Id - BlockStart;
  if (!Node.Effects.empty())
    OS << ' ' << Node.Effects;
  for (auto [Index, Edge] : enumerate(Node.Out)) {
    OS << (Index == 0 ? " -> " : ", ")
       << (Edge.To == ShadowCFG::Exit ? "exit" : utostr(Edge.To));
    if (!Edge.Effects.empty())
      OS << ' ' << Edge.Effects;
  }
}

} // namespace

bool isDebugged(const Function &F) {
  static const StringRef Wanted = std::getenv("LOOPREPORT_DEBUG_LEDGER");
  return !Wanted.empty() && (Wanted == "all" || Wanted == F.getName());
}

raw_ostream &operator<<(raw_ostream &OS, const Effect &Value) {
  ListSeparator Space(" ");
  if (Value.TakesStart) {
    OS << Space << "iterate";
    if (Value.Iterations != 1)
      OS << " x" << Value.Iterations;
  } else if (Value.Iterations != 0) {
    OS << Space << "iterations=" << Value.Iterations;
  }
  if (Value.Entries != 0)
    OS << Space << "entries=" << Value.Entries;
  if (Value.After == Effect::Pending::Yes)
    OS << Space << "start";
  if (Value.After == Effect::Pending::No && !Value.TakesStart)
    OS << Space << "clear";
  if (Value.Inexact)
    OS << Space << "inexact";
  return OS;
}

raw_ostream &operator<<(raw_ostream &OS, const Events &Effects) {
  ListSeparator Semicolon("; ");
  OS << '[';
  for (const auto &[Id, Value] : Effects)
    OS << Semicolon << 'L' << Id << ": " << Value;
  return OS << ']';
}

void printLedger(raw_ostream &OS, Ledger &TheLedger, const Function &F) {
  const FunctionState *State = TheLedger.stateOf(F);
  if (!State)
    return;
  const ShadowCFG &CFG = *State->CFG;
  OS << "Ledger of " << F.getName() << ":\n";
  for (TrackedId Id : CFG.TrackedLoops) {
    OS << "  L" << Id << ": ";
    if (TheLedger.contains(Id))
      printTrackedLoop(OS, TheLedger[Id]);
    OS << '\n';
  }
  ModuleSlotTracker Slots(F.getParent(), /*ShouldInitializeAllMetadata=*/false);
  Slots.incorporateFunction(F);
  for (NodeId Id = ShadowCFG::FirstBlock; Id < CFG.Nodes.size(); ++Id) {
    printNode(OS << "  ", CFG, Id, Slots);
    OS << '\n';
  }
}

void printPins(raw_ostream &OS, const Ledger &TheLedger) {
  for (auto [Index, Pin] : enumerate(TheLedger.Pinned))
    OS << "Pin " << Index << ": " << Pin.Trip << ' ' << wordsFor(Pin.Times)
       << '\n';
}

void printLabelMap(raw_ostream &OS, const Function &F, const LabelMap &Map) {
  OS << (Map.Own ? "Labels in " : "Inlined labels in ") << F.getName() << ':';
  for (const auto &[Id, OldNodes] : Map.Trusted)
    if (Id >= ShadowCFG::FirstBlock)
      interleave(OldNodes, OS << ' ' << Id << '=', "+");
  if (Map.Untrusted.any())
    OS << "; untrusted:";
  for (NodeId Id : Map.Untrusted.set_bits())
    OS << ' ' << Id;
  OS << '\n';
}

} // namespace loopreport
