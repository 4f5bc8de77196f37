//===- Edits.cpp - Replacing parts of source files ------------------------===//

#include "tools/tune/Edits.h"

#include "tools/support/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace loopreport::tune {

std::string realPath(StringRef Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? Path.str() : Real.str().str();
}

Replacement replacing(StringRef File, StringRef Source, size_t Offset,
                      size_t Length, std::string Text) {
  StringRef Old = Source.substr(Offset, Length);
  uint32_t FirstLine = 1 + Source.take_front(Offset).count('\n');
  uint32_t NumLines =
      Old.trim(" \t").empty() ? 0 : 1 + Old.drop_back().count('\n');
  int AddedLines = static_cast<int>(StringRef(Text).count('\n')) -
                   static_cast<int>(Old.count('\n'));
  return {realPath(File),
          xxh3_64bits(Source),
          Offset,
          Length,
          std::move(Text),
          FirstLine,
          FirstLine + NumLines - 1,
          AddedLines};
}

bool overlap(const Replacement &A, const Replacement &B) {
  return A.File == B.File && A.FirstLine <= std::max(B.FirstLine, B.LastLine) &&
         B.FirstLine <= std::max(A.FirstLine, A.LastLine);
}

Expected<EditedFiles> applyEdits(ArrayRef<Replacement> Edits) {
  // From the end of each file, so that the offsets before stay as they are.
  auto Ordered = to_vector(make_pointer_range(Edits));
  std::ranges::sort(Ordered, std::greater(), &Replacement::Offset);
  EditedFiles Files;
  for (const Replacement *Edit : Ordered) {
    std::string Source = contentsOf(Edit->File);
    if (xxh3_64bits(Source) != Edit->SourceHash)
      return createStringError(Edit->File + " has changed since it was built");
    Files.try_emplace(Edit->File, std::move(Source))
        .first->second.replace(Edit->Offset, Edit->Length, Edit->Text);
  }
  return Files;
}

std::optional<HotLoop> movedBy(ArrayRef<Replacement> Edits,
                               const HotLoop &Loop) {
  HotLoop Moved = Loop;
  std::string File = Edits.empty() ? "" : realPath(Loop.Where.File);
  uint32_t First = Loop.Where.Line;
  uint32_t Last = std::max(First, Loop.LastLine);
  for (const Replacement &Edit : Edits) {
    if (Edit.File != File || Edit.FirstLine > Last)
      continue;
    if (Edit.LastLine < First)
      Moved.Where.Line += Edit.AddedLines;
    else if (!Loop.isNest() || Edit.FirstLine < First || Edit.LastLine > Last)
      return std::nullopt;
    if (Loop.isNest())
      Moved.LastLine += Edit.AddedLines;
    // A pragma may split the loop's line.
    if (Edit.FirstLine == First)
      Moved.Where.Column = 0;
  }
  return Moved;
}

} // namespace loopreport::tune
