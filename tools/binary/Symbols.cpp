//===- Symbols.cpp - The extent and name of each function -----------------===//
//
// A name covers exactly its symbol's size. In a stripped library the nearest
// exported name before an address is usually another function's.
//
//===----------------------------------------------------------------------===//

#include "tools/binary/ModuleImage.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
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

/// `f` for `f.__part.3`, `f.cold` and `f.eh`, which are Clang's names for the
/// blocks of `f` that have a section of their own. Empty for any other name.
StringRef ownerOfBlocks(StringRef Name) {
  if (size_t At = Name.rfind(".__part."); At != StringRef::npos)
    return Name.take_front(At);
  return Name.consume_back(".cold") || Name.consume_back(".eh") ? Name : "";
}

/// Extends each function over the parts that directly follow it. Any other part
/// stays apart, under its function's name.
void addParts(std::vector<Symbol> &Functions,
              std::map<uint64_t, Symbol> Parts) {
  if (Parts.empty())
    return;
  StringMap<uint64_t> Starts;
  for (auto [Index, Function] : enumerate(Functions)) {
    // A name that several static functions have tells nothing.
    if (auto [Start, New] = Starts.try_emplace(Function.Name, Function.Begin);
        !New)
      Start->second = 0;
    uint64_t Limit =
        Index + 1 < Functions.size() ? Functions[Index + 1].Begin : UINT64_MAX;
    for (auto Next = Parts.lower_bound(Function.Begin);
         Next != Parts.end() && Next->first < Limit &&
         Next->second.Name == Function.Name;
         Next = Parts.erase(Next))
      Function.End = std::max(Function.End, Next->second.End);
  }
  for (Symbol &Part : make_second_range(Parts))
    Part.PartOf = Starts.lookup(Part.Name);
  addSymbols(Functions, std::move(Parts));
}

std::vector<Symbol> functionsOf(ElfFile::elf_symbol_iterator_range Table) {
  std::vector<Symbol> Symbols;
  std::map<uint64_t, Symbol> Parts;
  for (object::ELFSymbolRef Entry : Table) {
    uint8_t Type = Entry.getELFType();
    if (!is_contained({ELF::STT_FUNC, ELF::STT_GNU_IFUNC, ELF::STT_NOTYPE},
                      Type))
      continue;
    uint64_t Begin = orDefault(Entry.getAddress());
    StringRef Name = orDefault(Entry.getName()).split('@').first;
    if (Type == ELF::STT_NOTYPE)
      Name = ownerOfBlocks(Name);
    if (!Begin || !Entry.getSize() || Name.empty())
      continue;
    (Type == ELF::STT_NOTYPE ? Parts[Begin] : Symbols.emplace_back()) = {
        Begin, Begin + Entry.getSize(), Name.str(), "", 0};
  }
  std::ranges::sort(Symbols, {}, aliasOrder);
  Symbols.erase(
      llvm::unique(Symbols, [](const Symbol &A,
                               const Symbol &B) { return A.Begin == B.Begin; }),
      Symbols.end());
  addParts(Symbols, std::move(Parts));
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
  std::ranges::sort(Symbols, {}, &Symbol::Begin);
}

void addUnwindRanges(const ElfFile &File, const ModuleImage &Image,
                     std::vector<Symbol> &Symbols) {
  std::unique_ptr<DWARFContext> Dwarf = openDwarfInPlace(File);
  const DWARFDebugFrame *Frames = orDefault(Dwarf->getEHFrame());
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
