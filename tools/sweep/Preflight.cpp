//===- Preflight.cpp - What this machine lacks for a sweep ----------------===//

#include "tools/sweep/Preflight.h"

#include "tools/support/Compilers.h"
#include "tools/support/Strings.h"
#include "tools/sweep/Build.h"
#include "tools/sweep/Launch.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;

namespace loopreport::sweep {
namespace {

std::string setting(const Twine &Text) {
  return "--set " + commandLine(Text.str());
}

/// A compiler is run from the kernel's folder, and may follow a launcher.
bool isThere(StringRef Compiler, const Spec &Spec) {
  Words Command = splitWords(Compiler);
  if (Command.empty())
    return false;
  StringRef First = Command.front();
  // Only the shell can tell what those stand for.
  return First.starts_with("$") || First.starts_with("~") ||
         !launch::findProgram(First.contains('/') ? inFolder(Spec, First)
                                                  : First.str())
              .empty();
}

/// The same family without its version, or failing that any compiler.
std::string standInFor(StringRef Compiler, const Spec &Spec) {
  StringRef Family = sys::path::filename(Compiler).rtrim("0123456789.-");
  std::string Ours = preferredClang();
  for (StringRef Text : {Family, Family == "clang" ? StringRef(Ours) : "gcc",
                         StringRef(Ours), StringRef("cc")})
    if (isThere(Text, Spec))
      return Text.str();
  return "gcc";
}

void checkCompilers(const Spec &Spec, Words &Missing) {
  Words Absent;
  MapVector<std::string, Words, std::map<std::string, unsigned>> Usable;
  for (const auto &[Compiler, Flags] : Spec.Build.FlagsByCompiler) {
    bool Found = isThere(Compiler, Spec);
    if (!Found)
      Absent.push_back(Compiler);
    Words &Own = Usable[Found ? Compiler : standInFor(Compiler, Spec)];
    for (const std::string &Flag : Flags)
      if (!is_contained(Own, Flag))
        Own.push_back(Flag);
  }
  if (Absent.empty())
    return;
  Words Entries;
  for (const auto &[Compiler, Flags] : Usable)
    Entries.push_back(
        formatv("{0}: {1}", Compiler,
                json::Value(json::Array(map_range(
                    Flags, [](StringRef Flag) { return jsonText(Flag); })))));
  Missing.push_back(
      "no compiler " + join(Absent, " or ") + " is in PATH: " +
      setting("compilation.compiler_flags={" + join(Entries, ", ") + "}"));
}

void checkSources(const Spec &Spec, Words &Missing) {
  Words Sources = sourcesOf(Spec);
  if (!Sources.empty() && !sys::fs::is_directory(Spec.Folder)) {
    Missing.push_back("there is no folder " + Spec.Folder +
                      ", and `path` is relative to the working directory: " +
                      setting("path=FOLDER"));
    return;
  }
  for (auto [Index, Name] : enumerate(Sources))
    if (!sys::fs::exists(inFolder(Spec, Name)))
      Missing.push_back("there is no file " + inFolder(Spec, Name) + ": " +
                        setting(Index ? "compilation.kernel_inlined=True"
                                      : "compilation.main_src=FILE"));
}

void checkPlacement(const ParameterSpace &Space, Tools &With, Words &Missing) {
  const Execution &Run = Space.Asked.Run;
  std::vector<unsigned> Allowed = launch::allowedCpus();
  std::string Fix = setting("execution.cpu_affinity=" + Twine(Allowed.back()));
  Prefix Before(Run);
  bool Pinned = Run.Cpu.value_or(Execution::Unpinned) != Execution::Unpinned;
  unsigned Named = 0;
  bool NamesOne = Before.TasksetCpus.size() == 2 &&
                  to_integer(Before.TasksetCpus[1], Named, 10);
  Words Taskset = Before.TasksetCpus;
  Taskset.insert(Taskset.begin(), "taskset");
  std::string Typed = commandLine(Taskset);
  Taskset.emplace_back("true");
  if (Pinned && !is_contained(Allowed, *Run.Cpu))
    Missing.push_back(formatv(
        "CPU {0} is not one that this process may use: {1}", *Run.Cpu, Fix));
  else if (!Pinned && !Before.TasksetCpus.empty() &&
           errorToBool(
               With.Jobs.run({Taskset, {}, "/dev/null", "", Run.MostSeconds})
                   .takeError()))
    Missing.push_back("the prefix's `" + Typed + "` fails here: " + Fix);
  else if (Pinned && !Before.TasksetCpus.empty() &&
           !(NamesOne && Named == *Run.Cpu))
    With.Screen.say("warning: cpu_affinity overrides the prefix's `" + Typed +
                    "`, so the kernel runs on CPU " + Twine(*Run.Cpu));

  for (auto [Index, Word] : enumerate(Before.Command))
    if ((Index == 0 || Word == "numactl" || Word == "taskset") &&
        launch::findProgram(Word).empty())
      Missing.push_back("the prefix's program " + Word +
                        " is not in PATH: " + setting("execution.prefix="));

  if (std::error_code Code;
      !Run.StandardOutput.empty() &&
      (raw_fd_ostream(Run.StandardOutput, Code, sys::fs::OF_Append), Code))
    Missing.push_back("cannot write " + Run.StandardOutput + " (" +
                      Code.message() +
                      "): " + setting("execution.stdout_redirect="));

  uint64_t Threads = 0;
  for (const Point &Point : Space.Points)
    Threads = std::max(Threads, threadsOf(Space.Asked, Point).value_or(0));
  if (Threads > Allowed.size())
    With.Screen.say(formatv("warning: up to {0} threads will share {1}",
                            Threads, counted(Allowed.size(), "CPU", "CPUs")));
}

} // namespace

Words findMissing(const ParameterSpace &Space, Tools &With) {
  const Spec &Spec = Space.Asked;
  Words Missing;
  if (!Spec.Build.Enabled && !Spec.Run.Enabled)
    return Missing;
  if (!Spec.Build.Enabled)
    With.Screen.say("warning: compilation.enabled is False, but no earlier "
                    "build is kept, so each point is built");
  checkCompilers(Spec, Missing);
  if (Spec.Run.Enabled)
    checkPlacement(Space, With, Missing);
  // A preamble may make them.
  if (Spec.Preamble.Text.empty() || !Missing.empty())
    checkSources(Spec, Missing);
  return Missing;
}

} // namespace loopreport::sweep
