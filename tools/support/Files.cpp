//===- Files.cpp - Reading and writing files and folders ------------------===//

#include "tools/support/Files.h"

#include "tools/support/Errors.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <cstdlib>

using namespace llvm;

namespace loopreport {
namespace {

bool isShallow(StringRef Text) {
  constexpr int Deepest = 64;
  int Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size() && Depth <= Deepest; ++At) {
    InString ^= Text[At] == '"';
    if (!InString)
      Depth += int{Text[At] == '[' || Text[At] == '{'} -
               int{Text[At] == ']' || Text[At] == '}'};
    At += Text[At] == '\\';
  }
  return Depth <= Deepest;
}

} // namespace

Expected<Scratch> Scratch::create() {
  // LLVM's createUniqueDirectory would replace each `%` of TMPDIR, and lets the
  // user's group in.
  std::string Parent = temporaryFolder();
  SmallString<128> Pattern(Parent);
  sys::path::append(Pattern, "loopreport-XXXXXX");
  std::string Name(Pattern);
  if (!mkdtemp(Name.data()))
    return cannot("create a temporary directory in " + Parent,
                  errnoAsErrorCode());
  return Scratch(std::move(Name));
}

Scratch::~Scratch() {
  if (!Path.empty())
    std::ignore = sys::fs::remove_directories(Path);
}

std::string absolutePath(const Twine &Path) {
  SmallString<256> Absolute(Path.str());
  std::ignore = sys::fs::make_absolute(Absolute);
  return std::string(Absolute);
}

std::string temporaryFolder() {
  SmallString<256> Path;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Path);
  return absolutePath(Path);
}

std::string contentsOf(const Twine &Path) {
  auto File = MemoryBuffer::getFileAsStream(Path);
  return File ? (*File)->getBuffer().str() : "";
}

bool haveEqualBytes(const Twine &First, const Twine &Second) {
  if (!sys::fs::is_regular_file(First) || !sys::fs::is_regular_file(Second))
    return false;
  auto A = MemoryBuffer::getFile(First, /*IsText=*/false,
                                 /*RequiresNullTerminator=*/false);
  auto B = MemoryBuffer::getFile(Second, /*IsText=*/false,
                                 /*RequiresNullTerminator=*/false);
  return A && B && (*A)->getBuffer() == (*B)->getBuffer();
}

Error writeFile(const Twine &Path, StringRef Bytes) {
  std::error_code Code;
  raw_fd_ostream Out(Path.str(), Code);
  if (!Code) {
    Out << Bytes;
    Out.close();
    Code = Out.error();
    Out.clear_error();
  }
  return cannot("write " + Path, Code);
}

std::vector<std::string> namesIn(const Twine &Folder,
                                 std::error_code *Failure) {
  std::vector<std::string> All;
  std::error_code Code;
  for (sys::fs::directory_iterator Entry(Folder, Code), End;
       Entry != End && !Code; Entry.increment(Code))
    All.push_back(sys::path::filename(Entry->path()).str());
  if (Failure)
    *Failure = Code;
  sort(All);
  return All;
}

Expected<json::Value> parseJson(StringRef Text) {
  if (!isShallow(Text))
    return createStringError("it is nested too deeply");
  return json::parse(Text);
}

json::Value jsonText(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : printable(Bytes);
}

} // namespace loopreport
