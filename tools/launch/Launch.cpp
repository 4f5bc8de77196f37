//===- Launch.cpp - Profiling any command ---------------------------------===//

#include "tools/launch/Launch.h"
#include "runtime/Format.h"
#include "tools/launch/Dataset.h"
#include "tools/profile/DebugFile.h"
#include "tools/profile/Launchers.h"
#include "tools/support/Errors.h"
#include "tools/support/Files.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace loopreport::launch {
namespace {

using config::Invocation;
using profile::RunRecord;

/// Why the runtime did not get into a program.
std::string whyNoProfile(const std::string &Word) {
  std::string Program = findProgram(Word);
  ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Program);
  if (Mode && (*Mode & (sys::fs::set_uid_on_exe | sys::fs::set_gid_on_exe)))
    return Word + " is setuid or setgid, so it ignores preloaded libraries; "
                  "run a copy without those bits";

  if (auto File =
          expectedToOptional(object::ObjectFile::createObjectFile(Program))) {
    const auto *Elf = dyn_cast<object::ELF64LEObjectFile>(File->getBinary());
    if (!Elf || Elf->getArch() != Triple(sys::getProcessTriple()).getArch())
      return Word + " is a program for another kind of machine";
    auto Segments = expectedToOptional(Elf->getELFFile().program_headers());
    if (Segments && none_of(*Segments, [](const auto &Segment) {
          return Segment.p_type == ELF::PT_INTERP;
        }))
      return Word +
             " is statically linked, so the runtime cannot be preloaded; "
             "link it dynamically, or with "
             "$(loopreport flags --spell-out link)";
  }
  return "the runtime did not start in " + Word +
         "; it needs a program that loads, uses glibc 2.35 or later and gains "
         "no privileges";
}

std::string nameOf(const Request &Request) {
  return Request.Name.empty() && Request.Config ? Request.Config->Name
                                                : Request.Name;
}

std::string stemOf(const Request &Request) {
  if (std::string Name = nameOf(Request); !Name.empty())
    return Name;
  if (!Request.Command.empty())
    return sys::path::filename(Request.Command.front()).str();
  const config::Config &Given = *Request.Config;
  return (Given.Binary.empty() ? sys::path::stem(Given.Path)
                               : sys::path::filename(Given.Binary))
      .str();
}

Expected<Invocation> planFor(const Request &Request,
                             const std::string &Profile) {
  Invocation Invocation;
  Invocation.Command = Invocation.Record.Command = Request.Command;
  if (Request.Config) {
    std::string Self = sys::fs::getMainExecutable("loopreport", nullptr);
    config::Surroundings Around = {Request.Command,
                                   Profile,
                                   {Self, "run", "--join", Profile, "--"},
                                   Request.Repeated,
                                   Request.Varied};
    if (Error Failure =
            config::plan(*Request.Config, Around).moveInto(Invocation))
      return Failure;
  }
  Invocation.Record.Inherited = performanceVariables();
  if (Request.Counters)
    Invocation.Record.Set["LOOPREPORT_COUNTERS"] = *Request.Counters;
  if (Request.Frequency)
    Invocation.Record.Set["LOOPREPORT_FREQUENCY"] = utostr(*Request.Frequency);
  return Invocation;
}

Error store(const RunRecord &Record, ProfileDirectory &Directory) {
  std::string Bytes = profile::encode(Record);
  if (Error Failure = profile::parseRunRecord(Bytes).takeError())
    return withContext("cannot record the command and its config: ",
                       std::move(Failure));
  return Directory.write(profile::RunRecordFile, Bytes);
}

/// What one process does for the whole run.
Error describe(const Request &Request, const Invocation &Invocation,
               ProfileDirectory &Directory) {
  if (std::string Name = nameOf(Request); !Name.empty())
    if (Error Failure = Directory.write(format::NameFile, Name + "\n"))
      return Failure;
  if (!Invocation.Unused.empty())
    Request.Tell(Request.Config->Path +
                 ": no effect on this run: " + join(Invocation.Unused, ", "));
  return store(Invocation.Record, Directory);
}

Error makeWorkingDirectory(const RunRecord &Record) {
  const std::string &Path = Record.WorkingDirectory;
  if (Path.empty())
    return Error::success();
  return cannot("make the run_directory " + Path,
                sys::fs::create_directories(Path, true, sys::fs::all_all));
}

Variables profilingVariables(const Request &Request, const RunRecord &Record,
                             const ProfileDirectory &Directory) {
  Variables Set = Record.Set;
  preload(Request.Runtime, Set);
  Set["LOOPREPORT_OUTPUT"] = absolutePath(Directory.path());
  return Set;
}

/// In a batch job, whose profile says how to run.
Error joinJob(const Request &Request) {
  ProfileDirectory Directory = ProfileDirectory::existing(Request.Directory);
  Expected<RunRecord> Record = profile::readRunRecord(Request.Directory);
  if (!Record)
    return withContext(
        "", Record.takeError(),
        "; a job's profile must be on a file system that all nodes share");
  Variables Set = profilingVariables(Request, *Record, Directory);
  std::optional<Rank> Own = ownRank();
  if (!Own || Own->Number == 0) {
    // The job's variables are not those that it was submitted with.
    Record->Inherited = performanceVariables();
    if (Error Failure = store(*Record, Directory))
      Request.Tell(toString(std::move(Failure)));
  }
  if (!Own)
    if (Error Failure = forward(Set, Request.Command, Directory))
      Request.Tell(toString(std::move(Failure)));
  return replaceWith(Request.Command, Set, Record->WorkingDirectory);
}

/// Under the user's own launcher.
Error runAsRank(const Request &Request, const Rank &Own) {
  if (Request.Directory.empty() && !Own.Named)
    return createStringError("this launcher does not name its job, so its "
                             "ranks need -o to share a profile");
  if (Request.Config && !Request.Config->Dataset.empty())
    return Request.Config->fault("dataset",
                                 "each rank would prepare it; put `loopreport "
                                 "run` first, and the launcher in mpi_command");
  Expected<Invocation> Invocation = planFor(Request, "");
  if (!Invocation)
    return Invocation.takeError();
  if (Error Failure = makeWorkingDirectory(Invocation->Record))
    return Failure;
  Expected<ProfileDirectory> Directory =
      ProfileDirectory::shared(Request.Directory, Own.Job, Own.Number);
  if (!Directory)
    return Directory.takeError();
  if (Own.Number == 0) {
    if (Error Failure = describe(Request, *Invocation, *Directory))
      return Failure;
    Request.Tell("to view the profile, once the job has ended: " +
                 reportCommand(Directory->path()));
  }
  return replaceWith(
      Invocation->Command,
      profilingVariables(Request, Invocation->Record, *Directory),
      Invocation->Record.WorkingDirectory);
}

Expected<Ending> runIn(ProfileDirectory &Directory, const Request &Request,
                       Invocation &Invocation) {
  if (Error Failure =
          planFor(Request, absolutePath(Directory.path())).moveInto(Invocation))
    return Failure;
  RunRecord &Record = Invocation.Record;
  // It stays so if this process is killed.
  Record.CutShort = !Record.Submitted;
  if (Invocation.Dataset)
    if (Error Failure =
            stage(*Invocation.Dataset, absolutePath(Directory.path())))
      return Failure;
  if (Error Failure = makeWorkingDirectory(Record))
    return Failure;
  if (Error Failure = describe(Request, Invocation, Directory))
    return Failure;

  if (Record.Submitted) {
    if (Error Failure = Directory.write(config::ScriptFile, Invocation.Script,
                                        /*Executable=*/true))
      return Failure;
    return execute(Invocation.Command, Record.Set, Record.WorkingDirectory);
  }
  Variables Set = profilingVariables(Request, Record, Directory);
  if (Error Failure = forward(Set, Invocation.Command, Directory))
    return Failure;
  return execute(Invocation.Command, Set, Record.WorkingDirectory);
}

/// Stores debug files, and warns of what the profile lacks.
void finish(const Request &Request, StringRef Directory) {
  Expected<profile::Profile> Written = profile::read(Directory);
  if (!Written)
    return Request.Warn(Written.takeError());
  Request.Warn(profile::storeDebugFiles(*Written, Request.DebugDirs));
  // Launchers stay in a profile only if it holds nothing else.
  if (any_of(Written->Modules, [](const profile::Module &Module) {
        return profile::startsRanks(Module.Path);
      }))
    Request.Warn(createStringError(
        "the profile holds the launcher and no rank; if ranks ran, put "
        "`loopreport run` after the launcher"));
  for (const profile::Area &Library : Written->Record.ExternalLibraries)
    if (none_of(Written->Modules, [&](const profile::Module &Module) {
          return profile::matchesModule(Library.Pattern, Module.Path);
        }))
      Request.Warn(createStringError("external_libraries: no process loaded " +
                                     Library.Pattern));
}

} // namespace

std::string reportCommand(StringRef Directory) {
  return commandLine(
      {"loopreport", "report",
       (Directory.starts_with("-") ? "./" : "") + Directory.str()});
}

Error check(const Request &Request) { return planFor(Request, "").takeError(); }

Expected<ProfileDirectory> makeDirectory(const Request &Request) {
  return Request.Directory.empty() ? ProfileDirectory::fresh(stemOf(Request))
                                   : ProfileDirectory::at(Request.Directory);
}

std::optional<Rank> rankFor(const Request &Request) {
  // A task of a Slurm step may start a job itself.
  bool StartsJob = Request.Config && !(Request.Config->MpiCommand.empty() &&
                                       Request.Config->BatchScript.empty());
  StartsJob |=
      !Request.Command.empty() && profile::startsRanks(Request.Command[0]);
  return StartsJob ? std::nullopt : ownRank();
}

Expected<Profiled> profileCommand(const Request &Request) {
  if (Request.Joins)
    return joinJob(Request);
  if (std::optional<Rank> Own = rankFor(Request))
    return runAsRank(Request, *Own);

  Expected<ProfileDirectory> Directory = makeDirectory(Request);
  if (!Directory)
    return Directory.takeError();
  Invocation Invocation;
  Profiled Result;
  if (Error Failure =
          runIn(*Directory, Request, Invocation).moveInto(Result.Ended)) {
    // The profile was empty, and no program has written to this copy.
    std::ignore = sys::fs::remove_directories(Directory->path() + "/" +
                                              config::DatasetDirectory);
    Directory->discard();
    return Failure;
  }

  bool Submitted = Invocation.Record.Submitted;
  if (!profile::holdsProcesses(Directory->path())) {
    // A job outlives a submitter that is killed.
    Result.Pending = Submitted && (!Result.Ended.Status || Result.Ended.Signal);
    if (Result.Pending) {
      Result.Directory = Directory->path();
      return Result;
    }
    Directory->discard();
    Request.Warn(createStringError(
        "no profile was written: " +
        (Submitted ? "batch_command failed"
                   : whyNoProfile(Invocation.Command.front()))));
    return Result;
  }
  Result.Directory = Directory->path();
  if (!Submitted && !Result.Ended.Signal) {
    Invocation.Record.CutShort = false;
    if (Result.Ended.Status)
      Invocation.Record.Failure = Result.Ended.Status;
    Request.Warn(store(Invocation.Record, *Directory));
  }
  // This comes last, since reading the profile may run out of memory.
  finish(Request, Result.Directory);
  return Result;
}

} // namespace loopreport::launch
