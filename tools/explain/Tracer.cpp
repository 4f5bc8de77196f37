//===- Tracer.cpp - Following a copy of the program -----------------------===//

#include "tools/explain/Tracer.h"

#include "tools/explain/Simulator.h"
#include "tools/explain/Translator.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using loopreport::sandbox::Stop;

namespace loopreport::explain {
namespace {

/// Each time the trace has doubled, from this many instructions of the lead
/// thread on, it ends if its second half found hardly any new memory.
constexpr uint64_t LeastInstructions = 4'000'000;
constexpr uint64_t OldLinesPerNewLine = 50;
/// A replay of under a few milliseconds is slowed by its cold start. So a trace
/// that has seen enough still goes on for so many instructions, or for so long.
constexpr uint64_t InstructionsForReplay = 48'000'000;
constexpr uint64_t MostNsForReplay = 200 * rt::NsPerMs;
/// The first stretch ends after at most about this long, so that there is time
/// for several replays. Its misses may overlap, so longer ones are offered too.
constexpr uint64_t FirstStretchNs = 15 * rt::NsPerMs;
constexpr uint64_t StretchGrowth = 4;
/// So many rounds of turns this short mean that the threads wait for one that
/// is not in the trace.
constexpr unsigned MostIdleRounds = 100;
constexpr uint64_t InstructionsInIdleTurn = 400;
/// A pass of a finish line takes about 2 ns, which slows a tight loop.
constexpr uint64_t LeastNsPerPass = 50;
/// With several threads, how long other code waits differs from run to run, so
/// a finish line must be this near to the code that began the pause.
constexpr uint64_t FinishLineReach = 4096;

class Tracer {
public:
  Tracer(const Snapshot &Paused, Sandbox &Copy, ArrayRef<CacheLevel> Caches)
      : Paused(Paused), Copy(Copy), State(Copy.shared()),
        Code(Translator::create(Paused, Copy)),
        Model(Paused, Code->Blocks, Caches) {
    for (const sandbox::Context &Registers : Paused.Threads) {
      Thread &New = Threads.emplace_back(Thread{Registers});
      takeSubnormalFlags(New.Registers);
      Code->start(New.Registers);
    }
  }

  Trace run(uint64_t DeadlineNs) {
    State.DeadlineNs = DeadlineNs;
    for (unsigned IdleRounds = 0; !Threads.front().Ended &&
                                  IdleRounds < MostIdleRounds &&
                                  nowNs() < DeadlineNs && !hasSeenEnough();) {
      uint64_t Longest = 0;
      for (uint32_t Index = 0; Index < Threads.size(); ++Index)
        if (!Threads[Index].Ended)
          Longest = std::max(Longest, takeTurn(Index));
      IdleRounds = Longest < InstructionsInIdleTurn ? IdleRounds + 1 : 0;
      noteProgress();
    }
    return summarize();
  }

private:
  struct Thread {
    sandbox::Context Registers;
    sandbox::Spills Spilled = {};
    bool Ended = false;
  };

  /// How often the lead thread had run each block at some time.
  struct Checkpoint {
    uint64_t Time = 0;
    std::vector<uint64_t> Executions;
  };

  /// Returns the instructions that the thread ran.
  uint64_t takeTurn(uint32_t Index) {
    Thread &Running = Threads[Index];
    State.Current = Running.Registers;
    State.Spilled = Running.Spilled;
    State.TraceCursor = Copy.addressOf(State.Trace);
    do
      if (!Copy.run(sandbox::Command::Resume))
        State.Stopped = Stop::End;
    while (State.Stopped == Stop::Trap && nowNs() < State.DeadlineNs &&
           Code->passTrap(State.Current));
    if (State.Stopped == Stop::TraceFull)
      Code->passFullTrace(State.Current);
    Running = {State.Current, State.Spilled,
               State.Stopped == Stop::End || State.Stopped == Stop::Trap};
    uint64_t Words =
        (State.TraceCursor - Copy.addressOf(State.Trace)) / sizeof(uint64_t);
    uint64_t Before = Model.leadInstructions();
    uint64_t Instructions =
        Model.consume(Index, ArrayRef(State.Trace).take_front(Words));
    if (uint64_t Page = std::exchange(State.NewestPage, 0); Page && Index == 0)
      Newest = {Page, Before + (Instructions / 2)};
    return Instructions;
  }

  bool hasSeenEnough() {
    SawAllMemory = SawAllMemory || findsNoNewMemory();
    return SawAllMemory && (Model.leadInstructions() >= InstructionsForReplay ||
                            nowNs() >= BeganNs + MostNsForReplay);
  }

  bool findsNoNewMemory() {
    if (Model.leadInstructions() < NextCheck)
      return false;
    NextCheck = 2 * Model.leadInstructions();
    uint64_t OldLines = std::exchange(LinesAtLastCheck, Model.newLines());
    return (LinesAtLastCheck - OldLines) * OldLinesPerNewLine <= OldLines;
  }

  /// Keeps a checkpoint for each hundredth that the trace grows by.
  void noteProgress() {
    uint64_t Last = Checkpoints.back().Time;
    if (Model.leadInstructions() > Last + (Last / 100))
      addCheckpoint();
    if (Model.leadNs() > NextFinishNs) {
      chooseFinishLine(/*IsPart=*/true);
      NextFinishNs *= Stretches.empty() ? 2 : StretchGrowth;
    }
  }

  void addCheckpoint() {
    Checkpoint &New = Checkpoints.emplace_back();
    New.Time = Model.leadInstructions();
    for (const BlockCounts &Counts : Model.counts())
      New.Executions.push_back(Counts.LeadExecutions);
  }

  /// Between the checkpoints on either side.
  uint64_t leadExecutionsAt(uint64_t Time, size_t Block) const {
    auto After =
        std::ranges::upper_bound(Checkpoints, Time, {}, &Checkpoint::Time);
    auto Count = [&](const Checkpoint &At) -> double {
      return Block < At.Executions.size() ? At.Executions[Block] : 0;
    };
    if (After == Checkpoints.end())
      return std::llround(Count(Checkpoints.back()));
    double Part = static_cast<double>(Time - After[-1].Time) /
                  (After->Time - After[-1].Time);
    return std::llround(std::lerp(Count(After[-1]), Count(*After), Part));
  }

  /// Each pass of a finish line costs time, so it goes at the block that ran
  /// least often, of those that still ran in the trace's second half. A replay
  /// could not enter the middle of the jump that is put there. If the trace is
  /// all in one tight loop, the last page that it reached serves instead.
  void chooseFinishLine(bool IsPart) {
    addCheckpoint();
    std::vector<BlockCounts> Counts = Model.counts();
    std::map<uint64_t, BlockCounts> ByInstruction;
    for (auto [Block, Count] : zip(Code->Blocks, Counts))
      for (uint64_t Address : Block.Instructions) {
        BlockCounts &Sum = ByInstruction[Address];
        Sum.Executions += Count.Executions;
        Sum.LeadExecutions += Count.LeadExecutions;
        Sum.LastLeadTime = std::max(Sum.LastLeadTime, Count.LastLeadTime);
      }
    std::set<uint64_t> Targets;
    for (const Block &Block : Code->Blocks)
      Targets.insert(Block.Address);

    uint64_t Start = rt::machine::interruptedAt(Paused.Threads[0].Registers);
    const Block *Best = nullptr;
    BlockCounts Chosen;
    for (const Block &Block : Code->Blocks) {
      auto Found = ByInstruction.find(Block.Instructions.front());
      auto Next = Targets.upper_bound(Block.Address);
      if (Found == ByInstruction.end() || !Block.MovableBytes ||
          (Next != Targets.end() &&
           *Next < Block.Address + Block.MovableBytes) ||
          (Threads.size() > 1 &&
           AbsoluteDifference(Block.Address, Start) > FinishLineReach))
        continue;
      const BlockCounts &Count = Found->second;
      if (2 * Count.LastLeadTime > Model.leadInstructions() &&
          (!Best || std::tie(Count.LeadExecutions, Chosen.LastLeadTime) <
                        std::tie(Chosen.LeadExecutions, Count.LastLeadTime))) {
        Best = &Block;
        Chosen = Count;
      }
    }
    bool IsHot =
        !Best || Chosen.LeadExecutions * LeastNsPerPass > Model.leadNs();
    std::optional<sandbox::FinishLine> Finish;
    uint64_t Time = 0;
    if (IsHot && 2 * Newest.Time > Model.leadInstructions()) {
      Finish.emplace().WatchedPage = Newest.Page;
      Time = Newest.Time;
    } else if (Best && (Finish = Code->finishLineAt(*Best))) {
      Finish->Passes = Chosen.LeadExecutions;
      Time = Chosen.LastLeadTime;
    }
    if (Finish && (Stretches.empty() || Time > Stretches.back().Time))
      Stretches.push_back({*Finish, Time, IsPart});
  }

  Trace summarize() {
    Trace Result;
    chooseFinishLine(/*IsPart=*/false);
    Result.OnlyFreshPages = sandbox::fillsFreshPages(State);
    std::vector<BlockCounts> Counts = Model.counts();
    std::map<uint64_t, format::TracedInstruction> ByAddress;
    for (auto [Index, Count] : enumerate(Counts)) {
      if (Count.Executions == 0)
        continue;
      const Block &Block = Code->Blocks[Index];
      if (Block.Ends == Block::Ending::Pause)
        Result.Pauses.insert(Block.Instructions.back());
      for (uint64_t Address : Block.Instructions) {
        format::TracedInstruction &Totals = ByAddress[Address];
        Totals.At.Address = Address;
        Totals.Executions += Count.Executions;
        Result.Executions += Count.Executions;
      }
      ByAddress[Block.Instructions.back()].Mispredictions +=
          Count.Mispredictions;
    }
    append_range(Result.Instructions, make_second_range(ByAddress));
    for (Stretch &Start : Stretches) {
      std::map<uint64_t, uint64_t> Replayed;
      for (size_t Index = 0; Index < Counts.size(); ++Index)
        for (uint64_t Times = leadExecutionsAt(Start.Time, Index);
             uint64_t Address : Code->Blocks[Index].Instructions)
          Replayed[Address] += Times;
      for (uint64_t Address : make_first_range(ByAddress))
        Start.Executions.push_back(Replayed[Address]);
    }
    Result.Stretches = std::move(Stretches);
    Result.Accesses = Model.finish();
    Result.Header.Threads = Threads.size();
    Result.MetSubnormals = takeSubnormalFlags(Threads.front().Registers);
    return Result;
  }

  const Snapshot &Paused;
  Sandbox &Copy;
  sandbox::Shared &State;
  std::unique_ptr<Translator> Code;
  Simulator Model;
  std::vector<Thread> Threads;
  std::vector<Checkpoint> Checkpoints = {Checkpoint()};
  uint64_t NextCheck = LeastInstructions;
  uint64_t LinesAtLastCheck = 0;
  bool SawAllMemory = false;
  uint64_t BeganNs = nowNs();
  /// The last page that the lead thread was first to reach, and roughly when.
  struct {
    uint64_t Page = 0;
    uint64_t Time = 0;
  } Newest;
  uint64_t NextFinishNs = FirstStretchNs;
  std::vector<Stretch> Stretches;
};

} // namespace

Trace traceCopy(const Snapshot &Paused, Sandbox &Copy,
                ArrayRef<CacheLevel> Caches, uint64_t DeadlineNs) {
  Trace Result = Tracer(Paused, Copy, Caches).run(DeadlineNs);
  for (auto [Bytes, Level] : zip(Result.Header.CacheBytes, Caches))
    Bytes = Level.Bytes;
  return Result;
}

} // namespace loopreport::explain
