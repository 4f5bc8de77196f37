//===- LineTables.cpp - Tags and source lines from DWARF ------------------===//
//
// Reads only .debug_line, which stays in the binary under -gsplit-dwarf.
//
//===----------------------------------------------------------------------===//

#include "runtime/Format.h"
#include "tools/binary/Readers.h"
#include "tools/binary/Tags.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::binary {
namespace {

using LineTable = DWARFDebugLine::LineTable;
using TableRows = ArrayRef<DWARFDebugLine::Row>;

TableRows from(TableRows Sequence, uint64_t Address) {
  return Sequence.drop_front(partition_point(Sequence,
                                             [&](const auto &Row) {
                                               return Row.Address.Address <
                                                      Address;
                                             }) -
                             Sequence.begin());
}

/// The sequences of code that was linked in, in the table's order. Linkers
/// move those of discarded functions to address 0, where a long one would
/// overlap real code, or to -1, which the parser drops.
std::vector<TableRows> liveSequences(const LineTable &Table) {
  std::vector<TableRows> Sequences;
  for (const DWARFDebugLine::Sequence &Sequence : Table.Sequences)
    if (Sequence.LowPC != 0)
      Sequences.push_back(
          TableRows(Table.Rows)
              .slice(Sequence.FirstRowIndex,
                     Sequence.LastRowIndex - Sequence.FirstRowIndex));
  return Sequences;
}

/// For a function with neither symbol nor unwind entry: where its last tagged
/// row ends, before the prologue of the next function does.
uint64_t endByRows(TableRows Rest) {
  uint64_t End = Rest.front().Address.Address;
  unsigned Prologues = 0;
  for (size_t I = 0;
       I + 1 < Rest.size() && (Prologues += Rest[I].PrologueEnd) < 2; ++I)
    if (Rest[I].Discriminator != format::NoTag)
      End = Rest[I + 1].Address.Address;
  return End;
}

bool sameLoops(const facts::Function &A, const facts::Function &B) {
  return std::ranges::equal(A.Loops, B.Loops, {}, &facts::Loop::Id,
                            &facts::Loop::Id);
}

class LineTableReader {
public:
  explicit LineTableReader(Binary &Result) : Result(Result) {
    for (auto [Index, Described] : enumerate(Result.Functions))
      if (Described.Address)
        Waiting[Described.Address].push_back(Index);
  }

  void read(const LineTable &Table, StringRef Directory) {
    for (TableRows Sequence : liveSequences(Table)) {
      // A discarded copy's sequence may be moved onto the copy that was kept,
      // which comes first; so a function is read once.
      auto Next = Waiting.lower_bound(Sequence.front().Address.Address);
      while (Next != Waiting.end() &&
             Next->first < Sequence.back().Address.Address) {
        tag(Next->second, from(Sequence, Next->first));

        Next = Waiting.erase(Next);
      }
      locateSymbols(Table, Directory, Sequence);
    }
  }

private:
  /// Functions holds several if the linker folded identical code. Their time
  /// cannot be told apart, which matters unless they are of the same loops.
  void tag(ArrayRef<uint32_t> Functions, TableRows Rest) {
    const Function &First = Result.Functions[Functions.front()];
    if (any_of(Functions, [&](uint32_t Other) {
          return !sameLoops(First.Facts, Result.Functions[Other].Facts);
        }))
      return;
    const Symbol *Extent = rangeAt(Result.Symbols, First.Address);
    uint64_t End = Extent ? Extent->End : endByRows(Rest);
    std::vector<TagRow> Own;
    for (const DWARFDebugLine::Row &Row : Rest.drop_back()) {
      if (Row.Address.Address >= End)
        break;
      Own.push_back({Row.Address.Address, Row.Discriminator, Row.Line});
    }
    tagMergedRows(Own, First.Facts);
    std::vector<TagRange> Ranges =
        tagRanges(Own, First.Address, End, Functions.front());
    append_range(Result.Tags, Ranges);
    for (uint32_t Index : Functions)
      Result.Functions[Index].Tagged = !Ranges.empty();
  }

  void locateSymbols(const LineTable &Table, StringRef Directory,
                     TableRows Sequence) {
    auto Next = partition_point(Result.Symbols, [&](const Symbol &Each) {
      return Each.Begin < Sequence.front().Address.Address;
    });
    for (; Next != Result.Symbols.end() &&
           Next->Begin < Sequence.back().Address.Address;
         ++Next) {
      const DWARFDebugLine::Row &Row = from(Sequence, Next->Begin).front();
      if (Next->Line || Row.Address.Address != Next->Begin)
        continue;
      Next->File = sourcePath(Table, Row.File, Directory);
      Next->Line = Next->File.empty() ? 0 : Row.Line;
    }
  }

  Binary &Result;
  /// The functions whose rows have not been found yet, by address.
  std::map<uint64_t, SmallVector<uint32_t, 1>> Waiting;
};

} // namespace

std::string sourcePath(const LineTable &Table, uint64_t File,
                       StringRef Directory) {
  std::string Path;
  // Without -g the plugin makes up a file, `<...>`, only to carry its tags.
  if (!Table.getFileNameByIndex(
          File, Directory,
          DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, Path) ||
      sys::path::filename(Path).starts_with("<"))
    return "";
  SmallString<256> Normal(Path);
  sys::path::remove_dots(Normal, /*remove_dot_dot=*/true);
  return Normal.str().str();
}

void readLineTables(DWARFContext &Dwarf, Binary &Result) {
  LineTableReader Reader(Result);
  for (const std::unique_ptr<DWARFUnit> &Unit : Dwarf.compile_units()) {
    if (const LineTable *Table = Dwarf.getLineTableForUnit(Unit.get()))
      Reader.read(*Table, Unit->getCompilationDir());
  }
  sort(Result.Tags,
       [](const TagRange &A, const TagRange &B) { return A.Begin < B.Begin; });
}

} // namespace loopreport::binary
