//===- Baselines.cpp - Saved runs, by name --------------------------------===//

#include "tools/bench/Baselines.h"

#include "tools/support/Errors.h"
#include "tools/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace loopreport::bench {
namespace {

constexpr StringLiteral RunFile = "/run.json";
constexpr StringLiteral UnsavedPrefix = ".new-";
/// Older runs add nothing to the charts or to the estimate of drift.
constexpr size_t MostRunsRead = 100;
constexpr size_t LongestName = 80;

std::vector<uint64_t> numbersIn(const Twine &Folder) {
  std::vector<uint64_t> All;
  for (const std::string &Name : namesIn(Folder))
    if (uint64_t Number = 0;
        to_integer(Name, Number, 10) && utostr(Number) == Name)
      All.push_back(Number);
  sort(All);
  return All;
}

/// The reverse of Baselines::folderOf().
std::string unescaped(StringRef Folder) {
  auto [Plain, Rest] = Folder.split('%');
  return Rest.empty() ? Plain.str()
                      : Plain.str() + fromHex(Rest.take_front(2)) +
                            unescaped(Rest.substr(2));
}

Run latestOf(ArrayRef<Run> History) {
  Run Latest = History.back();
  // A failure may hide any of a benchmark's results.
  auto WantsEarlier = [](const Run &Run, const Result &Earlier) {
    const Result *Own = Run.find(Earlier.Name);
    return is_contained(Run.Skipped, Earlier.Benchmark) ||
           (Own ? Own->failed()
                : any_of(Run.Results, [&](const Result &Result) {
                    return Result.failed() &&
                           Result.Benchmark == Earlier.Benchmark;
                  }));
  };
  erase_if(Latest.Results,
           [](const Result &Result) { return Result.failed(); });
  for (size_t Back = History.size() - 1; Back-- > 0;)
    for (const Result &Result : History[Back].Results)
      if (!Result.failed() &&
          all_of(reverse(History.drop_front(Back + 1)),
                 [&](const Run &Later) { return WantsEarlier(Later, Result); }))
        Latest.Results.push_back(Result);
  for (const Result &Result : History.back().Results)
    if (!Latest.find(Result.Name))
      Latest.Results.push_back(Result);
  return Latest;
}

} // namespace

std::string Baselines::folderOf(StringRef Name) const {
  std::string Folder;
  for (char Char : Name)
    if (isAlnum(Char) || Char == '-' || Char == '_' ||
        (Char == '.' && !Folder.empty()))
      Folder += Char;
    else
      Folder += "%" + toHex(StringRef(&Char, 1));
  return Directory + "/" + Folder;
}

bool Baselines::has(StringRef Name) const {
  return !Name.empty() && !numbersIn(folderOf(Name)).empty();
}

Expected<Baseline> Baselines::load(StringRef Name, Words &Warnings) const {
  if (!has(Name)) {
    Words Known;
    for (const std::string &Folder : namesIn(Directory))
      if (has(unescaped(Folder)))
        Known.push_back(unescaped(Folder));
    return createStringError("there is no baseline '" + Name + "' in " +
                             Directory +
                             (Known.empty() ? "; --save NAME stores one"
                                            : "; it has " + join(Known, ", ")));
  }
  Baseline Baseline = {Name.str(), {}, {}};
  std::vector<uint64_t> Numbers = numbersIn(folderOf(Name));
  for (uint64_t Number : ArrayRef(Numbers).take_back(MostRunsRead)) {
    std::string Folder = folderOf(Name) + "/" + utostr(Number);
    auto File = MemoryBuffer::getFile(Folder + RunFile);
    Expected<Run> Read = File ? decode((*File)->getBuffer(), Folder)
                              : errorCodeToError(File.getError());
    if (Read) {
      Baseline.History.push_back(std::move(*Read));
      continue;
    }
    std::string Why = "cannot read " + Folder + RunFile.str() + ": " +
                      toString(Read.takeError());
    if (Number == Numbers.back())
      return createStringError(Why);
    Warnings.push_back(Why);
  }
  Baseline.Latest = latestOf(Baseline.History);
  return Baseline;
}

Expected<LockedFolder> Baselines::begin(StringRef Name) const {
  if (Name.empty() || Name.size() > LongestName)
    return createStringError("a baseline's name has 1 to " +
                             Twine(LongestName) + " bytes");
  ErrorOr<LockedFolder> Begun =
      LockedFolder::create(folderOf(Name), UnsavedPrefix, sys::fs::all_all);
  if (!Begun)
    return cannot("write to " + folderOf(Name), Begun.getError());
  return std::move(*Begun);
}

Expected<std::string> Baselines::save(StringRef Name, const Run &Run,
                                      LockedFolder &Begun) const {
  std::string Path = Begun.path() + RunFile.str();
  if (Error Failure = writeFile(Path, encode(Run)))
    return Failure;
  if (int File = open(Path.c_str(), O_RDONLY | O_CLOEXEC); File >= 0) {
    fsync(File);
    close(File);
  }
  std::vector<uint64_t> Numbers = numbersIn(folderOf(Name));
  for (uint64_t Next = Numbers.empty() ? 1 : Numbers.back() + 1;; ++Next) {
    std::string Folder = folderOf(Name) + "/" + utostr(Next);
    std::error_code Code = Begun.keepAs(Folder);
    if (!Code)
      return Folder;
    if (Code != std::errc::directory_not_empty &&
        Code != std::errc::file_exists)
      return cannot("write " + Folder, Code);
  }
}

void Baselines::discard(StringRef Name, LockedFolder Begun) const {
  Begun.remove();
  rmdir(folderOf(Name).c_str());
  tidy();
}

void Baselines::tidy() const {
  size_t InUse = 0;
  for (const std::string &Name : namesIn(Directory)) {
    std::string Folder = Directory + "/" + Name;
    // An empty folder that we did not empty may be the user's own.
    bool WasEmpty = namesIn(Folder).empty();
    InUse += LockedFolder::removeAbandoned(Folder, UnsavedPrefix);
    if (!WasEmpty)
      rmdir(Folder.c_str());
  }
  if (InUse)
    return;
  // No profile has a link to these.
  for (const std::string &Name : namesIn(modules()))
    if (sys::fs::file_status Status;
        !sys::fs::status(modules() + "/" + Name, Status) &&
        Status.getLinkCount() == 1)
      std::ignore = sys::fs::remove(modules() + "/" + Name);
}

} // namespace loopreport::bench
