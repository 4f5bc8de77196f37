//===- Model.cpp - The cycles of one trip ---------------------------------===//

#include "tools/machine/Model.h"

#include "tools/machine/Changes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

StringRef workOf(const DependenceNode &Each) {
  using enum Operation;
  if (!Each.Is->Vector)
    return Each.Is->Does == IntegerDivide ? "integer divides"
           : Each.Is->Goes == Flow::Next  ? "scalar integer work"
                                          : "branches";
  switch (Each.Is->Does) {
  case FpDivide:
  case FpSquareRoot:
    return "divides and square roots";
  case Shuffle:
    return "shuffles";
  case Gather:
  case Scatter:
    return "gathers and scatters";
  case FpConversion:
    return "conversions";
  default:
    return Each.Is->Floating ? "floating-point arithmetic"
                             : "packed integer arithmetic";
  }
}

/// The kind of instruction that takes most cycles on the busiest ports.
std::string useOf(const DependenceGraph &Path, const PathCosts &Each,
                  Bound Limit, const Costs &Cpu) {
  if (!Limit.Busiest)
    return "the number of instructions";
  bool OfMemory = !(Limit.Busiest & ~Cpu.memoryPorts());
  std::map<StringRef, double> Cycles;
  for (auto [One, Price] : zip(Path, Each)) {
    StringRef Work = workOf(One);
    if (OfMemory && One.Is->Memory && One.Is->Does != Operation::Gather &&
        One.Is->Does != Operation::Scatter)
      Work = One.Is->stores() ? "stores" : "loads";
    Cycles[Work] += Price.cyclesOn(Limit.Busiest);
  }
  return std::ranges::max_element(Cycles, less_second())->first.str();
}

} // namespace

Bound throughputOf(const PathCosts &Each, const Costs &Cpu) {
  Cost Sum;
  for (const Cost &One : Each)
    Sum.add(One);
  Bound Limit{Sum.MicroOps / Cpu.dispatchWidth(), 0};
  auto Try = [&](Ports Set) {
    double Cycles = Sum.cyclesOn(Set) / Cpu.unitsIn(Set);
    // In a tie the ports are named, since they tell the user more than dispatch
    // does.
    if (Cycles > Limit.Cycles || (Cycles == Limit.Cycles && !Limit.Busiest))
      Limit = {Cycles, Set};
  };
  for (Ports Set : make_first_range(Sum.Uses))
    Try(Set);
  for (Ports A : make_first_range(Sum.Uses))
    for (Ports B : make_first_range(Sum.Uses))
      if (A < B && (A & B) && (A | B) != B && (A | B) != A)
        Try(A | B);
  return Limit;
}

double pressureOf(const Cost &One, Bound Limit, const Costs &Cpu) {
  return Limit.Busiest
             ? One.cyclesOn(Limit.Busiest) / Cpu.unitsIn(Limit.Busiest)
             : One.MicroOps / Cpu.dispatchWidth();
}

Estimate estimate(const DependenceGraph &Path, ArrayRef<Chain> Chains,
                  const PathCosts &Each, Costs &Cpu, unsigned VectorBits) {
  auto Longest = [&](const WhatIfCosts &If) {
    double Most = 0;
    for (const Chain &One : Chains)
      Most = std::max(Most, If.scaleOf(One) *
                                chainCycles(One, Path, [&](uint32_t Index) {
                                  return If.Each[Index].Takes;
                                }));
    return Most;
  };
  Estimate Made;
  Made.Cpu = Cpu.cpu().Name;
  Bound Limit = throughputOf(Each, Cpu);
  Made.ThroughputCycles = Limit.Cycles;
  Made.ChainCycles = Longest({Each});
  Made.Cycles = std::max(Made.ThroughputCycles, Made.ChainCycles);
  Made.Resource = Limit.Busiest ? Cpu.nameOf(Limit.Busiest) : "dispatch";
  Made.ResourceUse = useOf(Path, Each, Limit, Cpu);

  for (auto [Index, Speedup] : enumerate(Made.Speedups)) {
    Speedup = 1;
    if (std::optional<WhatIfCosts> If =
            whatIf(static_cast<Change>(Index), Path, Each, Cpu, VectorBits))
      if (double Cycles =
              std::max(throughputOf(If->Each, Cpu).Cycles, Longest(*If));
          Cycles > 0)
        Speedup = std::max(1.0, Made.Cycles / Cycles);
  }
  return Made;
}

} // namespace loopreport::machine
