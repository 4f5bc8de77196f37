//===- Model.cpp - The cycles of one trip ---------------------------------===//

#include "tools/machine/Model.h"

#include "tools/machine/Changes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

StringRef workOf(const DependenceNode &Node) {
  using enum Operation;
  if (!Node.Inst->Vector)
    return Node.Inst->Does == IntegerDivide ? "integer divides"
           : Node.Inst->Goes == Flow::Next  ? "scalar integer work"
                                            : "branches";
  switch (Node.Inst->Does) {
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
    return Node.Inst->Floating ? "floating-point arithmetic"
                               : "packed integer arithmetic";
  }
}

/// The kind of instruction that takes most cycles on the busiest ports.
std::string useOf(const DependenceGraph &Path, const PathCosts &PathCosts,
                  Bound Limit, const Costs &Cpu) {
  if (!Limit.Busiest)
    return "the number of instructions";
  bool OfMemory = !(Limit.Busiest & ~Cpu.memoryPorts());
  std::map<StringRef, double> Cycles;
  for (auto [Node, Price] : zip(Path, PathCosts)) {
    StringRef Work = workOf(Node);
    if (OfMemory && Node.Inst->Memory && Node.Inst->Does != Operation::Gather &&
        Node.Inst->Does != Operation::Scatter)
      Work = Node.Inst->stores() ? "stores" : "loads";
    Cycles[Work] += Price.cyclesOn(Limit.Busiest);
  }
  return std::ranges::max_element(Cycles, less_second())->first.str();
}

/// The cycles from the first input of straight code to its last result.
double latencyOf(const DependenceGraph &Path, const PathCosts &PathCosts) {
  std::vector<double> Ready;
  for (auto [Node, Price] : zip(Path, PathCosts)) {
    double Start = 0;
    for (Input In : Node.Inputs) {
      bool Late = In.By == Input::Way::Register || In.By == Input::Way::Addend;
      Start =
          std::max(Start, Ready[In.From] - (Late ? Price.Takes.Advance : 0));
    }
    Ready.push_back(Start + Price.Takes.Latency);
  }
  return *max_element(Ready);
}

} // namespace

Bound throughputOf(const PathCosts &PathCosts, const Costs &Cpu) {
  Cost Sum;
  for (const Cost &One : PathCosts)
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

double pressureOf(const Cost &Cost, Bound Limit, const Costs &Cpu) {
  return Limit.Busiest
             ? Cost.cyclesOn(Limit.Busiest) / Cpu.unitsIn(Limit.Busiest)
             : Cost.MicroOps / Cpu.dispatchWidth();
}

Estimate estimate(const DependenceGraph &Path, ArrayRef<Chain> Chains,
                  const PathCosts &PathCosts, Costs &Cpu, unsigned VectorBits,
                  bool Repeats) {
  auto Longest = [&](const WhatIfCosts &If) {
    double Most = 0;
    for (const Chain &Chain : Chains)
      Most = std::max(Most, If.scaleOf(Chain) *
                                chainCycles(Chain, Path, [&](uint32_t Index) {
                                  return If.NodeCosts[Index].Takes;
                                }));
    return Most;
  };
  Estimate Estimate;
  Estimate.Cpu = Cpu.cpu().Name;
  Bound Limit = throughputOf(PathCosts, Cpu);
  Estimate.ThroughputCycles = Limit.Cycles;
  Estimate.ChainCycles = Longest({PathCosts});
  Estimate.Cycles = std::max(Estimate.ThroughputCycles, Estimate.ChainCycles);
  Estimate.Resource = Limit.Busiest ? Cpu.nameOf(Limit.Busiest) : "dispatch";
  Estimate.ResourceUse = useOf(Path, PathCosts, Limit, Cpu);

  for (auto [Index, Speedup] : enumerate(Estimate.Speedups)) {
    Speedup = 1;
    std::optional<WhatIfCosts> If =
        whatIf(static_cast<Change>(Index), Path, PathCosts, Cpu, VectorBits);
    double Cycles =
        If ? std::max(throughputOf(If->NodeCosts, Cpu).Cycles, Longest(*If))
           : 0;
    if (!(Cycles > 0))
      continue;
    Speedup = Estimate.Cycles / Cycles;
    // A caller may overlap its calls, or wait for each: the lesser gain holds.
    if (!Repeats)
      Speedup = std::min(Speedup,
                         std::max(Estimate.Cycles, latencyOf(Path, PathCosts)) /
                             std::max(Cycles, latencyOf(Path, If->NodeCosts)));
    Speedup = std::max(1.0, Speedup);
  }
  return Estimate;
}

} // namespace loopreport::machine
