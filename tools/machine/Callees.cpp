//===- Callees.cpp - Which calls come back --------------------------------===//

#include "tools/machine/Callees.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

/// Of tail calls, one after another.
constexpr unsigned MostDepth = 3;

} // namespace

uint64_t calleeOf(const Instruction &Call) {
  const std::optional<MemoryOperand> &Slot = Call.Memory;
  return Slot && !Slot->Base && !Slot->Index ? Slot->Offset : Call.Target;
}

bool Callees::neverReturns(uint64_t Target, unsigned Depth) {
  // A cut-off answer must not be kept, or it would depend on who asked first.
  if (auto Found = Known.find(Target); !Depth && Found != Known.end())
    return Found->second;
  ArrayRef<uint8_t> Code = Module.functionAt(Target);
  bool Leaves = Code.empty() || Depth > MostDepth;
  for (size_t At = 0; At < Code.size() && !Leaves;) {
    Instruction I = Set.decode(Code.drop_front(At), Target + At);
    At += I.Size;
    bool Jumps = I.Goes == Flow::Jump || I.Goes == Flow::Branch;
    Leaves = I.Goes == Flow::Return ||
             (At >= Code.size() && I.Goes == Flow::Next &&
              I.Does != Operation::Nop) ||
             (Jumps && I.Target - Target >= Code.size() &&
              !neverReturns(calleeOf(I), Depth + 1));
  }
  bool Never = !Leaves || Module.isKnownNotToReturn(Target);
  if (!Depth)
    Known[Target] = Never;
  return Never;
}

} // namespace loopreport::machine
