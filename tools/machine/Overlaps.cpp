//===- Overlaps.cpp - What a store that may alias costs -------------------===//

#include "tools/machine/Overlaps.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

/// The pointer that an access goes through; 0 for a global. Absent for the
/// frame and for constants, which no pointer reaches, and where it is unclear.
using Root = std::optional<SymbolId>;

Root rootOf(const DependenceNode &Node, InductionAnalysis &Values) {
  const Instruction &I = *Node.Inst;
  if (!(I.loads() || I.stores()) || I.Goes != Flow::Next || Node.usesStack() ||
      Node.ReadsConstant || I.Memory->Index >= FirstVector)
    return std::nullopt;
  return Node.Address.Form ? Values.pointerIn(Node.Address) : Root(0);
}

/// Tells whether any root but one was accessed since some node.
class LatestAccesses {
public:
  void add(SymbolId Through, size_t Index) {
    if (Latest && Latest->first != Through)
      OfAnother = Latest->second;
    Latest = {Through, Index};
  }
  bool otherSince(SymbolId Own, size_t Index) const {
    return Latest &&
           (Latest->first == Own ? OfAnother : Latest->second) > Index;
  }

private:
  std::optional<std::pair<SymbolId, size_t>> Latest;
  size_t OfAnother = 0;
};

void markLoads(DependenceGraph &Path, ArrayRef<Root> Roots) {
  std::map<std::pair<Value, unsigned>, size_t> Seen;
  LatestAccesses Stores;
  for (auto [Index, Node, Through] : enumerate(Path, Roots)) {
    if (Node.Inst->Goes == Flow::Call)
      Seen.clear();
    if (!Through)
      continue;
    auto [Last, New] =
        Seen.try_emplace({Node.Address, Node.Inst->Memory->Bytes}, Index);
    Node.LoadsAgain = !New && Node.Inst->loads() && !Node.Inst->stores() &&
                      Stores.otherSince(*Through, Last->second);
    Last->second = Index;
    if (Node.Inst->stores())
      Stores.add(*Through, Index);
  }
}

/// Equal for nodes that compute alike, whatever they load.
std::vector<hash_code> shapesOf(const DependenceGraph &Path) {
  std::vector<hash_code> Shapes;
  for (const DependenceNode &Node : Path) {
    // Compilers commute operands, and fold loads into them, as they please.
    size_t Operands = 0;
    for (Input In : Node.Inputs)
      if (In.By == Input::Way::Register || In.By == Input::Way::Addend)
        Operands += Shapes[In.From];
    Shapes.push_back(Node.isArithmetic()
                         ? hash_combine(Node.Inst->Does, Operands)
                         : hash_code(Operands));
  }
  return Shapes;
}

void markStores(DependenceGraph &Path, ArrayRef<Root> Roots) {
  std::vector<hash_code> Shapes = shapesOf(Path);
  // The stores of adjacent elements so far, by the address after the last.
  std::map<Value, Indices> Runs;
  std::vector<Indices> Ended;
  LatestAccesses Loads;
  for (auto [Index, Node, Through] : enumerate(Path, Roots)) {
    const Instruction &I = *Node.Inst;
    if (I.Goes == Flow::Call || I.Goes == Flow::Branch)
      append_range(Ended, make_second_range(std::exchange(Runs, {})));
    if (Through && I.loads())
      Loads.add(*Through, Index);
    if (!Through || !I.stores() || !I.Vector || Node.Packed)
      continue;
    Indices Run;
    if (auto Before = Runs.find(Node.Address);
        Before != Runs.end() &&
        Shapes[Before->second.back()] == Shapes[Index] &&
        Loads.otherSince(*Through, Before->second.back()))
      Run = std::move(Runs.extract(Before).mapped());
    Run.push_back(Index);
    Runs[{Node.Address.Form, Node.Address.Constant + I.Memory->Bytes}] =
        std::move(Run);
  }
  for (const Indices &Run :
       concat<const Indices>(Ended, make_second_range(Runs)))
    for (uint32_t Index : Run)
      Path[Index].CouldPack = bit_floor(std::min<size_t>(Run.size(), 16));
  for (const DependenceNode &Node : reverse(Path))
    for (Input In : Node.Inputs)
      if (In.By != Input::Way::Address && Path[In.From].Inst->Vector)
        Path[In.From].CouldPack =
            std::max(Path[In.From].CouldPack, Node.CouldPack);
}

} // namespace

void markOverlaps(DependenceGraph &Path, InductionAnalysis &Values) {
  auto Roots = to_vector(map_range(
      Path, [&](const DependenceNode &Node) { return rootOf(Node, Values); }));
  markLoads(Path, Roots);
  markStores(Path, Roots);
}

} // namespace loopreport::machine
