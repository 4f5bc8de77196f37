//===- Workers.cpp - The run, thread by thread and rank by rank -----------===//

#include "tools/report/Workers.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::report {
namespace {

void addFigure(Figure &Sum, Figure Part) {
  Sum = Sum && Part ? Figure(*Sum + *Part) : std::nullopt;
}

void add(Worker &Sum, const Worker &Part) {
  Sum.Threads += Part.Threads;
  Sum.Cpu += Part.Cpu;
  for (auto Member : {&Worker::Work, &Worker::Wait, &Worker::InLoops,
                      &Worker::Unsampled, &Worker::OffCpu})
    addFigure(Sum.*Member, Part.*Member);
  for (auto [Whole, Category] : zip(Sum.Categories, Part.Categories))
    addFigure(Whole, Category);
  append_range(Sum.Cpus, Part.Cpus);
  sort(Sum.Cpus);
  Sum.Cpus.erase(llvm::unique(Sum.Cpus), Sum.Cpus.end());
}

/// Adds Part to the worker of its number, or makes it that worker.
void addTo(std::map<uint32_t, Worker> &All, const Worker &Part) {
  auto [Entry, New] = All.try_emplace(Part.Number, Part);
  if (!New)
    add(Entry->second, Part);
}

Worker describeLife(const profile::Process &Process,
                    const profile::Thread &Thread) {
  Worker Worker;
  Worker.Host = Process.Host;
  Worker.Pid = Process.Pid;
  Worker.Tid = Thread.Tid;
  Worker.Cpu = seconds(Thread.CpuNs);
  if (Thread.LastCpu)
    Worker.Cpus = {*Thread.LastCpu};
  if (Thread.AliveNs)
    Worker.OffCpu = std::max(0.0, seconds(*Thread.AliveNs) - Worker.Cpu);
  return Worker;
}

void addSamples(Worker &To, const ThreadTally &Samples) {
  uint64_t SampledNs = 0;
  for (auto [Seconds, Ns] : zip(To.Categories, Samples.NsByCategory)) {
    Seconds = seconds(Ns);
    SampledNs += Ns;
  }
  To.Cpu = std::max(To.Cpu, seconds(SampledNs));
  To.Work = seconds(SampledNs - Samples.WaitNs);
  To.Wait = seconds(Samples.WaitNs);
  To.Unsampled = To.Cpu - seconds(SampledNs);
  To.InLoops = 0;
}

/// Sums a loop's or function's threads by rank.
void spreadOverRanks(Time &Spent, const std::map<uint32_t, Worker> &Threads) {
  std::map<uint32_t, double> ByRank;
  for (auto [Thread, Seconds] : Spent.ByThread)
    ByRank[Threads.at(Thread).Rank] += Seconds;
  Spent.ByRank.assign(ByRank.begin(), ByRank.end());
  for (double Seconds : make_second_range(ByRank))
    Spent.MaxRank = std::max(Spent.MaxRank, Seconds);
}

/// Gives each worker its time in loops, and the loop with most of it.
void addLoop(std::map<uint32_t, Worker> &All, ArrayRef<Portion> Portions,
             uint32_t Loop) {
  for (auto [Number, Seconds] : Portions) {
    Worker &Worker = All.at(Number);
    addFigure(Worker.InLoops, Seconds);
    if (!Worker.Hottest || Seconds > Worker.Hottest->second)
      Worker.Hottest = {Loop, Seconds};
  }
}

Error keep(profile::Profile &Profile, StringRef What, uint32_t Number,
           function_ref<uint32_t(const Threads &, size_t, size_t)> NumberOf) {
  Threads Clock(Profile);
  std::vector<profile::Process> Kept;
  for (auto [ProcessIndex, Process] : enumerate(Profile.Processes)) {
    std::vector<profile::Thread> Own;
    uint64_t CpuNs = 0;
    for (auto [Index, Thread] : enumerate(Process.Threads))
      if (NumberOf(Clock, ProcessIndex, Index) == Number) {
        CpuNs += Thread.CpuNs;
        Own.push_back(std::move(Thread));
      }
    if (Own.empty())
      continue;
    if (Own.size() < Process.Threads.size())
      Process.CpuNs = CpuNs;
    Process.Threads = std::move(Own);
    Kept.push_back(std::move(Process));
  }
  if (Kept.empty())
    return createStringError("the profile has no " + What + " " +
                             Twine(Number) + "; --" + What + "s lists them");
  Profile.Processes = std::move(Kept);
  Profile.Part = (What + " " + Twine(Number)).str();
  return Error::success();
}

} // namespace

void describeWorkers(Report &Report, const Measurements &From) {
  std::map<uint32_t, Worker> Threads;
  std::map<uint32_t, EventTally> ThreadEvents;
  std::map<uint32_t, EventTally> RankEvents;
  for (auto [ProcessIndex, Process] : enumerate(From.Profile.Processes))
    for (auto [Index, Thread] : enumerate(Process.Threads)) {
      Worker Life = describeLife(Process, Thread);
      Life.Number = From.Clock.number(ProcessIndex, Index);
      Life.Rank = From.Clock.rank(ProcessIndex);
      addTo(Threads, Life);
      ThreadEvents[Life.Number].add(Process, Thread);
      RankEvents[Life.Rank].add(Process, Thread);
    }

  std::map<uint32_t, Worker> Ranks;
  for (auto &[Number, Thread] : Threads) {
    if (From.Ran.Frequency)
      addSamples(Thread, Number < From.Sampled.ByThread.size()
                             ? From.Sampled.ByThread[Number]
                             : ThreadTally());
    Thread.Threads = From.Clock.isActive(Number);
    Worker Part = Thread;
    Part.Number = Thread.Rank;
    // The sleep of a library's helper thread says nothing of the rank.
    if (Part.OffCpu && !Thread.Threads)
      Part.OffCpu = 0;
    addTo(Ranks, Part);
    Thread.Events = ThreadEvents[Number].summarize(From.Ran);
  }
  for (auto &[Number, Rank] : Ranks)
    Rank.Events = RankEvents[Number].summarize(From.Ran);

  for (Function &Function : Report.Functions)
    spreadOverRanks(Function.Timing, Threads);
  for (auto [Index, Loop] : enumerate(Report.Loops))
    if (Loop.Timing) {
      spreadOverRanks(*Loop.Timing, Threads);
      addLoop(Threads, Loop.Timing->ByThread, Index);
      addLoop(Ranks, Loop.Timing->ByRank, Index);
    }
  append_range(Report.Threads, make_second_range(Threads));
  append_range(Report.Ranks, make_second_range(Ranks));
}

Error keepThread(profile::Profile &Profile, uint32_t Number) {
  return keep(Profile, "thread", Number,
              [](const Threads &Clock, size_t Process, size_t Index) {
                return Clock.number(Process, Index);
              });
}

Error keepRank(profile::Profile &Profile, uint32_t Number) {
  return keep(Profile, "rank", Number,
              [](const Threads &Clock, size_t Process, size_t) {
                return Clock.rank(Process);
              });
}

} // namespace loopreport::report
