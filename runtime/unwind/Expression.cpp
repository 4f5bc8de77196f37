//===- Expression.cpp - DWARF expressions in frame rules ------------------===//

#include "runtime/unwind/Expression.h"

namespace loopreport::rt {
namespace {

/// DW_OP_*.
enum Operation : uint8_t {
  Deref = 0x06,
  Const1u = 0x08,
  Const1s = 0x09,
  Const2u = 0x0a,
  Const2s = 0x0b,
  Const4u = 0x0c,
  Const4s = 0x0d,
  Const8u = 0x0e,
  Const8s = 0x0f,
  Constu = 0x10,
  Consts = 0x11,
  Dup = 0x12,
  Drop = 0x13,
  And = 0x1a,
  Minus = 0x1c,
  Mul = 0x1e,
  Or = 0x21,
  Plus = 0x22,
  PlusUconst = 0x23,
  Shl = 0x24,
  Shr = 0x25,
  Ge = 0x2a,
  Lit0 = 0x30,
  Lit31 = 0x4f,
  Breg0 = 0x70,
};

/// The value of an operation that takes nothing from the stack.
std::optional<uintptr_t> operand(uint8_t Opcode, Cursor &Code,
                                 const machine::Registers &Regs) {
  if (Opcode >= Lit0 && Opcode <= Lit31)
    return Opcode - Lit0;
  if (Opcode >= Breg0 && Opcode < Breg0 + machine::RegisterCount)
    return Regs.Value[Opcode - Breg0] + Code.sleb();
  switch (Opcode) {
  case Const1u:
    return Code.byte();
  case Const1s:
    return Code.fixed<int8_t>();
  case Const2u:
    return Code.fixed<uint16_t>();
  case Const2s:
    return Code.fixed<int16_t>();
  case Const4u:
    return Code.fixed<uint32_t>();
  case Const4s:
    return Code.fixed<int32_t>();
  case Const8u:
  case Const8s:
    return Code.fixed<uint64_t>();
  case Constu:
    return Code.uleb();
  case Consts:
    return Code.sleb();
  default:
    return std::nullopt;
  }
}

std::optional<uintptr_t> combine(uint8_t Opcode, uintptr_t A, uintptr_t B) {
  switch (Opcode) {
  case And:
    return A & B;
  case Or:
    return A | B;
  case Plus:
    return A + B;
  case Minus:
    return A - B;
  case Mul:
    return A * B;
  case Shl:
    return B < 64 ? A << B : 0;
  case Shr:
    return B < 64 ? A >> B : 0;
  case Ge:
    return static_cast<intptr_t>(A) >= static_cast<intptr_t>(B);
  default:
    return std::nullopt;
  }
}

} // namespace

std::optional<uintptr_t> evaluate(Cursor Code, std::optional<uintptr_t> Cfa,
                                  const machine::Registers &Regs,
                                  CheckedMemory &Memory) {
  constexpr unsigned MaxDepth = 8;
  uintptr_t Stack[MaxDepth];
  unsigned Depth = 0;
  if (Cfa)
    Stack[Depth++] = *Cfa;

  Code = Code.take(Code.uleb());
  while (!Code.atEnd()) {
    uint8_t Opcode = Code.byte();
    std::optional<uintptr_t> Result = operand(Opcode, Code, Regs);
    if (!Result && Depth != 0) {
      uintptr_t Top = Stack[--Depth];
      if (Opcode == Drop)
        continue;
      if (Opcode == Dup)
        Result = Stack[Depth++];
      else if (Opcode == PlusUconst)
        Result = Top + Code.uleb();
      else if (Opcode == Deref && Memory.read(Top, Top))
        Result = Top;
      else if (Depth != 0)
        Result = combine(Opcode, Stack[--Depth], Top);
    }
    if (!Result || Depth == MaxDepth)
      return std::nullopt;
    Stack[Depth++] = *Result;
  }
  if (Code.failed() || Depth == 0)
    return std::nullopt;
  return Stack[Depth - 1];
}

} // namespace loopreport::rt
