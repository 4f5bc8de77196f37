//===- Body.cpp - From a loop's instructions to its Figures ---------------===//

#include "tools/machine/Body.h"

#include "tools/machine/Roles.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

/// No finding names more branches or calls than this.
constexpr size_t MostSpots = 16;

constexpr std::pair<InstructionClass, StringLiteral> Notes[] = {
    {InstructionClass::StackLoad, "reload"},
    {InstructionClass::StackStore, "spill"},
    {InstructionClass::MisalignedLoad, "misaligned"},
    {InstructionClass::ExpensiveFp, "divide"},
    {InstructionClass::IntegerDivide, "divide"},
    {InstructionClass::FpConversion, "conversion"},
    {InstructionClass::SinglePort, "one port"},
    {InstructionClass::Gather, "gather"},
    {InstructionClass::Scatter, "scatter"},
    {InstructionClass::Masked, "masked"}};

} // namespace

Body::Body(Isa &Set, const Image &Module, const ControlFlow &Graph,
           InductionAnalysis &Values, LoopId In, bool Innermost, Indices Own,
           ArrayRef<uint32_t> Main)
    : Set(Set), Module(Module), Graph(Graph), Values(Values), In(In),
      Innermost(Innermost), Own(std::move(Own)),
      All(gatherNodes(Graph, Values, Module, this->Own, In)) {
  linkDependences(All, In != NoLoop);
  assignRoles(All);
  DenseMap<const Instruction *, const DependenceNode *> ByInstruction;
  for (const DependenceNode &One : All)
    ByInstruction[One.Is] = &One;
  for (uint32_t Index : Main)
    if (const DependenceNode *One = ByInstruction.lookup(&Graph.Code[Index]))
      Path.push_back(*One);
  // What an inner loop does to a chain is not known.
  bool Chained = In != NoLoop && Innermost;
  if (Path.size() != All.size() || !Chained)
    linkDependences(Path, Chained);
  if (Chained)
    Chains = findChains(Path);
}

InstructionLocation Body::locationOf(const Instruction &I) const {
  return {{}, I.Address, Set.mnemonic(I)};
}

const DependenceNode *Body::nodeOf(const Instruction &I,
                                   const DependenceGraph &Among) const {
  auto Found =
      find_if(Among, [&](const DependenceNode &One) { return One.Is == &I; });
  return Found == Among.end() ? nullptr : &*Found;
}

/// A compiler may load a callee's address into a register before the loop.
std::string Body::calleeNameOf(const DependenceNode &Call) {
  uint64_t Target = calleeOf(*Call.Is);
  if (!Target && !Call.Is->Memory && !Call.Values->Inputs.empty())
    Target = Values.slotOrConstant(Call.Values->Inputs.front());
  return Module.calleeName(Target);
}

void Body::addMix(Figures &Into, Costs *Cpu) {
  bool HasVectorData = hasVectorData(All);
  bool Aligned = seemsAligned(All);
  for (const DependenceNode &One : All) {
    const Instruction &I = *One.Is;
    InstructionClasses &Found =
        Classes.emplace_back(classesOf(One, HasVectorData, Values));
    if (Aligned && !is_contained(Found, InstructionClass::MisalignedLoad))
      erase(Found, InstructionClass::UnalignedLoad);
    if (Cpu && I.Does == Operation::Shuffle &&
        Cpu->isSinglePort(Cpu->of(I).value_or(Cost())))
      Found.push_back(InstructionClass::SinglePort);
    for (InstructionClass Of : Found)
      if (Tally &Sum = Into.Mix[Of]; Sum.Count++ == 0)
        Sum.First = locationOf(I);
    if (I.Goes == Flow::Call && Into.Calls.size() < MostSpots)
      Into.Calls.push_back(
          {calleeNameOf(One), locationOf(I), nodeOf(I, Path) != nullptr});
  }
  for (const DependenceNode &One : Path) {
    Into.MainLoads += One.Is->loads();
    Into.MainStackLoads += One.Is->loads() && One.usesStack();
  }
  Into.Instructions = All.size();
  countPacked(All, Into);
}

bool Body::testsData(const Instruction &Branch) const {
  // The branch of an inner loop is not in this loop's dependence graph.
  const DependenceNode *Own = nodeOf(Branch, All);
  return Own && any_of(Own->Inputs,
                       [&](Input Test) { return !All[Test.From].Regular; });
}

void Body::addModel(Figures &Into, const Request &Asked) {
  if (!Asked.Cpu) {
    Into.WhyNoModel = Asked.WhyNoCpu;
    return;
  }
  const Cpu &Of = Asked.Cpu->cpu();
  for (const DependenceNode &One : Path) {
    if (std::optional<Cost> Price = Asked.Cpu->of(*One.Is)) {
      Each.push_back(std::move(*Price));
      continue;
    }
    Into.WhyNoModel =
        (One.Is->NeedsBits > Of.VectorBits
             ? Of.Name + " cannot run its `"
             : "LLVM's model of " + Of.Name + " has no figures for `") +
        Set.mnemonic(*One.Is) + "`";
    Each.clear();
    return;
  }
  if (Each.empty())
    Into.WhyNoModel = "it has no instructions of its own";
  else
    Into.Model = estimate(Path, Chains, Each, *Asked.Cpu, Asked.VectorBits);
}

void Body::addRecurrences(Figures &Into) {
  auto DelayOf = [&](uint32_t Index) {
    return Each.empty() ? Delay() : Each[Index].Takes;
  };
  std::vector<std::pair<double, Chain>> Timed;
  for (Chain &One : Chains) {
    double Cycles = chainCycles(One, Path, DelayOf);
    Timed.emplace_back(Cycles, std::move(One));
  }
  sort(Timed, [](const auto &A, const auto &B) {
    return std::tuple(B.first, B.second.Data.has_value(), A.second.Members[0]) <
           std::tuple(A.first, A.second.Data.has_value(), B.second.Members[0]);
  });
  Chains.clear();
  for (Chain &One : make_second_range(Timed)) {
    if (One.Data && Into.Recurrences.size() < MostSpots) {
      uint32_t Slowest =
          *std::ranges::max_element(One.Members, {}, [&](uint32_t Index) {
            return std::pair(Path[Index].isArithmetic() &&
                                 !One.Data->ChasesPointers,
                             DelayOf(Index).Latency - DelayOf(Index).Advance);
          });
      One.Data->At = locationOf(*Path[Slowest].Is);
      Into.Recurrences.push_back(*One.Data);
    }
    Chains.push_back(std::move(One));
  }
  if (Into.Model && !Chains.empty())
    Into.Model->Chain = Chains.front().Data;
}

std::vector<Line> Body::list(const Figures &Of, const Request &Asked) {
  std::map<uint64_t, Line> Lines;
  for (uint32_t Index : Own) {
    const Instruction &I = Graph.Code[Index];
    Line &Added = Lines[I.Address];
    Added.At = locationOf(I);
    Added.Text = Set.print(I);
    if (std::string Callee =
            I.Goes == Flow::Call ? Module.calleeName(calleeOf(I)) : "";
        !Callee.empty())
      Added.Text = Added.At.Mnemonic + " " + Callee;
    Added.AfterGap = !Index || !is_contained(Own, Index - 1);
    for (auto At = Asked.Samples.lower_bound(I.Address);
         At != Asked.Samples.end() && At->first < I.end(); ++At)
      Added.Samples += At->second;
    if (I.Does != Operation::Nop && !nodeOf(I, All))
      Added.Notes.emplace_back("counter");
  }
  for (auto [One, Found] : zip(All, Classes)) {
    for (auto [Which, Note] : Notes)
      if (is_contained(Found, Which))
        Lines[One.Is->Address].Notes.push_back(Note);
    if (auto Target = Lines.find(One.Is->Target); Target != Lines.end())
      Target->second.IsTarget = true;
  }
  if (Of.Model) {
    Bound Limit = throughputOf(Each, *Asked.Cpu);
    for (auto [One, Price] : zip(Path, Each)) {
      Lines[One.Is->Address].Latency = Price.Takes.Latency;
      Lines[One.Is->Address].Pressure = pressureOf(Price, Limit, *Asked.Cpu);
    }
    if (Of.Model->chainBound())
      for (uint32_t Index : Chains.front().Members)
        Lines[Path[Index].Is->Address].Notes.emplace_back("chain");
  }
  Lines.begin()->second.AfterGap = false;
  auto InOrder = make_second_range(Lines);
  return {InOrder.begin(), InOrder.end()};
}

AnalysedLoop Body::read(const Request &Asked, ArrayRef<uint32_t> Exits,
                        ArrayRef<uint32_t> Forks) {
  AnalysedLoop Made;
  Figures &Code = Made.Code;
  Code.Repeats = In != NoLoop;
  Code.Innermost = Innermost;
  addMix(Code, Asked.Cpu);
  constexpr size_t LongestSpin = 32;
  Code.Spins = Code.Repeats && Innermost && All.size() <= LongestSpin &&
               !hasVectorData(All) &&
               any_of(All, [](const DependenceNode &One) {
                 return One.Is->Does == Operation::Pause;
               });
  for (uint32_t Index : Exits.take_front(MostSpots)) {
    Code.Exits.push_back(locationOf(Graph.Code[Index]));
    if (testsData(Graph.Code[Index]))
      Code.DataExits.push_back(Code.Exits.back());
  }
  for (uint32_t Index : Forks.take_front(MostSpots))
    Code.Forks.push_back(locationOf(Graph.Code[Index]));
  addModel(Code, Asked);
  addRecurrences(Code);

  Made.Retries = Code.Repeats && Innermost && All.size() <= LongestSpin &&
                 any_of(All, [](const DependenceNode &One) {
                   return One.Is->Does == Operation::CompareAndSwap;
                 });
  Made.Lanes = lanesOf(All);
  for (const DependenceNode &One : All)
    if (One.isArithmetic() || One.Is->Goes == Flow::Call ||
        (One.Serves == Role::Data && !One.AddressEvolution.isInvariant()))
      Made.Where.Work.push_back(One.Is->Address);
  if (Asked.WithListing)
    Made.Listing = list(Code, Asked);
  return Made;
}

} // namespace loopreport::machine
