//===- LauncherVariables.h - A process's place in a job ---------*- C++ -*-===//
//
// The runtime and `loopreport run` both read a launcher's variables here, so
// that they agree on what is a rank.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_LAUNCHERVARIABLES_H
#define LOOPREPORT_RUNTIME_SUPPORT_LAUNCHERVARIABLES_H

#include "runtime/Format.h"
#include "runtime/support/ProcStat.h"

#include <array>

namespace loopreport::rt {

class LauncherVariables {
public:
  /// Gives null for a variable that is unset or empty.
  using Reader = const char *(*)(const char *Name);

  struct Membership {
    /// Its Size is 0 outside a job of several ranks.
    format::RankRecord Place = {};
    /// The variables that name the job, if they are set; the rest are null.
    std::array<const char *, 3> JobNames = {};
  };

  explicit LauncherVariables(Reader Variable) : Variable(Variable) {}

  Membership membership() const {
    // An MPI launcher's own come first, since it may run within a Slurm step.
    if (Variable("OMPI_COMM_WORLD_RANK") && Variable("OMPI_COMM_WORLD_SIZE"))
      return {place("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
              OpenMpiJobNames};
    if (Variable("PMI_RANK") && Variable("PMI_SIZE") && !isPmiOfSlurmShell())
      return {place("PMI_RANK", "PMI_SIZE"),
              {"PALS_APID", "SLURM_JOB_ID", "SLURM_STEP_ID"}};
    if (Variable("PALS_RANKID") && !isPalsOfSlurm())
      return {place("PALS_RANKID", nullptr), {"PALS_APID"}};
    if (Variable("PMIX_RANK") && !isPmixOfSlurm())
      return {place("PMIX_RANK", nullptr), {"PMIX_NAMESPACE"}};
    if (isInSlurmShell())
      return {};
    return {place("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
            {"SLURM_JOB_ID", "SLURM_STEP_ID"}};
  }

  /// A number that the ranks of one job share and other runs do not; 0 outside
  /// such a job.
  uint64_t jobKey() const {
    if (number("OMPI_COMM_WORLD_SIZE") > 1)
      return hashOf(OpenMpiJobNames);
    if (Variable("PALS_APID") && !isPalsOfSlurm())
      return hashOf({"PALS_APID"});
    if (Variable("PMIX_RANK") && Variable("PMIX_NAMESPACE") &&
        membership().Place.Size != 0 && !isPmixOfSlurm())
      return hashOf({"PMIX_NAMESPACE"});
    // A step of one task may be a shell too, in which each run is its own.
    if (number("SLURM_STEP_NUM_TASKS") > 1 && !isInSlurmShell())
      if (uint64_t Key = hashOf({"SLURM_JOB_ID", "SLURM_STEP_ID"}))
        return Key;
    if (number("PMI_SIZE") < 2 || isPmiOfSlurmShell())
      return 0;
    // MPICH's launcher names no job, but starts a node's ranks from one
    // process.
    long Parent = sys(SYS_getppid);
    uint64_t Identity[] = {static_cast<uint64_t>(Parent),
                           ProcStat(Parent).startTime()};
    return format::checksum(0, Identity, sizeof(Identity));
  }

private:
  /// Open MPI 4 numbers its jobs with 16 bits; its launcher's address adds
  /// more.
  static constexpr std::array<const char *, 3> OpenMpiJobNames = {
      "PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid", "OMPI_MCA_orte_hnp_uri"};

  /// -1 unless the variable holds a number.
  int64_t number(const char *Name) const {
    const char *Digits = Variable(Name);
    int64_t Value = Digits ? parseNumber(Digits, INT32_MAX) : 0;
    return Digits && *Digits == 0 ? Value : -1;
  }

  /// SizeName is null for a launcher that does not tell the size.
  format::RankRecord place(const char *RankName, const char *SizeName) const {
    int64_t Rank = number(RankName);
    int64_t Size = SizeName ? number(SizeName) : format::UnknownJobSize;
    if (Rank < 0 || Size < 2 || Rank >= Size)
      return {};
    return {static_cast<uint32_t>(Rank), static_cast<uint32_t>(Size)};
  }

  uint64_t hashOf(const std::array<const char *, 3> &Names) const {
    uint64_t Hash = 0;
    for (const char *Name : Names)
      if (const char *Value = Name ? Variable(Name) : nullptr)
        Hash = format::checksum(Hash, Value, length(Value) + 1);
    return Hash;
  }

  /// Whether this is a command of the shell of `srun --pty`, which is task 0
  /// and the only task with a terminal. The tasks of an srun that is typed
  /// there inherit SLURM_PTY_PORT, but have no terminal.
  bool isInSlurmShell() const {
    int64_t TaskPid = number("SLURM_TASK_PID");
    if (!Variable("SLURM_PTY_PORT") || number("SLURM_PROCID") > 0 ||
        TaskPid == sys(SYS_getpid))
      return false;
    ProcStat Task(TaskPid);
    if (!Task.isKnown() || Task.hasTerminal())
      return true;
    ProcStat Daemon(Task.parent());
    return Daemon.isKnown() && !Daemon.isNamed("slurmstepd");
  }

  /// Slurm's MPI plugins give each task the variables of PMI, PALS or PMIx.
  /// MPICH's launcher sets those of PMI anew, with MPI_LOCALRANKID.
  bool isPmiOfSlurmShell() const {
    return number("PMI_RANK") <= 0 && !Variable("MPI_LOCALRANKID") &&
           number("PMI_SIZE") == number("SLURM_STEP_NUM_TASKS") &&
           isInSlurmShell();
  }

  /// Slurm's PALS_APID is `JOB.STEP`.
  bool isPalsOfSlurm() const {
    const char *Id = Variable("PALS_APID");
    if (!Id)
      return number("PALS_RANKID") == number("SLURM_PROCID");
    int64_t Job = parseNumber(Id, INT32_MAX);
    return Job == number("SLURM_JOB_ID") && *Id == '.';
  }

  bool isPmixOfSlurm() const {
    static constexpr char Prefix[] = "slurm.pmix.";
    const char *Namespace = Variable("PMIX_NAMESPACE");
    if (!Namespace)
      return number("PMIX_RANK") == number("SLURM_PROCID");
    return Variable("SLURM_PROCID") &&
           equalBytes(Namespace, Prefix, sizeof(Prefix) - 1);
  }

  Reader Variable;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SUPPORT_LAUNCHERVARIABLES_H
