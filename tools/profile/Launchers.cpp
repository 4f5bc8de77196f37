//===- Launchers.cpp - Processes that only start others -------------------===//
//
// Launchers are recognized by the name of the file that ran, with links
// resolved.
//
//===----------------------------------------------------------------------===//

#include "tools/profile/Launchers.h"

#include "tools/support/Strings.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::profile {
namespace {

constexpr StringLiteral Shells =
    "sh ash dash bash busybox ksh ksh93 mksh zsh csh bsd-csh tcsh fish";
constexpr StringLiteral RankStarters =
    "mpirun mpiexec orterun orted prte prted prterun prun mpiexec.hydra "
    "hydra_pmi_proxy hydra_bstrap_proxy mpirun_rsh mpispawn srun aprun jsrun";
constexpr StringLiteral Wrappers =
    "env taskset numactl hwloc-bind nice ionice chrt nohup setsid stdbuf time "
    "timeout setarch prlimit xargs ssh rsh salloc sbatch";

/// A shell that has used less CPU time than this has only started other
/// programs.
constexpr uint64_t LeastShellWorkNs = 100'000'000;

enum class Role : uint8_t { Work, Shell, Launcher };

Role roleOf(const ProcessFile &File) {
  // Whatever its name, a program that was built with the plugin is the work.
  if (any_of(File.Contents.Threads,
             [](const Thread &Thread) { return !Thread.Counters.empty(); }))
    return Role::Work;
  StringRef Program = sys::path::filename(File.Program);
  if (isOneOf(Program, Shells))
    return Role::Shell;
  return startsRanks(Program) || isOneOf(Program, Wrappers) ? Role::Launcher
                                                            : Role::Work;
}

} // namespace

bool startsRanks(StringRef Program) {
  return isOneOf(sys::path::filename(Program), RankStarters);
}

void dropLaunchers(std::vector<ProcessFile> &Files) {
  std::optional<uint64_t> WorkNs;
  std::optional<uint64_t> BusiestShellNs;
  bool StartedRanks = false;
  for (const ProcessFile &File : Files) {
    uint64_t Ns = File.Contents.CpuNs;
    Role Plays = roleOf(File);
    if (Plays == Role::Work)
      WorkNs = WorkNs.value_or(0) + Ns;
    else if (Plays == Role::Shell)
      BusiestShellNs = std::max(BusiestShellNs.value_or(0), Ns);
    else
      StartedRanks |= startsRanks(File.Program);
  }
  bool ShellsWork =
      BusiestShellNs > std::max(WorkNs.value_or(0), LeastShellWorkNs);
  if (!WorkNs && !ShellsWork && (StartedRanks || !BusiestShellNs))
    return;
  erase_if(Files, [&](const ProcessFile &File) {
    Role Plays = roleOf(File);
    return Plays == Role::Launcher ||
           (Plays == Role::Shell && WorkNs && !ShellsWork);
  });
}

} // namespace loopreport::profile
