//===- Source.cpp - The source lines of loops -----------------------------===//
//
// Each file is read and checked once.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Source.h"

#include "tools/support/Strings.h"

#include "tools/support/OutOfMemory.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"

#include <sys/stat.h>

using namespace llvm;

namespace loopreport::report {
namespace {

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

/// Clang gives a function the line of its first statement, the last of \p
/// Lines.
uint32_t lineOfName(StringRef Function, ArrayRef<StringRef> Lines) {
  constexpr size_t LongestSignature = 12;
  std::string Name = bareFunctionName(Function);
  for (auto [Back, Line] :
       enumerate(reverse(Lines.take_back(LongestSignature))))
    if (Line.contains(Name + "("))
      return Lines.size() - Back;
  return Lines.size();
}

bool hasChecksum(StringRef Bytes, const SourceStamp &Stamp) {
  return MD5::hash(arrayRefFromStringRef(Bytes)).digest() == Stamp.MD5;
}

std::string problemWith(StringRef Bytes, const sys::fs::file_status &Status,
                        const SourceStamp &Stamp) {
  constexpr StringLiteral Edited = "was edited after it was compiled";
  if (!Stamp.MD5.empty())
    return hasChecksum(Bytes, Stamp) ? "" : Edited.str();
  if (!Stamp.BuiltNs)
    return "may have changed: the compiler recorded no checksum of it";
  return Status.getLastModificationTime().time_since_epoch() >
                 std::chrono::nanoseconds(Stamp.BuiltNs)
             ? "is newer than the binary, and the compiler recorded no "
               "checksum of it"
             : "";
}

} // namespace

SourceStamp Sources::stampOf(StringRef File) const {
  auto Found = Stamps.find(File.str());
  return Found == Stamps.end() ? SourceStamp() : Found->second;
}

Sources::Text Sources::readOriginal(StringRef File, const SourceStamp &Stamp) {
  Text Read;
  sys::fs::file_status Status;
  if (sys::fs::status(File, Status) || !sys::fs::is_regular_file(Status)) {
    Read.Problem = "is missing";
    return Read;
  }
  auto Bytes = MemoryBuffer::getFile(File, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false,
                                     /*IsVolatile=*/true);
  exitIfOutOfMemory(Bytes.getError());
  if (!Bytes) {
    Read.Problem = "cannot be read: " + Bytes.getError().message();
    return Read;
  }
  Read.Bytes = std::move(*Bytes);
  Read.Problem = problemWith(Read.Bytes->getBuffer(), Status, Stamp);
  struct stat Inode = {};
  Read.Certain =
      !Stamp.MD5.empty() ||
      (stat(File.str().c_str(), &Inode) == 0 &&
       Inode.st_ctim.tv_sec * 1'000'000'000ULL + Inode.st_ctim.tv_nsec <=
           Stamp.BuiltNs);
  return Read;
}

const Sources::Text &Sources::read(StringRef File) {
  std::scoped_lock Lock(Reading);
  auto [Entry, New] = Files.try_emplace(File);
  Text &Read = Entry->second;
  if (!New)
    return Read;
  SourceStamp Stamp = stampOf(File);
  Read = readOriginal(File, Stamp);
  if (!Read.Problem.empty() && Cache)
    if (std::unique_ptr<MemoryBuffer> Copy = Cache->find(File, Stamp);
        Copy && (Stamp.MD5.empty() || hasChecksum(Copy->getBuffer(), Stamp))) {
      Read.Bytes = std::move(Copy);
      Read.Problem.clear();
      Read.Certain = !Stamp.MD5.empty();
      Read.Cached = true;
    }
  if (Read.Problem.empty())
    Read.Lines = splitLines(Read.Bytes->getBuffer());
  return Read;
}

void Sources::keep(const std::set<StringRef> &Paths) {
  if (!Cache || Paths.empty())
    return;
  for (StringRef File : Paths)
    if (const Text &Read = read(File); Read.Problem.empty())
      Cache->add(File, stampOf(File), Read.Bytes->getBuffer());
  Cache->trim();
}

ArrayRef<StringRef> Sources::lines(StringRef File) { return read(File).Lines; }

StringRef Sources::contents(StringRef File) {
  const Text &Read = read(File);
  return Read.Lines.empty() || Read.Cached ? "" : Read.Bytes->getBuffer();
}

ArrayRef<StringRef> Sources::certainLines(StringRef File) {
  return read(File).Certain ? lines(File) : ArrayRef<StringRef>();
}

SourceExcerpt Sources::excerpt(const Loop &Loop, uint32_t Context) {
  if (!Loop.Where.Line)
    return {{}, "it was compiled without debug information"};
  const Text &Read = read(Loop.Where.File);
  if (Loop.Where.Line > Read.Lines.size())
    return {{},
            Loop.Where.File + " " +
                (Read.Problem.empty() ? "has no such line" : Read.Problem)};
  uint32_t First = Loop.Where.Line;
  uint32_t Last = First;
  if (!Loop.Regions.empty() && Loop.Regions.front().File == Loop.Where.File) {
    First = std::min(First, Loop.Regions.front().First);
    Last =
        std::clamp<size_t>(Loop.Regions.front().Last, Last, Read.Lines.size());
  }
  if (Loop.IsBody)
    First = lineOfName(Loop.Function, ArrayRef(Read.Lines).take_front(First));
  First -= std::min(First - 1, Context);
  Last = std::min<size_t>(Last + Context, Read.Lines.size());
  SourceExcerpt Excerpt;
  for (uint32_t Number = First; Number <= Last; ++Number)
    Excerpt.Lines.push_back({Number, Read.Lines[Number - 1].str()});
  return Excerpt;
}

} // namespace loopreport::report
