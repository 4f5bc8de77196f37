//===- LineTables.cpp - Tags and source lines from DWARF ------------------===//
//
// Reads only .debug_line, which stays in the binary under -gsplit-dwarf.
//
//===----------------------------------------------------------------------===//

#include "runtime/Format.h"
#include "tools/binary/Readers.h"
#include "tools/binary/SourcePaths.h"
#include "tools/binary/Tags.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"

using namespace llvm;

namespace loopreport::binary {
namespace {

using LineTable = DWARFDebugLine::LineTable;

/// The sequences of code that was linked in, in the table's order. Linkers
/// move those of discarded functions to address 0, where a long one would
/// overlap real code, or to -1, which the parser drops.
std::vector<TableRows> liveSequences(const LineTable &Table) {
  std::vector<TableRows> Sequences;
  for (const DWARFDebugLine::Sequence &Sequence : Table.Sequences)
    if (Sequence.LowPC != 0)
      Sequences.push_back(rowsOf(Table, Sequence));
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
  LineTableReader(const SourcePaths &Paths, Binary &Result)
      : Paths(Paths), Result(Result) {
    for (auto [Index, Described] : enumerate(Result.Functions))
      if (Described.Address)
        Stretches[Described.Address].Functions.push_back(Index);
    for (const Symbol &Part : Result.Symbols)
      if (auto Owner = Stretches.find(Part.PartOf); Owner != Stretches.end())
        Stretches[Part.Begin].Functions = Owner->second.Functions;
    for (auto &[Begin, Code] : Stretches)
      if (const Symbol *Extent = rangeAt(Result.Symbols, Begin))
        Code.End = Extent->End;
  }

  void read(const LineTable &Table, StringRef Directory) {
    for (TableRows Sequence : liveSequences(Table)) {
      uint64_t Begin = Sequence.front().Address.Address;
      auto Next = Stretches.lower_bound(Begin);
      if (Next != Stretches.begin() && Begin < std::prev(Next)->second.End)
        --Next;
      for (; Next != Stretches.end() &&
             Next->first < Sequence.back().Address.Address;
           ++Next)
        addRows(Next->second, rowsFrom(Sequence, Next->first));
      locateSymbols(Table, Directory, Sequence);
    }
  }

  void tagAll() {
    for (auto &[Begin, Code] : Stretches)
      tag(Begin, Code);
  }

private:
  /// The code of a function, or of a part of it that lies apart.
  struct Stretch {
    /// Several if the linker folded identical code.
    SmallVector<uint32_t, 1> Functions;
    uint64_t End = 0;
    /// With basic-block sections, they come from several sequences.
    std::vector<TagRow> Rows;
  };

  static void addRows(Stretch &Code, TableRows Rest) {
    // A discarded copy's sequence may be moved onto the copy that was kept,
    // which comes first; so an address is read once.
    if (!Code.Rows.empty() &&
        Rest.front().Address.Address < Code.Rows.back().Address)
      return;
    if (!Code.End)
      Code.End = endByRows(Rest);
    for (const DWARFDebugLine::Row &Row : Rest) {
      if (Row.EndSequence || Row.Address.Address >= Code.End) {
        Code.Rows.push_back({std::min(Row.Address.Address, Code.End)});
        return;
      }
      Code.Rows.push_back({Row.Address.Address, Row.Discriminator, Row.Line});
    }
  }

  /// The time of folded functions cannot be told apart, which matters unless
  /// they are of the same loops.
  void tag(uint64_t Begin, Stretch &Code) {
    const facts::Function &Facts =
        Result.Functions[Code.Functions.front()].Facts;
    if (any_of(Code.Functions,
               [&](uint32_t Other) {
                 return !sameLoops(Facts, Result.Functions[Other].Facts);
               }) ||
        !dropBackEndBits(Code.Rows, Facts))
      return;
    tagMergedRows(Code.Rows, Facts);
    std::vector<TagRange> Ranges =
        tagRanges(Code.Rows, Begin, Code.End, Code.Functions.front());
    append_range(Result.Tags, Ranges);
    for (uint32_t Index : Code.Functions)
      Result.Functions[Index].Tagged |= !Ranges.empty();
  }

  void locateSymbols(const LineTable &Table, StringRef Directory,
                     TableRows Sequence) {
    auto Next = partition_point(Result.Symbols, [&](const Symbol &Symbol) {
      return Symbol.Begin < Sequence.front().Address.Address;
    });
    for (; Next != Result.Symbols.end() &&
           Next->Begin < Sequence.back().Address.Address;
         ++Next) {
      const DWARFDebugLine::Row &Row = rowsFrom(Sequence, Next->Begin).front();
      if (Next->Line || Row.Address.Address != Next->Begin)
        continue;
      Next->File = Paths.resolve(Table, Row.File, Directory);
      Next->Line = Next->File.empty() ? 0 : Row.Line;
    }
  }

  const SourcePaths &Paths;
  Binary &Result;
  /// By address.
  std::map<uint64_t, Stretch> Stretches;
};

} // namespace

void readLineTables(DWARFContext &Dwarf, const SourcePaths &Paths,
                    Binary &Result) {
  LineTableReader Reader(Paths, Result);
  for (const std::unique_ptr<DWARFUnit> &Unit : Dwarf.compile_units()) {
    if (const LineTable *Table = Dwarf.getLineTableForUnit(Unit.get()))
      Reader.read(*Table, Unit->getCompilationDir());
  }
  Reader.tagAll();
  std::ranges::sort(Result.Tags, {}, &TagRange::Begin);
}

} // namespace loopreport::binary
