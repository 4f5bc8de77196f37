//===- Isa.cpp - LLVM's MC layer for one instruction set ------------------===//

#include "tools/machine/Isa.h"

#include "passes/facts/Compatibility.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;

namespace loopreport::machine {

Isa::Isa(StringRef TripleName, StringRef Features) : Triple(TripleName) {
  std::string Unused;
  Target = TargetRegistry::lookupTarget(compat::named(Triple), Unused);
  assert(Target && "the instruction set registers its target first");
  Registers.reset(Target->createMCRegInfo(compat::named(Triple)));
  Instructions.reset(Target->createMCInstrInfo());
  Assembly.reset(Target->createMCAsmInfo(*Registers, compat::named(Triple),
                                         MCTargetOptions()));
  AnyCpu.reset(
      Target->createMCSubtargetInfo(compat::named(Triple), "", Features));
  Context = std::make_unique<MCContext>(Triple, Assembly.get(), Registers.get(),
                                        AnyCpu.get());
  Disassembler.reset(Target->createMCDisassembler(*AnyCpu, *Context));
  Analysis.reset(Target->createMCInstrAnalysis(Instructions.get()));
  Printer = printer(Assembly->getAssemblerDialect());
}

Isa::~Isa() = default;

void Isa::noteStackMove(Instruction &I) {
  const Formula &Result = I.Result;
  if (Result.Type == Formula::Kind::Sum && Result.Into == StackPointer &&
      Result.Terms[0].Register == StackPointer && !Result.Terms[1].Register)
    I.StackMove = Result.Constant;
}

std::optional<MCInst> Isa::standIn(Operation Operation, unsigned LaneBits,
                                   unsigned Bits, bool Stores) {
  auto [Entry, New] =
      OpcodesByName.try_emplace(standInName(Operation, LaneBits, Bits, Stores));
  for (unsigned Number = 0; New && Number < Instructions->getNumOpcodes();
       ++Number)
    if (Instructions->getName(Number) == Entry->first())
      Entry->second = Number;
  if (!Entry->second)
    return std::nullopt;
  MCInst Instruction;
  Instruction.setOpcode(Entry->second);
  for (auto [Index, Info] :
       enumerate(Instructions->get(Entry->second).operands())) {
    if (Info.RegClass < 0)
      Instruction.addOperand(MCOperand::createImm(1));
    else if (Info.OperandType == MCOI::OPERAND_MEMORY)
      Instruction.addOperand(MCOperand::createReg(0));
    else
      Instruction.addOperand(MCOperand::createReg(
          Registers->getRegClass(Info.RegClass).getRegister(Index)));
  }
  return Instruction;
}

std::unique_ptr<MCInstPrinter> Isa::printer(unsigned Syntax) const {
  std::unique_ptr<MCInstPrinter> Result(Target->createMCInstPrinter(
      Triple, Syntax, *Assembly, *Instructions, *Registers));
  Result->setPrintBranchImmAsAddress(true);
  return Result;
}

std::string Isa::print(MCInstPrinter &With, const Instruction &I) const {
  if (!I.Encoded.getOpcode())
    return "(unknown)";
  std::string Text;
  raw_string_ostream Out(Text);
  // A branch's displacement is from the end of the instruction.
  With.printInst(&I.Encoded, Triple.isX86() ? I.end() : I.Address, "", *AnyCpu,
                 Out);
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  return join(Words, " ");
}

std::string Isa::print(const Instruction &I) const {
  return print(*Printer, I);
}

std::string Isa::mnemonic(const Instruction &I) {
  const MCInst &Instruction = I.Encoded;
  // A last operand may be a condition, which is part of the name.
  const MCOperand *Last = Instruction.size() ? Instruction.end() - 1 : nullptr;
  uint8_t Condition = Last && Last->isImm() ? Last->getImm() : 0;
  std::string &Known =
      Mnemonics[{Instruction.getOpcode(), Instruction.getFlags(), Condition}];
  if (!Known.empty())
    return Known;
  std::string Text = print(I);
  // A prefix in braces only chooses the encoding.
  for (StringRef Word : split(Text, ' '))
    if (!Word.starts_with("{"))
      return Known = Word;
  return Text;
}

std::unique_ptr<MCSubtargetInfo> Isa::subtarget(StringRef Cpu) const {
  if (!AnyCpu->isCPUStringValid(Cpu))
    return nullptr;
  return std::unique_ptr<MCSubtargetInfo>(
      Target->createMCSubtargetInfo(compat::named(Triple), Cpu, ""));
}

} // namespace loopreport::machine
