//===- JumpTables.cpp - Where indirect jumps go ---------------------------===//

#include "tools/machine/JumpTables.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

#include <bitset>
#include <set>

using namespace llvm;

namespace loopreport::machine {
namespace {

/// How far back from a jump its address is computed.
constexpr uint32_t LookBack = 16;
constexpr size_t MostEntries = 1 << 16;
/// Entries may lead to the function's cold part, but not so many in a row.
constexpr unsigned MostStrays = 16;

/// The address that an instruction holds, if any.
uint64_t addressIn(const Instruction &I) {
  if (I.Completes)
    return I.Completes;
  if (I.Memory)
    return I.Memory->Offset;
  return I.Result.Type == Formula::Kind::Sum ? I.Result.Constant : 0;
}

} // namespace

JumpTables::JumpTables(const ControlFlow &Function, const Image &In)
    : Function(Function), In(In) {
  auto IsIndirect = [](const Instruction &I) {
    return I.Goes == Flow::Jump && !calleeOf(I);
  };
  if (none_of(Function.Code, IsIndirect))
    return;
  std::set<uint64_t> Named;
  for (const Instruction &I : Function.Code)
    if (uint64_t Address = addressIn(I); In.isConstant(Address))
      Named.insert(Address);
  for (auto At = Named.begin(); At != Named.end(); ++At) {
    uint64_t Limit = std::next(At) == Named.end() ? UINT64_MAX : *std::next(At);
    if (Indices Targets = read(*At, Limit); !Targets.empty())
      Tables[*At] = std::move(Targets);
  }
  for (auto [Index, I] : enumerate(Function.Code))
    if (!Tables.empty() && IsIndirect(I))
      ++Users[originOf(Index).Table];
}

Indices JumpTables::read(uint64_t Begin, uint64_t Limit) const {
  ArrayRef<uint8_t> Bytes = In.bytesAt(Begin).take_front(Limit - Begin);
  for (bool Relative : {false, true}) {
    size_t Size = Relative ? sizeof(int32_t) : sizeof(uint64_t);
    Indices Targets;
    unsigned Strays = 0;
    for (size_t At = 0; At + Size <= std::min(Bytes.size(), MostEntries * Size);
         At += Size) {
      uint64_t Target =
          Relative ? Begin + support::endian::read<int32_t, endianness::little>(
                                 &Bytes[At])
                   : In.pointerAt(Begin + At).value_or(0);
      // Its own start is in tables of functions, and 0 stands for it here.
      if (uint32_t Index = Function.indexOf(Target).value_or(0)) {
        Targets.push_back(Index);
        Strays = 0;
      } else if (Target >= Function.Code.front().Address ||
                 In.bytesAt(Target).empty() || ++Strays > MostStrays) {
        // Cold code is linked before the rest, so this is past the table's end.
        if (Target != Function.Code.back().end())
          break;
      }
    }
    if (!Targets.empty())
      return Targets;
  }
  return {};
}

const Indices *JumpTables::tableNamedBy(const Instruction &I) const {
  auto Found = Tables.find(addressIn(I));
  return Found == Tables.end() ? nullptr : &Found->second;
}

/// A table's address is often put in a register before the loop.
const Indices *JumpTables::lastTableIn(Reg Holder, uint32_t Before) const {
  ArrayRef<Instruction> Code = Function.Code;
  for (uint32_t Back = 1; Back < Code.size(); ++Back) {
    const Instruction &I = Code[(Before + Code.size() - Back) % Code.size()];
    if (I.Result.Into == Holder && !I.Memory)
      if (const Indices *Table = tableNamedBy(I))
        return Table;
  }
  return nullptr;
}

JumpTables::Origin JumpTables::originOf(uint32_t Jump) const {
  // Follows the jump's inputs back through its block.
  std::bitset<NumRegs> Wanted;
  Reg Base = NoReg;
  bool Indexed = false;
  for (uint32_t Back = 0; Back <= std::min(Jump, LookBack); ++Back) {
    const Instruction &I = Function.Code[Jump - Back];
    if (Back && I.Goes != Flow::Next && I.Goes != Flow::Branch)
      break;
    // A jump that follows the function's epilogue is a tail call.
    if (I.StackMove > 0)
      return {nullptr, false, true};
    if (Back && none_of(I.Writes, [&](Reg R) { return Wanted[R]; }))
      continue;
    if (const Indices *Table = tableNamedBy(I))
      return {Table};
    for (Reg R : I.Writes)
      Wanted.reset(R);
    for (Reg R : I.Reads)
      Wanted[R] = isGeneral(R);
    if (I.Memory && I.Memory->Index && !std::exchange(Indexed, true)) {
      Base = I.Memory->Base;
      Wanted.set(Base);
    }
  }
  return {Base ? lastTableIn(Base, Jump) : nullptr, Indexed};
}

const Instruction *JumpTables::writerOf(Reg Written,
                                        const Instruction *Before) const {
  ArrayRef<Instruction> Earlier(Function.Code.data(), Before);
  auto Found = find_if(reverse(Earlier), [&](const Instruction &I) {
    return is_contained(I.Writes, Written);
  });
  return Found == Earlier.rend() ? nullptr : &*Found;
}

Indices JumpTables::readCompact(const Instruction &Jump) const {
  const Instruction *Sum =
      Jump.Reads.empty() ? nullptr : writerOf(Jump.Reads[0], &Jump);
  if (!Sum || Sum->Result.Type != Formula::Kind::Sum)
    return {};
  auto [Start, Entry] = Sum->Result.Terms;
  const Instruction *Label = writerOf(Start.Register, Sum);
  const Instruction *Load = writerOf(Entry.Register, Sum);
  if (!Label || !Load || !Load->loads() || !Load->Memory->Index ||
      !Function.indexOf(addressIn(*Label)))
    return {};
  // The table's address may have been made before the loop.
  const Instruction *Table = Load;
  do
    Table = writerOf(Load->Memory->Base, Table);
  while (Table && !Table->Completes);
  const Instruction *Test = writerOf(Flags, Load);
  if (!Table)
    return {};
  bool Bounded = Test && Load - Test <= LookBack &&
                 Test->Result.Into == Flags &&
                 !Test->Result.Terms[1].Register && Test->Result.Constant < 0;
  size_t Size = Load->Memory->Bytes;
  uint64_t Count = Bounded ? 1 - Test->Result.Constant : MostEntries;
  ArrayRef<uint8_t> Bytes = In.bytesAt(Table->Completes);
  for (const Instruction &Other : Function.Code)
    if (Other.Completes > Table->Completes)
      Bytes = Bytes.take_front(Other.Completes - Table->Completes);

  Indices Targets;
  for (; Bytes.size() >= Size && Targets.size() < Count;
       Bytes = Bytes.drop_front(Size)) {
    uint64_t Offset = 0;
    std::memcpy(&Offset, Bytes.data(), std::min(Size, sizeof(Offset)));
    if (Entry.Signed || Load->Result.Terms[0].Signed)
      Offset = SignExtend64(Offset, 8 * Size);
    std::optional<uint32_t> Index =
        Function.indexOf(addressIn(*Label) + Offset * Entry.Times);
    if (!Index)
      break;
    Targets.push_back(*Index);
  }
  return Targets;
}

Indices JumpTables::targetsOf(uint32_t Jump) const {
  if (Indices Targets = readCompact(Function.Code[Jump]); !Targets.empty())
    return Targets;
  if (Tables.empty())
    return {};
  Origin From = originOf(Jump);
  if (From.Table || From.IsTailCall)
    return From.Table ? *From.Table : Indices();
  // The address was loaded in another block. The table of a `switch` has one
  // jump, so with that found, this is a tail call.
  Indices All;
  for (const Indices &Table : make_second_range(Tables))
    if (auto Known = Users.find(&Table);
        From.Indexed || Known == Users.end() || Known->second > 1)
      append_range(All, Table);
  return All;
}

} // namespace loopreport::machine
