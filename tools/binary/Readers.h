//===- Readers.h - The parts of loading a binary ----------------*- C++ -*-===//
//
// Private to this folder. load() calls these in the order they stand.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_READERS_H
#define LOOPREPORT_TOOLS_BINARY_READERS_H

#include "tools/binary/Binary.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/CrashRecoveryContext.h"

namespace loopreport::binary {

class ModuleImage;
class SourcePaths;
using ElfFile = llvm::object::ELFObjectFileBase;

struct OpenElf {
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
  std::unique_ptr<ElfFile> File;
};

/// The message says what the file is instead. BuildId may be empty.
llvm::Expected<OpenElf> openElf(llvm::StringRef Path, llvm::StringRef BuildId);
/// A copy of an object file that reads as a program does.
llvm::Expected<OpenElf> layOut(const ElfFile &Object);

std::optional<llvm::object::SectionRef> findSection(const ElfFile &File,
                                                    llvm::StringRef Name);
/// Empty unless it is a kind of file that has no machine code.
llvm::StringRef whyNoCode(const ElfFile &File);
bool isProgram(const ElfFile &File);
bool isStaticProgram(const ElfFile &File);

/// Debug information that cannot be read leaves functions without lines, which
/// the report says in its own words.
struct OpenDwarf {
  /// The sections that LLVM could not have read from the file.
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> Inflated;
  std::unique_ptr<llvm::DWARFContext> Context;
};
OpenDwarf openDwarf(const ElfFile &File);
/// Without those sections, but with the unwind tables.
std::unique_ptr<llvm::DWARFContext> openDwarfInPlace(const ElfFile &File);

/// All of the module's facts, or none: a part would give partial sums.
llvm::Expected<std::vector<Function>> readFacts(const ElfFile &File);

/// From .symtab, else the debug file's, else .dynsym.
std::vector<Symbol> readSymbols(const ElfFile &File, const ElfFile &DebugFile);

/// Adds a nameless symbol from .eh_frame for each function that has none.
void addUnwindRanges(const ElfFile &File, const ModuleImage &Image,
                     std::vector<Symbol> &Symbols);

/// `f` for `f.constprop.0` and `f._omp_fn.1`.
llvm::StringRef withoutCloneSuffix(llvm::StringRef Symbol);

using TableRows = llvm::ArrayRef<llvm::DWARFDebugLine::Row>;

inline TableRows rowsOf(const llvm::DWARFDebugLine::LineTable &Table,
                        const llvm::DWARFDebugLine::Sequence &Sequence) {
  return TableRows(Table.Rows)
      .take_front(Sequence.LastRowIndex)
      .drop_front(Sequence.FirstRowIndex);
}

/// The rows of a sequence from \p Address on.
inline TableRows rowsFrom(TableRows Sequence, uint64_t Address) {
  return {llvm::partition_point(
              Sequence,
              [&](const auto &Row) { return Row.Address.Address < Address; }),
          Sequence.end()};
}

/// Fills Tags and Function::Tagged, and gives symbols their source lines.
void readLineTables(llvm::DWARFContext &Dwarf, const SourcePaths &Paths,
                    Binary &Result);

/// Keeps Symbols in order of address.
void addSymbols(std::vector<Symbol> &Symbols, std::map<uint64_t, Symbol> More);

/// LLVM's parser crashes on some damaged line tables.
inline bool survives(llvm::function_ref<void()> Parse) {
  llvm::CrashRecoveryContext::Enable();
  bool Survived = llvm::CrashRecoveryContext().RunSafely(Parse);
  llvm::CrashRecoveryContext::Disable();
  return Survived;
}

/// The value of a read that the report can do without.
template <typename T> T orDefault(llvm::Expected<T> Value) {
  return llvm::expectedToStdOptional(std::move(Value)).value_or(T());
}

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_READERS_H
