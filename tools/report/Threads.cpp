//===- Threads.cpp - Time, thread by thread -------------------------------===//
//
// A killed process's clocks were last read before its last samples, so no CPU
// time is taken to be less than the samples in it.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Threads.h"

#include "tools/stats/Spread.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace llvm;

namespace loopreport::report {
namespace {

/// Processes of one host and MPI rank, each started after the last had ended.
struct Succession {
  StringRef Host;
  std::optional<uint32_t> JobRank;
  uint64_t EndNs = 0;
  std::vector<uint32_t> Threads;
};

Succession &successionFor(std::vector<Succession> &All,
                          const profile::Process &Process) {
  std::optional<uint32_t> JobRank;
  if (Process.Job)
    JobRank = Process.Job->Rank;
  auto Free = find_if(All, [&](const Succession &Succession) {
    return Succession.Host == Process.Host && Succession.JobRank == JobRank &&
           Succession.EndNs <= Process.StartNs;
  });
  Succession &Found = Free == All.end() ? All.emplace_back() : *Free;
  Found.Host = Process.Host;
  Found.JobRank = JobRank;
  Found.EndNs = Process.StartNs + Process.WallNs;
  return Found;
}

std::vector<uint32_t> numberRanks(ArrayRef<Succession> All) {
  uint32_t Next = 0;
  for (const Succession &Succession : All)
    Next = std::max(Next, Succession.JobRank ? *Succession.JobRank + 1 : 0);
  std::vector<uint32_t> Numbers;
  for (const Succession &Succession : All)
    Numbers.push_back(Succession.JobRank ? *Succession.JobRank : Next++);
  return Numbers;
}

/// The population standard deviation of Values, padded with zeros to Size.
double deviation(ArrayRef<double> Values, uint64_t Size) {
  return Values.empty() ? 0 : stats::deviation(Values, Size - Values.size());
}

} // namespace

void ThreadTimes::add(uint32_t Thread, uint64_t Ns) {
  auto At =
      empty() || back().first < Thread ? end()
      : back().first == Thread
          ? end() - 1
          : std::ranges::lower_bound(*this, Thread, {}, &value_type::first);
  if (At == end() || At->first != Thread)
    At = emplace(At, Thread, 0);
  At->second += Ns;
}

uint64_t ThreadTimes::of(uint32_t Thread) const {
  auto At = std::ranges::lower_bound(*this, Thread, {}, &value_type::first);
  return At != end() && At->first == Thread ? At->second : 0;
}

Threads::Threads(const profile::Profile &Profile) {
  std::vector<Succession> Successions;
  uint64_t LastEndNs = 0;
  /// For each command, or for all ranks, the CPU time of each thread.
  std::map<std::vector<std::string>, std::map<uint32_t, uint64_t>> Teams;
  for (const profile::Process &Process : Profile.Processes) {
    Succession &Line = successionFor(Successions, Process);
    Ranks.push_back(&Line - Successions.data());
    std::vector<uint32_t> &Own = Line.Threads;
    auto &Peers =
        Teams[Process.Job ? std::vector<std::string>() : Process.Command];
    uint64_t ProcessSampledNs = 0;
    for (auto [Index, Thread] : enumerate(Process.Threads)) {
      if (Index == Own.size()) {
        Own.push_back(ThreadNs.size());
        ThreadNs.push_back(0);
      }
      uint64_t SampledNs = 0;
      for (const profile::Stack &Stack : Thread.Stacks)
        SampledNs += Stack.CpuNs;
      uint64_t Ns = std::max(Thread.CpuNs, SampledNs);
      ThreadNs[Own[Index]] += Ns;
      Peers[Own[Index]] += Ns;
      ProcessSampledNs += SampledNs;
    }
    Numbers.push_back(Own);
    CpuNs += std::max(Process.CpuNs, ProcessSampledNs);

    uint64_t EndNs = std::max(LastEndNs, Process.StartNs + Process.WallNs);
    WallNs += EndNs - std::max(LastEndNs, Process.StartNs);
    LastEndNs = EndNs;
  }
  LeastPct = Profile.Record.LeastThreadPct.value_or(LeastPct);
  std::vector<uint32_t> RankOf = numberRanks(Successions);
  for (uint32_t &Rank : Ranks)
    Rank = RankOf[Rank];
  for (uint64_t Ns : ThreadNs)
    BusiestNs = std::max(BusiestNs, Ns);
  for (uint32_t Thread = 0; Thread < ThreadNs.size(); ++Thread)
    Active += isActive(Thread);
  for (const auto &Peers : make_second_range(Teams))
    Team |= count_if(make_second_range(Peers),
                     [&](uint64_t Ns) { return isBusy(Ns); }) > 1;
}

Time Threads::summarize(const Tally &Samples) const {
  Time Result;
  Result.Self = seconds(Samples.SelfNs);
  Result.Total = seconds(Samples.TotalNs);
  Result.Samples = Samples.Samples;
  Result.TotalSamples = Samples.TotalSamples;
  if (Samples.Samples)
    Result.Error = 2 * Result.Self / std::sqrt(Samples.Samples);
  Result.CoveragePct = percent(Samples.SelfNs, CpuNs);
  Result.TotalPct = percent(Samples.TotalNs, CpuNs);
  Result.Wall = Result.CoveragePct / 100 * seconds(BusiestNs);
  Result.TotalWall = Result.TotalPct / 100 * seconds(BusiestNs);
  for (uint64_t Ns : make_second_range(Samples.TotalNsByThread))
    Result.MaxThreadTotal = std::max(Result.MaxThreadTotal, seconds(Ns));

  SmallVector<double> Times;
  SmallVector<double> Coverages;
  for (auto [Thread, Ns] : Samples.SelfNsByThread) {
    Result.MaxThread = std::max(Result.MaxThread, seconds(Ns));
    Result.ByThread.emplace_back(Thread, seconds(Ns));
    if (isActive(Thread)) {
      Times.push_back(seconds(Ns));
      Coverages.push_back(percent(Ns, ThreadNs[Thread]));
    }
  }
  if (Result.Error > 0.0)
    Result.MaxThreadError =
        *Result.Error * std::sqrt(Result.MaxThread / Result.Self);
  if (Result.Self > 0)
    Result.Imbalance = std::max(1.0, Result.MaxThread * Active / Result.Self);
  Result.Threads = Times.size();
  Result.Deviation = deviation(Times, Active);
  Result.DeviationCoveragePct = deviation(Coverages, Active);
  return Result;
}

Figure Threads::balancePct(const Tally &Samples) const {
  uint64_t SumNs = 0;
  uint64_t MaxNs = 0;
  for (auto [Thread, Ns] : Samples.SelfNsByThread)
    if (isActive(Thread)) {
      SumNs += Ns;
      MaxNs = std::max(MaxNs, Ns);
    }
  if (!MaxNs)
    return std::nullopt;
  return percent(static_cast<double>(SumNs) / Active, MaxNs);
}

} // namespace loopreport::report
