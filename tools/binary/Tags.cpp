//===- Tags.cpp - From line-table rows to loop versions -------------------===//
//
// Neighbouring rows of one tag become one range.
//
//===----------------------------------------------------------------------===//

#include "tools/binary/Tags.h"

#include "runtime/Format.h"

using namespace llvm;

namespace loopreport::binary {

bool dropBackEndBits(MutableArrayRef<TagRow> Rows,
                     const facts::Function &Facts) {
  constexpr uint32_t BaseBits = 0xff;
  uint32_t LastTag = format::OutsideLoopsTag;
  for (const facts::Loop &Loop : Facts.Loops)
    LastTag += Loop.Versions.size();
  if (LastTag > BaseBits)
    return all_of(Rows, [&](const TagRow &Row) { return Row.Tag <= LastTag; });
  for (TagRow &Row : Rows)
    Row.Tag &= BaseBits;
  return true;
}

void tagMergedRows(MutableArrayRef<TagRow> Rows, const facts::Function &Facts) {
  std::map<uint32_t, facts::Region> Lines;
  for (const facts::Loop &Loop : Facts.Loops)
    for (const facts::Version &Version : Loop.Versions)
      if (Version.Tag != format::NoTag && !Loop.Regions.empty())
        Lines[Version.Tag] = Loop.Regions.front();
  auto Span = [&](uint32_t Tag, uint32_t Line) {
    auto Found = Lines.find(Tag);
    return Found != Lines.end() && Found->second.First <= Line &&
                   Line <= Found->second.Last
               ? Found->second.Last - Found->second.First
               : UINT32_MAX;
  };

  // A row that stays untagged gets the tag of the next row that has one.
  size_t Next = 0;
  uint32_t Before = format::NoTag;
  for (auto [Index, Row] : enumerate(Rows)) {
    while (Next < Rows.size() &&
           (Next <= Index || Rows[Next].Tag == format::NoTag))
      ++Next;
    uint32_t After = Next < Rows.size() ? Rows[Next].Tag : format::NoTag;
    if (Row.Tag != format::NoTag)
      Before = Row.Tag;
    else if (Span(Before, Row.Line) < Span(After, Row.Line))
      Row.Tag = Before;
  }
}

std::vector<TagRange> tagRanges(ArrayRef<TagRow> Rows, uint64_t Begin,
                                uint64_t End, uint32_t Function) {
  std::vector<TagRange> Ranges;
  auto ExtendTo = [&](uint64_t Until, uint32_t Tag) {
    if (!Ranges.empty() && Ranges.back().Tag == Tag)
      Ranges.back().End = Until;
    else
      Ranges.push_back(
          {Ranges.empty() ? Begin : Ranges.back().End, Until, Function, Tag});
  };
  for (size_t I = 0; I < Rows.size(); ++I) {
    uint64_t Next = I + 1 < Rows.size() ? Rows[I + 1].Address : End;
    if (Rows[I].Tag == format::NoTag || Next <= Rows[I].Address)
      continue;
    if (Ranges.empty() && Rows[I].Address > Begin)
      ExtendTo(Rows[I].Address, format::OutsideLoopsTag);
    ExtendTo(Next, Rows[I].Tag);
  }
  if (!Ranges.empty())
    Ranges.back().End = End;
  return Ranges;
}

} // namespace loopreport::binary
