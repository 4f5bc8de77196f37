//===- Source.cpp - The source lines of loops -----------------------------===//
//
// Each file is read and checked once.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Source.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace loopreport::report {
namespace {

struct SourceText {
  std::unique_ptr<MemoryBuffer> Bytes;
  SmallVector<StringRef, 0> Lines;
  std::string MD5;
  /// Follows the file's name; empty if it was read.
  std::string Problem;
};

/// Ends lines as Clang does, at LF, CR LF or CR.
SmallVector<StringRef, 0> splitLines(StringRef Text) {
  SmallVector<StringRef, 0> Lines;
  while (!Text.empty()) {
    Lines.push_back(Text.take_front(Text.find_first_of("\r\n")));
    Text = Text.drop_front(Lines.back().size());
    Text.consume_front("\r");
    Text.consume_front("\n");
  }
  return Lines;
}

SourceText readSource(StringRef Path) {
  SourceText Text;
  if (!sys::fs::is_regular_file(Path)) {
    Text.Problem = "is missing";
    return Text;
  }
  auto Bytes = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false,
                                     /*IsVolatile=*/true);
  if (!Bytes) {
    Text.Problem = "cannot be read: " + Bytes.getError().message();
    return Text;
  }
  Text.Bytes = std::move(*Bytes);
  Text.MD5 =
      MD5::hash(arrayRefFromStringRef(Text.Bytes->getBuffer())).digest().str();
  Text.Lines = splitLines(Text.Bytes->getBuffer());
  return Text;
}

std::string problemWith(const SourceText &Text, const Loop &For) {
  if (!Text.Problem.empty())
    return Text.Problem;
  if (For.SourceMD5.empty())
    return "may have changed: the compiler recorded no checksum of it";
  if (For.SourceMD5 != Text.MD5)
    return "was edited after it was compiled";
  return For.Where.Line > Text.Lines.size() ? "has no such line" : "";
}

void attach(Loop &To, const SourceText &Text) {
  if (std::string Problem = problemWith(Text, To); !Problem.empty()) {
    To.WhyNoSource = To.Where.File + " " + Problem;
    return;
  }
  uint32_t First = To.Where.Line;
  uint32_t Last = First;
  if (!To.Regions.empty() && To.Regions.front().File == To.Where.File) {
    First = std::min(First, To.Regions.front().First);
    Last = std::clamp<size_t>(To.Regions.front().Last, Last, Text.Lines.size());
  }
  for (uint32_t Number = First; Number <= Last; ++Number)
    To.Source.push_back({Number, Text.Lines[Number - 1].str()});
}

} // namespace

void attachSources(Report &Result, ArrayRef<uint32_t> Loops) {
  StringMap<SourceText> Files;
  for (uint32_t Index : Loops) {
    Loop &Each = Result.Loops[Index];
    if (!Each.Where.Line) {
      Each.WhyNoSource = "it was compiled without debug information";
      continue;
    }
    auto [Entry, New] = Files.try_emplace(Each.Where.File);
    if (New)
      Entry->second = readSource(Each.Where.File);
    attach(Each, Entry->second);
  }
}

} // namespace loopreport::report
