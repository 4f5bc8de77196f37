//===- Reader.cpp - Instructions, as a translation needs them -------------===//

#include "tools/explain/x86/Reader.h"

#include "runtime/ExplainFormat.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace loopreport::machine;

namespace loopreport::explain::x86 {
namespace {

using machine::Instruction;
using Treatment = Original::Treatment;
using Access = format::TracedAccess;

StringRef opcodeName(const Isa &Isa, const Instruction &I) {
  return Isa.instructions().getName(I.Encoded.getOpcode());
}

/// The offset of the operand that is relative to the instruction, if any is.
std::optional<int32_t> relativeOffset(const Isa &Isa, const Instruction &I) {
  constexpr unsigned OffsetAfterBase = 3;
  for (auto [Index, Operand] : enumerate(I.Encoded))
    if (Operand.isReg() &&
        StringRef(Isa.registers().getName(Operand.getReg())) == "RIP")
      return I.Encoded.getOperand(Index + OffsetAfterBase).getImm();
  return std::nullopt;
}

/// The offset follows a ModRM byte that says "relative". With another ModRM
/// byte it is an offset from a register; decoding the result proves the edit.
bool rebase(Isa &Isa, Original &From, int32_t Offset) {
  const Instruction &I = From.Decoded;
  From.Absolute = I.end() + Offset;
  for (Gpr Free : {Rsi, Rdi, Rbx, Rbp})
    if (!(From.Uses >> Free & 1))
      From.Base = Free;
  size_t Prefixes = From.Bytes.size() - I.Size;
  for (size_t At = Prefixes + 2;
       From.isRelative() && At + sizeof(Offset) <= From.Bytes.size(); ++At) {
    if ((From.Bytes[At - 1] & 0xc7) != 0x05 ||
        support::endian::read32le(&From.Bytes[At]) !=
            static_cast<uint32_t>(Offset))
      continue;
    From.Rebased = From.Bytes;
    From.Rebased[At - 1] = 0x80 | (From.Bytes[At - 1] & 0x38) | From.Base;
    support::endian::write32le(&From.Rebased[At], 0);
    Instruction Edited =
        Isa.decode(ArrayRef(From.Rebased).drop_front(Prefixes), I.Address);
    if (Edited.Encoded.getOpcode() == I.Encoded.getOpcode() &&
        Edited.Size == I.Size && !relativeOffset(Isa, Edited))
      return true;
  }
  return false;
}

/// `rep movs` has its source and then its destination, and `rep stos` only the
/// latter.
void addStringOperands(Original &From, StringRef Name) {
  constexpr uint8_t RepeatPrefix = 0xf3;
  bool Moves = Name.consume_front("MOVS");
  if (!Moves && !Name.consume_front("STOS"))
    return;
  size_t Width =
      Name.size() == 1 ? StringRef("BWLQ").find(Name) : StringRef::npos;
  if (Width == StringRef::npos || !is_contained(From.Bytes, RepeatPrefix))
    return;
  Operand String = {From.Decoded.Address, Operand::Kind::String, Access::Loads,
                    static_cast<uint16_t>(1 << Width)};
  if (Moves)
    From.Operands.push_back(String);
  String.Flags = Access::Stores;
  From.Operands.push_back(String);
}

void addMemoryOperand(Original &From, StringRef Name, bool Locked) {
  const Instruction &I = From.Decoded;
  const MemoryOperand &Memory = *I.Memory;
  Operand New = {I.Address, Operand::Kind::Plain, 0,
                 std::clamp<uint16_t>(Memory.Bytes, 1, 64)};
  New.Flags = (Memory.Loads ? Access::Loads : 0U) |
              (Memory.Stores ? Access::Stores : 0U);
  if (!New.Flags)
    New.Flags = Access::Prefetches;
  if (Locked || Name.starts_with("XCHG"))
    New.Flags |= Access::Atomic;
  if (Memory.ThreadLocal)
    New.Is = Operand::Kind::ThreadLocal;
  if (Memory.Index >= FirstVector) {
    // As in VPGATHERDQYrm: the size of an index follows the verb.
    StringRef Verb = Name.contains("GATHER") ? "GATHER" : "SCATTER";
    New.Is = Operand::Kind::Gather;
    New.IndexBytes = Name.split(Verb).second.starts_with("D") ? 4 : 8;
    unsigned VectorBytes = 16;
    if (Name.contains("Yrm") || Name.contains("Z256"))
      VectorBytes = 32;
    else if (Name.contains("Zrm") || Name.contains("Zmr"))
      VectorBytes = 64;
    New.Lanes = VectorBytes / std::max<unsigned>(New.IndexBytes, New.Bytes);
    New.Scale = Memory.Scale;
  }
  From.Operands.push_back(New);
}

Treatment treatmentOf(const Instruction &I, StringRef Name) {
  if (Name == "SYSCALL")
    return Treatment::SystemCall;
  if (I.Does == Operation::Pause)
    return Treatment::Yield;
  if (I.Goes == Flow::Trap || I.Does == Operation::Matrix ||
      (I.Goes == Flow::Return && Name != "RET64") ||
      any_of(std::array{"XBEGIN", "FAR", "TILE", "UMWAIT", "TPAUSE", "MWAITX"},
             [&](StringRef Part) { return Name.contains(Part); }))
    return Treatment::Unsupported;
  return I.Goes == Flow::Next ? Treatment::Copy : Treatment::Transfer;
}

} // namespace

Gpr gprOf(Reg Register) {
  // The order of machine/x86/Decoder.cpp.
  constexpr uint8_t Numbers[] = {NoGpr, Rsp, Rbp, Rax, Rdx, Rcx, Rsi, Rdi, 8,
                                 9,     10,  11,  Rbx, 12,  13,  14,  15};
  return Register < std::size(Numbers) ? Gpr{Numbers[Register]} : NoGpr;
}

Original readInstruction(Isa &Isa, ArrayRef<uint8_t> Bytes, uint64_t Address) {
  Original Result;
  Instruction &I = Result.Decoded = Isa.decode(Bytes, Address);
  bool Locked = opcodeName(Isa, I) == "LOCK_PREFIX";
  while (opcodeName(Isa, I).ends_with("_PREFIX"))
    I = Isa.decode(Bytes.drop_front(I.end() - Address), I.end());
  append_range(Result.Bytes, Bytes.take_front(I.end() - Address));
  StringRef Name = opcodeName(Isa, I);
  Result.Gets = treatmentOf(I, Name);

  SmallVector<Reg, 10> Named(I.Reads.begin(), I.Reads.end());
  append_range(Named, I.Writes);
  if (I.Memory)
    Named.append({I.Memory->Base, I.Memory->Index});
  for (Reg Register : Named) {
    if (gprOf(Register) != NoGpr)
      Result.Uses |= 1 << gprOf(Register);
    else if (isGeneral(Register)) // One of APX's.
      Result.Gets = Treatment::Unsupported;
  }
  if (I.Does == Operation::Nop)
    return Result;
  if (std::optional<int32_t> Offset = relativeOffset(Isa, I);
      Offset && !rebase(Isa, Result, *Offset))
    Result.Gets = Treatment::Unsupported;
  if (Result.Gets != Treatment::Copy)
    return Result;
  if (!I.Memory)
    addStringOperands(Result, Name);
  else
    addMemoryOperand(Result, Name, Locked);
  return Result;
}

} // namespace loopreport::explain::x86
