//===- Files.cpp - Writing files, and reading back JSON -------------------===//

#include "tools/support/Files.h"

#include "tools/support/Strings.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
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
  SmallString<128> Path;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Path);
  std::ignore = sys::fs::make_absolute(Path);
  std::string Parent(Path);
  sys::path::append(Path, "loopreport-XXXXXX");
  std::string Name(Path);
  if (!mkdtemp(Name.data()))
    return createStringError("cannot create a temporary directory in " +
                             Parent + ": " + sys::StrError());
  return Scratch(std::move(Name));
}

Scratch::~Scratch() {
  if (!Path.empty())
    std::ignore = sys::fs::remove_directories(Path);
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
  return Code
             ? createStringError("cannot write " + Path + ": " + Code.message())
             : Error::success();
}

std::vector<std::string> namesIn(const Twine &Folder) {
  std::vector<std::string> All;
  std::error_code Code;
  for (sys::fs::directory_iterator Entry(Folder, Code), End;
       Entry != End && !Code; Entry.increment(Code))
    All.push_back(sys::path::filename(Entry->path()).str());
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
