//===- Threads.h - Time, thread by thread -----------------------*- C++ -*-===//
//
// Threads that ran one after another count as one. The runtime sees to that
// within a process; here it is done for processes that follow one another.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_THREADS_H
#define LOOPREPORT_TOOLS_REPORT_THREADS_H

#include "tools/profile/Profile.h"
#include "tools/report/Report.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>

namespace loopreport::report {

inline double seconds(uint64_t Ns) { return static_cast<double>(Ns) / 1e9; }

/// 0 of nothing is 0%.
inline double percent(double Part, double Whole) {
  return Whole > 0 ? 100 * Part / Whole : 0;
}

/// Nanoseconds by thread, in order of number, which is how most are added.
struct ThreadTimes : std::vector<std::pair<uint32_t, uint64_t>> {
  void add(uint32_t Thread, uint64_t Ns);
  uint64_t of(uint32_t Thread) const;
};

/// The samples charged to one loop or function.
struct Tally {
  uint64_t SelfNs = 0;
  uint64_t TotalNs = 0;
  uint64_t Samples = 0;
  uint64_t TotalSamples = 0;
  ThreadTimes SelfNsByThread;
  ThreadTimes TotalNsByThread;

  void addSelf(uint32_t Thread, const profile::Stack &Stack) {
    SelfNs += Stack.CpuNs;
    Samples += Stack.Samples;
    SelfNsByThread.add(Thread, Stack.CpuNs);
  }

  void addTotal(uint32_t Thread, const profile::Stack &Stack) {
    TotalNs += Stack.CpuNs;
    TotalSamples += Stack.Samples;
    TotalNsByThread.add(Thread, Stack.CpuNs);
  }
};

class Threads {
public:
  explicit Threads(const profile::Profile &Profile);

  /// The number, from 0, of the thread that a process's Index-th counts as.
  uint32_t number(size_t Process, size_t Index) const {
    return Numbers[Process][Index];
  }

  /// The number of the rank that a process counts as.
  uint32_t rank(size_t Process) const { return Ranks[Process]; }

  bool isActive(uint32_t Thread) const { return isBusy(ThreadNs[Thread]); }
  /// Those with at least 1%, or the config's share, of the busiest one's CPU
  /// time.
  uint64_t numActive() const { return Active; }
  /// Whether work could move between the active threads: some are MPI's ranks,
  /// or ran the same command. A pipeline's programs cannot help each other.
  bool areTeam() const { return Team; }
  uint64_t cpuNs() const { return CpuNs; }
  uint64_t busiestNs() const { return BusiestNs; }
  /// The time in which at least one process was alive.
  uint64_t wallNs() const { return WallNs; }

  Time summarize(const Tally &Samples) const;
  /// The mean over active threads of a tally's self time, over its maximum.
  Figure balancePct(const Tally &Samples) const;
  Share share(uint64_t Ns) const { return {seconds(Ns), percent(Ns, CpuNs)}; }

private:
  bool isBusy(uint64_t Ns) const { return 100.0 * Ns >= LeastPct * BusiestNs; }
  std::vector<std::vector<uint32_t>> Numbers;
  std::vector<uint32_t> Ranks;
  std::vector<uint64_t> ThreadNs;
  uint64_t BusiestNs = 0;
  double LeastPct = 1;
  uint64_t Active = 0;
  bool Team = false;
  uint64_t CpuNs = 0;
  uint64_t WallNs = 0;
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_THREADS_H
