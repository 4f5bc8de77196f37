//===- Build.cpp - From a profile to a Report -----------------------------===//
//
// Groups copies into loops, charges the samples, then ranks and checks.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Build.h"

#include "tools/machine/Architecture.h"
#include "tools/report/Bodies.h"
#include "tools/report/Checks.h"
#include "tools/report/Projections.h"
#include "tools/report/Traces.h"
#include "tools/report/Tree.h"
#include "tools/report/Workers.h"

#include "llvm/Support/Path.h"

#include <numeric>

using namespace llvm;

namespace loopreport::report {
namespace {

Run describeRun(const profile::Profile &Profile, const Threads &Clock) {
  // Not the first, which may be a script that only starts the real program.
  const profile::Process &Busiest = *std::ranges::max_element(
      Profile.Processes, {}, &profile::Process::CpuNs);
  Run Ran;
  Ran.Command = Busiest.Command;
  if (!Ran.Command.empty()) {
    Ran.Name = sys::path::filename(Ran.Command.front());
    Ran.Arguments = ArrayRef(Ran.Command).drop_front();
  }
  if (!Profile.Name.empty())
    Ran.Name = Profile.Name;
  Ran.Profile = Profile.Directory;
  Ran.Part = Profile.Part;
  Ran.Host = Busiest.Host;
  Ran.CpuName = Busiest.CpuName;
  Ran.CpuSignature = Busiest.CpuSignature;
  Ran.VectorBits = Busiest.VectorBits;
  Ran.HasFma = Busiest.HasFma.value_or(false);
  if (Busiest.ClockHz)
    Ran.ClockGHz = Busiest.ClockHz / 1e9;
  Ran.Wall = seconds(Clock.wallNs());
  Ran.Cpu = seconds(Clock.cpuNs());
  Ran.Processes = Profile.Processes.size();
  Ran.Threads = Clock.numActive();
  Ran.Team = Clock.areTeam();
  Ran.Complete = true;
  for (const profile::Process &Process : Profile.Processes) {
    Ran.Frequency = std::max(Ran.Frequency, Process.Frequency);
    Ran.Complete &= Process.Complete;
    Ran.ClockRefused |= Process.ClockRefused;
    Ran.HasRegionOfInterest |= Process.HasRegionOfInterest;
    Ran.Delayed |= Process.Delayed;
    Ran.Explained |= !Process.Traces.empty();
    Ran.PeakResidentBytes += Process.PeakResidentBytes;
    if (const auto &Cost = Process.SubnormalCost)
      Ran.SubnormalCost = {
          Cost->MultiplyLatencyPct / 100.0, Cost->MultiplyThroughputPct / 100.0,
          Cost->DivideLatencyPct / 100.0, Cost->DivideThroughputPct / 100.0};
    for (const profile::Thread &Thread : Process.Threads) {
      Ran.ThreadsStarted += Thread.Lives;
      Ran.TellsKernelTime |= Thread.TellsKernelTime;
      Ran.TellsSubnormals |= Thread.TellsSubnormals;
    }
  }
  return Ran;
}

/// What `loopreport run` knew, and no process did.
void adoptRecord(Run &Ran, const profile::RunRecord &Record) {
  if (Record.Command.empty())
    return;
  Ran.Command = Record.Command;
  Ran.Environment = Record.Set;
  Ran.Environment->insert(Record.Inherited.begin(), Record.Inherited.end());
  Ran.Complete &= !Record.CutShort;
  Ran.Failure = Record.Failure;
}

std::vector<binary::Build> buildsOf(ArrayRef<binary::Binary> Binaries) {
  std::vector<binary::Build> All;
  for (const binary::Binary &Binary : Binaries)
    append_range(All, Binary.Builds);
  sort(All, [](const binary::Build &A, const binary::Build &B) {
    return std::tie(B.Samples, A.Module, A.Compiler, A.Flags) <
           std::tie(A.Samples, B.Module, B.Compiler, B.Flags);
  });
  return All;
}

/// What the binary was built for stands in for the CPU of a run.
Run describeBinary(const profile::Module &Module,
                   const binary::Binary &Binary) {
  Run Ran;
  Ran.Measured = false;
  Ran.Complete = true;
  Ran.Name = moduleName(Module);
  // Code without debug information may be a library's, for many CPUs.
  std::pair<bool, uint32_t> Widest;
  for (const binary::Function &Function : Binary.Functions)
    Widest = std::max(Widest,
                      {!Function.Facts.Compiler.empty(), Function.VectorBits});
  Ran.VectorBits = Widest.second;
  if (const machine::Architecture *Kind =
          machine::Architecture::of(Binary.Kind))
    Ran.HasFma = Kind->genericCpu(Ran.VectorBits).HasFma;
  return Ran;
}

void adoptCpu(Run &Ran, const machine::Cpu &Modelled, uint32_t VectorBits) {
  Ran.ModelCpu = Modelled.Name;
  Ran.HasFma = Modelled.HasFma;
  Ran.VectorBits = VectorBits;
}

void stampFiles(Report &Result, const profile::Profile &Profile,
                const Inventory &Loops) {
  const binary::Function *Last = nullptr;
  for (const Copy &Copy : Loops.Copies) {
    if (std::exchange(Last, Copy.Function) == Copy.Function)
      continue;
    uint64_t BuiltNs = Profile.Modules[Copy.Module].ModifiedNs;
    for (auto [Index, File] : enumerate(Copy.Function->Facts.Files)) {
      SourceStamp &Stamp = Result.Files
                               .try_emplace(Loops.path(Copy, Index).str(),
                                            SourceStamp{File.MD5, BuiltNs})
                               .first->second;
      Stamp.BuiltNs = std::min(Stamp.BuiltNs, BuiltNs);
    }
  }
}

Summary summarizeSamples(const Attribution &Sampled, const Threads &Clock,
                         const Run &Ran) {
  Summary Totals;
  Totals.Samples = Sampled.Samples;
  Totals.Unsampled =
      Clock.share(Clock.cpuNs() - Sampled.Work.SelfNs - Sampled.WaitNs);
  for (const auto &[Name, Ns] : Sampled.NsByCustomCategory)
    Totals.CustomCategories[Name] =
        Ran.Frequency ? std::optional(Clock.share(Ns)) : std::nullopt;
  if (!Ran.Frequency)
    return Totals;
  if (Ran.Cpu > 0)
    Totals.SampleRate = static_cast<double>(Sampled.Samples) / Ran.Cpu;
  Totals.Wait = Clock.share(Sampled.WaitNs);
  Totals.BalancePct = Clock.balancePct(Sampled.Work);
  if (Totals.BalancePct > 0.0)
    Totals.BalanceSpeedup = Ran.Team ? 100 / *Totals.BalancePct : 1;
  for (auto [Part, Ns] : zip(Totals.Categories, Sampled.NsByCategory))
    Part = Clock.share(Ns);
  return Totals;
}

/// Loops is still in the inventory's order.
void summarizeLoops(Summary &Totals, ArrayRef<Loop> Loops,
                    const Measurements &From) {
  uint64_t LoopsNs = 0;
  uint64_t InnermostNs = 0;
  bool SomeTimed = false;
  bool SomeUntimed = false;
  for (auto [Loop, Samples] : zip(Loops, From.Sampled.Loops)) {
    SomeUntimed |= !Loop.Timing;
    if (!Loop.Timing)
      continue;
    SomeTimed |= Loop.Code.has_value();
    LoopsNs += Samples.SelfNs;
    InnermostNs += Loop.Innermost ? Samples.SelfNs : 0;
  }
  if (!From.Ran.Frequency || (SomeUntimed && !SomeTimed))
    return;
  Totals.Loops = From.Clock.share(LoopsNs);
  Totals.Innermost = From.Clock.share(InnermostNs);
  Totals.Outside = From.Clock.share(From.Sampled.Work.SelfNs +
                                    From.Sampled.WaitNs - LoopsNs);
}

/// Without a run, the most deeply nested loops are the likeliest to be hot.
std::vector<uint32_t> likelyHeat(ArrayRef<Loop> Loops) {
  std::vector<uint32_t> Depths;
  for (const Loop &Loop : Loops) {
    uint32_t Depth = 1;
    for (auto Outer = Loop.Parent; Outer; Outer = Loops[*Outer].Parent)
      ++Depth;
    Depths.push_back(Loop.Innermost ? Depth : 0);
  }
  return Depths;
}

/// Sorts Loops, hottest first, and returns where each went.
std::vector<uint32_t> rank(std::vector<Loop> &Loops, bool Measured) {
  std::vector<uint32_t> Likely =
      Measured ? std::vector<uint32_t>(Loops.size()) : likelyHeat(Loops);
  auto Heat = [&](uint32_t Index) {
    const Loop &Loop = Loops[Index];
    Time Spent = Loop.Timing.value_or(Time());
    return std::tuple(Spent.MaxThread, Spent.Self, !Loop.neverRan(),
                      Loop.Code.has_value(), Loop.Work.Iterations,
                      Likely[Index]);
  };
  auto Place = [&](uint32_t Index) {
    const Loop &Loop = Loops[Index];
    return std::tie(Loop.Where.File, Loop.Where.Line, Loop.Where.Column,
                    Loop.Function, Loop.Ordinal, Loop.Id);
  };
  std::vector<uint32_t> Order(Loops.size());
  std::iota(Order.begin(), Order.end(), 0);
  sort(Order, [&](uint32_t A, uint32_t B) {
    auto Hotter = Heat(A) <=> Heat(B);
    return Hotter == 0 ? Place(A) < Place(B) : Hotter > 0;
  });
  std::vector<uint32_t> Rank(Loops.size());
  for (auto [Place, Index] : enumerate(Order))
    Rank[Index] = Place;
  // In place, since the loops can take hundreds of megabytes.
  std::vector<uint32_t> Goal = Rank;
  for (uint32_t At = 0; At < Loops.size(); ++At)
    while (Goal[At] != At) {
      std::swap(Loops[At], Loops[Goal[At]]);
      std::swap(Goal[At], Goal[Goal[At]]);
    }
  for (Loop &Loop : Loops)
    if (Loop.Parent)
      Loop.Parent = Rank[*Loop.Parent];
  return Rank;
}

} // namespace

Report build(const profile::Profile &Profile, ArrayRef<binary::Binary> Binaries,
             const binary::Settings &Settings) {
  assert(Binaries.size() == Profile.Modules.size() &&
         "one binary for each module");
  Inventory Loops(Binaries);
  Counters Counted(Profile);
  Threads Clock(Profile);
  Attribution Sampled = attribute(Profile, Binaries, Loops, Counted, Clock);

  Report Result;
  Result.Damage = Profile.Damage;
  for (const binary::Binary &Binary : Binaries)
    if (!Binary.Problem.empty())
      Result.Damage.push_back(Binary.Problem);
  stampFiles(Result, Profile, Loops);
  Result.Ran = Profile.Processes.empty()
                   ? describeBinary(Profile.Modules.front(), Binaries.front())
                   : describeRun(Profile, Clock);
  adoptRecord(Result.Ran, Profile.Record);
  Result.Ran.Builds = buildsOf(Binaries);
  for (const binary::Binary &Binary : Binaries)
    Result.Ran.Kind = std::max(Result.Ran.Kind, Binary.Kind);
  if (Settings.Cpu)
    adoptCpu(Result.Ran, *Settings.Cpu, Settings.VectorBits);
  Result.Ran.Complete &= Result.Damage.empty();
  Result.Totals = summarizeSamples(Sampled, Clock, Result.Ran);
  describeEvents(Result, Profile);

  bool RatesHold =
      Result.Ran.Complete && Result.Totals.Unsampled.Pct <= MostUnsampledPct;
  Measurements From{Profile, Loops,      Counted,  Clock,
                    Sampled, Result.Ran, RatesHold};
  Result.Loops = describeLoops(From);
  attachTraces(Result.Loops, From, Binaries);
  markMixedEvents(Result);
  summarizeLoops(Result.Totals, Result.Loops, From);
  project(Result.Totals, Result.Loops, seconds(Clock.busiestNs()));
  Result.Calls = std::move(Sampled.Calls);
  Result.Calls.renumber(ContextKind::Loop,
                        rank(Result.Loops, Result.Ran.Measured));
  Result.Tree = buildTree(Result.Calls, Result.Loops, Clock);
  Result.Functions = std::move(Sampled.Functions);
  addBodies(Result, Binaries, From);
  Result.LibraryCalls = std::move(Sampled.LibraryCalls);
  for (LibraryCall &Call : Result.LibraryCalls)
    Call.CoveragePct = percent(Call.Self, Result.Ran.Cpu);
  if (!Result.Ran.Measured) {
    Result.Functions.reserve(Binaries.front().Symbols.size());
    for (const binary::Symbol &Symbol : Binaries.front().Symbols)
      if (Symbol.Analysed)
        Result.Functions.push_back(
            describeFunction(Profile.Modules.front(), Symbol));
  }
  describeWorkers(Result, From);
  Result.Checks = runChecks(Result, From);
  return Result;
}

} // namespace loopreport::report
