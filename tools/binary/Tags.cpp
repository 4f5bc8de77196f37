//===- Tags.cpp - From line-table rows to loop versions -------------------===//
//
// Neighbouring rows of one tag become one range.
//
//===----------------------------------------------------------------------===//

#include "tools/binary/Tags.h"

#include "runtime/Format.h"

using namespace llvm;

namespace loopreport::binary {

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
