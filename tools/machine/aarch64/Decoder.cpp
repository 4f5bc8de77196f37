//===- Decoder.cpp - AArch64, with NEON and SVE ---------------------------===//

#include "tools/machine/aarch64/Decoder.h"

#include "tools/machine/aarch64/Formulas.h"
#include "tools/machine/aarch64/Meanings.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/TargetSelect.h"

#include <mutex>

using namespace llvm;

namespace loopreport::machine::aarch64 {
namespace {

constexpr uint8_t InstructionSize = 4;

/// A call's results, the usual one first.
constexpr Reg Results[] = {
    FramePointer + 1, FramePointer + 2, FirstVector, FirstVector + 1,
    FirstVector + 2,  FirstVector + 3,  Flags};

Flow flowOf(const MCInstrDesc &Desc, StringRef Mnemonic) {
  if (Desc.isCall())
    return Flow::Call;
  if (Desc.isReturn())
    return Flow::Return;
  if (Desc.isBranch())
    return Desc.isBarrier() ? Flow::Jump : Flow::Branch;
  return isOneOf(Mnemonic, "brk udf hlt") ? Flow::Trap : Flow::Next;
}

class Decoder final : public Isa {
public:
  Decoder() : Isa("aarch64-unknown-linux-gnu", "+all") {
    Wholes.resize(Registers->getNumRegs());
    for (unsigned Number = 1; Number < Wholes.size(); ++Number)
      // A list is named after its parts, as in Q0_Q1.
      for (StringRef Part : split(Registers->getName(Number), '_'))
        if (Reg Whole = registerNamed(Part))
          Wholes[Number].push_back(Whole);
  }

  std::string shape(const Instruction &I, bool /*Vendors*/) const override {
    std::string Text = print(I);
    auto [Mnemonic, Rest] = StringRef(Text).split(' ');
    std::string Shape = Mnemonic.str();
    constexpr StringLiteral Names[] = {"_GPR", "_VEC", "_MASK",
                                       "_IMM", "_MEM", ""};
    for (const Operand &Parsed : parseOperands(Rest, ScalableBits))
      Shape += I.Target && Parsed.Type == Operand::Kind::Number
                   ? "_LABEL"
                   : Names[static_cast<size_t>(Parsed.Type)];
    return Shape;
  }

  Instruction decode(ArrayRef<uint8_t> Bytes, uint64_t Address) override {
    Instruction I;
    I.Address = Address;
    I.Size = InstructionSize;
    if (uint64_t Size = 0;
        Disassembler->getInstruction(I.Encoded, Size, Bytes, Address,
                                     nulls()) == MCDisassembler::Fail) {
      I.Encoded = {};
      I.Goes = Flow::Trap;
      return I;
    }
    std::string Text = print(I);
    auto [Mnemonic, Rest] = StringRef(Text).split(' ');
    Operands Given = parseOperands(Rest, ScalableBits);
    I.Goes = flowOf(Instructions->get(I.Encoded.getOpcode()), Mnemonic);
    if (I.Goes != Flow::Next)
      Analysis->evaluateBranch(I.Encoded, Address, I.Size, I.Target);
    readMeaning(I, Mnemonic, Given, ScalableBits);
    if (I.Does == Operation::Nop)
      return I;
    readRegisters(I, Given);
    if (!I.Vector)
      I.Result = formulaOf(I, Mnemonic, Given, ScalableBits);
    noteStackMove(I);
    followPages(I, Mnemonic);
    return I;
  }

  Reg generalRegister(unsigned DwarfNumber) const override {
    constexpr unsigned LastNumbered = 30;
    return DwarfNumber <= LastNumbered
               ? registerNamed("x" + std::to_string(DwarfNumber))
               : NoReg;
  }

  /// GCC puts the frame record below the locals.
  std::optional<int64_t> argumentsFromFramePointer() const override {
    return std::nullopt;
  }

private:
  std::string standInName(Operation Operation, unsigned LaneBits, unsigned Bits,
                          bool Stores) const override {
    return aarch64::standInName(Operation, LaneBits, Bits, Stores);
  }

  void readRegisters(Instruction &I, const Operands &Given) const {
    const MCInstrDesc &Desc = Instructions->get(I.Encoded.getOpcode());
    for (auto [At, MCOperand] : enumerate(I.Encoded))
      if (MCOperand.isReg())
        append_range(At < Desc.getNumDefs() ? I.Writes : I.Reads,
                     Wholes[MCOperand.getReg()]);
    for (MCPhysReg Number : Desc.implicit_uses())
      append_range(I.Reads, Wholes[Number]);
    for (MCPhysReg Number : Desc.implicit_defs())
      append_range(I.Writes, Wholes[Number]);

    auto Drop = [](SmallVectorImpl<Reg> &From, Reg Which) {
      if (auto *Found = find(From, Which); Found != From.end())
        From.erase(Found);
    };
    if (I.Memory) {
      Drop(I.Reads, I.Memory->Base);
      Drop(I.Reads, I.Memory->Index);
      if (I.BaseStep || I.StackMove)
        Drop(I.Writes, I.Memory->Base);
      if (I.BaseStep)
        Drop(I.Reads, I.BaseStep->By);
    }
    // A plain `mov` is an `orr` that names its source twice.
    if (I.Does == Operation::Move && Given.size() == 2 && all_equal(I.Reads))
      I.Reads.truncate(!I.Reads.empty());
    if (I.Goes == Flow::Call) {
      erase(I.Reads, StackPointer);
      I.Writes.assign(std::begin(Results), std::end(Results));
    }
  }

  /// An address takes two instructions, of which `adrp` comes first.
  void followPages(Instruction &I, StringRef Mnemonic) {
    const Formula &Result = I.Result;
    Reg From = Result.Terms[0].Register;
    if (Mnemonic == "add" && !I.Vector && !Result.Terms[1].Register &&
        Pages[From])
      I.Completes = Pages[From] + Result.Constant;
    for (Reg Reg : I.Writes)
      Pages[Reg] = Mnemonic == "adrp" ? Result.Constant : 0;
  }

  std::vector<SmallVector<Reg, 1>> Wholes;
  std::array<uint64_t, NumRegs> Pages = {};
};

} // namespace

std::unique_ptr<Isa> createDecoder() {
  static std::once_flag Registered;
  std::call_once(Registered, [] {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64Disassembler();
  });
  return std::make_unique<Decoder>();
}

} // namespace loopreport::machine::aarch64
