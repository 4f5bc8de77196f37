//===- Isa.cpp - LLVM's MC layer for one instruction set ------------------===//

#include "tools/machine/Isa.h"

#include "tools/machine/x86/Decoder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;

namespace loopreport::machine {

std::unique_ptr<Isa> Isa::create(Triple::ArchType Arch) {
  return Arch == Triple::x86_64 ? x86::createDecoder() : nullptr;
}

Isa::Isa(StringRef TripleName) : Triple(TripleName) {
  std::string Unused;
  Target = TargetRegistry::lookupTarget(Triple.str(), Unused);
  assert(Target && "the instruction set registers its target first");
  Registers.reset(Target->createMCRegInfo(TripleName));
  Instructions.reset(Target->createMCInstrInfo());
  Assembly.reset(
      Target->createMCAsmInfo(*Registers, TripleName, MCTargetOptions()));
  AnyCpu.reset(Target->createMCSubtargetInfo(TripleName, "", ""));
  Context = std::make_unique<MCContext>(Triple, Assembly.get(), Registers.get(),
                                        AnyCpu.get());
  Disassembler.reset(Target->createMCDisassembler(*AnyCpu, *Context));
  Analysis.reset(Target->createMCInstrAnalysis(Instructions.get()));
  Printer = printer(Assembly->getAssemblerDialect());
}

Isa::~Isa() = default;

std::unique_ptr<MCInstPrinter> Isa::printer(unsigned Syntax) const {
  std::unique_ptr<MCInstPrinter> Made(Target->createMCInstPrinter(
      Triple, Syntax, *Assembly, *Instructions, *Registers));
  Made->setPrintBranchImmAsAddress(true);
  return Made;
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
  const MCInst &Of = I.Encoded;
  // A last operand may be a condition, which is part of the name.
  const MCOperand *Last = Of.size() ? Of.end() - 1 : nullptr;
  uint8_t Condition = Last && Last->isImm() ? Last->getImm() : 0;
  std::string &Known = Mnemonics[{Of.getOpcode(), Of.getFlags(), Condition}];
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
      Target->createMCSubtargetInfo(Triple.str(), Cpu, ""));
}

} // namespace loopreport::machine
