//===- Launch.cpp - The command that measures a point ---------------------===//

#include "tools/sweep/Launch.h"

#include "runtime/harness/KernelResult.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::sweep {
namespace {

constexpr StringLiteral ThreadsVariable = "OMP_NUM_THREADS";

/// Absent to leave the choice of one CPU to the harness.
std::optional<Words> cpusOf(const Spec &Spec, const Point &At) {
  std::vector<unsigned> Allowed = launch::allowedCpus();
  bool HasOpenMP =
      Spec.Run.Multithreaded ||
      any_of(splitWords(Spec.Build.CommonFlags + " " + At.Flags + " " +
                        At.KernelFlags),
             [](StringRef Flag) {
               return is_contained({"-fopenmp", "-qopenmp", "-fiopenmp", "-mp"},
                                   Flag.split('=').first);
             });
  size_t Threads = threadsOf(Spec, At).value_or(HasOpenMP ? Allowed.size() : 1);
  if (!Spec.Run.Cpu && Threads == 1)
    return std::nullopt;
  Words Chosen;
  if (Spec.Run.Cpu.value_or(Execution::Unpinned) == Execution::Unpinned)
    return Chosen;
  size_t First = find(Allowed, *Spec.Run.Cpu) - Allowed.begin();
  for (size_t Next = 0; Next < std::min(Threads, Allowed.size()); ++Next)
    Chosen.push_back(utostr(Allowed[(First + Next) % Allowed.size()]));
  return Chosen;
}

} // namespace

Prefix::Prefix(const Execution &Settings) {
  for (const std::string &Word : splitWords(Settings.Prefix))
    if (auto [Name, Value] = StringRef(Word).split('=');
        Name != Word && isIdentifier(Name))
      Set[Name.str()] = Value;
    else
      Command.push_back(Word);
  auto Taskset = find_if(Command, [](StringRef Word) {
    return sys::path::filename(Word) == "taskset";
  });
  if (Taskset == Command.end())
    return;
  auto Last = std::find_if(Taskset + 1, Command.end(), [](StringRef Word) {
    return !Word.starts_with("-");
  });
  auto End = Last == Command.end() ? Last : Last + 1;
  TasksetCpus.assign(Taskset + 1, End);
  if (Settings.Cpu.value_or(Execution::Unpinned) != Execution::Unpinned)
    Command.erase(Taskset, End);
}

std::optional<uint64_t> threadsOf(const Spec &Spec, const Point &At) {
  std::string Text = Prefix(Spec.Run).Set[ThreadsVariable.str()];
  for (const auto &[Name, Value] : At.Features)
    if (Name == "MARTA_NUM_THREADS")
      Text = Value.Text;
  uint64_t Threads = 0;
  return to_integer(Text, Threads, 10) && Threads ? std::optional(Threads)
                                                  : std::nullopt;
}

launch::Job launchOf(const Spec &Spec, const Point &At,
                     const std::string &Program) {
  Prefix Before(Spec.Run);
  launch::Job Job = {Before.Command, Before.Set, "", Spec.Run.StandardOutput,
                     Spec.Run.MostSeconds};
  Job.Command.push_back(Program);
  if (std::optional<uint64_t> Threads = threadsOf(Spec, At))
    Job.Set[ThreadsVariable.str()] = utostr(*Threads);
  if (std::optional<Words> Cpus = cpusOf(Spec, At))
    Job.Set[harness::CpusVariable] = join(*Cpus, ",");
  return Job;
}

} // namespace loopreport::sweep
