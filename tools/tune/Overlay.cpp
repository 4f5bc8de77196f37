//===- Overlay.cpp - What the build's compilers read ----------------------===//

#include "tools/tune/Overlay.h"

#include "runtime/overlay/Protocol.h"
#include "tools/launch/Environment.h"
#include "tools/support/Errors.h"
#include "tools/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace loopreport::tune {
namespace {

launch::Variables preloading(StringRef Library, const char *Variable,
                             const std::string &Folder) {
  // ccache hashes the real source. It would serve the untouched object for an
  // edit, or store the edit's object for the user's later builds.
  launch::Variables Set = {{Variable, Folder}, {"CCACHE_DISABLE", "1"}};
  launch::preload((Library + "/" + overlay::LibraryName).str(), Set);
  return Set;
}

Error createFolder(const std::string &Folder) {
  return cannot("create " + Folder, sys::fs::create_directory(Folder));
}

bool onlyPreprocesses(const Compilation &Command) {
  return any_of(Command.Arguments, [](StringRef Argument) {
    return is_contained({"-E", "-Eonly", "-M", "-MM"}, Argument);
  });
}

} // namespace

Expected<Overlay> Overlay::create(const std::string &Folder,
                                  const EditedFiles &Files) {
  if (Error Failure = createFolder(Folder))
    return Failure;
  Overlay Result;
  Result.Folder = Folder;
  for (const auto &[Source, Text] : Files) {
    std::string Copy = Folder + "/" + utostr(Result.Sources.size());
    std::string Link = Copy + overlay::SourceSuffix;
    if (Error Failure = joinErrors(
            writeFile(Copy, Text),
            cannot("create " + Link, sys::fs::create_link(Source, Link))))
      return Failure;
    Result.Sources.push_back(Source);
  }
  return Result;
}

launch::Variables Overlay::variables(StringRef Library) const {
  return preloading(Library, overlay::OverlayVariable, Folder);
}

Error Overlay::checkOpened() const {
  for (auto [Number, Source] : enumerate(Sources))
    if (!sys::fs::exists(Folder + "/" + utostr(Number) + overlay::OpenedSuffix))
      return createStringError("did not see the edit: no compiler opened " +
                               Source);
  return Error::success();
}

Expected<launch::Variables> CompileCache::storing(StringRef Library,
                                                  StringRef Mark) const {
  if (Error Failure = createFolder(Folder))
    return Failure;
  launch::Variables Set = preloading(Library, overlay::StoreVariable, Folder);
  Set[overlay::IgnoredVariable] = Mark;
  return Set;
}

launch::Variables CompileCache::serving(StringRef Library, StringRef Mark,
                                        const LoopHints &Hints) const {
  launch::Variables Set = preloading(Library, overlay::ServeVariable, Folder);
  Set[overlay::IgnoredVariable] = Mark.str() + "\n" + join(Hints.Options, "\n");
  Set[overlay::HintedVariable] =
      join(map_range(Hints.Files,
                     [](StringRef File) { return sys::path::filename(File); }),
           "\n");
  return Set;
}

Expected<launch::Variables> CompilationLog::start(StringRef Library) const {
  if (Error Failure = createFolder(Folder))
    return Failure;
  return preloading(Library, overlay::RecordsVariable, Folder);
}

void CompilationLog::read() {
  for (const std::string &Name : namesIn(Folder)) {
    std::string Record = contentsOf(Folder + "/" + Name);
    SmallVector<StringRef, 0> Strings;
    StringRef(Record).split(Strings, '\0');
    // What follows the last zero byte is empty, or was cut short.
    Strings.pop_back();
    size_t NumArguments = 0;
    if (Strings.size() < 2 || !to_integer(Strings[1], NumArguments, 10) ||
        NumArguments > Strings.size() - 2)
      continue;
    ArrayRef<StringRef> Arguments = ArrayRef(Strings).slice(2, NumArguments);
    for (StringRef Path : drop_begin(Strings, 2 + NumArguments))
      Readers[Path.starts_with("/") ? Path.str()
                                    : (Strings[0] + "/" + Path).str()]
          .push_back(Compilations.size());
    Compilations.push_back(
        {Strings[0].str(), {Arguments.begin(), Arguments.end()}});
  }
}

std::vector<const Compilation *>
CompilationLog::readersOf(StringRef File) const {
  sys::fs::UniqueID Wanted;
  if (sys::fs::getUniqueID(File, Wanted))
    return {};
  std::set<std::pair<bool, const Compilation *>> Found;
  for (const auto &Entry : Readers)
    if (sys::fs::UniqueID Opened;
        !sys::fs::getUniqueID(Entry.getKey(), Opened) && Opened == Wanted)
      for (size_t Index : Entry.getValue())
        Found.emplace(onlyPreprocesses(Compilations[Index]),
                      &Compilations[Index]);
  std::vector<const Compilation *> Ordered;
  append_range(Ordered, make_second_range(Found));
  return Ordered;
}

} // namespace loopreport::tune
