//===- Chains.cpp - What one trip needs from the last ---------------------===//

#include "tools/machine/Chains.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

using enum Operation;
using Way = Input::Way;

/// A dependence chain may span several trips. Most such spans divide this
/// number.
constexpr unsigned Period = 24;

bool holds(const Indices &Members, uint32_t Index) {
  return binary_search(Members, Index);
}

/// What a node of a chain does to the value that goes round: ' ' to pass it on,
/// an operator to accumulate into it, or 0 for anything else.
char operatorOf(const DependenceNode &Node, const Indices &Members) {
  SmallVector<Input, 2> Carried;
  copy_if(Node.Inputs, std::back_inserter(Carried),
          [&](Input Input) { return holds(Members, Input.From); });
  bool Once = Carried.size() == 1;
  switch (Node.Inst->Does) {
  case Move:
  case Select:
    return ' ';
  case FpAdd:
  case IntegerAdd:
    return Once ? '+' : 0;
  case Fma:
  case DotProduct:
  case Matrix:
    return Once && Carried.front().By == Way::Addend ? '+' : 0;
  case FpMultiply:
  case IntegerMultiply:
    return Once ? '*' : 0;
  case Logic:
    return Node.Inst->Vector ? ' ' : '+';
  case MinMax:
  case Compare:
    return '<';
  case FpConversion:
    return ' ';
  default:
    return 0;
  }
}

char reductionOf(const DependenceGraph &Path, const Indices &Members) {
  char Common = ' ';
  for (uint32_t Index : Members) {
    char Own = operatorOf(Path[Index], Members);
    if (!Own || (Own != ' ' && Common != ' ' && Own != Common))
      return 0;
    Common = Own == ' ' ? Common : Own;
    // A store to an array keeps every partial result, so it is no reduction. A
    // store to one variable keeps only the last.
    if (Path[Index].Inst->stores() &&
        !Path[Index].AddressEvolution.isInvariant())
      return 0;
  }
  for (auto [Index, Node] : enumerate(Path)) {
    bool KeepsLast =
        Node.Inst->Does == Move && Node.AddressEvolution.isInvariant();
    if (!KeepsLast && !holds(Members, Index) && Common != '<' &&
        any_of(Node.Inputs,
               [&](Input Input) { return holds(Members, Input.From); }))
      return 0;
  }
  return Common == ' ' ? 0 : Common;
}

/// A counter, even in a vector register, depends on nothing else in the loop.
bool isCounter(const DependenceGraph &Path, const Indices &Members) {
  return all_of(Members, [&](uint32_t Index) {
    const DependenceNode &Node = Path[Index];
    bool Passes =
        Node.Inst->Does == Move && Node.AddressEvolution.isInvariant();
    bool Increments =
        Node.Inst->Does == IntegerAdd && Node.AddressEvolution.isInvariant() &&
        all_of(Node.Inputs, [&](Input Input) {
          return holds(Members, Input.From) || Input.By == Way::Address;
        });
    return Node.Regular || Passes || Increments;
  });
}

Recurrence describe(const DependenceGraph &Path, const Indices &Members) {
  Recurrence Recurrence;
  for (uint32_t Index : Members) {
    const DependenceNode &Node = Path[Index];
    Recurrence.Floating |= Node.Inst->Floating && Node.isArithmetic();
    Recurrence.Packed |= Node.Packed && Node.isArithmetic();
    for (Input Input : Node.Inputs) {
      if (!holds(Members, Input.From))
        continue;
      Recurrence.ThroughMemory |= Input.By == Way::Memory && !Node.usesStack();
      Recurrence.ChasesPointers |= Input.By == Way::Address;
    }
  }
  Recurrence.Reduction =
      Recurrence.ChasesPointers ? 0 : reductionOf(Path, Members);
  return Recurrence;
}

} // namespace

std::vector<Chain> findChains(const DependenceGraph &Path) {
  std::vector<Chain> Chains;
  for (Indices &Members : cyclesOf(Path)) {
    Chain &Added = Chains.emplace_back(Chain{std::move(Members), {}});
    Recurrence Data = describe(Path, Added.Members);
    if (Data.ChasesPointers || !isCounter(Path, Added.Members))
      Added.Data = Data;
  }
  return Chains;
}

double chainCycles(const Chain &Chain, const DependenceGraph &Path,
                   function_ref<Delay(uint32_t)> DelayOf) {
  struct Edge {
    size_t From;
    size_t To;
    unsigned Distance;
    double Cycles;
  };
  SmallVector<Edge> Edges;
  for (auto [To, Index] : enumerate(Chain.Members))
    for (Input Input : Path[Index].Inputs) {
      const auto *From = lower_bound(Chain.Members, Input.From);
      if (From == Chain.Members.end() || *From != Input.From)
        continue;
      bool Late = Input.By == Way::Register || Input.By == Way::Addend;
      Edges.push_back(
          {static_cast<size_t>(From - Chain.Members.begin()), To,
           Input.Distance,
           DelayOf(Input.From).Latency - (Late ? DelayOf(Index).Advance : 0)});
    }
  if (Edges.size() == 1)
    return std::max(Edges[0].Cycles, 0.0) / Edges[0].Distance;

  // When each member starts, in each trip.
  size_t Size = Chain.Members.size();
  std::vector<double> Start((2 * Period + 1) * Size, -1e6);
  for (size_t Trip = 0; Trip <= 2 * Period; ++Trip)
    for (const Edge &Edge : Edges) {
      double Ready =
          Edge.Distance > Trip
              ? 0
              : Start[(Trip - Edge.Distance) * Size + Edge.From] + Edge.Cycles;
      double &At = Start[Trip * Size + Edge.To];
      At = std::max(At, Ready);
    }
  return std::max(Start[2 * Period * Size] - Start[Period * Size], 0.0) /
         Period;
}

} // namespace loopreport::machine
