//===- Tags.h - From line-table rows to loop versions -----------*- C++ -*-===//
//
// The plugin tags the instructions it sees. The back end adds more (spills,
// merged tails), and these rules give them a place.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_TAGS_H
#define LOOPREPORT_TOOLS_BINARY_TAGS_H

#include "tools/binary/Binary.h"

namespace loopreport::binary {

/// A row of a line table: its tag holds up to the next row's address.
struct TagRow {
  uint64_t Address = 0;
  uint32_t Tag = 0;
  uint32_t Line = 0;
};

/// With -enable-fs-discriminator, the back end numbers the copies of a line in
/// the bits of its discriminator from the ninth up. Clears those. Returns false
/// if it did so in a function whose tags need them, which are then lost.
bool dropBackEndBits(llvm::MutableArrayRef<TagRow> Rows,
                     const facts::Function &Facts);

/// Code that the back end merged from two versions keeps its line and loses its
/// tag. Gives such rows the tag of a neighbour whose loop has that line, the
/// inner if both do.
void tagMergedRows(llvm::MutableArrayRef<TagRow> Rows,
                   const facts::Function &Facts);

/// Covers [Begin, End), the code of one function, given its rows in order.
/// Untagged code goes with the next tagged row, or at the end with the last;
/// the prologue is outside loops. Empty if no row has a tag.
std::vector<TagRange> tagRanges(llvm::ArrayRef<TagRow> Rows, uint64_t Begin,
                                uint64_t End, uint32_t Function);

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_TAGS_H
