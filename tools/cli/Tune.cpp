//===- Tune.cpp - loopreport tune -----------------------------------------===//

#include "tools/cli/Choices.h"
#include "tools/cli/Sharing.h"
#include "tools/support/Compilers.h"
#include "tools/support/Errors.h"
#include "tools/support/Files.h"
#include "tools/support/Patterns.h"
#include "tools/support/Strings.h"
#include "tools/tune/Patch.h"
#include "tools/tune/Search.h"
#include "tools/tune/UserPatch.h"
#include "tools/views/Views.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <csignal>

using namespace llvm;
using namespace loopreport::tune;
using loopreport::launch::Pool;

namespace loopreport::cli {
namespace {

constexpr Syntax TuneSyntax = {
    .Command = "tune",
    .Usage =
        R"(Usage: loopreport tune --build 'CMD {flags}' [OPTIONS] -- COMMAND...

Profiles COMMAND, rebuilds it with its hot nests rewritten and with the flags and loop pragmas that
its findings suggest, and measures each against the untouched build. A change that alters the result
is never recommended, and no source is modified. The build must compile everything anew, with {flags}
after its own.
)",
    .Examples = R"(Examples:
  loopreport tune --build 'clang-19 -O2 {flags} app.c -o app -lm' -- ./app 512
  loopreport tune --build 'make -B CC={cc} CFLAGS="-O2 {flags}"' --cc clang-19,gcc -- ./app
  loopreport tune --build '...' --tolerance 1e-6 --ignore '^Elapsed' --patch -- ./app > tune.patch
  loopreport tune --build '...' --loops 0 --try-patch mine.diff -- ./app
)"};

constexpr double DefaultBudgetSeconds = 300;
constexpr double DefaultLoops = 5;

/// Leaves Into alone if Option was not given.
Error parseAmount(const po::variables_map &Values, const char *Option,
                  StringRef What, double Most, double &Into) {
  std::string Typed = word(Values, Option);
  StringRef Digits = Typed;
  if (What.starts_with("seconds"))
    Digits.consume_back("s");
  if (!Values.count(Option) ||
      (!Digits.getAsDouble(Into) && Into >= 0 && Into <= Most))
    return Error::success();
  return createStringError(Twine("--") + Option + " takes " + What + ", not '" +
                           Typed + "'");
}

/// The compilers on the PATH, for the language that the build seems to be of.
Words usualCompilers(const std::string &Build) {
  Words All = {preferredClang(), "gcc", "icx"};
  if (holdsPattern(R"(\.(cpp|cc|cxx|C)\b|CXX)", Build))
    All = {preferredClang("clang++"), "g++", "icpx"};
  else if (holdsPattern(R"(\.[fF](90|95|03|08)?\b|\bFC=|Fortran)", Build))
    All = {"gfortran", "flang-22", "ifx"};
  erase_if(All, [](const std::string &Compiler) {
    return launch::findProgram(Compiler).empty();
  });
  return All;
}

Error parseCompilers(const po::variables_map &Values, Request &Request) {
  for (StringRef List : words(Values, "cc"))
    for (StringRef Part : split(List, ','))
      if (!Part.trim().empty())
        Request.Compilers.emplace_back(Part.trim());
  if (!StringRef(Request.Build).contains("{cc}"))
    return Values.count("cc") ? createStringError("--cc needs {cc} in --build")
                              : Error::success();
  if (Request.Compilers.empty())
    Request.Compilers = usualCompilers(Request.Build);
  return Request.Compilers.empty()
             ? createStringError("name the compilers for {cc} with --cc")
             : Error::success();
}

Error parseChecks(const po::variables_map &Values, Request &Request) {
  Request.Check = word(Values, "check");
  for (const char *Option : {"tolerance", "abs-tolerance", "ignore"})
    if (Values.count(Option) && Values.count("check"))
      return createStringError(Twine("--check takes the place of --") + Option +
                               "; give only one");
  if (Values.count("check") && Request.Check.empty())
    return createStringError("--check cannot be empty");
  Request.Results = words(Values, "result");
  Request.Allowed.Ignored = words(Values, "ignore");
  for (const std::string &Text : Request.Allowed.Ignored)
    if (Error Failure = checkPattern(Text))
      return withContext("--ignore: ", std::move(Failure));
  return joinErrors(
      parseAmount(Values, "tolerance", "a number from 0 to 1, such as 1e-6", 1,
                  Request.Allowed.Relative),
      parseAmount(Values, "abs-tolerance", "a number such as 1e-12", 1e300,
                  Request.Allowed.Absolute));
}

Error readPatches(const po::variables_map &Values, Request &Request) {
  for (const std::string &Path : words(Values, "try-patch")) {
    auto Bytes = MemoryBuffer::getFileAsStream(Path);
    if (!Bytes)
      return cannot("read " + Path, Bytes.getError());
    StringRef Text = (*Bytes)->getBuffer();
    if (Error Failure = splitDiff(Text).takeError())
      return withContext("--try-patch " + Path + ": ", std::move(Failure));
    Request.Patches.push_back({Path, Text.str()});
  }
  return Error::success();
}

Expected<Request> parseRequest(const po::variables_map &Values,
                               Arguments Command) {
  Request Request;
  Request.Build = word(Values, "build");
  Request.Command = Command;
  Request.Extra = words(Values, "try");
  if (!StringRef(Request.Build).contains("{flags}"))
    return createStringError("--build takes a command with {flags} in it, as "
                             "in --build 'cc -O2 {flags} app.c -o app'");
  if (Command.empty())
    return createStringError("name a command to run, as in `loopreport tune "
                             "--build '...' -- ./app`");
  Request.BudgetSeconds = DefaultBudgetSeconds;
  double Loops = DefaultLoops;
  if (Error Failure = joinErrors(
          joinErrors(parseAmount(Values, "budget", "seconds, such as 120", 1e7,
                                 Request.BudgetSeconds),
                     parseAmount(Values, "loops", "a number from 0 to 100", 100,
                                 Loops)),
          joinErrors(parseCompilers(Values, Request),
                     parseChecks(Values, Request))))
    return Failure;
  if (Error Failure = readPatches(Values, Request))
    return Failure;
  Request.MostLoops = Loops;
  return Request;
}

/// Gives the installation a path that needs no quotes, since {flags} may pass
/// through any number of shells.
Expected<std::string> linkLibrary(const std::string &Folder) {
  if (holdsPattern(R"([^\w/.+%-])", Folder))
    return createStringError("a build could not be given paths in " + Folder +
                             "; set TMPDIR to a folder with a plain name");
  Expected<std::string> Runtime = findInstalled("libloopreport_rt.so");
  if (!Runtime)
    return Runtime.takeError();
  std::string Link = Folder + "/lib";
  if (std::error_code Code =
          sys::fs::create_link(sys::path::parent_path(*Runtime), Link))
    return cannot("create " + Link, Code);
  return Link;
}

Redactor redactorFor(const Request &Request) {
  Redactor Secrets;
  for (const std::string &Text :
       {Request.Build, Request.Check, commandLine(Request.Command)})
    Secrets.addDefinitions(Text);
  for (const std::string &Flags :
       concat<const std::string>(Request.Extra, Request.Compilers))
    Secrets.addDefinitions(Flags);
  return Secrets;
}

Expected<TuneResult> searchIn(const std::string &Folder, const Request &Request,
                              Redactor &Secrets) {
  Pool Jobs;
  launch::Progress Screen;
  Context Ctx = {Jobs, Screen, Folder, Secrets};
  Expected<TuneResult> Result = search(Request, Ctx);
  if (!Pool::interruption())
    return Result;
  consumeError(Result.takeError());
  Screen.say("interrupted");
  return make_error<ExitStatus>(128 + Pool::interruption());
}

Error tuneCommand(const po::variables_map &Values, Arguments Command) {
  // If a reader such as `head` goes away, tune still restores the program and
  // writes its files. A handler, unlike SIG_IGN, is not inherited by commands.
  if (std::signal(SIGPIPE, [](int) {}) == SIG_IGN)
    std::signal(SIGPIPE, SIG_IGN);
  Request Request;
  std::vector<Choices> Outputs;
  if (Error Failure =
          joinErrors(parseRequest(Values, Command).moveInto(Request),
                     outputsFor(Values, "").moveInto(Outputs)))
    return Failure;
  bool Patches = Values.count("patch");
  if (Patches && any_of(Outputs, [](const Choices &Choices) {
        return Choices.Path == "-" && !Choices.As->isText();
      }))
    return createStringError(
        "--patch takes standard output; give the other format a file with -o");
  Expected<Scratch> Temporary = Scratch::create();
  if (!Temporary)
    return Temporary.takeError();
  if (Error Failure = linkLibrary(Temporary->path()).moveInto(Request.Library))
    return Failure;
  Redactor Secrets = redactorFor(Request);
  Expected<TuneResult> Result = searchIn(Temporary->path(), Request, Secrets);
  if (!Result)
    return Result.takeError();

  for (const std::string &Warning : Result->Warnings)
    complain("warning: " + Warning);
  // The other outputs are written even if one fails.
  Error Failure = Error::success();
  for (const Choices &Choices : Outputs) {
    auto Print = [&](raw_ostream &Out) {
      Choices.As->Tune(Out, Choices.As->Shared ? redacted(*Result, Secrets)
                                               : *Result);
    };
    if (Patches && Choices.Path == "-") {
      errs().enable_colors(false);
      Print(errs());
    } else {
      Failure = joinErrors(std::move(Failure), Choices.write(Print));
    }
  }
  if (!Patches)
    return Failure;
  Expected<std::string> Patch = patchOf(*Result, Temporary->path());
  return joinErrors(
      std::move(Failure),
      Patch ? writeOutput("-", [&](raw_ostream &Out) { Out << *Patch; })
            : Patch.takeError());
}

} // namespace

Error runTune(Arguments Typed) {
  po::options_description Options("Options", HelpColumns);
  auto Add = Options.add_options();
  Add("build", takes("CMD"),
      "builds the program, in a shell; {flags} and {cc} are filled in");
  Add("cc", takesEach("LIST"),
      "compilers for {cc}, of which the first is the untouched build's; by "
      "default Clang, GCC and Intel's");
  Add("budget", takes("SECONDS"), "for all builds and runs; by default 300");
  Add("loops", takes("N"),
      "choose trials for the N hottest loops; by default 5");
  Add("try", takesEach("FLAGS"),
      "also try these, as in --try=-ffast-math; may be repeated");
  Add("try-patch", takesEach("FILE"),
      "also try this unified diff of the sources; may be repeated");
  Add("tolerance", takes("X"),
      "let numbers in the result differ by this part of their size");
  Add("abs-tolerance", takes("X"), "or by this much");
  Add("ignore", takesEach("REGEX"),
      "leave out lines that match, such as timings; may be repeated");
  Add("result", takesEach("FILE"),
      "also compare this file; those in the working directory are found "
      "anyway");
  Add("check", takes("CMD"),
      "decide by this command's status instead; {expected} and {actual} are "
      "files of the two outputs");
  Add("patch", "print the rewritten nests and pragmas as a diff, and the text "
               "on standard error");
  Add("format", takes("FORMAT"),
      "text (the default), json, csv, markdown or html");
  Add("output,o", takesEach("FILE"),
      "write to FILE, whose extension sets the default format; may be "
      "repeated");
  std::pair<Arguments, Arguments> Parts = splitCommand(Typed, {"--patch"});
  return withOptions(TuneSyntax, Options, Parts.first,
                     [&](const po::variables_map &Values) {
                       return tuneCommand(Values, Parts.second);
                     });
}

} // namespace loopreport::cli
