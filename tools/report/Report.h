//===- Report.h - Everything that a view can show ---------------*- C++ -*-===//
//
// docs/metrics.md defines the figures. Times are in seconds, and whatever is
// unknown is absent, never zero.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_REPORT_H
#define LOOPREPORT_TOOLS_REPORT_REPORT_H

#include "tools/binary/Owners.h"
#include "tools/report/CallTree.h"
#include "tools/report/Loop.h"

namespace loopreport::report {

/// A loop in one context. A loop that several others call has several nodes.
struct TreeNode {
  uint32_t Loop = 0; ///< Index into Report::Loops.
  uint32_t Depth = 0;
  /// Whether the node above reaches it by a call that was not inlined.
  bool Called = false;
  Figure Self;
  Figure Total;
  Figure SelfPct;
  Figure TotalPct;
};

/// The time of an instruction on subnormal numbers, over that on normal ones.
struct SubnormalSlowdowns {
  double MultiplyLatency = 1;
  double MultiplyThroughput = 1;
  double DivideLatency = 1;
  double DivideThroughput = 1;
};

struct Run {
  std::string Name;
  std::vector<std::string> Command;
  /// Those of the busiest process, whatever launched it.
  std::vector<std::string> Arguments;
  /// Performance variables, and those set for the run; absent if not recorded.
  std::optional<std::map<std::string, std::string>> Environment;
  /// The most sampled first.
  std::vector<binary::Build> Builds;
  std::string Profile;
  /// Such as "rank 3", for a report on that alone.
  std::string Part;
  std::string Host;
  llvm::Triple::ArchType Kind = llvm::Triple::UnknownArch;
  std::string CpuName;
  /// See profile::Process.
  uint32_t CpuSignature = 0;
  uint32_t VectorBits = 0;
  bool HasFma = false;
  /// LLVM's name for the CPU that is modelled; empty if there is none.
  std::string ModelCpu;
  /// The core's clock, as the runtime measured it.
  Figure ClockGHz;
  /// See profile::Process. The memory is the sum over the processes.
  std::optional<SubnormalSlowdowns> SubnormalCost;
  double PeakResidentBytes = 0;
  /// Whether some thread does; see profile::Thread.
  bool TellsKernelTime = false;
  bool TellsSubnormals = false;
  /// False for a report on a binary alone.
  bool Measured = true;
  /// 0 if sampling was off.
  uint32_t Frequency = 0;
  /// See profile::Process. Wall, Cpu and Threads then say nothing.
  bool ClockRefused = false;
  double Wall = 0;
  double Cpu = 0;
  uint64_t Processes = 0;
  uint64_t Threads = 0;
  uint64_t ThreadsStarted = 0;
  /// Whether work could move between those threads.
  bool Team = false;
  /// The events that PAPI counted, and the ratios that they give.
  std::vector<std::string> Events;
  std::vector<std::string> EventRatios;
  bool Multiplexed = false;
  /// See profile::Process.
  bool HasRegionOfInterest = false;
  bool Delayed = false;
  /// Whether it holds traces from `run --explain`.
  bool Explained = false;
  bool Complete = false;
  /// See profile::RunRecord.
  Count Failure;
  /// Of Wall, if the run was repeated. All else is of the repeat whose Wall is
  /// the median.
  std::optional<stats::Spread> Stability;
  /// Cpu in each repeat; empty unless the run was repeated.
  std::vector<double> CpuByRepeat;

  size_t repeats() const { return Stability ? Stability->Values.size() : 1; }
};

using binary::Category;
inline constexpr std::array<llvm::StringLiteral, 6> CategoryNames = {
    "user", "libm", "libc", "openmp", "mpi", "other"};

/// A part of the run's CPU time.
struct Share {
  double Seconds = 0;
  double Pct = 0;
};

/// The whole run, if each loop gained what the model projects.
struct Projection {
  double Speedup = 1;
  /// How many loops give 80% of the time saved.
  uint64_t LoopsFor80Pct = 0;
};

/// Loops + Outside + Unsampled = Run::Cpu.
struct Summary {
  std::optional<Share> Loops;
  std::optional<Share> Outside;
  Share Unsampled;
  /// A part of Loops.
  std::optional<Share> Innermost;
  /// A part of Outside.
  std::optional<Share> Wait;
  /// By program counter, in the order of Category.
  std::array<std::optional<Share>, CategoryNames.size()> Categories;
  /// The config's own categories, whose time is in none of those.
  std::map<std::string, std::optional<Share>> CustomCategories;
  /// The mean over threads of time not spent waiting, over its maximum.
  Figure BalancePct;
  uint64_t Samples = 0;
  /// Samples for each second of CPU time.
  Figure SampleRate;
  /// In the order of machine::ProjectionNames.
  std::array<std::optional<Projection>, machine::ProjectionNames.size()>
      Projections;
  /// From perfect load balance.
  Figure BalanceSpeedup;
  EventCounts Events;
};

/// A thread or a rank. Work + Wait + Unsampled = Cpu.
struct Worker {
  uint32_t Number = 0;
  /// MPI's if it has one; the other processes follow those.
  uint32_t Rank = 0;
  /// Of the first of those that it stands for.
  std::string Host;
  uint64_t Pid = 0;
  uint64_t Tid = 0;
  /// Those that count in Run::Threads.
  uint64_t Threads = 0;
  /// Where its threads were last seen.
  std::vector<uint32_t> Cpus;

  double Cpu = 0;
  Figure Work;
  Figure Wait;
  Figure Unsampled;
  /// A part of Work.
  Figure InLoops;
  /// Asleep, blocked, or waiting for a core.
  Figure OffCpu;
  std::array<Figure, CategoryNames.size()> Categories;
  /// An index into Report::Loops, and its seconds there.
  std::optional<Portion> Hottest;
  /// Sampled or not.
  EventCounts Events;
};

/// How to tell that a source file is the one that was compiled.
struct SourceStamp {
  /// Empty if the compiler recorded none.
  std::string MD5;
  /// When its oldest module was written, since the Unix epoch; 0 if unknown.
  uint64_t BuiltNs = 0;
};

/// Indices into Report::Loops, or into Report::Functions, and into the findings
/// of that loop or body.
struct Lead {
  uint32_t Subject = 0;
  uint32_t Finding = 0;
  bool OfFunction = false;
};

struct Check {
  std::string Id;
  bool Passed = false;
  std::string Message;
};

struct Report {
  Run Ran;
  Summary Totals;
  std::vector<Check> Checks;
  /// Both hottest first.
  std::vector<Loop> Loops;
  std::vector<Function> Functions;
  /// The largest first.
  std::vector<LibraryCall> LibraryCalls;
  CallTree Calls;
  /// The loops alone, in preorder, the hottest sibling first.
  std::vector<TreeNode> Tree;
  /// Both in order of number.
  std::vector<Worker> Threads;
  std::vector<Worker> Ranks;
  /// The few findings that would save most time, the best first.
  std::vector<Lead> Leads;
  /// One for each number of threads that a loop on the roofline has, and where
  /// and when they were measured. Both are empty without a calibration.
  std::vector<Roofs> Rooflines;
  std::string Calibrated;
  /// By Location::File.
  std::map<std::string, SourceStamp> Files;
  /// What its series lacks.
  std::vector<std::string> Gaps;
  /// One message for each file of the profile that could not be read.
  std::vector<std::string> Damage;

  const Loop &subjectOf(Lead Led) const {
    return Led.OfFunction ? *Functions[Led.Subject].Body : Loops[Led.Subject];
  }

  bool countsLoops() const {
    return std::ranges::any_of(Loops, [](const Loop &Loop) {
      return Loop.Work.Iterations.has_value();
    });
  }

  /// Whether loops' shares of the time mean anything.
  bool timesLoops() const { return Totals.Loops && Totals.Samples; }
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_REPORT_H
