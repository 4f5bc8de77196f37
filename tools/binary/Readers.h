//===- Readers.h - The parts of loading a binary ----------------*- C++ -*-===//
//
// Private to this folder. load() calls these in the order they stand.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_READERS_H
#define LOOPREPORT_TOOLS_BINARY_READERS_H

#include "tools/binary/Binary.h"

#include "llvm/Object/ELFObjectFile.h"

namespace llvm {
class DWARFContext;
} // namespace llvm

namespace loopreport::binary {

using ElfFile = llvm::object::ELFObjectFileBase;

/// All of the module's facts, or none: a part would give partial sums.
llvm::Expected<std::vector<Function>> readFacts(const ElfFile &File);

/// From .symtab, else the system's debug file for this build, else .dynsym.
std::vector<Symbol> readSymbols(const ElfFile &File);

/// Fills Callees, and adds a symbol for each PLT stub that was sampled.
void nameCalls(const ElfFile &File, const Sampled &Addresses, Binary &Result);

/// Adds a nameless symbol from .eh_frame for each address that no symbol holds.
void addUnwindRanges(llvm::DWARFContext &Dwarf,
                     llvm::ArrayRef<uint64_t> Addresses,
                     std::vector<Symbol> &Symbols);

/// Fills Tags and Function::Tagged, and gives symbols their source lines.
void readLineTables(llvm::DWARFContext &Dwarf, Binary &Result);

/// Keeps Symbols in order of address.
void addSymbols(std::vector<Symbol> &Symbols, std::map<uint64_t, Symbol> More);

/// The value of a read that the report can do without.
template <typename T> T orDefault(llvm::Expected<T> Value) {
  return llvm::expectedToStdOptional(std::move(Value)).value_or(T());
}

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_READERS_H
