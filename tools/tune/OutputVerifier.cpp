//===- OutputVerifier.cpp - Checking each run's result --------------------===//

#include "tools/tune/OutputVerifier.h"

#include "tools/support/Errors.h"
#include "tools/support/Files.h"
#include "tools/support/OutOfMemory.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <set>
#include <unistd.h>

using namespace llvm;

namespace loopreport::tune {
namespace {

constexpr size_t Streams = 2;
constexpr size_t MostFiles = 200'000;
constexpr double MostCheckSeconds = 3600;

bool isOwnStream(const sys::fs::file_status &File) {
  return any_of(std::array{STDOUT_FILENO, STDERR_FILENO}, [&](int Descriptor) {
    sys::fs::file_status Own;
    return !sys::fs::status(Descriptor, Own) && sys::fs::equivalent(File, Own);
  });
}

/// Adds what lies below Folders, nearest first, without following links. False
/// if there is too much.
bool addTrees(Words Folders, StringRef Skipped, Words &Paths) {
  std::set<sys::fs::UniqueID> Seen;
  if (sys::fs::UniqueID Id; !sys::fs::getUniqueID(Skipped, Id))
    Seen.insert(Id);
  for (size_t Next = 0; Next < Folders.size(); ++Next) {
    std::string Folder = Folders[Next];
    if (sys::fs::UniqueID Id;
        sys::fs::getUniqueID(Folder, Id) || !Seen.insert(Id).second)
      continue;
    if (Paths.size() > MostFiles)
      return false;
    for (const std::string &Name : namesIn(Folder)) {
      std::string Path = Folder == "." ? Name : Folder + "/" + Name;
      if (sys::fs::get_file_type(Path, /*Follow=*/false) !=
          sys::fs::file_type::directory_file)
        Paths.push_back(std::move(Path));
      else if (Name != ".git")
        Folders.push_back(std::move(Path));
    }
  }
  return true;
}

} // namespace

std::map<std::string, OutputVerifier::Stamp> OutputVerifier::candidates() {
  Words Paths = Asked.Results;
  if (Results.empty()) {
    Words Folders = {"."};
    for (StringRef Word : drop_begin(Asked.Command)) {
      Paths.emplace_back(Word.contains('=') ? Word.split('=').second : Word);
      if (sys::fs::is_directory(Paths.back()))
        Folders.push_back(Paths.back());
    }
    SawAll = addTrees(Folders, Ctx.Folder, Paths);
  } else {
    for (const Result &Result : drop_begin(Results, Streams))
      Paths.push_back(Result.Path);
  }
  std::map<std::string, Stamp> All;
  for (StringRef Path : Paths)
    if (sys::fs::file_status File; !sys::fs::status(Path, File) &&
                                   sys::fs::is_regular_file(File) &&
                                   !isOwnStream(File))
      All[Path.str()] = {File.getLastModificationTime(), File.getSize()};
  return All;
}

void OutputVerifier::prepare() {
  std::ignore = sys::fs::remove(output());
  Before = candidates();
}

Error OutputVerifier::recordReference() {
  std::map<std::string, Stamp> After = candidates();
  std::erase_if(After, [&](const auto &Entry) {
    return Before[Entry.first] == Entry.second;
  });
  if (!SawAll && Asked.Results.empty() && Asked.Check.empty())
    return createStringError(
        "the working directory holds too many files to find those that the "
        "command writes; name them with --result, or work in a smaller one");
  for (const std::string &Path : Asked.Results)
    if (!After.contains(Path))
      return createStringError("the command did not write " + Path);
  Results = {{"the output", output(), ""}, {"standard error", errors(), ""}};
  for (const std::string &Path : make_first_range(After)) {
    bool Named = is_contained(Asked.Results, Path);
    if (Named || none_of(Asked.Results, [&](const std::string &Other) {
          return sys::fs::equivalent(Path, Other);
        }))
      Results.push_back({Path, Path, "", !Named, Named});
  }
  for (auto [Number, Result] : enumerate(Results)) {
    Result.Expected = Ctx.Folder + "/expected-" + utostr(Number);
    if (std::error_code Code = sys::fs::copy_file(Result.Path, Result.Expected))
      return cannot("keep a copy of " + Result.Name, Code);
  }
  return Error::success();
}

std::optional<Difference> OutputVerifier::compare(const Result &Result) {
  auto Expected = MemoryBuffer::getFile(Result.Expected);
  auto Actual = MemoryBuffer::getFile(Result.Path);
  exitIfOutOfMemory(Expected ? Actual.getError() : Expected.getError());
  if (!Expected || !Actual ||
      (Before.contains(Result.Path) &&
       Before.at(Result.Path) == candidates()[Result.Path]))
    return Difference{Result.Name + " was not written", {}};
  std::optional<Difference> Found = compareOutputs(
      (*Expected)->getBuffer(), (*Actual)->getBuffer(), Asked.Allowed);
  if (Found)
    Found->First = "in " + Result.Name + ", " + Found->First;
  return Found;
}

Words OutputVerifier::dropNondeterministic() {
  Words Dropped;
  for (Result &Result : Results)
    if (Result.Found && !(Result.Deterministic = !compare(Result)))
      Dropped.push_back(Result.Name);
  return Dropped;
}

std::optional<Difference> OutputVerifier::verify() {
  if (!Asked.Check.empty()) {
    std::string Command =
        fillIn(fillIn(Asked.Check, "expected", Results.front().Expected),
               "actual", output());
    Expected<double> Seconds =
        Ctx.Jobs.runChecked({.Command = {"/bin/sh", "-c", Command},
                             .Log = Ctx.Folder + "/check.log",
                             .MostSeconds = MostCheckSeconds});
    if (Seconds)
      return std::nullopt;
    return Difference{"the check " + toString(Seconds.takeError()), {}};
  }
  std::optional<Difference> Worst;
  for (const Result &Result : Results) {
    std::optional<Difference> Found =
        Result.Deterministic ? compare(Result) : std::nullopt;
    if (Found && !Found->Relative)
      return Found;
    if (Found && (!Worst || Found->Relative > Worst->Relative))
      Worst = Found;
  }
  return Worst;
}

void OutputVerifier::restore() const {
  // One that differs from run to run may be a log that others add to.
  for (const Result &Result :
       ArrayRef(Results).drop_front(std::min(Streams, Results.size())))
    if (Result.Deterministic)
      std::ignore = sys::fs::copy_file(Result.Expected, Result.Path);
}

std::string OutputVerifier::describe() const {
  if (!Asked.Check.empty())
    return "checked by `" + Asked.Check + "`";
  Words Names;
  for (const Result &Result : Results) {
    auto Text = MemoryBuffer::getFile(Result.Expected);
    // Unless all of it is ignored.
    if (Result.Deterministic && Text &&
        compareOutputs((*Text)->getBuffer(), "", Asked.Allowed))
      Names.push_back(Result.Name);
  }
  if (Names.empty())
    return "";
  Words Within;
  if (Asked.Allowed.Relative > 0)
    Within.push_back("a relative " + exactDigits(Asked.Allowed.Relative));
  if (Asked.Allowed.Absolute > 0)
    Within.push_back("an absolute " + exactDigits(Asked.Allowed.Absolute));
  return "checked by " + join(Names, ", ") +
         (Within.empty() ? ", byte for byte"
                         : ", with numbers within " + join(Within, " or ")) +
         (Asked.Allowed.Ignored.empty() ? "" : ", but for the ignored lines");
}

} // namespace loopreport::tune
