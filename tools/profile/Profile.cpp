//===- Profile.cpp - A profile directory, read into memory ----------------===//

#include "tools/profile/Profile.h"
#include "tools/profile/Chunks.h"
#include "tools/profile/Folder.h"
#include "tools/profile/Launchers.h"
#include "tools/profile/ProcessFile.h"
#include "tools/profile/StoredModule.h"
#include "tools/support/Errors.h"
#include "tools/support/Files.h"
#include "tools/support/OutOfMemory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;

namespace loopreport::profile {
namespace {

constexpr StringLiteral HowToProfile =
    "build a program with $(loopreport flags) and run it";

std::optional<std::string> newestUnder(StringRef Parent) {
  std::optional<std::string> Newest;
  std::optional<uint64_t> NewestNs;
  for (StringRef Name : namesIn(Parent)) {
    std::string Path = pathIn(Parent, Name);
    if (std::optional<uint64_t> Ns = lastStartNs(Path); Ns > NewestNs) {
      Newest = Path;
      NewestNs = Ns;
    }
  }
  return Newest;
}

Error explainEmptyDirectory(StringRef Directory) {
  if (awaitsJob(Directory))
    return createStringError(
        Directory + " awaits a batch job, which has not started the program; "
                    "see the queue, or the job's output");
  std::optional<std::string> Inside = newestUnder(Directory);
  if (!Inside)
    Inside = newestUnder(pathIn(Directory, format::DefaultParentDirectory));
  if (Inside)
    return createStringError(
        Directory + " is not a profile, but holds some; the newest is " +
        *Inside);
  return createStringError("no profile in " + Directory + "; " + HowToProfile);
}

/// The files that Path stands for: a profile's, or one of them alone.
Expected<std::vector<std::string>> findProcessFiles(StringRef Path,
                                                    std::string &Directory) {
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(Path, Status))
    return createStringError("cannot open the profile " + Path + ": " +
                             Code.message() + "; check the path, or " +
                             HowToProfile);
  if (!sys::fs::is_directory(Status)) {
    if (!isProcessFile(Path))
      return createStringError(
          Path + " is a file, not a profile; name the directory that a run "
                 "wrote, by default under ./loopreport-data/");
    StringRef Parent = sys::path::parent_path(Path);
    Directory = Parent.empty() ? "." : Parent;
    return std::vector{Path.str()};
  }

  Directory = Path;
  std::error_code Code;
  std::vector<std::string> Paths = processFilesIn(Path, &Code);
  if (Code)
    return createStringError("cannot open the profile " + Path + ": " +
                             Code.message() + "; check its permissions");
  if (Paths.empty())
    return explainEmptyDirectory(Path);
  return Paths;
}

uint64_t sumOfThreadsNs(const Process &Owner) {
  uint64_t Ns = 0;
  for (const Thread &Thread : Owner.Threads)
    Ns += Thread.CpuNs;
  return Ns;
}

/// An exec starts a new file but keeps the process's CPU clock. The earlier
/// file ended there, and its time must not count again in the later one.
void joinAcrossExec(MutableArrayRef<ProcessFile> Files) {
  struct Earlier {
    Process *Contents = nullptr;
    uint64_t CountedNs = 0;
  };
  std::map<std::tuple<std::string, uint64_t, uint64_t>, Earlier> Chains;
  for (ProcessFile &File : Files) {
    Process &Next = File.Contents;
    if (File.Header.BirthTicks == 0)
      continue;
    Earlier &Last = Chains[{Next.Host, Next.Pid, File.Header.BirthTicks}];
    if (Last.Contents && !Last.Contents->Complete && !File.Header.Forked &&
        (Next.ClockRefused ||
         File.Header.StartCpuNs >= Last.CountedNs + Last.Contents->CpuNs)) {
      Last.Contents->Complete = true;
      Last.Contents->WallNs = Next.StartNs - Last.Contents->StartNs;
      Last.Contents->CpuNs = File.Header.StartCpuNs - Last.CountedNs;
      Last = {&Next, File.Header.StartCpuNs};
      Next.CpuNs =
          std::max(File.Header.CpuNs - Last.CountedNs, sumOfThreadsNs(Next));
    } else {
      Last = {&Next, 0};
    }
  }
}

/// Comes after joinAcrossExec, which needs the clocks whole.
void narrowToRegions(std::vector<ProcessFile> &Files) {
  for (ProcessFile &File : Files) {
    if (!File.Region)
      continue;
    Process &Narrowed = File.Contents;
    Narrowed.StartNs += File.Region->OpenedNs;
    Narrowed.WallNs = File.Region->WallNs;
    Narrowed.CpuNs = std::max(File.Region->CpuNs, sumOfThreadsNs(Narrowed));
  }
  sort(Files, [](const ProcessFile &A, const ProcessFile &B) {
    return std::tie(A.Contents.StartNs, A.Header.Pid) <
           std::tie(B.Contents.StartNs, B.Header.Pid);
  });
}

/// A sum over the other processes would be partial, so no time is kept.
void forgetTimes(Process &Untimed) {
  Untimed.ClockRefused = true;
  Untimed.WallNs = Untimed.CpuNs = Untimed.ClockHz = Untimed.Frequency = 0;
  if (!Untimed.Events.empty())
    Untimed.EventProblems.emplace_back("they are read with the CPU clock");
  for (Thread &Worker : Untimed.Threads) {
    Worker.CpuNs = Worker.DroppedNs = 0;
    Worker.Frames.clear();
    Worker.Stacks.clear();
    Worker.Events.clear();
    Worker.AliveNs = Worker.Moves = std::nullopt;
    Worker.Ticks.reset();
  }
}

/// A child that forked only to exec another program, or to `_exit`, would
/// otherwise mark the whole run as incomplete.
bool isIdleChild(const ProcessFile &File) {
  auto DidNothing = [](const Thread &Thread) {
    return Thread.Stacks.empty() && Thread.DroppedNs == 0 &&
           all_of(Thread.Counters, [](const CounterBlock &Block) {
             return all_of(Block.Values, [](uint64_t V) { return V == 0; });
           });
  };
  const Process &Child = File.Contents;
  return File.Header.Forked && !Child.Complete && !Child.CountsLost &&
         all_of(Child.Threads, DidNothing);
}

/// Debian's /bin/sh always ends by `_exit`, which looks like being killed.
bool isShellThatNeverExits(const ProcessFile &File) {
  constexpr StringLiteral Shells[] = {"dash", "ash", "busybox"};
  return is_contained(Shells, sys::path::filename(File.Program));
}

/// Gathers processes into a profile, listing each module once.
class Assembler {
public:
  explicit Assembler(Profile &Out) : Out(Out) {}

  void add(ProcessFile &File) {
    Process &New = Out.Processes.emplace_back(std::move(File.Contents));
    std::vector<uint32_t> Indices;
    Indices.reserve(File.Modules.size());
    for (const RecordedModule &Recorded : File.Modules)
      Indices.push_back(indexOf(Recorded));
    New.Modules = Indices;
    sort(New.Modules);
    New.Modules.erase(llvm::unique(New.Modules), New.Modules.end());

    for (Thread &Thread : New.Threads) {
      for (CounterBlock &Block : Thread.Counters)
        Block.Module = Indices[Block.Module];
      for (Frame &Site : Thread.Frames)
        if (Site.Module)
          Site.Module = Indices[*Site.Module];
    }
    for (Trace &Traced : New.Traces)
      Traced.forEachModule([&](uint32_t &Module) {
        if (Module != Trace::InNoModule)
          Module = Indices[Module];
      });
  }

private:
  uint32_t indexOf(const RecordedModule &Recorded) {
    auto [Entry, IsNew] = ByName.try_emplace(Recorded.Name, Out.Modules.size());
    if (IsNew)
      addModule(Recorded);
    // Of several copies of one build, the oldest is nearest to its compilation.
    uint64_t &Ns = Out.Modules[Entry->second].ModifiedNs;
    if (Recorded.ModifiedNs != 0 && (Ns == 0 || Recorded.ModifiedNs < Ns))
      Ns = Recorded.ModifiedNs;
    return Entry->second;
  }

  void addModule(const RecordedModule &Recorded) {
    Module &New = Out.Modules.emplace_back();
    New.Path = Recorded.Path;
    New.External = any_of(Out.Record.ExternalLibraries, [&](const Area &Area) {
      return matchesModule(Area.Pattern, New.Path);
    });
    if (Recorded.HasBuildId)
      New.BuildId = Recorded.Name;
    std::string Copy =
        pathIn(pathIn(Out.Directory, format::ModulesDirectory), Recorded.Name);
    if (isIntact(Copy, New.Path))
      New.StoredCopy = Copy;
    Copy += format::DebugFileSuffix;
    if (sys::fs::exists(Copy) &&
        isIntact(Copy, "the debug file of " + New.Path))
      New.StoredDebugFile = Copy;
  }

  bool isIntact(const std::string &Copy, const std::string &Original) {
    Error Failure = checkStoredModule(Copy);
    if (!Failure)
      return true;
    Out.Damage.push_back(Copy + ": the copy of " + Original + " " +
                         toString(std::move(Failure)) +
                         "; copy the profile again or rerun the program");
    return false;
  }

  Profile &Out;
  StringMap<uint32_t> ByName;
};

} // namespace

Expected<Profile> read(StringRef Directory) {
  Profile Result;
  auto Paths = findProcessFiles(Directory, Result.Directory);
  if (!Paths)
    return Paths.takeError();

  std::vector<ProcessFile> Files;
  for (const std::string &Path : *Paths) {
    if (Expected<ProcessFile> File = readProcessFile(Path))
      Files.push_back(std::move(*File));
    else
      Result.Damage.push_back(Path + ": " + toString(File.takeError()));
  }
  if (Files.empty()) {
    std::string Message = Result.Damage.front();
    if (Paths->size() > 1)
      Message +=
          " (none of the " + utostr(Paths->size()) + " processes can be read)";
    return createStringError(Message);
  }

  sort(Files, [](const ProcessFile &A, const ProcessFile &B) {
    return std::tie(A.Header.StartNs, A.Header.Pid) <
           std::tie(B.Header.StartNs, B.Header.Pid);
  });
  if (!all_of(Files, isIdleChild))
    erase_if(Files, isIdleChild);
  joinAcrossExec(Files);
  dropLaunchers(Files);
  narrowToRegions(Files);
  if (any_of(Files, [](const ProcessFile &File) {
        return File.Contents.ClockRefused;
      }))
    for (ProcessFile &File : Files)
      forgetTimes(File.Contents);
  if (!all_of(Files, isShellThatNeverExits))
    for (ProcessFile &File : make_filter_range(Files, isShellThatNeverExits))
      File.Contents.Complete = true;
  if (auto Name = expectedToOptional(
          readBytes(pathIn(Result.Directory, format::NameFile), MaxNameSize)))
    Result.Name = (*Name)->getBuffer().rtrim('\n');
  if (sys::fs::exists(pathIn(Result.Directory, RunRecordFile)))
    if (Error Failure = readRunRecord(Result.Directory).moveInto(Result.Record))
      Result.Damage.push_back(toString(std::move(Failure)) +
                              "; copy the profile again or rerun the program");
  Assembler Processes(Result);
  for (ProcessFile &File : Files)
    Processes.add(File);
  return Result;
}

bool holdsProcesses(StringRef Directory) {
  return !processFilesIn(Directory).empty();
}

Expected<RunRecord> readRunRecord(StringRef Directory) {
  std::string Path = pathIn(Directory, RunRecordFile);
  auto Buffer = readBytes(Path, MaxRunRecordSize + 1);
  Expected<RunRecord> Record =
      Buffer ? parseRunRecord((*Buffer)->getBuffer()) : Buffer.takeError();
  if (!Record)
    return withContext(Path + ": ", Record.takeError());
  return Record;
}

Expected<std::optional<Series>> readSeries(StringRef Directory) {
  std::string Path = pathIn(Directory, SeriesFile);
  if (!sys::fs::exists(Path))
    return std::nullopt;
  constexpr uint64_t MostBytes = 4096;
  auto Buffer = readBytes(Path, MostBytes);
  Expected<Series> Read =
      Buffer ? parseSeries((*Buffer)->getBuffer()) : Buffer.takeError();
  if (!Read)
    return withContext(Path + ": ", Read.takeError(),
                       "; each directory beside it opens by itself");
  return *Read;
}

Expected<std::string> findNewest() {
  if (auto Newest = newestUnder(format::DefaultParentDirectory))
    return *Newest;
  return createStringError("no profile under ./loopreport-data/; " +
                           HowToProfile + ", or name a profile's directory");
}

} // namespace loopreport::profile
