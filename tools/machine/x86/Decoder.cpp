//===- Decoder.cpp - x86-64, from SSE to AVX-512 and AMX ------------------===//
//
// What holds for an opcode is worked out once, from its first instance as
// Intel's syntax prints it: that alone gives the size of a memory operand.
//
//===----------------------------------------------------------------------===//

#include "tools/machine/x86/Decoder.h"

#include "tools/machine/x86/Formulas.h"
#include "tools/machine/x86/Mnemonics.h"
#include "tools/machine/x86/Shapes.h"
#include "tools/machine/x86/StandIns.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/TargetSelect.h"

#include <mutex>

using namespace llvm;

namespace loopreport::machine::x86 {
namespace {

constexpr unsigned IntelSyntax = 1;
/// Base, scale, index, displacement and segment.
constexpr unsigned MemoryOperands = 5;
constexpr Reg FirstMask = FirstVector + 32;
constexpr Reg FirstTile = FirstMask + 8;
constexpr uint16_t TileRowBits = 512;
constexpr uint16_t TileRows = 16;

constexpr StringLiteral GeneralNames[] = {
    "RSP", "RBP", "RAX", "RDX", "RCX", "RSI", "RDI", "R8",  "R9",  "R10", "R11",
    "RBX", "R12", "R13", "R14", "R15", "R16", "R17", "R18", "R19", "R20", "R21",
    "R22", "R23", "R24", "R25", "R26", "R27", "R28", "R29", "R30", "R31"};
/// A call's results, the usual one first. Any other register that is read after
/// a call was kept by it, whatever the calling convention allows.
constexpr Reg Results[] = {FramePointer + 1, FramePointer + 2, FirstVector,
                           FirstVector + 1, Flags};

struct Register {
  Reg Whole = NoReg;
  uint16_t Bits = 0;
  bool IsInstructionPointer = false;
};

struct Opcode {
  /// All that does not depend on the operands.
  Instruction Blank;
  std::optional<unsigned> MemoryAt;
  Arithmetic Computes = Arithmetic::None;
  bool OnlyAddress = false;
  /// Whether equal sources give a result that depends on neither, as with
  /// `xor`.
  bool ZeroesItself = false;
  /// Whether its first vector source only fills the lanes that it leaves alone.
  bool Merges = false;
  /// Which source a multiply-add adds to.
  std::optional<unsigned> AddendAt;
};

uint16_t operandBytes(StringRef Text) {
  return StringSwitch<uint16_t>(Text.split(" ptr").first.rsplit(' ').second)
      .Case("byte", 1)
      .Case("word", 2)
      .Case("dword", 4)
      .Case("qword", 8)
      .Case("tbyte", 10)
      .Case("xmmword", 16)
      .Case("ymmword", 32)
      .Case("zmmword", 64)
      .Default(0);
}

Flow flowOf(const MCInstrDesc &Desc, StringRef Mnemonic) {
  if (Desc.isCall())
    return Flow::Call;
  if (Desc.isReturn() || Mnemonic.starts_with("ret"))
    return Flow::Return;
  if (Desc.isBranch())
    return Desc.isBarrier() ? Flow::Jump : Flow::Branch;
  if (Mnemonic.starts_with("loop"))
    return Flow::Branch;
  return is_contained({"ud1", "ud2", "int3", "hlt"}, Mnemonic) ? Flow::Trap
                                                               : Flow::Next;
}

class Decoder final : public Isa {
public:
  Decoder() : Isa("x86_64-unknown-linux-gnu"), Intel(printer(IntelSyntax)) {
    Opcodes.resize(Instructions->getNumOpcodes());
    Regs.resize(Registers->getNumRegs());
    for (unsigned Number = 1; Number < Regs.size(); ++Number)
      nameRegister(Number);
  }

  std::string shape(const Instruction &I, bool Vendors) const override {
    return shapeOf(print(Vendors ? *Intel : *Printer, I), I.Target != 0);
  }

  Instruction decode(ArrayRef<uint8_t> Bytes, uint64_t Address) override {
    MCInst Encoded;
    uint64_t Size = 0;
    Instruction I;
    if (Disassembler->getInstruction(Encoded, Size, Bytes, Address, nulls()) !=
        MCDisassembler::Success) {
      I.Address = Address;
      I.Size = 1;
      I.Goes = Flow::Trap;
      return I;
    }
    std::unique_ptr<Opcode> &Known = Opcodes[Encoded.getOpcode()];
    if (!Known)
      Known = std::make_unique<Opcode>(learn(Encoded));
    I = Known->Blank;
    I.Encoded = std::move(Encoded);
    I.Address = Address;
    I.Size = Size;
    if (I.Goes != Flow::Next)
      Analysis->evaluateBranch(I.Encoded, Address, Size, I.Target);
    if (I.Does != Operation::Nop)
      readOperands(I, *Known);
    return I;
  }

  Reg generalRegister(unsigned DwarfNumber) const override {
    auto Number = Registers->getLLVMRegNum(DwarfNumber, /*isEH=*/false);
    Reg Whole = Number ? Regs[*Number].Whole : NoReg;
    return isGeneral(Whole) ? Whole : NoReg;
  }

  /// The old frame pointer and the return address lie between.
  std::optional<int64_t> argumentsFromFramePointer() const override {
    return 16;
  }

private:
  std::string standInName(Operation Operation, unsigned LaneBits, unsigned Bits,
                          bool Stores) const override {
    return x86::standInName(Operation, LaneBits, Bits, Stores);
  }

  void nameRegister(unsigned Number) {
    StringRef Name = Registers->getName(Number);
    Register &Named = Regs[Number];
    Named.IsInstructionPointer = Name == "RIP";
    if (Name == "EFLAGS")
      Named.Whole = Flags;
    struct Bank {
      StringLiteral Prefix;
      Reg First;
      uint16_t Bits;
    };
    for (Bank Candidate :
         {Bank{"XMM", FirstVector, 128}, Bank{"YMM", FirstVector, 256},
          Bank{"ZMM", FirstVector, 512}, Bank{"K", FirstMask, 0},
          Bank{"TMM", FirstTile, TileRowBits}})
      if (unsigned Index = 0;
          Name.starts_with(Candidate.Prefix) &&
          to_integer(Name.drop_front(Candidate.Prefix.size()), Index, 10))
        Named = {static_cast<Reg>(Candidate.First + Index), Candidate.Bits};

    const auto *General = find(GeneralNames, Name);
    if (General == std::end(GeneralNames))
      return;
    auto Whole = static_cast<Reg>(StackPointer + (General - GeneralNames));
    // Each step down is to a part that holds fewer parts.
    for (MCPhysReg Part : Registers->subregs_inclusive(Number)) {
      size_t Parts = range_size(Registers->subregs(Part));
      uint16_t Bits = Parts > 2 ? 32 : 16;
      if (Part == Number)
        Bits = 64;
      Regs[Part] = {Whole, Parts ? Bits : uint16_t{8}};
    }
  }

  static std::optional<unsigned> findMemory(const MCInstrDesc &Desc) {
    ArrayRef<MCOperandInfo> Operands = Desc.operands();
    for (unsigned At = 0; At + MemoryOperands <= Operands.size(); ++At)
      if (all_of(Operands.slice(At, MemoryOperands), [](const auto &Operand) {
            return Operand.OperandType == MCOI::OPERAND_MEMORY;
          }))
        return At;
    return std::nullopt;
  }

  Opcode learn(MCInst Encoded) const {
    Opcode Opcode;
    Instruction &I = Opcode.Blank;
    Encoded.setFlags(0);
    I.Encoded = Encoded;
    const MCInstrDesc &Desc = Instructions->get(Encoded.getOpcode());
    std::string Text = print(*Intel, I);
    StringRef Mnemonic = Text;
    if (Mnemonic.starts_with("{"))
      Mnemonic = Mnemonic.split(' ').second;
    Mnemonic = Mnemonic.split(' ').first;

    I.Goes = flowOf(Desc, Mnemonic);
    Opcode.OnlyAddress = Mnemonic == "lea";
    Opcode.MemoryAt = Opcode.OnlyAddress ? 1 : findMemory(Desc);
    if (Opcode.MemoryAt) {
      MemoryOperand &Memory = I.Memory.emplace();
      Memory.Bytes = operandBytes(Text);
      bool Hint = Mnemonic.contains("prefetch");
      Memory.Stores = Desc.mayStore() && !Hint && Mnemonic != "push" &&
                      I.Goes == Flow::Next;
      Memory.Loads =
          !Hint && !Opcode.OnlyAddress && (Desc.mayLoad() || !Memory.Stores);
    }
    uint16_t GeneralBits = 0;
    for (auto [Index, Operand] : enumerate(Encoded)) {
      if (!Operand.isReg() ||
          (Opcode.MemoryAt && Index - *Opcode.MemoryAt < MemoryOperands))
        continue;
      const Register &Used = Regs[Operand.getReg()];
      I.Vector |= Used.Whole >= FirstVector;
      uint16_t &Widest = Used.Whole >= FirstVector ? I.Bits : GeneralBits;
      Widest = std::max(Widest, Used.Bits);
    }
    if (I.Vector)
      learnVector(Opcode, Mnemonic, Text);
    else
      learnGeneral(Opcode, Mnemonic, GeneralBits);
    return Opcode;
  }

  static void learnGeneral(Opcode &Opcode, StringRef Mnemonic, uint16_t Bits) {
    Instruction &I = Opcode.Blank;
    bool X87 = Mnemonic.starts_with("f");
    Meaning Means = X87 ? x87Meaning(Mnemonic) : generalMeaning(Mnemonic);
    I.Does = I.Goes == Flow::Next ? Means.Does : Operation::Other;
    I.Vector = I.Floating = X87;
    I.NeedsBits = X87 ? 128 : 0;
    I.Bits = I.LaneBits = std::min<uint16_t>(64, I.Memory && I.Memory->Bytes
                                                     ? 8 * I.Memory->Bytes
                                                     : (Bits ? Bits : 64));
    Opcode.Computes = arithmeticOf(Mnemonic);
    Opcode.ZeroesItself = Mnemonic == "xor" || Mnemonic == "sub";
    if (Mnemonic == "push" || Mnemonic == "pop")
      I.StackMove = Mnemonic == "push" ? -8 : 8;
  }

  void learnVector(Opcode &Opcode, StringRef Mnemonic, StringRef Text) const {
    Instruction &I = Opcode.Blank;
    bool Vex = Mnemonic.consume_front("v");
    Meaning Means = vectorMeaning(Mnemonic, I.loads());
    I.Does = Means.Does;
    I.Floating = Means.Floating;
    I.Packed = Means.Packed;
    I.LaneBits = Means.LaneBits;
    if (!I.Packed)
      I.Bits = I.LaneBits;

    bool Scattered =
        I.Does == Operation::Gather || I.Does == Operation::Scatter;
    I.Masked =
        !Scattered && (Text.contains("{k") || Mnemonic.contains("maskmov"));
    // LLVM's name for an EVEX form has a Z before its operands.
    StringRef Name = Instructions->getName(I.Encoded.getOpcode());
    bool Evex = any_of(std::array{"Z128", "Z256", "Zr", "Zm"},
                       [&](StringRef Mark) { return Name.contains(Mark); });
    I.NeedsBits = Vex ? 256 : 128;
    if (Vex ? Evex : Mnemonic.starts_with("k") || Mnemonic.starts_with("t"))
      I.NeedsBits = 512;
    if (I.Memory) {
      if (Mnemonic.starts_with("tile"))
        I.Memory->Bytes = TileRows * TileRowBits / 8;
      if (Scattered)
        I.Memory->Bytes = I.LaneBits / 8;
      if (Mnemonic.contains("maskmov") && I.Memory->Stores)
        I.Memory->Loads = false;
      I.Memory->Aligned =
          Mnemonic.starts_with("mova") || Mnemonic.starts_with("movdqa") ||
          Mnemonic.starts_with("movnt") || (!Vex && I.Does != Operation::Move);
    }
    Opcode.ZeroesItself = any_of(
        std::array{"xorp", "pxor", "psub", "pcmpeq", "pcmpgt", "kxor", "kxnor"},
        [&](StringRef Start) { return Mnemonic.starts_with(Start); });
    Opcode.Merges = !I.Packed && (Mnemonic.starts_with("cvt") ||
                                  Mnemonic.starts_with("round") ||
                                  Mnemonic.starts_with("rndscale") ||
                                  I.Does == Operation::FpSquareRoot ||
                                  I.Does == Operation::FpReciprocal);
    if (I.Does == Operation::Fma && !Mnemonic.contains("231"))
      Opcode.AddendAt = Mnemonic.contains("132") ? 1 : 2;
    else if (I.Does == Operation::Fma || Mnemonic.contains("dp"))
      Opcode.AddendAt = 0;
  }

  void readMemory(Instruction &I, unsigned At) const {
    const MCInst &Encoded = I.Encoded;
    MemoryOperand &Memory = *I.Memory;
    const Register &Base = Regs[Encoded.getOperand(At).getReg()];
    Memory.Base = Base.Whole;
    Memory.Scale = Encoded.getOperand(At + 1).getImm();
    Memory.Index = Regs[Encoded.getOperand(At + 2).getReg()].Whole;
    Memory.Offset = Encoded.getOperand(At + 3).getImm() +
                    (Base.IsInstructionPointer ? I.end() : 0);
    StringRef Segment = Registers->getName(Encoded.getOperand(At + 4).getReg());
    Memory.ThreadLocal = Segment == "FS" || Segment == "GS";
  }

  /// Fills Reads and Writes, and returns the sources in the order of the text.
  SmallVector<Source, 4> readRegisters(Instruction &I,
                                       const Opcode &Known) const {
    const MCInstrDesc &Desc = Instructions->get(I.Encoded.getOpcode());
    SmallVector<Source, 4> Sources;
    auto Read = [&](unsigned Number) {
      Reg Whole = Regs[Number].Whole;
      if (!Whole)
        return;
      I.Reads.push_back(Whole);
      if (Whole < FirstMask && Whole != Flags)
        Sources.push_back({Whole});
    };
    // `add $1, %eax` names no register, and `shl %cl, %eax` not its count.
    bool ImplicitFirst = !Desc.getNumDefs() && !I.Memory;
    if (ImplicitFirst)
      for_each(Desc.implicit_uses(), Read);
    for (unsigned At = 0; At < I.Encoded.size(); ++At) {
      const MCOperand &Operand = I.Encoded.getOperand(At);
      if (At == Known.MemoryAt) {
        readMemory(I, At);
        Sources.push_back({InMemory});
        At += MemoryOperands - 1;
      } else if (Operand.isImm()) {
        Sources.push_back({NoReg, Operand.getImm()});
      } else if (At >= Desc.getNumDefs()) {
        Read(Operand.getReg());
      } else if (Reg Whole = Regs[Operand.getReg()].Whole) {
        I.Writes.push_back(Whole);
      }
    }
    if (!ImplicitFirst)
      for_each(Desc.implicit_uses(), Read);
    for (MCPhysReg Number : Desc.implicit_defs())
      if (Reg Whole = Regs[Number].Whole)
        I.Writes.push_back(Whole);
    return Sources;
  }

  void readOperands(Instruction &I, const Opcode &Known) const {
    SmallVector<Source, 4> Sources = readRegisters(I, Known);
    if (I.Goes == Flow::Call || I.StackMove) {
      erase(I.Reads, StackPointer);
      erase(I.Writes, StackPointer);
    }
    if (I.Goes == Flow::Call)
      I.Writes.assign(std::begin(Results), std::end(Results));
    if (Known.AddendAt && *Known.AddendAt < Sources.size())
      I.Addend = Sources[*Known.AddendAt].From;
    if (Known.Merges && Sources.size() > 1 && Sources[0].From >= FirstVector &&
        Sources[1].From)
      I.Reads.erase(find(I.Reads, Sources[0].From));

    Reg Reg = I.Writes.empty() ? NoReg : I.Writes.front();
    if (I.stores())
      Reg = InMemory;
    if (Known.ZeroesItself && !I.Memory && I.Reads.size() == 2 &&
        all_equal(I.Reads)) {
      I.Does = Operation::Zero;
      I.Reads.clear();
      I.Result = formulaOf(Arithmetic::Copy, Reg, Source());
    } else if (Known.OnlyAddress) {
      MemoryOperand Sum = *std::exchange(I.Memory, std::nullopt);
      I.Result = {Formula::Kind::Sum,
                  Reg,
                  {{{Sum.Base, 1}, {Sum.Index, Sum.Scale}}},
                  Sum.Offset};
      copy_if(std::array{Sum.Base, Sum.Index}, std::back_inserter(I.Reads),
              isGeneral);
    } else if (!I.Vector) {
      I.Result = formulaOf(Known.Computes, Reg, Sources);
      I.MayTally = Known.Computes == Arithmetic::Subtract && !I.Memory &&
                   I.Bits == 64 && Sources.back().Constant == -1;
    }
    noteStackMove(I);
  }

  std::unique_ptr<MCInstPrinter> Intel;
  std::vector<Register> Regs;
  std::vector<std::unique_ptr<Opcode>> Opcodes;
};

} // namespace

std::unique_ptr<Isa> createDecoder() {
  static std::once_flag Registered;
  std::call_once(Registered, [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86Disassembler();
  });
  return std::make_unique<Decoder>();
}

} // namespace loopreport::machine::x86
