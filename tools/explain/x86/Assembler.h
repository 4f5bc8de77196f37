//===- Assembler.h - The few instructions that a translation adds -*- C++ -*-=//
//
// None of them changes the flags. LLVM installs no list of its x86 opcodes to
// build an MCInst from, and its assembly parser would be too slow here.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_X86_ASSEMBLER_H
#define LOOPREPORT_TOOLS_EXPLAIN_X86_ASSEMBLER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>

namespace loopreport::explain::x86 {

/// General registers, by their numbers in an encoding.
enum Gpr : uint8_t { Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, NoGpr = 16 };

/// Base + Index x Scale + Offset.
struct Address {
  Gpr Base = NoGpr;
  int64_t Offset = 0;
  Gpr Index = NoGpr;
  uint8_t Scale = 1;
};

class Assembler {
public:
  static constexpr uint8_t Trap[] = {0x0f, 0x0b};
  static constexpr uint8_t Breakpoint = 0xcc;
  static constexpr uint8_t FsPrefix = 0x64;
  static constexpr uint8_t GsPrefix = 0x65;
  static constexpr unsigned JumpBytes = 5;
  /// Of `load` from a slot.
  static constexpr unsigned SlotLoadBytes = 7;

  /// Writes to \p Buffer, which lies at \p Origin when it runs.
  Assembler(uint8_t *Buffer, uint64_t Origin) : Next(Buffer), Here(Origin) {}

  uint64_t here() const { return Here; }
  /// An assembler that overwrites the code at \p Earlier.
  Assembler at(uint64_t Earlier) const {
    return {Next - (Here - Earlier), Earlier};
  }

  void bytes(llvm::ArrayRef<uint8_t> Bytes) {
    std::memcpy(Next, Bytes.data(), Bytes.size());
    Next += Bytes.size();
    Here += Bytes.size();
  }
  template <typename T> void value(T Value) {
    bytes({reinterpret_cast<const uint8_t *>(&Value), sizeof(T)});
  }

  /// A slot is a word within 2 GiB of the code.
  void load(Gpr To, uint64_t Slot) { withSlot(0x8b, To, Slot); }
  void store(uint64_t Slot, Gpr From) { withSlot(0x89, From, Slot); }
  void lea(Gpr To, uint64_t Slot) { withSlot(0x8d, To, Slot); }
  void load(Gpr To, Address From) { withAddress(0x8b, To, From); }
  void store(Address To, Gpr From) { withAddress(0x89, From, To); }
  void lea(Gpr To, Address Sum) { withAddress(0x8d, To, Sum); }
  void storeConstant(Address To, int32_t Value) {
    withAddress(0xc7, 0, To);
    value(Value);
  }
  void loadConstant(Gpr To, uint64_t Value) {
    bytes({rex(0, NoGpr, To), static_cast<uint8_t>(0xb8 + (To & 7))});
    value(Value);
  }

  void jump(uint64_t Target) {
    bytes(0xe9);
    relative(Target);
  }
  void jump(Address Through) { withAddress(0xff, 4, Through); }
  /// Skips the next \p Bytes if RCX is 0.
  void skipIfRcxZero(uint8_t Bytes) { bytes({0xe3, Bytes}); }
  /// Needs no register.
  void pushConstant(uint64_t Value) {
    // push 2(%rip); jmp over the value
    bytes({0xff, 0x35, 2, 0, 0, 0, 0xeb, sizeof(Value)});
    value(Value);
  }
  void popRax() { bytes(0x58); }
  /// movzwl %ax, %ecx
  void lowWordOfRaxToRcx() { bytes({0x0f, 0xb7, 0xc8}); }

  /// `vmovups` of a whole YMM register, or with \p Evex of a ZMM register.
  void storeVector(Address To, unsigned Vector, bool Evex) {
    if (Evex)
      bytes({0x62,
             static_cast<uint8_t>(vexFields(Vector, To.Base) | (~Vector & 16)),
             0x7c, 0x48, 0x11});
    else
      bytes({0xc4, vexFields(Vector, To.Base), 0x7c, 0x11});
    operand(Vector, To);
  }
  /// `kmovw`
  void loadMask(Gpr To, unsigned Mask) {
    bytes({0xc4, vexFields(To, 0), 0x78, 0x93, registers(To, Mask)});
  }
  /// `vmovmskps` or `vmovmskpd` of a YMM register.
  void loadSignBits(Gpr To, unsigned Vector, bool Doubles) {
    bytes({0xc4, vexFields(To, Vector), static_cast<uint8_t>(0x7c + Doubles),
           0x50, registers(To, Vector)});
  }

private:
  static uint8_t rex(unsigned Register, Gpr Index, Gpr Base) {
    return 0x48 | (Register & 8) >> 1 | (Index & 8) >> 2 | (Base & 8) >> 3;
  }
  /// The inverted high bits of two registers, and the opcode map 0F.
  static uint8_t vexFields(unsigned Register, unsigned Base) {
    return (~Register & 8) << 4 | 0x40 | (~Base & 8) << 2 | 1;
  }
  static uint8_t registers(unsigned First, unsigned Second) {
    return 0xc0 | (First & 7) << 3 | (Second & 7);
  }

  void relative(uint64_t Target) {
    value(static_cast<int32_t>(Target - (Here + sizeof(int32_t))));
  }
  /// Always with a SIB byte and a 32-bit offset, which serves every case.
  void operand(unsigned Register, Address At) {
    bool Based = At.Base != NoGpr;
    bytes({static_cast<uint8_t>((Based ? 0x84 : 0x04) | (Register & 7) << 3),
           static_cast<uint8_t>(llvm::Log2_32(At.Scale) << 6 |
                                (At.Index == NoGpr ? 4 : At.Index & 7) << 3 |
                                (Based ? At.Base & 7 : 5))});
    value(static_cast<int32_t>(At.Offset));
  }
  void withAddress(uint8_t Opcode, unsigned Register, Address At) {
    bytes({rex(Register, At.Index, At.Base), Opcode});
    operand(Register, At);
  }
  void withSlot(uint8_t Opcode, Gpr Register, uint64_t Slot) {
    bytes({rex(Register, NoGpr, NoGpr), Opcode,
           static_cast<uint8_t>((Register & 7) << 3 | 5)});
    relative(Slot);
  }

  uint8_t *Next;
  uint64_t Here;
};

} // namespace loopreport::explain::x86

#endif // LOOPREPORT_TOOLS_EXPLAIN_X86_ASSEMBLER_H
