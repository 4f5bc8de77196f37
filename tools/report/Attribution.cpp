//===- Attribution.cpp - Charging samples to loops ------------------------===//
//
// Figures that are kept by thread are charged for each thread's stack. The rest
// are charged once for each node of the calling-context tree.
//
// Waiting is charged to the functions that it happens in, but to no loop's self
// or total time.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Attribution.h"

#include "tools/report/Areas.h"
#include "tools/report/CallTreeBuilder.h"
#include "tools/report/Callers.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallSet.h"

using namespace llvm;

namespace loopreport::report {
namespace {

struct FunctionTally : Tally {
  std::map<std::string, uint64_t> NsByCalledName;
  OwnCodeTally Own;
};

class Attributor {
public:
  Attributor(const profile::Profile &Profile, ArrayRef<binary::Binary> Binaries,
             const Inventory &Loops, const Counters &Counted)
      : Loops(Loops), Custom(Profile.Record.Categories),
        Code(Profile, Binaries, Loops, Counted),
        Builder(Result.Calls, Code, Loops), Callers(Code, Loops) {
    for (const profile::Area &Area : Custom)
      Result.NsByCustomCategory[Area.Category] = 0;
    Result.Loops.resize(Loops.Rows.size());
  }

  void add(const profile::Process &Process, const profile::Thread &Thread,
           uint32_t Number) {
    std::vector<ContextId> Leaves = Builder.add(Thread);
    Functions.resize(Code.Functions.size());
    for (auto [Leaf, Sample] : zip(Leaves, Thread.Stacks)) {
      chargeThread(Process, Number, Sample, Leaf);
      Details[Leaf].add(Thread, Sample, Builder.frameOf(Leaf).Code);
    }
  }

  Attribution finish(const Threads &Clock, const Counters &Counted) && {
    for (auto [Id, Node] : enumerate(Result.Calls.Nodes))
      if (Node.Samples)
        chargeNode(Id);
    for (auto [Named, Samples] : zip(Code.Functions, Functions)) {
      Named.Timing = Clock.summarize(Samples);
      if (Samples.Own.CallsNs) {
        Samples.Own.TotalNs = Samples.TotalNs;
        Samples.Own.TotalSamples = Samples.TotalSamples;
        Samples.Own.TotalNsByThread = Samples.TotalNsByThread;
      }
      for (const auto &Entry : largestFirst(Samples.NsByCalledName))
        Named.CalledAs.push_back(Entry.first);
    }
    for (auto [Index, Called] : enumerate(Code.Functions))
      Called.Callers = Callers.callersOfFunction(Index);
    for (auto [Row, Loop] : enumerate(Result.Loops))
      Loop.Callers = Callers.callersOfLoop(Row, Counted);
    Result.LibraryCalls = Callers.libraryCalls();
    Result.Calls.Sources = std::move(Code.Sources);
    rankFunctions();
    return std::move(Result);
  }

private:
  void chargeThread(const profile::Process &Process, uint32_t Thread,
                    const profile::Stack &Sample, ContextId Leaf) {
    ArrayRef<ContextNode> Nodes = Result.Calls.Nodes;
    bool Waiting = Nodes[Leaf].Waiting;
    Result.TruncatedNs += Sample.Truncated ? Sample.CpuNs : 0;
    Result.ByThread.resize(
        std::max<size_t>(Result.ByThread.size(), Thread + 1));
    ThreadTally &Own = Result.ByThread[Thread];
    Own.NsByCategory[static_cast<size_t>(Builder.frameOf(Leaf).Owner)] +=
        Sample.CpuNs;
    Functions[Nodes[Leaf].Index].addSelf(Thread, Sample);
    if (Builder.frameOf(Leaf).Owner == Category::User)
      Functions[Nodes[Leaf].Index].Own.addSelf(Thread, Sample);
    else if (auto Stack = Builder.stackOf(Leaf);
             size_t Depth = mathDepth(Stack))
      Functions[Stack[Depth]->Function].Own.addSelf(Thread, Sample);
    if (Waiting)
      Own.WaitNs += Sample.CpuNs;
    else
      Result.Work.addSelf(Thread, Sample);

    // In recursion, a function or loop counts once in its total.
    SmallSet<uint32_t, 32> SeenFunctions;
    SmallSet<uint32_t, 16> SeenLoops;
    for (ContextId Id = Leaf; Id != CallTree::Root; Id = Nodes[Id].Parent) {
      const ContextNode &Node = Nodes[Id];
      if (Node.Kind == ContextKind::Function &&
          SeenFunctions.insert(Node.Index).second)
        Functions[Node.Index].addTotal(Thread, Sample);
      if (Node.Kind != ContextKind::Loop || Waiting)
        continue;
      LoopTally &Loop = Result.Loops[Node.Index];
      if (SeenLoops.empty()) {
        Loop.addSelf(Thread, Sample);
        Loop.Events.add(Process, Sample.Events);
      }
      if (SeenLoops.insert(Node.Index).second)
        Loop.addTotal(Thread, Sample);
    }
  }

  void chargeNode(ContextId Id) {
    const ContextNode &Node = Result.Calls.Nodes[Id];
    SmallVector<const FrameInfo *, 64> Stack = Builder.stackOf(Id);
    const FrameInfo &Leaf = *Stack.front();
    const FrameInfo *InLoop = innermostInLoop(Stack);
    Result.Samples += Node.Samples;
    categoryOf(Leaf) += Node.CpuNs;
    chargeCalledNames(Stack, Node.CpuNs);
    Callers.add(Stack, Node.CpuNs, Node.Waiting);
    if (Node.Waiting)
      return chargeWaiting(Id, InLoop && InLoop->Spins);
    Result.Blas.add(Stack, Code.Functions, Node.CpuNs);
    if (!Leaf.Analysed && Leaf.Owner != Category::Libm)
      Result.UnanalysedNs[Code.Functions[Leaf.Function].Module] += Node.CpuNs;
    chargeOwnCode(CallStack(Stack).take_front(mathDepth(Stack) + 1), Id);
    if (!InLoop)
      return;
    Result.NsByVersion[*InLoop->Version] += Node.CpuNs;
    Result.Loops[Loops.Copies[InLoop->Version->first].Row].Hotspots.add(
        CallStack(Stack.begin(), find(Stack, InLoop) + 1), Code.Functions,
        Node.CpuNs, Details[Id]);
    if (InLoop != &Leaf)
      chargeCall(Result.Loops[Loops.Copies[InLoop->Version->first].Row],
                 *InLoop, **std::prev(find(Stack, InLoop)), Node.CpuNs);
  }

  /// How many frames of math routines lie above the user's; 0 for other stacks.
  size_t mathDepth(CallStack Stack) const {
    CallStack Library = Stack.take_until(
        [](const FrameInfo *Frame) { return Frame->Owner == Category::User; });
    if (Library.empty() || Library.size() == Stack.size())
      return 0;
    bool IsMath =
        Library.back()->Owner == Category::Libm ||
        isComplexRoutine(Code.Functions[Library.back()->Function].Name);
    return IsMath ? Library.size() : 0;
  }

  /// \p Stack ends at the function to charge.
  void chargeOwnCode(CallStack Stack, ContextId Id) {
    const FrameInfo &Holder = *Stack.back();
    OwnCodeTally &Own = Functions[Holder.Function].Own;
    Own.InLoop |= Holder.Version.has_value();
    if (Holder.Version || Holder.Owner != Category::User)
      return;
    uint64_t Ns = Result.Calls.Nodes[Id].CpuNs;
    Own.Module = Holder.Module;
    Own.Hotspots.add(Stack, Code.Functions, Ns, Details[Id]);
    if (Stack.size() > 1)
      chargeCall(Own, Holder, *Stack.drop_back().back(), Ns);
  }

  uint64_t &categoryOf(const FrameInfo &Leaf) {
    auto [Entry, New] = CustomByFunction.try_emplace(Leaf.Function);
    if (New)
      Entry->second = find_if(Custom, [&](const profile::Area &Area) {
        return holds(Area, Code.Functions[Leaf.Function]);
      });
    return Entry->second == Custom.end()
               ? Result.NsByCategory[static_cast<size_t>(Leaf.Owner)]
               : Result.NsByCustomCategory[Entry->second->Category];
  }

  /// A library's function may be called by another name, as libm's variants of
  /// `expf` are.
  void chargeCalledNames(CallStack Stack, uint64_t Ns) {
    for (auto [Frame, Caller] : zip(Stack, Stack.drop_front()))
      if (Frame->Owner != Category::User && !Caller->Callee.empty() &&
          Caller->Callee != Code.Functions[Frame->Function].Name)
        Functions[Frame->Function].NsByCalledName[Caller->Callee] += Ns;
  }

  /// The loop that waits is the innermost, or the one around a spin loop.
  void chargeWaiting(ContextId Leaf, bool InSpinLoop) {
    ArrayRef<ContextNode> Nodes = Result.Calls.Nodes;
    Result.WaitNs += Nodes[Leaf].CpuNs;
    for (ContextId Id = Leaf; Id != CallTree::Root; Id = Nodes[Id].Parent)
      if (Nodes[Id].Kind == ContextKind::Loop &&
          !std::exchange(InSpinLoop, false)) {
        Result.Loops[Nodes[Id].Index].WaitNs += Nodes[Leaf].CpuNs;
        return;
      }
  }

  void chargeCall(LoopTally &Loop, const FrameInfo &CallSite,
                  const FrameInfo &Entered, uint64_t Ns) {
    Loop.CallsNs += Ns;
    Loop.NsByCallee[CallSite.Callee.empty()
                        ? Code.Functions[Entered.Function].Name
                        : CallSite.Callee] += Ns;
  }

  /// Lists the functions hottest first, and renumbers them in the tree.
  void rankFunctions() {
    auto Order = to_vector(seq<uint32_t>(Code.Functions.size()));
    sort(Order, [&](uint32_t First, uint32_t Second) {
      const Function &A = Code.Functions[First];
      const Function &B = Code.Functions[Second];
      return std::tie(B.Timing.MaxThread, B.Timing.Total, A.Name, A.Module) <
             std::tie(A.Timing.MaxThread, A.Timing.Total, B.Name, B.Module);
    });
    std::vector<uint32_t> Rank(Order.size());
    for (uint32_t Index : Order) {
      Rank[Index] = Result.Functions.size();
      Result.Functions.push_back(std::move(Code.Functions[Index]));
      Result.OwnCode.push_back(std::move(Functions[Index].Own));
    }
    Result.Calls.renumber(ContextKind::Function, Rank);
    Result.Calls.renumber(ContextKind::Instruction, Rank);
  }

  const Inventory &Loops;
  ArrayRef<profile::Area> Custom;
  std::map<uint32_t, const profile::Area *> CustomByFunction;
  Frames Code;
  std::vector<FunctionTally> Functions;
  DenseMap<ContextId, StackDetail> Details;
  Attribution Result;
  CallTreeBuilder Builder;
  CallerTally Callers;
};

} // namespace

void addCallees(Loop &Result, const LoopTally &Samples) {
  Result.Calls = seconds(Samples.CallsNs);
  for (const auto &[Name, Ns] : largestFirst(Samples.NsByCallee))
    Result.Callees.push_back({Name, seconds(Ns), percent(Ns, Samples.SelfNs)});
}

Attribution attribute(const profile::Profile &Profile,
                      ArrayRef<binary::Binary> Binaries, const Inventory &Loops,
                      const Counters &Counted, const Threads &Clock) {
  Attributor Charger(Profile, Binaries, Loops, Counted);
  for (auto [ProcessIndex, Process] : enumerate(Profile.Processes))
    for (auto [ThreadIndex, Thread] : enumerate(Process.Threads))
      Charger.add(Process, Thread, Clock.number(ProcessIndex, ThreadIndex));
  return std::move(Charger).finish(Clock, Counted);
}

} // namespace loopreport::report
