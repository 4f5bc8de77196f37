//===- ModuleImage.cpp - A module's bytes, slots and stubs ----------------===//

#include "tools/binary/ModuleImage.h"

#include "passes/facts/Names.h"
#include "runtime/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace loopreport::binary {
namespace {

constexpr StringLiteral NeverReturning[] = {
    "abort",       "exit",          "_exit",          "_Exit",
    "quick_exit",  "pthread_exit",  "longjmp",        "_longjmp",
    "siglongjmp",  "__longjmp_chk", "__assert_fail",  "__stack_chk_fail",
    "__cxa_throw", "__cxa_rethrow", "_Unwind_Resume", "_ZSt9terminatev"};

bool isNeverReturning(StringRef Name) {
  return is_contained(NeverReturning, Name) ||
         (Name.starts_with("_ZS") && Name.contains("__throw_")) ||
         Name.starts_with("_FortranAStop") ||
         Name.starts_with("_FortranAReportFatal") ||
         Name.starts_with("_gfortran_runtime_error") ||
         Name.starts_with("_gfortran_os_error") ||
         Name.starts_with("_gfortran_stop") ||
         Name.starts_with("_gfortran_error_stop");
}

} // namespace

ModuleImage::ModuleImage(const ElfFile &File,
                         const std::vector<Symbol> &Symbols)
    : Kind(*machine::Architecture::of(File.getArch())), Symbols(Symbols) {
  for (object::ELFSectionRef Section : File.sections())
    if (Section.getFlags() & ELF::SHF_ALLOC &&
        !(Section.getFlags() & ELF::SHF_TLS)) {
      if (Section.getType() == ELF::SHT_RELA)
        addSlots(File, Section);
      else
        addSection(Section);
    }
  std::ranges::sort(Sections, {}, &Section::Begin);
  addVariables(File.symbols().empty() ? File.getDynamicSymbolIterators()
                                      : File.symbols());
  for (const Symbol &Symbol : Symbols)
    CalledLast.insert(targetOfCallBefore(Symbol.End));
}

void ModuleImage::addSection(object::ELFSectionRef Added) {
  StringRef Name = orDefault(Added.getName());
  if (Name == format::CountersSection)
    Counters.push_back(
        {Added.getAddress(), Added.getAddress() + Added.getSize(), ""});
  StringRef Bytes = Added.isBSS() ? "" : orDefault(Added.getContents());
  if (Bytes.empty())
    return;
  Section Section{Added.getAddress(), Added.getAddress() + Bytes.size(), Bytes};
  Section.Constant = (Added.getType() == ELF::SHT_PROGBITS && !Added.isText() &&
                      !(Added.getFlags() & ELF::SHF_WRITE)) ||
                     Name.starts_with(".data.rel.ro") || Name == ".got";
  if (Name.starts_with(".plt") || Name == ".iplt")
    Section.StubSize = Kind.stubSize(Bytes);
  Sections.push_back(Section);
}

void ModuleImage::addSlots(const ElfFile &File,
                           object::ELFSectionRef Relocations) {
  auto [Relative, IRelative, JumpSlot, GlobDat] = Kind.slotRelocations();
  for (object::ELFRelocationRef Relocation : Relocations.relocations()) {
    uint64_t Slot = Relocation.getOffset();
    uint64_t Type = Relocation.getType();
    if (Type == Relative)
      ValueOfSlot[Slot] = orDefault(Relocation.getAddend());
    else if (Type == IRelative)
      NameOfSlot[Slot] = symbolAt(orDefault(Relocation.getAddend()));
    else if ((Type == JumpSlot || Type == GlobDat) &&
             Relocation.getSymbol() != File.symbol_end())
      NameOfSlot[Slot] = orDefault(Relocation.getSymbol()->getName());
  }
}

void ModuleImage::addVariables(ElfFile::elf_symbol_iterator_range Table) {
  for (object::ELFSymbolRef Entry : Table)
    if (Entry.getELFType() == ELF::STT_OBJECT && Entry.getSize())
      if (uint64_t Begin = orDefault(Entry.getAddress()))
        Variables.push_back({Begin, Begin + Entry.getSize(),
                             orDefault(Entry.getName()).split('@').first});
  std::ranges::sort(Variables, {}, &Variable::Begin);
}

ArrayRef<uint8_t> ModuleImage::bytesAt(uint64_t Address) const {
  const Section *Section = rangeAt(Sections, Address);
  return arrayRefFromStringRef(
      Section ? Section->Bytes.substr(Address - Section->Begin) : "");
}

std::optional<uint64_t> ModuleImage::pointerAt(uint64_t Address) const {
  if (auto Found = ValueOfSlot.find(Address); Found != ValueOfSlot.end())
    return Found->second;
  ArrayRef<uint8_t> Bytes = bytesAt(Address);
  if (Bytes.size() < sizeof(uint64_t))
    return std::nullopt;
  return support::endian::read64le(Bytes.data());
}

bool ModuleImage::isConstant(uint64_t Address) const {
  const Section *Section = rangeAt(Sections, Address);
  return Section && Section->Constant;
}

bool ModuleImage::isCounter(uint64_t Address) const {
  return rangeAt(Counters, Address + format::BiasOffset);
}

std::optional<machine::Global>
ModuleImage::globalAround(uint64_t Address) const {
  if (const Variable *Found = rangeAt(Variables, Address))
    return machine::Global{demangle(Found->Name), Found->Begin};
  return std::nullopt;
}

std::optional<machine::Global> ModuleImage::globalInSlot(uint64_t Slot) const {
  if (!isConstant(Slot))
    return std::nullopt;
  if (auto Named = NameOfSlot.find(Slot); Named != NameOfSlot.end())
    return machine::Global{demangle(Named->second)};
  return globalAround(pointerAt(Slot).value_or(0));
}

bool ModuleImage::isAttach(uint64_t Target) const {
  return !Counters.empty() && symbolAt(Target).starts_with("loopreport.attach");
}

bool ModuleImage::isStub(uint64_t Address) const {
  const Section *Section = rangeAt(Sections, Address);
  return Section && Section->StubSize;
}

StringRef ModuleImage::symbolAt(uint64_t Target) const {
  if (isStub(Target))
    Target = Kind.stubSlot(toStringRef(bytesAt(Target)), Target);
  if (auto Slot = NameOfSlot.find(Target); Slot != NameOfSlot.end())
    return Slot->second;
  const Symbol *Found = rangeAt(Symbols, Target);
  return Found && Found->Begin == Target ? StringRef(Found->Name) : "";
}

uint64_t ModuleImage::targetOfCallBefore(uint64_t End) const {
  const Section *Section = rangeAt(Sections, End - 1);
  if (!Section)
    return 0;
  return Kind.callBefore(Section->Bytes.take_front(End - Section->Begin), End);
}

StringRef ModuleImage::calleeOfCallAt(uint64_t Address) const {
  return symbolAt(targetOfCallBefore(Address + 1));
}

std::optional<Symbol> ModuleImage::stubAround(uint64_t Address) const {
  const Section *Section = rangeAt(Sections, Address);
  if (!Section || !Section->StubSize)
    return std::nullopt;
  uint64_t Begin = Address - (Address - Section->Begin) % Section->StubSize;
  StringRef Name = symbolAt(Begin);
  return Symbol{Begin, Begin + Section->StubSize,
                Name.empty() ? "" : (Name + "@plt").str(), "", 0};
}

std::string ModuleImage::calleeName(uint64_t Target) const {
  if (StringRef Name = symbolAt(Target); !Name.empty())
    return facts::sourceName(Name);
  return rangeAt(Symbols, Target) || isStub(Target)
             ? "0x" + utohexstr(Target, /*LowerCase=*/true)
             : "";
}

ArrayRef<uint8_t> ModuleImage::functionAt(uint64_t Target) const {
  const Symbol *Found = rangeAt(Symbols, Target);
  return Found && Found->Begin == Target
             ? bytesAt(Target).take_front(Found->End - Target)
             : ArrayRef<uint8_t>();
}

bool ModuleImage::isKnownNotToReturn(uint64_t Target) const {
  StringRef Name = symbolAt(Target);
  return !Name.empty() && functionAt(Target).empty() &&
         (CalledLast.contains(Target) || isNeverReturning(Name));
}

} // namespace loopreport::binary
