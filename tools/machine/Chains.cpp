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
char operatorOf(const DependenceNode &Each, const Indices &Members) {
  SmallVector<Input, 2> Carried;
  copy_if(Each.Inputs, std::back_inserter(Carried),
          [&](Input In) { return holds(Members, In.From); });
  bool Once = Carried.size() == 1;
  switch (Each.Is->Does) {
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
    return Each.Is->Vector ? ' ' : '+';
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
    if (Path[Index].Is->stores() && !Path[Index].AddressEvolution.isInvariant())
      return 0;
  }
  for (auto [Index, Each] : enumerate(Path)) {
    bool KeepsLast =
        Each.Is->Does == Move && Each.AddressEvolution.isInvariant();
    if (!KeepsLast && !holds(Members, Index) && Common != '<' &&
        any_of(Each.Inputs, [&](Input In) { return holds(Members, In.From); }))
      return 0;
  }
  return Common == ' ' ? 0 : Common;
}

/// A counter, even in a vector register, depends on nothing else in the loop.
bool isCounter(const DependenceGraph &Path, const Indices &Members) {
  return all_of(Members, [&](uint32_t Index) {
    const DependenceNode &Each = Path[Index];
    bool Passes = Each.Is->Does == Move && Each.AddressEvolution.isInvariant();
    bool Increments = Each.Is->Does == IntegerAdd &&
                      Each.AddressEvolution.isInvariant() &&
                      all_of(Each.Inputs, [&](Input In) {
                        return holds(Members, In.From) || In.By == Way::Address;
                      });
    return Each.Regular || Passes || Increments;
  });
}

Recurrence describe(const DependenceGraph &Path, const Indices &Members) {
  Recurrence Made;
  for (uint32_t Index : Members) {
    const DependenceNode &Each = Path[Index];
    Made.Floating |= Each.Is->Floating && Each.isArithmetic();
    Made.Packed |= Each.Packed && Each.isArithmetic();
    for (Input In : Each.Inputs) {
      if (!holds(Members, In.From))
        continue;
      Made.ThroughMemory |= In.By == Way::Memory && !Each.usesStack();
      Made.ChasesPointers |= In.By == Way::Address;
    }
  }
  Made.Reduction = Made.ChasesPointers ? 0 : reductionOf(Path, Members);
  return Made;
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

double chainCycles(const Chain &Of, const DependenceGraph &Path,
                   function_ref<Delay(uint32_t)> DelayOf) {
  struct Edge {
    size_t From;
    size_t To;
    unsigned Distance;
    double Cycles;
  };
  SmallVector<Edge> Edges;
  for (auto [To, Index] : enumerate(Of.Members))
    for (Input In : Path[Index].Inputs) {
      const auto *From = lower_bound(Of.Members, In.From);
      if (From == Of.Members.end() || *From != In.From)
        continue;
      bool Late = In.By == Way::Register || In.By == Way::Addend;
      Edges.push_back(
          {static_cast<size_t>(From - Of.Members.begin()), To, In.Distance,
           DelayOf(In.From).Latency - (Late ? DelayOf(Index).Advance : 0)});
    }
  if (Edges.size() == 1)
    return std::max(Edges[0].Cycles, 0.0) / Edges[0].Distance;

  // When each member starts, in each trip.
  size_t Size = Of.Members.size();
  std::vector<double> Start((2 * Period + 1) * Size, -1e6);
  for (size_t Trip = 0; Trip <= 2 * Period; ++Trip)
    for (const Edge &Each : Edges) {
      double Ready =
          Each.Distance > Trip
              ? 0
              : Start[(Trip - Each.Distance) * Size + Each.From] + Each.Cycles;
      double &At = Start[Trip * Size + Each.To];
      At = std::max(At, Ready);
    }
  return std::max(Start[2 * Period * Size] - Start[Period * Size], 0.0) /
         Period;
}

} // namespace loopreport::machine
