//===- Slices.cpp - What feeds a test or an address -----------------------===//

#include "tools/machine/Slices.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace loopreport::machine {

/// A slice ends at loads, calls and vector instructions.
static SmallVector<const DependenceNode *>
sliceOf(const DependenceNode &User, const DependenceGraph &Path) {
  constexpr size_t MostNodes = 24;
  SmallSetVector<const DependenceNode *, 8> Slice;
  auto AddInputs = [&](const DependenceNode &Node, bool OfAddress) {
    for (Input Operand : Node.Inputs) {
      const Instruction &Source = *Path[Operand.From].Inst;
      bool IsAddress = Operand.By == Input::Way::Address;
      // An instruction such as `lea` computes with its address.
      if (Operand.By != Input::Way::Memory && !Source.Vector &&
          Source.Goes == Flow::Next &&
          (OfAddress ? IsAddress : !IsAddress || !Node.Inst->loads()))
        Slice.insert(&Path[Operand.From]);
    }
  };
  AddInputs(User, /*OfAddress=*/User.Inst->Goes == Flow::Next);
  for (size_t Index = 0; Index < std::min(Slice.size(), MostNodes); ++Index)
    AddInputs(*Slice[Index], /*OfAddress=*/false);
  return {Slice.begin(), Slice.end()};
}

SmallVector<const DependenceNode *> reloadsFor(const DependenceNode &User,
                                               const DependenceGraph &Path) {
  SmallVector<const DependenceNode *> Loads = sliceOf(User, Path);
  erase_if(Loads, [](const DependenceNode *Node) {
    return !Node->Inst->loads() || Node->Inst->StackMove || Node->usesStack() ||
           Node->ReadsConstant || !Node->AddressEvolution.isInvariant() ||
           is_contained(map_range(Node->Inputs, std::mem_fn(&Input::By)),
                        Input::Way::Memory);
  });
  return Loads;
}

bool hasNarrowIndex(const DependenceNode &Access, const DependenceGraph &Path,
                    InductionAnalysis &Values, LoopId In) {
  constexpr int64_t LongestStep = 64;
  Evolution Change = Access.AddressEvolution;
  if (Change.AtRunTime || Change.Irregular || !Change.Step ||
      Change.Step > LongestStep || Change.Step < -LongestStep)
    return false;
  return any_of(sliceOf(Access, Path), [&](const DependenceNode *Node) {
    return Node->Inst->Bits <= 32 &&
           Values.evolution(Node->Values->Result, In).Step;
  });
}

} // namespace loopreport::machine
