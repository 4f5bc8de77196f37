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
  return -Store.Inst->Memory->Bytes < Ahead && Ahead < Load.Inst->Memory->Bytes;
}

void linkMemory(DependenceGraph &All, bool Repeats) {
  auto KeyOf = [](const DependenceNode &Node) {
    return std::pair(Node.Values->Slot,
                     Node.usesStack() ? 0 : Node.Address.Form);
  };
  DenseMap<std::pair<uint32_t, uint32_t>, Indices> Stores;
  for (auto [Index, Node] : enumerate(All))
    if (Node.Inst->stores() && Node.Inst->Does != Operation::Scatter)
      Stores[KeyOf(Node)].push_back(Index);
  for (auto [Index, Load] : enumerate(All)) {
    auto Found = Load.Inst->loads() && Load.Inst->Does != Operation::Gather
                     ? Stores.find(KeyOf(Load))
                     : Stores.end();
    if (Found == Stores.end())
      continue;
    auto Latest = reverse(Found->second);
    uint8_t Furthest = Repeats ? FurthestStore : 0;
    for (uint8_t Distance = 0; Distance <= Furthest; ++Distance) {
      auto Store = find_if(Latest, [&](uint32_t StoreIndex) {
        return (Distance || StoreIndex < Index) &&
               reaches(All[StoreIndex], Load, Distance);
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
         !is_contained({Move, Shuffle, Gather, Scatter}, Inst->Does);
}

DependenceGraph gatherNodes(const ControlFlow &Function,
                            InductionAnalysis &Values, const Image &Module,
                            ArrayRef<uint32_t> Chosen, LoopId In) {
  auto EvolutionOf = [&](Value Value) {
    return In == NoLoop ? Evolution{0, false, Value.Form != 0}
                        : Values.evolution(Value, In);
  };
  DependenceGraph All;
  All.reserve(Chosen.size());
  for (uint32_t Index : Chosen) {
    const Instruction &I = Function.Code[Index];
    DependenceNode Node;
    Node.Inst = &I;
    Node.Values = &Values[Index];
    Node.Address = Values.expand(Node.Values->Address);
    if (I.Does == Operation::Nop || I.AddedByPlugin ||
        (I.Goes == Flow::Call && Module.isAttach(I.Target)) ||
        (Node.Address.Form &&
         Module.isCounter(Values.firstConstant(Node.Address))))
      continue;
    Node.ReadsConstant = I.loads() && !Node.Address.Form &&
                         Module.isConstant(Node.Address.Constant);
    if (I.Memory && !Node.usesStack())
      Node.AddressEvolution = EvolutionOf(Node.Address);
    if (I.Memory && I.Memory->Index >= FirstVector)
      Node.AddressEvolution = {0, false, true};
    Node.Regular = !I.Vector && all_of(I.Reads, isGeneral) &&
                   none_of(Node.Values->Inputs, [&](Value Value) {
                     return EvolutionOf(Value).Irregular;
                   });
    Node.Packed = I.Packed;
    Node.Bits = I.Bits;
    All.push_back(std::move(Node));
  }
  return All;
}

void linkRegisters(DependenceGraph &All, bool Repeats) {
  std::array<std::optional<Input>, NumRegs> Writers;
  if (Repeats)
    for (auto [Index, Node] : enumerate(All))
      for (Reg R : Node.Inst->Writes)
        Writers[R] = {static_cast<uint32_t>(Index), 1};
  for (auto [Index, Node] : enumerate(All)) {
    const Instruction &I = *Node.Inst;
    auto Link = [&](Reg R, Input::Way Way) {
      if (const std::optional<Input> &Writer = Writers[R])
        Node.Inputs.push_back({Writer->From, Writer->Distance, Way});
    };
    Node.Inputs.clear();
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
  for (auto [Node, From] : zip(All, Sources))
    for (Input Input : Node.Inputs)
      From.push_back(Input.From);
  return cyclesOf(Sources);
}

} // namespace loopreport::machine
