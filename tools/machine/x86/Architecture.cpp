//===- Architecture.cpp - x86-64 ------------------------------------------===//

#include "tools/machine/Architecture.h"

#include "tools/machine/x86/Cpus.h"
#include "tools/machine/x86/Decoder.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Endian.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

/// The first three end in a displacement from the next instruction.
constexpr StringLiteral Call = "\xe8";
constexpr StringLiteral CallThroughSlot = "\xff\x15";
constexpr StringLiteral JumpThroughSlot = "\xff\x25";
constexpr StringLiteral EndBranch = "\xf3\x0f\x1e\xfa";
constexpr StringLiteral BoundPrefix = "\xf2";
constexpr size_t DisplacementSize = 4;

int64_t displacement(StringRef Bytes) {
  return support::endian::read<int32_t, endianness::little>(Bytes.data());
}

class X86Architecture final : public Architecture {
  Triple::ArchType kind() const override { return Triple::x86_64; }

  std::unique_ptr<Isa> createDecoder() const override {
    return x86::createDecoder();
  }

  std::optional<Cpu> cpuNamed(StringRef Name) const override {
    return x86::describe(Name);
  }

  void listCpus(SmallVectorImpl<StringRef> &Names) const override {
    X86::fillValidCPUArchList(Names, /*Only64Bit=*/true);
  }

  StringRef identifyCpu(StringRef Vendor, uint32_t Signature) const override {
    return x86::identify(Vendor, Signature);
  }

  Cpu genericCpu(uint32_t VectorBits) const override {
    if (VectorBits > 256)
      return *cpuNamed("x86-64-v4");
    return *cpuNamed(VectorBits > 128 ? "x86-64-v3" : "x86-64");
  }

  uint64_t callBefore(StringRef Code, uint64_t End) const override {
    if (Code.size() <= DisplacementSize)
      return 0;
    StringRef Opcode = Code.drop_back(DisplacementSize);
    return Opcode.ends_with(Call) || Opcode.ends_with(CallThroughSlot)
               ? End + displacement(Code.take_back(DisplacementSize))
               : 0;
  }

  uint64_t stubSlot(StringRef Code, uint64_t Begin) const override {
    StringRef Rest = Code;
    Rest.consume_front(EndBranch);
    Rest.consume_front(BoundPrefix);
    if (!Rest.consume_front(JumpThroughSlot) || Rest.size() < DisplacementSize)
      return 0;
    return Begin + (Code.size() - Rest.size()) + DisplacementSize +
           displacement(Rest);
  }

  /// Those without lazy binding or branch tracking are half the usual size.
  uint64_t stubSize(StringRef Section) const override {
    return stubSlot(Section.substr(8), 0) ? 8 : 16;
  }

  SlotRelocations slotRelocations() const override {
    return {ELF::R_X86_64_RELATIVE, ELF::R_X86_64_IRELATIVE,
            ELF::R_X86_64_JUMP_SLOT, ELF::R_X86_64_GLOB_DAT};
  }

  void relocate(uint32_t Relocation, uint64_t Value, uint64_t Address,
                MutableArrayRef<uint8_t> Bytes) const override {
    switch (Relocation) {
    case ELF::R_X86_64_64:
      return store(Value, 8, Bytes);
    case ELF::R_X86_64_32:
    case ELF::R_X86_64_32S:
      return store(Value, 4, Bytes);
    case ELF::R_X86_64_PC32:
    case ELF::R_X86_64_PLT32:
    case ELF::R_X86_64_GOTPCREL:
    case ELF::R_X86_64_GOTPCRELX:
    case ELF::R_X86_64_REX_GOTPCRELX:
      return store(Value - Address, 4, Bytes);
    }
  }
};

} // namespace

const Architecture &x86Architecture() {
  static const X86Architecture Architecture;
  return Architecture;
}

} // namespace loopreport::machine
