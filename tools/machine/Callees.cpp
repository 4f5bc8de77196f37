//===- Callees.cpp - Calls and what they do -------------------------------===//

#include "tools/machine/Callees.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

/// One after another.
constexpr unsigned MostTailCalls = 3;
/// A function of more bytes surely uses the registers of results.
constexpr size_t LongestLeaf = 1024;

} // namespace

uint64_t calleeOf(const Instruction &Call) {
  const std::optional<MemoryOperand> &Slot = Call.Memory;
  return Slot && !Slot->Base && !Slot->Index ? Slot->Offset : Call.Target;
}

void Callees::narrowWrites(Instruction &Call) {
  // It keeps every register but that of its one result.
  if (Module.isAttach(Call.Target)) {
    Call.Writes.resize(1);
    return;
  }
  auto [Entry, New] = Written.try_emplace(Call.Target);
  std::bitset<NumRegs> &Changed = Entry->second;
  ArrayRef<uint8_t> Code =
      New ? Module.functionAt(Call.Target) : ArrayRef<uint8_t>();
  if (New && (Code.empty() || Code.size() > LongestLeaf))
    Changed.set();
  for (size_t At = 0; At < Code.size() && !Changed.all();) {
    Instruction I = Set.decode(Code.drop_front(At), Call.Target + At);
    At += I.Size;
    for (Reg R : I.Writes)
      Changed.set(R);
    if (I.Goes == Flow::Call ||
        (I.Goes == Flow::Jump && I.Target - Call.Target >= Code.size()))
      Changed.set();
  }
  erase_if(Call.Writes, [&](Reg R) { return isGeneral(R) && !Changed[R]; });
}

bool Callees::neverReturns(uint64_t Target, unsigned Depth) {
  // An answer that the depth limit cut short is not cached, or results would
  // depend on the order of the queries.
  if (auto Found = Known.find(Target); !Depth && Found != Known.end())
    return Found->second;
  ArrayRef<uint8_t> Code = Module.functionAt(Target);
  bool Leaves = Code.empty() || Depth > MostTailCalls;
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
