//===- Cleaning.cpp - Which profiles may be deleted -----------------------===//

#include "tools/launch/Cleaning.h"
#include "runtime/support/Text.h"
#include "tools/config/Invocation.h"
#include "tools/launch/Environment.h"
#include "tools/profile/Folder.h"
#include "tools/profile/Profile.h"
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

/// The program's name; "job" for an MPI job; empty for a name of the user's.
std::string programOf(StringRef Name) {
  static const Regex Dated("^(.*)-[0-9]{8}-[0-9]{6}(-[0-9]+)?$");
  static const Regex Job("^(job)-[0-9a-f]{8,16}(-[0-9]+)?$");
  SmallVector<StringRef> Parts;
  return Dated.match(Name, &Parts) || Job.match(Name, &Parts) ? Parts[1].str()
                                                              : "";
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
  std::chrono::nanoseconds LastSeen(Header->StartNs + Header->WallNs);
  return std::chrono::system_clock::now().time_since_epoch() - LastSeen <
         std::chrono::days(1);
}

std::string whyKept(StringRef Directory) {
  if (profile::awaitsJob(Directory) && !profile::holdsProcesses(Directory))
    return "it awaits a batch job";
  const StringRef Ours[] = {format::ModulesDirectory, format::NameFile,
                            format::EventWarningFile, profile::RunRecordFile,
                            profile::SeriesFile,      config::ScriptFile,
                            OpenMpiOptionsFile};
  for (const std::string &Name : namesIn(Directory)) {
    std::string Path = profile::pathIn(Directory, Name);
    std::string Why;
    if (profile::isProcessFile(Name))
      Why = mayBeRunning(Path) ? "its program may still be running" : "";
    else if (startsAsOneOf(Name, "repeat- run- ranks-") &&
             sys::fs::is_directory(Path))
      Why = StringRef(Name).starts_with("ranks-") ? "" : whyKept(Path);
    else if (!is_contained(Ours, Name))
      Why = "it holds " + printable(Name) + ", which may be your own";
    if (!Why.empty())
      return Why;
  }
  return "";
}

} // namespace

std::vector<OldProfile> oldProfilesIn(StringRef Parent, size_t Keep) {
  std::map<std::string, std::vector<std::pair<uint64_t, std::string>>>
      ByProgram;
  for (const std::string &Name : namesIn(Parent)) {
    std::string Path = profile::pathIn(Parent, Name);
    if (std::string Program = programOf(Name);
        !Program.empty() && !sys::fs::is_symlink_file(Path))
      if (std::optional<uint64_t> StartNs = profile::lastStartNs(Path))
        ByProgram[Program].emplace_back(*StartNs, Path);
  }
  std::vector<OldProfile> Old;
  for (auto &Runs : make_second_range(ByProgram)) {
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
