//===- Isa.h - An instruction set -------------------------------*- C++ -*-===//
//
// Architecture::createDecoder() makes one. It keeps caches, so each thread
// needs its own.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_ISA_H
#define LOOPREPORT_TOOLS_MACHINE_ISA_H

#include "tools/machine/Instruction.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"

#include <memory>

namespace llvm {
class Target;
} // namespace llvm

namespace loopreport::machine {

class Isa {
public:
  virtual ~Isa();

  /// Bytes that are no instruction give a trap without an opcode.
  virtual Instruction decode(llvm::ArrayRef<uint8_t> Bytes,
                             uint64_t Address) = 0;

  /// A typical instruction that does Operation on Bits of data, which are
  /// packed if there are more than LaneBits. For a Move, a load unless Stores.
  std::optional<llvm::MCInst> standIn(Operation Operation, unsigned LaneBits,
                                      unsigned Bits, bool Stores);

  /// The width that scalable vectors are taken to have from now on.
  void assumeVectorBits(unsigned Bits) { ScalableBits = Bits; }
  llvm::Triple::ArchType kind() const { return Triple.getArch(); }

  /// As objdump would print it.
  std::string print(const Instruction &I) const;
  std::string mnemonic(const Instruction &I);
  /// With the kinds of its operands, as in `vgatherdps_YMM_MEM_YMM`; in the
  /// vendor's syntax, or in objdump's.
  virtual std::string shape(const Instruction &I, bool Vendors) const = 0;

  /// The general register with that DWARF number; NoReg for any other.
  virtual Reg generalRegister(unsigned DwarfNumber) const = 0;
  /// How far the stack's arguments lie above a frame pointer, if that is fixed.
  virtual std::optional<int64_t> argumentsFromFramePointer() const = 0;

  /// Null if LLVM does not know the name.
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget(llvm::StringRef Cpu) const;

  const llvm::MCInstrInfo &instructions() const { return *Instructions; }
  const llvm::MCRegisterInfo &registers() const { return *Registers; }
  const llvm::MCInstrAnalysis &analysis() const { return *Analysis; }

protected:
  /// The target must be registered.
  explicit Isa(llvm::StringRef TripleName, llvm::StringRef Features = "");

  /// LLVM's name for the opcode of a standIn(); empty if there is none.
  virtual std::string standInName(Operation Operation, unsigned LaneBits,
                                  unsigned Bits, bool Stores) const = 0;
  /// Sets StackMove from Result.
  static void noteStackMove(Instruction &I);

  std::unique_ptr<llvm::MCInstPrinter> printer(unsigned Syntax) const;
  std::string print(llvm::MCInstPrinter &With, const Instruction &I) const;

  llvm::Triple Triple;
  unsigned ScalableBits = 128;
  const llvm::Target *Target = nullptr;
  std::unique_ptr<llvm::MCRegisterInfo> Registers;
  std::unique_ptr<llvm::MCInstrInfo> Instructions;
  std::unique_ptr<llvm::MCAsmInfo> Assembly;
  std::unique_ptr<llvm::MCSubtargetInfo> AnyCpu;
  std::unique_ptr<llvm::MCContext> Context;
  std::unique_ptr<llvm::MCDisassembler> Disassembler;
  std::unique_ptr<llvm::MCInstrAnalysis> Analysis;
  std::unique_ptr<llvm::MCInstPrinter> Printer;

private:
  llvm::StringMap<unsigned> OpcodesByName;
  llvm::DenseMap<std::tuple<unsigned, unsigned, uint8_t>, std::string>
      Mnemonics;
};

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_ISA_H
