//===- Symbols.cpp - The extent and name of each function -----------------===//
//
// A name covers exactly its symbol's size. In a stripped library the nearest
// exported name before an address is usually another function's.
//
//===----------------------------------------------------------------------===//

#include "tools/binary/ModuleImage.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/DWARF/DWARFDebugFrame.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::binary {
namespace {

/// Orders the aliases of one function, with the name that people write first:
/// `expf` before `expf32` and `__expf`.
auto aliasOrder(const Symbol &Alias) {
  return std::tuple(Alias.Begin, Alias.Name.find_first_not_of('_'),
                    Alias.Name.size(), StringRef(Alias.Name));
}

std::vector<Symbol> functionsOf(ElfFile::elf_symbol_iterator_range Table) {
  std::vector<Symbol> Symbols;
  for (object::ELFSymbolRef Entry : Table) {
    uint8_t Type = Entry.getELFType();
    if (Type != ELF::STT_FUNC && Type != ELF::STT_GNU_IFUNC)
      continue;
    uint64_t Begin = orDefault(Entry.getAddress());
    StringRef Name = orDefault(Entry.getName()).split('@').first;
    if (Begin && Entry.getSize() && !Name.empty())
      Symbols.push_back({Begin, Begin + Entry.getSize(), Name.str(), "", 0});
  }
  sort(Symbols, [](const Symbol &A, const Symbol &B) {
    return aliasOrder(A) < aliasOrder(B);
  });
  Symbols.erase(
      llvm::unique(Symbols, [](const Symbol &A,
                               const Symbol &B) { return A.Begin == B.Begin; }),
      Symbols.end());
  return Symbols;
}

} // namespace

std::vector<Symbol> readSymbols(const ElfFile &File, const ElfFile &DebugFile) {
  std::vector<Symbol> Symbols = functionsOf(File.symbols());
  if (Symbols.empty())
    Symbols = functionsOf(DebugFile.symbols());
  if (Symbols.empty())
    Symbols = functionsOf(File.getDynamicSymbolIterators());
  return Symbols;
}

void addSymbols(std::vector<Symbol> &Symbols, std::map<uint64_t, Symbol> More) {
  for (Symbol &Added : make_second_range(More))
    Symbols.push_back(std::move(Added));
  sort(Symbols,
       [](const Symbol &A, const Symbol &B) { return A.Begin < B.Begin; });
}

void addUnwindRanges(DWARFContext &Dwarf, const ModuleImage &Image,
                     std::vector<Symbol> &Symbols) {
  const DWARFDebugFrame *Frames = orDefault(Dwarf.getEHFrame());
  if (!Frames)
    return;
  std::map<uint64_t, Symbol> Found;
  for (const dwarf::FrameEntry &Entry : Frames->entries()) {
    const auto *Function = dyn_cast<dwarf::FDE>(&Entry);
    if (!Function)
      continue;
    uint64_t Begin = Function->getInitialLocation();
    uint64_t End = Begin + Function->getAddressRange();
    if (Begin < End && !rangeAt(Symbols, Begin) && !Image.isStub(Begin))
      Found[Begin] = {Begin, End, "", "", 0};
  }
  addSymbols(Symbols, std::move(Found));
}

StringRef withoutCloneSuffix(StringRef Symbol) {
  return Symbol.take_front(Symbol.find('.', 1));
}

std::string offsetName(StringRef ModulePath, uint64_t Address) {
  return sys::path::filename(ModulePath).str() + "+0x" +
         utohexstr(Address, /*LowerCase=*/true);
}

} // namespace loopreport::binary
