//===- Cleaning.cpp - Which profiles may be deleted -----------------------===//

#include "tools/launch/Cleaning.h"
#include "runtime/support/Text.h"
#include "tools/config/Invocation.h"
#include "tools/launch/Environment.h"
#include "tools/profile/Folder.h"
#include "tools/profile/ProcessFile.h"
#include "tools/support/Files.h"
#include "tools/support/Strings.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <chrono>
#include <csignal>
#include <map>
#include <sys/stat.h>
#include <sys/utsname.h>

using namespace llvm;

namespace loopreport::launch {
namespace {

/// Whether loopreport gives directories such names.
bool isAutomatic(StringRef Name) {
  static const Regex Pattern(
      "^(.*-[0-9]{8}-[0-9]{6}|job-[0-9a-f]{8,16})(-[0-9]+)?$");
  return Pattern.match(Name);
}

bool isMember(StringRef Path) {
  return startsAsOneOf(sys::path::filename(Path), "repeat- run-") &&
         sys::fs::is_directory(Path);
}

/// A profile's name may be that of a launcher or an interpreter, or only say
/// that it is a job's. An unknown command is like no other.
std::vector<std::string> commandOf(StringRef Directory) {
  if (auto Record = expectedToOptional(profile::readRunRecord(Directory));
      Record && !Record->Command.empty())
    return Record->Command;
  std::optional<std::pair<uint64_t, std::string>> First;
  for (const std::string &Name : namesIn(Directory)) {
    std::string Path = profile::pathIn(Directory, Name);
    if (isMember(Path))
      return commandOf(Path);
    if (profile::isProcessFile(Name))
      if (auto Header = expectedToOptional(profile::readHeader(Path));
          Header && (!First || Header->StartNs < First->first))
        First = {Header->StartNs, Path};
  }
  std::optional<profile::ProcessFile> Read =
      First ? expectedToOptional(profile::readProcessFile(First->second))
            : std::nullopt;
  return Read ? Read->Contents.Command : std::vector{Directory.str()};
}

bool isRecent(uint64_t Ns) {
  return std::chrono::system_clock::now().time_since_epoch() -
             std::chrono::nanoseconds(Ns) <
         std::chrono::days(1);
}

/// A process that was killed also leaves its file unfinished.
bool mayBeRunning(StringRef ProcessFile) {
  std::optional<format::ProcessHeader> Header =
      expectedToOptional(profile::readHeader(ProcessFile));
  if (!Header || Header->State != format::ProcessState::Running)
    return false;
  utsname System = {};
  uname(&System);
  rt::PathText Start;
  (Start.name(System.nodename, 64) << '-').number(Header->Pid) << '-';
  if (sys::path::filename(ProcessFile).starts_with(Start.data()))
    return kill(static_cast<pid_t>(Header->Pid), 0) == 0 || errno == EPERM;
  return isRecent(Header->StartNs + Header->WallNs);
}

/// A script or a batch job may be between two of its programs.
bool mayGrow(StringRef Directory) {
  auto Series = expectedToOptional(profile::readSeries(Directory));
  if (Series && *Series)
    return (*Series)->Finished < (*Series)->Planned &&
           isRecent(profile::lastStartNs(Directory).value_or(0));
  auto Record = expectedToOptional(profile::readRunRecord(Directory));
  return Record && (Record->CutShort || Record->Submitted) &&
         any_of(profile::processFilesIn(Directory), [](StringRef Path) {
           auto Header = expectedToOptional(profile::readHeader(Path));
           return Header && isRecent(Header->StartNs + Header->WallNs);
         });
}

/// Whether loopreport makes \p Name in \p Directory, and all that it holds.
bool isOurs(StringRef Directory, StringRef Name) {
  static const Regex Module("^[0-9a-f]{16,}(\\.debug)?(\\.partial)?$");
  std::string Path = profile::pathIn(Directory, Name);
  if (Name == format::ModulesDirectory)
    return all_of(namesIn(Path),
                  [](StringRef Inside) { return Module.match(Inside); });
  if (Name.starts_with("ranks-"))
    return sys::fs::is_directory(Path) &&
           all_of(namesIn(Path), [&](StringRef Rank) {
             std::string Claim = profile::pathIn(Path, Rank);
             return sys::fs::is_directory(Claim) && namesIn(Claim).empty();
           });
  const StringRef Files[] = {format::NameFile,       format::EventWarningFile,
                             profile::RunRecordFile, profile::SeriesFile,
                             config::ScriptFile,     OpenMpiOptionsFile};
  return is_contained(Files, Name);
}

std::string whyKept(StringRef Directory) {
  constexpr StringRef Running = "its program may still be running";
  if (profile::awaitsJob(Directory) && !profile::holdsProcesses(Directory))
    return "it awaits a batch job";
  if (mayGrow(Directory))
    return Running.str();
  for (const std::string &Name : namesIn(Directory)) {
    std::string Path = profile::pathIn(Directory, Name);
    std::string Why;
    if (profile::isProcessFile(Name))
      Why = mayBeRunning(Path) ? Running : "";
    else if (isMember(Path))
      Why = whyKept(Path);
    else if (!isOurs(Directory, Name))
      Why = "it holds " + printable(Name) +
            ", which may be or hold your own work";
    if (!Why.empty())
      return Why;
  }
  return "";
}

} // namespace

std::vector<OldProfile> oldProfilesIn(StringRef Parent, size_t Keep) {
  std::map<std::vector<std::string>,
           std::vector<std::pair<uint64_t, std::string>>>
      ByCommand;
  for (const std::string &Name : namesIn(Parent)) {
    std::string Path = profile::pathIn(Parent, Name);
    if (isAutomatic(Name) && !sys::fs::is_symlink_file(Path))
      if (std::optional<uint64_t> StartNs = profile::lastStartNs(Path))
        ByCommand[commandOf(Path)].emplace_back(*StartNs, Path);
  }
  std::vector<OldProfile> Old;
  for (auto &Runs : make_second_range(ByCommand)) {
    sort(Runs);
    for (const auto &Run : drop_end(Runs, std::min(Keep, Runs.size())))
      Old.push_back({Run.second, whyKept(Run.second)});
  }
  return Old;
}

uint64_t bytesOnlyIn(ArrayRef<std::string> Directories) {
  std::map<ino_t, nlink_t> LinksSeen;
  uint64_t Bytes = 0;
  for (const std::string &Directory : Directories) {
    std::error_code Code;
    for (sys::fs::recursive_directory_iterator At(Directory, Code, false), End;
         !Code && At != End; At.increment(Code))
      if (struct stat Status = {};
          lstat(At->path().c_str(), &Status) == 0 &&
          ++LinksSeen[Status.st_ino] == Status.st_nlink)
        Bytes += Status.st_blocks * S_BLKSIZE;
  }
  return Bytes;
}

} // namespace loopreport::launch
