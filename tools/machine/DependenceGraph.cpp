//===- DependenceGraph.cpp - Instructions and their inputs ----------------===//

#include "tools/machine/DependenceGraph.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

using enum Input::Way;

/// A store from more trips ago than this has finished before it is loaded.
constexpr uint8_t FurthestStore = 8;

/// Whether Load reads some of what Store wrote Distance trips earlier.
bool reaches(const DependenceNode &Store, const DependenceNode &Load,
             int64_t Distance) {
  if (Load.usesStack())
    return Distance <= 1;
  if (Distance &&
      (Load.AddressEvolution.Irregular || Load.AddressEvolution.AtRunTime))
    return false;
  auto Ahead = static_cast<int64_t>(
      static_cast<uint64_t>(Store.Address.Constant) - Load.Address.Constant -
      static_cast<uint64_t>(Load.AddressEvolution.Step) * Distance);
  return -Store.Is->Memory->Bytes < Ahead && Ahead < Load.Is->Memory->Bytes;
}

void linkMemory(DependenceGraph &All, bool Repeats) {
  auto KeyOf = [](const DependenceNode &Each) {
    return std::pair(Each.Values->Slot,
                     Each.usesStack() ? 0 : Each.Address.Form);
  };
  DenseMap<std::pair<uint32_t, uint32_t>, Indices> Stores;
  for (auto [Index, Each] : enumerate(All))
    if (Each.Is->stores() && Each.Is->Does != Operation::Scatter)
      Stores[KeyOf(Each)].push_back(Index);
  for (auto [Index, Load] : enumerate(All)) {
    auto Found = Load.Is->loads() && Load.Is->Does != Operation::Gather
                     ? Stores.find(KeyOf(Load))
                     : Stores.end();
    if (Found == Stores.end())
      continue;
    auto Latest = reverse(Found->second);
    uint8_t Furthest = Repeats ? FurthestStore : 0;
    for (uint8_t Distance = 0; Distance <= Furthest; ++Distance) {
      auto Store = find_if(Latest, [&](uint32_t Each) {
        return (Distance || Each < Index) && reaches(All[Each], Load, Distance);
      });
      if (Store != Latest.end()) {
        Load.Inputs.push_back({*Store, Distance, Memory});
        break;
      }
    }
  }
}

} // namespace

bool DependenceNode::isArithmetic() const {
  using enum Operation;
  return Serves == Role::Data &&
         !is_contained({Move, Shuffle, Gather, Scatter}, Is->Does);
}

DependenceGraph gatherNodes(const ControlFlow &Function,
                            InductionAnalysis &Values, const Image &Module,
                            ArrayRef<uint32_t> Chosen, LoopId In) {
  auto EvolutionOf = [&](Value Of) {
    return In == NoLoop ? Evolution{0, false, Of.Form != 0}
                        : Values.evolution(Of, In);
  };
  DependenceGraph All;
  All.reserve(Chosen.size());
  for (uint32_t Index : Chosen) {
    const Instruction &I = Function.Code[Index];
    DependenceNode Made;
    Made.Is = &I;
    Made.Values = &Values[Index];
    Made.Address = Values.expand(Made.Values->Address);
    if (I.Does == Operation::Nop || I.FindsCounters ||
        (I.Goes == Flow::Call && Module.isAttach(I.Target)) ||
        (Made.Address.Form &&
         Module.isCounter(Values.firstConstant(Made.Address))))
      continue;
    Made.ReadsConstant = I.loads() && !Made.Address.Form &&
                         Module.isConstant(Made.Address.Constant);
    if (I.Memory && !Made.usesStack())
      Made.AddressEvolution = EvolutionOf(Made.Address);
    if (I.Memory && I.Memory->Index >= FirstVector)
      Made.AddressEvolution = {0, false, true};
    Made.Regular = !I.Vector && all_of(I.Reads, isGeneral) &&
                   none_of(Made.Values->Inputs, [&](Value Each) {
                     return EvolutionOf(Each).Irregular;
                   });
    Made.Packed = I.Packed;
    Made.Bits = I.Bits;
    All.push_back(std::move(Made));
  }
  return All;
}

void linkRegisters(DependenceGraph &All, bool Repeats) {
  std::array<std::optional<Input>, NumRegs> Writers;
  if (Repeats)
    for (auto [Index, Each] : enumerate(All))
      for (Reg R : Each.Is->Writes)
        Writers[R] = {static_cast<uint32_t>(Index), 1};
  for (auto [Index, Each] : enumerate(All)) {
    const Instruction &I = *Each.Is;
    auto Link = [&](Reg R, Input::Way By) {
      if (const std::optional<Input> &Writer = Writers[R])
        Each.Inputs.push_back({Writer->From, Writer->Distance, By});
    };
    Each.Inputs.clear();
    for (Reg R : I.Reads)
      Link(R, R == I.Addend ? Addend : Register);
    if (I.Memory) {
      Link(I.Memory->Base, Address);
      Link(I.Memory->Index, Address);
    }
    for (Reg R : I.Writes)
      Writers[R] = {static_cast<uint32_t>(Index), 0};
  }
}

void linkDependences(DependenceGraph &All, bool Repeats) {
  linkRegisters(All, Repeats);
  linkMemory(All, Repeats);
}

std::vector<Indices> cyclesOf(const DependenceGraph &All) {
  std::vector<Indices> Sources(All.size());
  for (auto [Each, From] : zip(All, Sources))
    for (Input In : Each.Inputs)
      From.push_back(In.From);
  return cyclesOf(Sources);
}

} // namespace loopreport::machine
