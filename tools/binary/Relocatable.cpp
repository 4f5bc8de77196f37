//===- Relocatable.cpp - An object file, as if it were linked -------------===//
//
// Its sections all start at 0 and its references are blank. A copy gets
// addresses and has its relocations applied, so that every reader can take it
// for a program.
//
//===----------------------------------------------------------------------===//

#include "tools/binary/Readers.h"

#include "tools/machine/Architecture.h"

using namespace llvm;

namespace loopreport::binary {
namespace {

using Elf = object::ELF64LE;

constexpr uint64_t FirstAddress = 0x10000;
constexpr uint64_t MostAlignment = 4096;
/// The address space given to each undefined symbol, so that a call to it can
/// be named.
constexpr uint64_t UndefinedSize = 16;

/// The headers that LLVM hands out point into our own copy.
template <typename T> T &writable(const T &Header) {
  return const_cast<T &>(Header);
}

Error link(const object::ELFFile<Elf> &File,
           const machine::Architecture &Kind) {
  Elf::ShdrRange Sections;
  if (Error Failure = File.sections().moveInto(Sections))
    return Failure;
  uint64_t Next = FirstAddress;
  for (const Elf::Shdr &Section : Sections)
    if (Section.sh_flags & ELF::SHF_ALLOC) {
      writable(Section).sh_addr = Next = alignTo(
          Next, std::clamp<uint64_t>(Section.sh_addralign, 1, MostAlignment));
      Next += Section.sh_size;
    }

  Next = alignTo(Next, UndefinedSize);
  const auto *Table = find_if(Sections, [](const Elf::Shdr &Section) {
    return Section.sh_type == ELF::SHT_SYMTAB;
  });
  Elf::SymRange Symbols;
  if (Error Failure = File.symbols(Table == Sections.end() ? nullptr : Table)
                          .moveInto(Symbols))
    return Failure;
  for (const Elf::Sym &Symbol : Symbols) {
    Elf::Sym &Placed = writable(Symbol);
    if (Symbol.isUndefined() && Symbol.st_name) {
      Placed.st_value = Next += UndefinedSize;
      Placed.st_shndx = ELF::SHN_ABS;
      Placed.st_size = UndefinedSize;
      Placed.setType(ELF::STT_FUNC);
    } else if (Symbol.st_shndx < Sections.size()) {
      Placed.st_value += Sections[Symbol.st_shndx].sh_addr;
    }
  }

  for (const Elf::Shdr &Section : Sections) {
    if (Section.sh_type != ELF::SHT_RELA || Section.sh_info >= Sections.size())
      continue;
    const Elf::Shdr &Target = Sections[Section.sh_info];
    if (Target.sh_flags & ELF::SHF_COMPRESSED ||
        orDefault(File.getSectionName(Target)).starts_with(".zdebug_"))
      return createStringError("its debug information is compressed; link it, "
                               "or compile it without -gz");
    ArrayRef<uint8_t> Contents = orDefault(File.getSectionContents(Target));
    for (const Elf::Rela &Relocation : orDefault(File.relas(Section)))
      if (uint32_t Index = Relocation.getSymbol(false);
          Index < Symbols.size() && Relocation.r_offset < Contents.size())
        Kind.relocate(Relocation.getType(false),
                      Symbols[Index].st_value + Relocation.r_addend,
                      Target.sh_addr + Relocation.r_offset,
                      {&writable(Contents[Relocation.r_offset]),
                       Contents.size() - Relocation.r_offset});
  }
  writable(File.getHeader()).e_type = ELF::ET_EXEC;
  return Error::success();
}

} // namespace

Expected<OpenElf> layOut(const ElfFile &Object) {
  std::unique_ptr<WritableMemoryBuffer> Copy =
      WritableMemoryBuffer::getNewUninitMemBuffer(Object.getData().size());
  if (!Copy)
    report_bad_alloc_error("cannot copy the object file");
  copy(Object.getData(), Copy->getBufferStart());
  auto File = object::ELF64LEObjectFile::create(Copy->getMemBufferRef());
  if (!File)
    return File.takeError();
  if (Error Failure = link(File->getELFFile(),
                           *machine::Architecture::of(Object.getArch())))
    return Failure;
  return OpenElf{std::move(Copy),
                 std::make_unique<object::ELF64LEObjectFile>(std::move(*File))};
}

} // namespace loopreport::binary
