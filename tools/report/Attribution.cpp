//===- Attribution.cpp - Charging samples to loops ------------------------===//
//
// Waiting is charged to the functions that it happens in, but to no loop's self
// or total time.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Attribution.h"

#include "tools/report/Areas.h"

#include "llvm/ADT/SmallSet.h"

using namespace llvm;

namespace loopreport::report {
namespace {

struct FunctionTally : Tally {
  std::map<std::string, uint64_t> NsByCalledName;
};

/// A loop on a stack, and whether a call lies between it and the next one out.
struct Step {
  uint32_t Row = 0;
  bool Called = false;
};

class Attributor {
public:
  Attributor(const profile::Profile &Profile, ArrayRef<binary::Binary> Binaries,
             const Inventory &Loops, const Counters &Counted)
      : Loops(Loops), Custom(Profile.Record.Categories),
        Code(Profile, Binaries, Loops, Counted) {
    for (const profile::Area &Each : Custom)
      Result.NsByCustomCategory[Each.Category] = 0;
    Result.Loops.resize(Loops.Rows.size());
    Result.Contexts.emplace_back();
  }

  void add(const profile::Process &Owner, uint32_t Thread,
           const profile::Stack &Sample) {
    SmallVector<const FrameInfo *, 64> Stack;
    for (profile::Frame Frame : Sample.Frames)
      Stack.push_back(&Code.resolve(Frame));
    if (Stack.empty())
      Stack.push_back(&Code.resolve({}));
    const FrameInfo &Leaf = *Stack.front();
    Result.Samples += Sample.Samples;
    Result.TruncatedNs += Sample.Truncated ? Sample.CpuNs : 0;
    categoryOf(Leaf) += Sample.CpuNs;
    Result.ByThread.resize(
        std::max<size_t>(Result.ByThread.size(), Thread + 1));
    ThreadTally &Own = Result.ByThread[Thread];
    Own.NsByCategory[static_cast<size_t>(Leaf.Owner)] += Sample.CpuNs;
    chargeFunctions(Thread, Sample, Stack);

    size_t Depth = find_if(Stack,
                           [](const FrameInfo *Frame) {
                             return Frame->Version.has_value();
                           }) -
                   Stack.begin();
    bool Spins = Depth < Stack.size() && Stack[Depth]->Spins;
    if (Spins || Code.isWaiting(Stack)) {
      Result.WaitNs += Sample.CpuNs;
      Own.WaitNs += Sample.CpuNs;
      if (SmallVector<Step, 16> Around = loopsOn(Stack); Around.size() > Spins)
        Result.Loops[Around[Spins].Row].WaitNs += Sample.CpuNs;
      return;
    }
    Result.Work.addSelf(Thread, Sample);
    Result.Blas.add(Stack, Code.Functions, Sample.CpuNs);
    if (!Leaf.Analysed && Leaf.Owner != Category::Libm)
      Result.UnanalysedNs[Code.Functions[Leaf.Function].Module] += Sample.CpuNs;
    if (Depth < Stack.size()) {
      chargeSelf(Thread, Sample, Stack, Depth);
      loopOf(*Stack[Depth]).Events.add(Owner, Sample.Events);
      chargeTotals(Thread, Sample, loopsOn(Stack));
    }
  }

  Attribution finish(const Threads &Clock) && {
    for (auto [Named, Samples] : zip(Code.Functions, Functions)) {
      Named.Timing = Clock.summarize(Samples);
      for (const auto &Entry : largestFirst(Samples.NsByCalledName))
        Named.CalledAs.push_back(Entry.first);
    }
    Result.Functions = std::move(Code.Functions);
    sort(Result.Functions, [](const Function &A, const Function &B) {
      return std::tie(B.Timing.MaxThread, B.Timing.Total, A.Name, A.Module) <
             std::tie(A.Timing.MaxThread, A.Timing.Total, B.Name, B.Module);
    });
    return std::move(Result);
  }

private:
  uint64_t &categoryOf(const FrameInfo &Leaf) {
    auto [Entry, New] = CustomByFunction.try_emplace(Leaf.Function);
    if (New)
      Entry->second = find_if(Custom, [&](const profile::Area &Each) {
        return holds(Each, Code.Functions[Leaf.Function]);
      });
    return Entry->second == Custom.end()
               ? Result.NsByCategory[static_cast<size_t>(Leaf.Owner)]
               : Result.NsByCustomCategory[Entry->second->Category];
  }

  LoopTally &loopOf(const FrameInfo &Frame) {
    return Result.Loops[Loops.Copies[Frame.Version->first].Row];
  }

  void chargeFunctions(uint32_t Thread, const profile::Stack &Sample,
                       CallStack Stack) {
    Functions.resize(Code.Functions.size());
    Functions[Stack.front()->Function].addSelf(Thread, Sample);
    SmallSet<uint32_t, 32> Seen;
    for (auto [Depth, Frame] : enumerate(Stack)) {
      FunctionTally &Samples = Functions[Frame->Function];
      if (Seen.insert(Frame->Function).second)
        Samples.addTotal(Thread, Sample);
      if (Frame->Owner == Category::User || Depth + 1 == Stack.size())
        continue;
      const std::string &CalledName = Stack[Depth + 1]->Callee;
      if (!CalledName.empty() &&
          CalledName != Code.Functions[Frame->Function].Name)
        Samples.NsByCalledName[CalledName] += Sample.CpuNs;
    }
  }

  void chargeSelf(uint32_t Thread, const profile::Stack &Sample,
                  CallStack Stack, size_t Depth) {
    const FrameInfo &Frame = *Stack[Depth];
    LoopTally &Loop = loopOf(Frame);
    Loop.addSelf(Thread, Sample);
    Result.NsByVersion[*Frame.Version] += Sample.CpuNs;
    if (Depth == 0)
      return;
    Loop.CallsNs += Sample.CpuNs;
    const std::string &Entered =
        Code.Functions[Stack[Depth - 1]->Function].Name;
    Loop.NsByCallee[Frame.Callee.empty() ? Entered : Frame.Callee] +=
        Sample.CpuNs;
  }

  /// Innermost first.
  SmallVector<Step, 16> loopsOn(CallStack Stack) const {
    SmallVector<Step, 16> Steps;
    for (const FrameInfo *Frame : Stack) {
      if (!Frame->Version)
        continue;
      if (!Steps.empty())
        Steps.back().Called = true;
      for (std::optional<uint32_t> Index = Frame->Version->first; Index;
           Index = Loops.Copies[*Index].Parent)
        if (!Code.neverRan(*Index))
          Steps.push_back({Loops.Copies[*Index].Row, false});
    }
    return Steps;
  }

  void chargeTotals(uint32_t Thread, const profile::Stack &Sample,
                    ArrayRef<Step> Steps) {
    SmallSet<uint32_t, 16> Seen;
    SmallVector<Step, 16> Path;
    for (Step Next : reverse(Steps)) {
      if (Seen.insert(Next.Row).second)
        Result.Loops[Next.Row].addTotal(Thread, Sample);
      // Recursion returns to the context in which the loop was first entered.
      auto *Again =
          find_if(Path, [&](Step Outer) { return Outer.Row == Next.Row; });
      if (Again == Path.end())
        Path.push_back(Next);
      else
        Path.erase(Again + 1, Path.end());
    }

    std::vector<Context> &Contexts = Result.Contexts;
    uint32_t At = 0;
    for (Step Next : Path) {
      At = Contexts[At]
               .Children.try_emplace(Next.Row, Contexts.size())
               .first->second;
      if (At == Contexts.size())
        Contexts.push_back({Next.Row, Next.Called, 0, 0, {}});
      Contexts[At].TotalNs += Sample.CpuNs;
    }
    Contexts[At].SelfNs += Sample.CpuNs;
  }

  const Inventory &Loops;
  ArrayRef<profile::Area> Custom;
  std::map<uint32_t, const profile::Area *> CustomByFunction;
  Frames Code;
  std::vector<FunctionTally> Functions;
  Attribution Result;
};

} // namespace

Attribution attribute(const profile::Profile &Profile,
                      ArrayRef<binary::Binary> Binaries, const Inventory &Loops,
                      const Counters &Counted, const Threads &Clock) {
  Attributor Charger(Profile, Binaries, Loops, Counted);
  for (auto [ProcessIndex, Process] : enumerate(Profile.Processes))
    for (auto [ThreadIndex, Thread] : enumerate(Process.Threads))
      for (const profile::Stack &Sample : Thread.Stacks)
        Charger.add(Process, Clock.number(ProcessIndex, ThreadIndex), Sample);
  return std::move(Charger).finish(Clock);
}

} // namespace loopreport::report
