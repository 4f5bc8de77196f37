//===- Build.cpp - From a profile to a Report -----------------------------===//
//
// Groups copies into loops, charges the samples, then ranks and checks.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Build.h"

#include "tools/report/Checks.h"
#include "tools/report/Tree.h"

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
  if (!Ran.Command.empty())
    Ran.Name = sys::path::filename(Ran.Command.front());
  if (!Profile.Name.empty())
    Ran.Name = Profile.Name;
  Ran.Profile = Profile.Directory;
  Ran.Host = Busiest.Host;
  Ran.CpuName = Busiest.CpuName;
  Ran.VectorBits = Busiest.VectorBits;
  Ran.Wall = seconds(Clock.wallNs());
  Ran.Cpu = seconds(Clock.cpuNs());
  Ran.Processes = Profile.Processes.size();
  Ran.Threads = Clock.numActive();
  Ran.Complete = true;
  for (const profile::Process &Process : Profile.Processes) {
    Ran.Frequency = std::max(Ran.Frequency, Process.Frequency);
    Ran.Complete &= Process.Complete;
    for (const profile::Thread &Thread : Process.Threads)
      Ran.ThreadsStarted += Thread.Lives;
  }
  return Ran;
}

Summary summarizeSamples(const Attribution &Sampled, const Threads &Clock,
                         const Run &Ran) {
  Summary Totals;
  Totals.Samples = Sampled.Samples;
  Totals.Unsampled =
      Clock.share(Clock.cpuNs() - Sampled.Work.SelfNs - Sampled.WaitNs);
  if (!Ran.Frequency)
    return Totals;
  Totals.Wait = Clock.share(Sampled.WaitNs);
  Totals.BalancePct = Clock.balancePct(Sampled.Work);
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
  for (auto [Each, Samples] : zip(Loops, From.Sampled.Loops)) {
    SomeUntimed |= !Each.Timing;
    if (!Each.Timing)
      continue;
    SomeTimed |= Each.Code.has_value();
    LoopsNs += Samples.SelfNs;
    InnermostNs += Each.Innermost ? Samples.SelfNs : 0;
  }
  if (!From.Ran.Frequency || (SomeUntimed && !SomeTimed))
    return;
  Totals.Loops = From.Clock.share(LoopsNs);
  Totals.Innermost = From.Clock.share(InnermostNs);
  Totals.Outside = From.Clock.share(From.Sampled.Work.SelfNs +
                                    From.Sampled.WaitNs - LoopsNs);
}

bool hotter(const Loop &A, const Loop &B) {
  auto Heat = [](const Loop &Of) {
    Time Spent = Of.Timing.value_or(Time());
    return std::tuple(Spent.MaxThread, Spent.Self, !Of.neverRan(),
                      Of.Code.has_value(), Of.Work.Iterations);
  };
  auto Place = [](const Loop &Of) {
    return std::tie(Of.Where.File, Of.Where.Line, Of.Where.Column, Of.Function,
                    Of.Ordinal, Of.Id);
  };
  auto Order = Heat(A) <=> Heat(B);
  return Order == 0 ? Place(A) < Place(B) : Order > 0;
}

/// Sorts Loops, hottest first, and returns where each went.
std::vector<uint32_t> rank(std::vector<Loop> &Loops) {
  std::vector<uint32_t> Order(Loops.size());
  std::iota(Order.begin(), Order.end(), 0);
  sort(Order,
       [&](uint32_t A, uint32_t B) { return hotter(Loops[A], Loops[B]); });
  std::vector<uint32_t> Rank(Loops.size());
  std::vector<Loop> Sorted;
  Sorted.reserve(Loops.size());
  for (uint32_t Index : Order) {
    Rank[Index] = Sorted.size();
    Sorted.push_back(std::move(Loops[Index]));
  }
  for (Loop &Each : Sorted)
    if (Each.Parent)
      Each.Parent = Rank[*Each.Parent];
  Loops = std::move(Sorted);
  return Rank;
}

} // namespace

Report build(const profile::Profile &Profile,
             ArrayRef<binary::Binary> Binaries) {
  assert(Binaries.size() == Profile.Modules.size() &&
         "one binary for each module");
  Inventory Loops(Binaries);
  Counters Counted(Profile);
  Threads Clock(Profile);
  Attribution Sampled = attribute(Profile, Binaries, Loops, Clock);

  Report Result;
  Result.Damage = Profile.Damage;
  for (const binary::Binary &Binary : Binaries)
    if (!Binary.Problem.empty())
      Result.Damage.push_back(Binary.Problem);
  for (const Copy &Each : Loops.Copies)
    for (auto [Index, File] : enumerate(Each.Function->Facts.Files))
      Result.Files[Loops.path(Each, Index).str()].MD5 = File.MD5;
  Result.Ran = describeRun(Profile, Clock);
  Result.Ran.Complete &= Result.Damage.empty();
  Result.Totals = summarizeSamples(Sampled, Clock, Result.Ran);

  bool RatesHold =
      Result.Ran.Complete && Result.Totals.Unsampled.Pct <= MostUnsampledPct;
  Measurements From{Profile, Loops,      Counted,  Clock,
                    Sampled, Result.Ran, RatesHold};
  Result.Loops = describeLoops(From);
  summarizeLoops(Result.Totals, Result.Loops, From);
  std::vector<uint32_t> Rank = rank(Result.Loops);
  Result.Tree =
      buildTree(std::move(Sampled.Contexts), Result.Loops, Rank, Clock);
  Result.Functions = std::move(Sampled.Functions);
  Result.Checks = runChecks(Result, From);
  return Result;
}

} // namespace loopreport::report
