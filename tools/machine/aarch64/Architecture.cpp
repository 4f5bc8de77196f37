//===- Architecture.cpp - AArch64 -----------------------------------------===//

#include "tools/machine/Architecture.h"

#include "tools/machine/aarch64/Decoder.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Endian.h"
#include "llvm/TargetParser/AArch64TargetParser.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

/// By the implementer and part number of the main ID register.
constexpr std::pair<uint32_t, StringLiteral> Parts[] = {
    {0x41d03, "cortex-a53"},   {0x41d05, "cortex-a55"},
    {0x41d07, "cortex-a57"},   {0x41d08, "cortex-a72"},
    {0x41d0b, "cortex-a76"},   {0x41d0c, "neoverse-n1"},
    {0x41d40, "neoverse-v1"},  {0x41d41, "cortex-a78"},
    {0x41d49, "neoverse-n2"},  {0x41d4f, "neoverse-v2"},
    {0x41d84, "neoverse-v3"},  {0x41d8e, "neoverse-n3"},
    {0x430af, "thunderx2t99"}, {0x46001, "a64fx"},
    {0x48d01, "tsv110"},       {0x6dd49, "neoverse-n2"},
    {0xc0ac3, "ampere1"},      {0xc0ac4, "ampere1a"},
    {0xc0ac5, "ampere1b"}};

constexpr size_t WordSize = 4;
constexpr uint64_t PageMask = 0xfff;
constexpr uint32_t BranchTarget = 0xd503245f;

/// 0, which is no instruction, past the end.
uint32_t wordAt(StringRef Code, size_t Index) {
  return Code.size() < (Index + 1) * WordSize
             ? 0
             : support::endian::read32le(Code.data() + Index * WordSize);
}

class AArch64Architecture final : public Architecture {
  Triple::ArchType kind() const override { return Triple::aarch64; }

  std::unique_ptr<Isa> createDecoder() const override {
    return aarch64::createDecoder();
  }

  std::optional<Cpu> cpuNamed(StringRef Name) const override {
    if (!AArch64::parseCpu(Name))
      return std::nullopt;
    uint32_t Bits =
        Name == "neoverse-v1" || Name == "neoverse-512tvb" ? 256 : 128;
    return Cpu{Name.str(), Name == "a64fx" ? 512 : Bits, true,
               Name == "generic", kind()};
  }

  void listCpus(SmallVectorImpl<StringRef> &Names) const override {
    SmallVector<StringRef> Own;
    AArch64::fillValidCPUArchList(Own);
    Names.append(Own);
  }

  StringRef identifyCpu(StringRef Vendor, uint32_t Signature) const override {
    for (auto [Part, Name] : Parts)
      if (Vendor == "AArch64" &&
          Part == (Signature >> 24 << 12 | (Signature >> 4 & 0xfff)))
        return Name;
    return "";
  }

  /// LLVM's own generic model is of a small core.
  Cpu genericCpu(uint32_t VectorBits) const override {
    if (VectorBits > 256)
      return *cpuNamed("a64fx");
    return *cpuNamed(VectorBits > 128 ? "neoverse-v1" : "neoverse-v2");
  }

  uint64_t callBefore(StringRef Code, uint64_t End) const override {
    uint32_t Word = wordAt(Code.take_back(WordSize), 0);
    return Word >> 26 == 0x25 ? End - WordSize + SignExtend64<28>(Word << 2)
                              : 0;
  }

  /// It starts with `adrp x16, page` and `ldr x17, [x16, offset]`.
  uint64_t stubSlot(StringRef Code, uint64_t Begin) const override {
    size_t First = wordAt(Code, 0) == BranchTarget;
    uint32_t Page = wordAt(Code, First);
    uint32_t Load = wordAt(Code, First + 1);
    if ((Page & 0x9f00001f) != 0x90000010 || (Load & 0xffc003ff) != 0xf9400211)
      return 0;
    uint64_t Pages = (Page >> 5 & 0x7ffff) << 2 | (Page >> 29 & 3);
    return ((Begin + First * WordSize) & ~PageMask) +
           SignExtend64<33>(Pages << 12) + 8 * (Load >> 10 & 0xfff);
  }

  uint64_t stubSize(StringRef Section) const override {
    return Section.size() >= 16 && stubSlot(Section.take_back(16), 0) ? 16 : 24;
  }

  SlotRelocations slotRelocations() const override {
    return {ELF::R_AARCH64_RELATIVE, ELF::R_AARCH64_IRELATIVE,
            ELF::R_AARCH64_JUMP_SLOT, ELF::R_AARCH64_GLOB_DAT};
  }

  void relocate(uint32_t Relocation, uint64_t Value, uint64_t Address,
                MutableArrayRef<uint8_t> Bytes) const override {
    auto Fill = [&](uint64_t Field, unsigned Bits, unsigned At) {
      uint32_t Word =
          wordAt({reinterpret_cast<char *>(Bytes.data()), Bytes.size()}, 0);
      store(Word | (Field & maskTrailingOnes<uint32_t>(Bits)) << At, WordSize,
            Bytes);
    };
    auto FillLow = [&](unsigned Shift) {
      Fill((Value & PageMask) >> Shift, 12, 10);
    };
    switch (Relocation) {
    case ELF::R_AARCH64_ABS64:
      return store(Value, 8, Bytes);
    case ELF::R_AARCH64_ABS32:
      return store(Value, 4, Bytes);
    case ELF::R_AARCH64_PREL64:
      return store(Value - Address, 8, Bytes);
    case ELF::R_AARCH64_PREL32:
      return store(Value - Address, 4, Bytes);
    case ELF::R_AARCH64_CALL26:
    case ELF::R_AARCH64_JUMP26:
      return Fill((Value - Address) >> 2, 26, 0);
    case ELF::R_AARCH64_CONDBR19:
      return Fill((Value - Address) >> 2, 19, 5);
    case ELF::R_AARCH64_ADR_PREL_PG_HI21:
    case ELF::R_AARCH64_ADR_GOT_PAGE:
      Fill((Value >> 12) - (Address >> 12), 2, 29);
      return Fill(((Value >> 12) - (Address >> 12)) >> 2, 19, 5);
    case ELF::R_AARCH64_ADD_ABS_LO12_NC:
    case ELF::R_AARCH64_LDST8_ABS_LO12_NC:
      return FillLow(0);
    case ELF::R_AARCH64_LDST16_ABS_LO12_NC:
      return FillLow(1);
    case ELF::R_AARCH64_LDST32_ABS_LO12_NC:
      return FillLow(2);
    case ELF::R_AARCH64_LDST64_ABS_LO12_NC:
    case ELF::R_AARCH64_LD64_GOT_LO12_NC:
      return FillLow(3);
    case ELF::R_AARCH64_LDST128_ABS_LO12_NC:
      return FillLow(4);
    }
  }
};

} // namespace

const Architecture &aarch64Architecture() {
  static const AArch64Architecture Architecture;
  return Architecture;
}

} // namespace loopreport::machine
