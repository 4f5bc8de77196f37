//===- Run.cpp - loopreport run -------------------------------------------===//
//
// Runs a command with the runtime preloaded, and ends with one line:
//
//   loopreport: to view the profile: loopreport report out
//
//===----------------------------------------------------------------------===//

#include "runtime/ExplainFormat.h"
#include "tools/cli/Options.h"
#include "tools/explain/Examiner.h"
#include "tools/launch/Series.h"
#include "tools/pipeline/KeepSources.h"
#include "tools/profile/Profile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <csignal>
#include <cstring>
#include <random>
#include <unistd.h>

using namespace llvm;

namespace loopreport::cli {
namespace {

constexpr Syntax RunSyntax = {
    .Command = "run",
    .Usage = R"(Usage: loopreport run [OPTIONS] [--] COMMAND...
       loopreport run --config FILE [OPTIONS] [-- COMMAND...]

Runs a command and profiles all of its processes, whether they were built with the plugin or not.
Exits with the command's status: 128 + the signal if it was killed, 127 if it was not found, and
126 if it could not be started.
)",
    .Examples = R"(Examples:
  gcc -O3 -march=native -g app.c -o app
  loopreport run -- ./app 512 && loopreport     the hot loops of that run
  loopreport run --explain -- ./app             also find why each is slow
  loopreport run -o out --name gcc -- ./app     a named profile in out/
  loopreport run -- mpirun -n 4 ./app           all ranks in one profile
  loopreport run --repeat 10 -- ./app           each loop's median and spread
  loopreport run --config app.yml               as a file says, or as a batch job
)"};

/// The runtime's limit.
constexpr uint32_t MaxFrequency = 1'000'000;
constexpr uint64_t DefaultRepetitions = 10;

Expected<launch::Request> parseRequest(const po::variables_map &Values,
                                       Arguments Command) {
  for (const char *Option : {"output", "name", "counters", "config", "join"})
    if (Values.count(Option) && word(Values, Option).empty())
      return createStringError(Twine("--") + Option + " cannot be empty");
  if (Command.empty() && !Values.count("config"))
    return createStringError("name a command to run, as in `loopreport run -- "
                             "./app`; see `loopreport run --help`");

  launch::Request Request;
  Request.Command = Command;
  Request.Directory = word(Values, "output");
  Request.Name = word(Values, "name");
  Request.Tell = complain;
  if (Values.count("join")) {
    if (Values.size() > 1)
      return createStringError("--join takes no other option");
    Request.Joins = true;
    Request.Directory = word(Values, "join");
  }
  if (Values.count("config"))
    if (Error Failure =
            config::read(word(Values, "config")).moveInto(Request.Config))
      return Failure;
  if (Request.Name.size() > profile::MaxNameSize)
    return createStringError("--name takes at most " +
                             Twine(profile::MaxNameSize) + " bytes");
  if (Values.count("counters"))
    Request.Counters = word(Values, "counters");
  if (Values.count("frequency") &&
      (!to_integer(word(Values, "frequency"), Request.Frequency.emplace(),
                   10) ||
       Request.Frequency > MaxFrequency))
    return createStringError(
        formatv("--frequency takes a whole number from 0 to {0}, not '{1}'",
                MaxFrequency, word(Values, "frequency")));
  Request.DebugDirs = words(Values, "debug-dir");
  for (const std::string &Directory : Request.DebugDirs)
    if (!sys::fs::is_directory(Directory))
      return createStringError("--debug-dir takes a directory, not '" +
                               Directory + "'");
  if (Error Failure =
          findInstalled("libloopreport_rt.so").moveInto(Request.Runtime))
    return Failure;
  return Request;
}

Expected<uint64_t> parseRepeats(const po::variables_map &Values,
                                const std::optional<config::Config> &Given) {
  if (!Values.count("repeat")) {
    if (!Values.count("stability"))
      return 1;
    return Given && Given->Repetitions ? *Given->Repetitions
                                       : DefaultRepetitions;
  }
  std::string Typed = word(Values, "repeat");
  uint64_t Repeats = 0;
  if (!to_integer(Typed, Repeats, 10) || !Repeats ||
      Repeats > profile::MaxMembers)
    return createStringError(
        formatv("--repeat takes a whole number from 1 to {0}, not '{1}'",
                profile::MaxMembers, Typed));
  return Repeats;
}

/// The ranks under a user's launcher share the examiner that the first starts.
Error startExaminer(const launch::Request &Request, uint64_t Repeats) {
  if (Repeats > 1)
    return createStringError(
        "--explain pauses the program, so it cannot be "
        "timed by --repeat or --stability; run them apart");
  if (Request.Frequency == 0U)
    return createStringError(
        "--explain needs samples, so --frequency cannot be 0");
  if (Request.Config && !Request.Config->BatchScript.empty())
    return createStringError("--explain cannot follow a batch job; put "
                             "`loopreport run --explain` in the job's script");
  std::optional<launch::Rank> Rank = launch::rankFor(Request);
  std::string Name =
      formatv("loopreport-{0}-{1}", getuid(),
              Rank ? Rank->Job : utohexstr(std::random_device()()));
  setenv(format::ExaminerVariable, Name.c_str(), /*replace=*/1);
  return Rank && Rank->Number != 0
             ? Error::success()
             : explain::startExaminer(Name, findInstalled, complain);
}

void printOutcome(const launch::Profiled &Result,
                  ArrayRef<std::string> Warnings) {
  // A reader that has gone must not replace the command's status with SIGPIPE.
  std::signal(SIGPIPE, SIG_IGN);
  for_each(Warnings, complain);
  std::string Fate;
  if (int Signal = Result.Ended.Signal)
    Fate = formatv("the command was killed by signal {0} ({1}); ", Signal,
                   strsignal(Signal));
  if (!Result.Directory.empty())
    complain(Fate + "to view the profile" +
             (Result.Pending ? ", once the job has run: " : ": ") +
             launch::reportCommand(Result.Directory));
  errs().clear_error();
}

Error runCommand(const po::variables_map &Values, Arguments Command) {
  Expected<launch::Request> Request = parseRequest(Values, Command);
  if (!Request)
    return Request.takeError();
  Expected<uint64_t> Repeats = parseRepeats(Values, Request->Config);
  if (!Repeats)
    return Repeats.takeError();
  // Each is printed once, after all that the command prints.
  std::vector<std::string> Warnings;
  Request->Warn = [&](Error Warning) {
    handleAllErrors(std::move(Warning), [&](const ErrorInfoBase &Info) {
      if (!is_contained(Warnings, Info.message()))
        Warnings.push_back(Info.message());
    });
  };
  if (Values.count("explain"))
    if (Error Failure = startExaminer(*Request, *Repeats))
      return Failure;
  Expected<launch::Profiled> Result = launch::profileSeries(*Request, *Repeats);
  if (!Result)
    return handleErrors(Result.takeError(),
                        [](const launch::StartError &Failure) {
                          complain(Failure.message());
                          return make_error<ExitStatus>(Failure.status());
                        });
  if (!Result->Directory.empty() && !Result->Pending && !Request->Joins)
    pipeline::keepSources(Result->Directory);
  printOutcome(*Result, Warnings);
  return make_error<ExitStatus>(Result->Ended.Status);
}

} // namespace

Error run(Arguments Words) {
  po::options_description Options("Options", HelpColumns);
  auto Add = Options.add_options();
  Add("output,o", takes("PROFILE"),
      "an empty or new directory; by default, one under ./loopreport-data/");
  Add("config", takes("FILE"),
      "what to run and how: YAML or JSON, with MAQAO ONE View's keys");
  Add("name", takes("NAME"), "what reports call the run");
  Add("explain", "also trace the hot loops, to find why they are slow; takes "
                 "up to twice the time, plus 3 s");
  Add("repeat", takes("N"),
      "run it N times, for the spread of each time and closer comparisons");
  Add("stability", "the same, with the config's repetitions, or 10");
  Add("frequency", takes("HZ"),
      "samples a second per thread; 0 turns sampling off");
  Add("counters", takes("LIST"),
      "PAPI events, comma-separated; `loopreport counters` lists them");
  Add("debug-dir", takesEach("DIR"),
      "also look for separate debug files in DIR; may be repeated");
  Add("join", takes("PROFILE"),
      "add to a batch job's profile; this is what <run_command> stands for");
  std::pair<Arguments, Arguments> Parts =
      splitCommand(Words, {"--stability", "--explain"});
  return withOptions(RunSyntax, Options, Parts.first,
                     [&](const po::variables_map &Values) {
                       return runCommand(Values, Parts.second);
                     });
}

} // namespace loopreport::cli
