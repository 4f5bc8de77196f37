//===- Body.cpp - From a loop's instructions to its Figures ---------------===//

#include "tools/machine/Body.h"

#include "tools/machine/Overlaps.h"
#include "tools/machine/Roles.h"
#include "tools/machine/Slices.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;

namespace loopreport::machine {
namespace {

/// No finding names more branches or calls than this.
constexpr size_t MostLocations = 16;
/// Samples are matched with calls and divides, so more of those are kept.
constexpr size_t MostSampledSites = 256;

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

/// A move does not show the size of its elements, so it gets the loop's \p
/// Usual.
uint32_t lanesIn(const DependenceNode &Node, uint32_t Usual) {
  if (!Node.Packed)
    return 1;
  return Node.isArithmetic() && Node.Inst->LaneBits &&
                 Node.Inst->Does != Operation::Logic
             ? Node.Bits / Node.Inst->LaneBits
             : Usual;
}

uint32_t flopsOf(const Instruction &I) {
  if (I.Does < Operation::FpAdd || I.Does > Operation::FpSquareRoot)
    return 0;
  return (I.Does == Operation::Fma ? 2 : 1) *
         (I.Packed && I.LaneBits ? I.Bits / I.LaneBits : 1);
}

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
  for (const DependenceNode &Node : All)
    ByInstruction[Node.Inst] = &Node;
  for (uint32_t Index : Main)
    if (const DependenceNode *Node = ByInstruction.lookup(&Graph.Code[Index]))
      Path.push_back(*Node);
  // What an inner loop does to a chain is not known.
  bool Chained = In != NoLoop && Innermost;
  if (Path.size() != All.size() || !Chained)
    linkDependences(Path, Chained);
  if (Chained)
    Chains = findChains(Path);
  if (In == NoLoop)
    markOverlaps(Path, Values);
}

InstructionLocation Body::locationOf(const Instruction &I) const {
  return {{}, I.Address, Set.mnemonic(I)};
}

const DependenceNode *Body::nodeOf(const Instruction &I,
                                   const DependenceGraph &Among) const {
  auto Found = find_if(
      Among, [&](const DependenceNode &Node) { return Node.Inst == &I; });
  return Found == Among.end() ? nullptr : &*Found;
}

/// A compiler may load a callee's address into a register before the loop.
std::string Body::calleeNameOf(const DependenceNode &Call) {
  uint64_t Target = calleeOf(*Call.Inst);
  if (!Target && !Call.Inst->Memory && !Call.Values->Inputs.empty())
    Target = Values.slotOrConstant(Call.Values->Inputs.front());
  return Module.calleeName(Target);
}

void Body::addMix(Figures &Figures, Costs *Cpu) {
  bool HasVectorData = hasVectorData(All);
  bool Aligned = seemsAligned(All);
  auto Count = [&](Tally &Sum, const Instruction &I) {
    if (Sum.Count++ == 0)
      Sum.First = locationOf(I);
  };
  for (const DependenceNode &Node : All) {
    const Instruction &I = *Node.Inst;
    InstructionClasses &Found =
        Classes.emplace_back(classesOf(Node, HasVectorData, Values));
    if (Aligned && !is_contained(Found, InstructionClass::MisalignedLoad))
      erase(Found, InstructionClass::UnalignedLoad);
    if (Cpu && I.Does == Operation::Shuffle &&
        Cpu->isSinglePort(Cpu->of(I).value_or(Cost())))
      Found.push_back(InstructionClass::SinglePort);
    for (InstructionClass Class : Found)
      Count(Figures.Mix[Class], I);
    if (I.Goes == Flow::Call && Figures.Calls.size() < MostSampledSites)
      Figures.Calls.push_back(
          {calleeNameOf(Node), locationOf(I), nodeOf(I, Path) != nullptr});
    if (I.Does == Operation::IntegerDivide && !I.Vector &&
        Figures.Divisions.size() < MostSampledSites)
      Figures.Divisions.push_back({locationOf(I), I.Bits,
                                   hasInvariantDivisor(Node, All),
                                   nodeOf(I, Path) != nullptr, I.end()});
  }
  Figures.FpRegisters = fpRegistersOf(All);
  for (const DependenceNode &Node : Path) {
    Figures.MainLoads += Node.Inst->loads();
    Figures.MainStackLoads += Node.Inst->loads() && Node.usesStack();
    if (Node.LoadsAgain)
      Count(Figures.LoadedAgain, *Node.Inst);
    if (Node.Inst->stores() && !Node.usesStack() && Node.CouldPack > 1)
      Count(Figures.StoredSingly, *Node.Inst);
  }
  Figures.Instructions = All.size();
  Figures.MainInstructions = Path.size();
  countPacked(All, Figures);
}

bool Body::testsData(const Instruction &Branch) const {
  // The branch of an inner loop is not in this loop's dependence graph.
  const DependenceNode *Own = nodeOf(Branch, All);
  return Own && any_of(Own->Inputs,
                       [&](Input Test) { return !All[Test.From].Regular; });
}

void Body::addModel(Figures &Figures, const Request &Request) {
  if (!Request.Cpu) {
    Figures.WhyNoModel = Request.WhyNoCpu;
    return;
  }
  const Cpu &Cpu = Request.Cpu->cpu();
  for (const DependenceNode &Node : Path) {
    if (std::optional<Cost> Price = Request.Cpu->of(*Node.Inst)) {
      NodeCosts.push_back(std::move(*Price));
      continue;
    }
    Figures.WhyNoModel =
        (Node.Inst->NeedsBits > Cpu.VectorBits
             ? Cpu.Name + " cannot run its `"
             : "LLVM's model of " + Cpu.Name + " has no figures for `") +
        Set.mnemonic(*Node.Inst) + "`";
    NodeCosts.clear();
    return;
  }
  if (NodeCosts.empty())
    Figures.WhyNoModel = "it has no instructions of its own";
  else
    Figures.Model = estimate(Path, Chains, NodeCosts, *Request.Cpu,
                             Request.VectorBits, In != NoLoop);
}

void Body::addRecurrences(Figures &Figures) {
  auto DelayOf = [&](uint32_t Index) {
    return NodeCosts.empty() ? Delay() : NodeCosts[Index].Takes;
  };
  std::vector<std::pair<double, Chain>> Timed;
  for (Chain &Chain : Chains) {
    double Cycles = chainCycles(Chain, Path, DelayOf);
    Timed.emplace_back(Cycles, std::move(Chain));
  }
  sort(Timed, [](const auto &A, const auto &B) {
    return std::tuple(B.first, B.second.Data.has_value(), A.second.Members[0]) <
           std::tuple(A.first, A.second.Data.has_value(), B.second.Members[0]);
  });
  Chains.clear();
  for (Chain &Chain : make_second_range(Timed)) {
    if (Chain.Data && Figures.Recurrences.size() < MostLocations) {
      uint32_t Slowest =
          *std::ranges::max_element(Chain.Members, {}, [&](uint32_t Index) {
            return std::pair(Path[Index].isArithmetic() &&
                                 !Chain.Data->ChasesPointers,
                             DelayOf(Index).Latency - DelayOf(Index).Advance);
          });
      Chain.Data->At = locationOf(*Path[Slowest].Inst);
      Figures.Recurrences.push_back(*Chain.Data);
    }
    Chains.push_back(std::move(Chain));
  }
  if (Figures.Model && !Chains.empty())
    Figures.Model->Chain = Chains.front().Data;
}

void Body::addAddressing(Figures &Figures, ArrayRef<uint32_t> Exits) {
  auto AddReloads = [&](const DependenceNode &User, Reload::Use For) {
    for (const DependenceNode *Load : reloadsFor(User, Path))
      if (Figures.Reloads.size() < MostLocations &&
          none_of(Figures.Reloads, [&](const Reload &Known) {
            return Known.At.Address == Load->Inst->Address && Known.For == For;
          }))
        Figures.Reloads.push_back(
            {locationOf(*Load->Inst), For, Load->Inst->Memory->Bytes});
  };
  for (uint32_t Index : Exits.take_front(MostLocations))
    if (const DependenceNode *Branch = nodeOf(Graph.Code[Index], Path);
        Branch && !testsData(*Branch->Inst))
      AddReloads(*Branch, Reload::Use::Bound);
  uint16_t NarrowestStore = UINT16_MAX;
  for (const DependenceNode &Node : Path) {
    const Instruction &I = *Node.Inst;
    if (!(I.loads() || I.stores()) || Node.usesStack() || I.Goes != Flow::Next)
      continue;
    // A store of a byte may alias the most.
    if (I.stores() && !I.Vector && I.Memory->Bytes < NarrowestStore) {
      NarrowestStore = I.Memory->Bytes;
      Figures.IntegerStore = locationOf(I);
    }
    if (!Node.AddressEvolution.isInvariant())
      AddReloads(Node, Reload::Use::Address);
    if (!Figures.NarrowlyIndexed && hasNarrowIndex(Node, Path, Values, In))
      Figures.NarrowlyIndexed = locationOf(I);
  }
}

std::vector<Line> Body::list(const Figures &Figures, const Request &Request) {
  std::map<uint64_t, Line> Lines;
  std::set<uint32_t> Listed(Own.begin(), Own.end());
  for (uint32_t Index : Own) {
    const Instruction &I = Graph.Code[Index];
    Line &Added = Lines[I.Address];
    Added.At = locationOf(I);
    Added.Text = Set.print(I);
    if (std::string Callee =
            I.Goes == Flow::Call ? Module.calleeName(calleeOf(I)) : "";
        !Callee.empty())
      Added.Text = Added.At.Mnemonic + " " + Callee;
    Added.AfterGap = !Listed.contains(Index - 1);
    Added.Samples = samplesBetween(Request.Samples, I.Address, I.end());
    if (I.Does != Operation::Nop && !nodeOf(I, All))
      Added.Notes.emplace_back("counter");
  }
  for (auto [Node, Found] : zip(All, Classes)) {
    for (auto [Class, Note] : Notes)
      if (is_contained(Found, Class))
        Lines[Node.Inst->Address].Notes.push_back(Note);
    if (auto Target = Lines.find(Node.Inst->Target); Target != Lines.end())
      Target->second.IsTarget = true;
  }
  for (const DependenceNode &Node : Path)
    if (Node.LoadsAgain)
      Lines[Node.Inst->Address].Notes.emplace_back("again");
  if (Figures.Model) {
    Bound Limit = throughputOf(NodeCosts, *Request.Cpu);
    for (auto [Node, Price] : zip(Path, NodeCosts)) {
      Lines[Node.Inst->Address].Latency = Price.Takes.Latency;
      Lines[Node.Inst->Address].Pressure =
          pressureOf(Price, Limit, *Request.Cpu);
    }
    if (Figures.Model->chainBound())
      for (uint32_t Index : Chains.front().Members)
        Lines[Path[Index].Inst->Address].Notes.emplace_back("chain");
  }
  Lines.begin()->second.AfterGap = false;
  auto InOrder = make_second_range(Lines);
  return {InOrder.begin(), InOrder.end()};
}

AnalysedLoop Body::read(const Request &Request, ArrayRef<uint32_t> Exits,
                        ArrayRef<uint32_t> Forks) {
  AnalysedLoop AnalysedLoop;
  Figures &Code = AnalysedLoop.Code;
  Code.Repeats = In != NoLoop;
  Code.Innermost = Innermost;
  addMix(Code, Request.Cpu);
  constexpr size_t LongestSpin = 32;
  Code.Spins = Code.Repeats && Innermost && All.size() <= LongestSpin &&
               !hasVectorData(All) &&
               any_of(All, [](const DependenceNode &Node) {
                 return Node.Inst->Does == Operation::Pause;
               });
  for (uint32_t Index : Exits.take_front(MostLocations)) {
    Code.Exits.push_back(locationOf(Graph.Code[Index]));
    if (testsData(Graph.Code[Index]))
      Code.DataExits.push_back(Code.Exits.back());
  }
  for (uint32_t Index : Forks.take_front(MostLocations))
    Code.Forks.push_back(locationOf(Graph.Code[Index]));
  addModel(Code, Request);
  addRecurrences(Code);
  if (Code.Repeats && Innermost)
    addAddressing(Code, Exits);

  AnalysedLoop.Retries = Code.Repeats && Innermost &&
                         All.size() <= LongestSpin &&
                         any_of(All, [](const DependenceNode &Node) {
                           return Node.Inst->Does == Operation::CompareAndSwap;
                         });
  AnalysedLoop.Lanes = lanesOf(All);
  for (const DependenceNode &Node : All)
    if (Node.isArithmetic() || Node.Inst->Goes == Flow::Call ||
        (Node.Serves == Role::Data && !Node.AddressEvolution.isInvariant()))
      AnalysedLoop.Where.Work.push_back(Node.Inst->Address);
  for (const DependenceNode &Node : Path)
    if (Node.Serves == Role::Data && !Node.usesStack() && Node.Inst->stores())
      AnalysedLoop.Operations.push_back({Node.Inst->Address, Node.Inst->Does,
                                         true,
                                         lanesIn(Node, AnalysedLoop.Lanes)});
    else if (Node.isArithmetic())
      AnalysedLoop.Operations.push_back({Node.Inst->Address, Node.Inst->Does,
                                         false,
                                         lanesIn(Node, AnalysedLoop.Lanes)});
  if (!Request.Samples.empty())
    for (const DependenceNode &Node : All)
      if (uint32_t Flops = flopsOf(*Node.Inst))
        Code.Flops.emplace_back(Node.Inst->Address, Flops);
  if (Request.WithListing)
    AnalysedLoop.Listing = list(Code, Request);
  return AnalysedLoop;
}

} // namespace loopreport::machine
