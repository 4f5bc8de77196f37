//===- Calls.cpp - The names that sampled calls asked for -----------------===//
//
// A call to `expf` lands in a variant that libm chose at load time, under a
// local name or none. The call instruction still says `expf`.
//
//===----------------------------------------------------------------------===//

#include "tools/binary/Readers.h"
#include "tools/binary/x86/Branches.h"

using namespace llvm;

namespace loopreport::binary {
namespace {

struct CodeSection {
  uint64_t Begin = 0;
  uint64_t End = 0;
  StringRef Bytes;
  /// 0 unless the section holds PLT stubs.
  uint64_t StubSize = 0;
};

class CallNamer {
public:
  CallNamer(const ElfFile &File, const std::vector<Symbol> &Symbols)
      : Symbols(Symbols) {
    for (object::ELFSectionRef Section : File.sections()) {
      if (Section.isText())
        addCode(Section);
      else if (Section.getType() == ELF::SHT_RELA &&
               (Section.getFlags() & ELF::SHF_ALLOC))
        addSlots(File, Section);
    }
    sort(Code, [](const CodeSection &A, const CodeSection &B) {
      return A.Begin < B.Begin;
    });
  }

  /// Address is the last byte of the call.
  StringRef callee(uint64_t Address) const {
    const CodeSection *Section = rangeAt(Code, Address);
    if (!Section)
      return {};
    StringRef Before = Section->Bytes.take_front(Address + 1 - Section->Begin);
    std::optional<x86::Target> Target =
        x86::callBefore(Before.take_back(x86::LongestCall), Address + 1);
    if (!Target)
      return {};
    if (Target->Indirect)
      return slotName(Target->Address);
    StringRef Direct = functionAt(Target->Address);
    return Direct.empty() ? stubName(Target->Address) : Direct;
  }

  std::optional<Symbol> stubAround(uint64_t Address) const {
    const CodeSection *Section = rangeAt(Code, Address);
    if (!Section || !Section->StubSize)
      return std::nullopt;
    uint64_t Begin = Address - (Address - Section->Begin) % Section->StubSize;
    StringRef Name = stubName(Begin);
    return Symbol{Begin, Begin + Section->StubSize,
                  Name.empty() ? "" : (Name + "@plt").str(), "", 0};
  }

private:
  void addCode(object::ELFSectionRef Section) {
    StringRef Bytes = orDefault(Section.getContents());
    StringRef Name = orDefault(Section.getName());
    CodeSection Added{Section.getAddress(), Section.getAddress() + Bytes.size(),
                      Bytes};
    // Stubs without lazy binding or branch tracking are half the usual size.
    bool Short = Bytes.size() > x86::StubSize / 2 &&
                 x86::stubSlot(Bytes.substr(x86::StubSize / 2), 0);
    if (Name.starts_with(".plt") || Name == ".iplt")
      Added.StubSize = Short ? x86::StubSize / 2 : x86::StubSize;
    Code.push_back(Added);
  }

  void addSlots(const ElfFile &File, object::ELFSectionRef Section) {
    for (object::ELFRelocationRef Relocation : Section.relocations()) {
      uint64_t Type = Relocation.getType();
      if (Type == ELF::R_X86_64_IRELATIVE)
        Slots[Relocation.getOffset()] =
            functionAt(orDefault(Relocation.getAddend()));
      else if ((Type == ELF::R_X86_64_JUMP_SLOT ||
                Type == ELF::R_X86_64_GLOB_DAT) &&
               Relocation.getSymbol() != File.symbol_end())
        Slots[Relocation.getOffset()] =
            orDefault(Relocation.getSymbol()->getName());
    }
  }

  StringRef functionAt(uint64_t Address) const {
    const Symbol *Found = rangeAt(Symbols, Address);
    return Found && Found->Begin == Address ? StringRef(Found->Name) : "";
  }

  StringRef slotName(uint64_t Address) const {
    auto Found = Slots.find(Address);
    return Found == Slots.end() ? "" : Found->second;
  }

  StringRef stubName(uint64_t Address) const {
    const CodeSection *Section = rangeAt(Code, Address);
    if (!Section || !Section->StubSize)
      return {};
    std::optional<uint64_t> Slot =
        x86::stubSlot(Section->Bytes.substr(Address - Section->Begin), Address);
    return Slot ? slotName(*Slot) : "";
  }

  const std::vector<Symbol> &Symbols;
  std::vector<CodeSection> Code;
  std::map<uint64_t, StringRef> Slots;
};

} // namespace

void nameCalls(const ElfFile &File, const Sampled &Addresses, Binary &Result) {
  if (File.getArch() != Triple::x86_64 || Addresses.All.empty())
    return;
  CallNamer Namer(File, Result.Symbols);
  for (uint64_t Address : Addresses.Calls)
    if (StringRef Name = Namer.callee(Address); !Name.empty())
      Result.Callees[Address] = Name;
  std::map<uint64_t, Symbol> Stubs;
  for (uint64_t Address : Addresses.All)
    if (std::optional<Symbol> Stub = Namer.stubAround(Address))
      Stubs[Stub->Begin] = *Stub;
  addSymbols(Result.Symbols, std::move(Stubs));
}

} // namespace loopreport::binary
