//===- ProcessFile.cpp - One process's file, decoded ----------------------===//

#include "tools/profile/ProcessFile.h"

#include "tools/profile/Bytes.h"
#include "tools/profile/Chunks.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;
using namespace loopreport::format;

namespace loopreport::profile {
namespace {

/// A running process goes on taking samples after its clock has been read.
constexpr uint64_t ClockSlackNs = 1'000'000'000;

/// Adds to a sum that is at most MaxNs, unless that takes it over.
bool addTime(uint64_t &Sum, uint64_t Ns) {
  if (Ns > MaxNs - Sum)
    return false;
  Sum += Ns;
  return true;
}

class Decoder {
public:
  explicit Decoder(ProcessFile &File) : File(File), Out(File.Contents) {}

  Error decode(ChunksByKind &Chunks) {
    for (StringRef Text : Chunks[ChunkKind::Host])
      Out.Host = Text;
    for (StringRef Text : Chunks[ChunkKind::CpuName])
      Out.CpuName = Text.trim();
    for (StringRef Text : Chunks[ChunkKind::Command])
      for (; !Text.empty(); Text = Text.split('\0').second)
        Out.Command.emplace_back(Text.split('\0').first);
    for (StringRef Text : Chunks[ChunkKind::Events])
      for (StringRef Name : split(Text, ','))
        if (!Name.trim().empty())
          Out.EventsAsked.emplace_back(Name.trim());
    for (StringRef Text : Chunks[ChunkKind::EventProblem])
      Out.EventProblems.emplace_back(Text);

    Out.TimedEvents = !Chunks[ChunkKind::TimedEventTotals].empty();
    // Without a clock, these records hold differences between failed readings.
    if (Out.ClockRefused)
      for (ChunkKind Kind :
           {ChunkKind::Schedule, ChunkKind::Samples, ChunkKind::TickSamples,
            ChunkKind::KernelSamples, ChunkKind::SubnormalSamples})
        Chunks.erase(Kind);

    // Each kind may refer to those before it.
    static constexpr RecordKind Kinds[] = {
        {ChunkKind::Cpu, &Decoder::addCpu, "CPU record"},
        {ChunkKind::Rank, &Decoder::addRank, "rank"},
        {ChunkKind::Module, &Decoder::addModule, "module record"},
        {ChunkKind::ModuleTime, &Decoder::addModuleTime, "time of a module"},
        {ChunkKind::Thread, &Decoder::addThread, "thread record"},
        {ChunkKind::Schedule, &Decoder::addSchedule, "schedule of a thread"},
        {ChunkKind::Counters, &Decoder::addCounters, "block of counters"},
        {ChunkKind::Samples, &Decoder::addNodes, "block of samples"},
        {ChunkKind::EventList, &Decoder::addEventList, "list of events"},
        {ChunkKind::EventTotals, &Decoder::addEventTotals, "total of events"},
        {ChunkKind::EventSamples, &Decoder::addEventSamples, "block of events"},
        {ChunkKind::TimedEventTotals, &Decoder::addEventTotals,
         "total of events"},
        {ChunkKind::TimedEventSamples, &Decoder::addEventSamples,
         "block of events"},
        {ChunkKind::TickSamples, &Decoder::addTicks, "record of ticks"},
        {ChunkKind::KernelSamples, &Decoder::addKernelSamples,
         "block of kernel times"},
        {ChunkKind::SubnormalSamples, &Decoder::addSubnormalSamples,
         "record of subnormal numbers"},
        {ChunkKind::SubnormalCost, &Decoder::addSubnormalCost,
         "cost of subnormal numbers"},
        {ChunkKind::Roi, &Decoder::addRegion, "region of interest"},
        {ChunkKind::ThreadRoi, &Decoder::addThreadRegion, "region of a thread"},
        {ChunkKind::CountersRoi, &Decoder::addCountersRegion,
         "region of counters"},
        {ChunkKind::Instances, &Decoder::addInstances, "record of instances"},
        {ChunkKind::Replay, &Decoder::addReplay, "record of a replay"},
        {ChunkKind::Trace, &Decoder::addTrace, "trace"}};
    for (const RecordKind &Kind : Kinds)
      for (StringRef Chunk : Chunks[Kind.Kind])
        if (!(this->*Kind.Add)(Chunk))
          return corrupted("a bad " + Kind.Name);

    uint64_t ThreadsNs = 0;
    for (auto &[Id, Entry] : Threads) {
      if (Error Failure = buildStacks(Entry))
        return Failure;
      if (!addTime(ThreadsNs, Entry.Result.CpuNs))
        return corrupted("an impossible CPU time");
      // A slot stays unused if its thread could not be created.
      if (Entry.Result.Lives != 0)
        Out.Threads.push_back(std::move(Entry.Result));
    }
    // A killed process last read its own clock a little before its threads'.
    Out.CpuNs = std::max(Out.CpuNs, ThreadsNs);
    return Error::success();
  }

private:
  struct PendingThread {
    Thread Result;
    std::vector<SampleNode> Nodes;
    /// The events of the first nodes, one node after another.
    std::vector<int64_t> NodeEvents;
    ThreadRoiRecord Offsets = {};
    /// Both by the number of the node.
    std::map<uint64_t, KernelNode> Kernel;
    std::map<uint64_t, std::shared_ptr<const SubnormalSamplesRecord>>
        Subnormals;
  };

  struct RecordKind {
    ChunkKind Kind;
    bool (Decoder::*Add)(StringRef);
    StringLiteral Name;
  };

  bool addCpu(StringRef Chunk) {
    CpuRecord Record = {};
    if (!consume(Chunk, Record))
      return false;
    Out.CpuVendor =
        StringRef(Record.Vendor, sizeof(Record.Vendor)).split('\0').first;
    Out.CpuSignature = Record.Signature;
    Out.HasFma = (Record.Features & FmaFeature) != 0;
    Out.ClockHz = Record.ClockHz;
    return true;
  }

  bool addRank(StringRef Chunk) {
    RankRecord Record = {};
    if (!consume(Chunk, Record) || Record.Rank >= Record.Size)
      return false;
    Out.Job = {Record.Rank, Record.Size};
    return true;
  }

  bool addModule(StringRef Chunk) {
    ModuleRecord Record = {};
    if (!consume(Chunk, Record) || Record.Id == NoModule ||
        Record.Id == UnknownCallers)
      return false;
    StringRef Name =
        StringRef(Record.Name, sizeof(Record.Name)).split('\0').first;
    if (Name.empty() || !all_of(Name, isHexDigit) ||
        !ModuleIndex.emplace(Record.Id, File.Modules.size()).second)
      return false;
    File.Modules.push_back({Chunk.str(), Name.str(), Record.HasBuildId != 0});
    // A forked child lists its modules in any order.
    if (Record.Id == ModuleIndex.begin()->first)
      File.Program = Chunk;
    return true;
  }

  bool addModuleTime(StringRef Chunk) {
    ModuleTimeRecord Record = {};
    if (!consume(Chunk, Record) || !ModuleIndex.contains(Record.Module))
      return false;
    File.Modules[ModuleIndex[Record.Module]].ModifiedNs = Record.ModifiedNs;
    return true;
  }

  bool addTrace(StringRef Chunk) {
    Trace &New = Out.Traces.emplace_back();
    bool Valid = New.parse(Chunk);
    New.forEachModule([&](uint32_t &Module) {
      if (Module != NoModule)
        Valid &= ModuleIndex.contains(Module);
      Module =
          Valid && Module != NoModule ? ModuleIndex[Module] : Trace::InNoModule;
    });
    return Valid;
  }

  bool addThread(StringRef Chunk) {
    ThreadRecord Record = {};
    if (!consume(Chunk, Record) || Record.CpuNs > MaxNs ||
        Record.DroppedNs > MaxNs || Record.Lives > MaxNs ||
        Threads.contains(Record.Id))
      return false;
    Thread &New = Threads[Record.Id].Result;
    New.Tid = Record.Tid;
    New.Lives = Record.Lives;
    New.CpuNs = Record.CpuNs;
    New.DroppedNs = Record.DroppedNs;
    return true;
  }

  bool addSchedule(StringRef Chunk) {
    ScheduleRecord Record = {};
    if (!consume(Chunk, Record) || !Threads.contains(Record.Thread) ||
        Record.Moves > MaxNs || Record.EndedNs > MaxNs)
      return false;
    Thread &Owner = Threads[Record.Thread].Result;
    Owner.Moves = Record.Moves;
    if (Record.LastCpu)
      Owner.LastCpu = Record.LastCpu - 1;
    Owner.AliveNs = Record.EndedNs;
    if (Record.LiveSinceNs != 0 && Record.LiveSinceNs < Out.WallNs)
      *Owner.AliveNs += Out.WallNs - Record.LiveSinceNs;
    return true;
  }

  bool addTicks(StringRef Chunk) {
    TickSamplesRecord Record = {};
    if (!consume(Chunk, Record) || !Threads.contains(Record.Thread) ||
        std::max({Record.TickOnlyNs, Record.SystemCallNs, Record.MissedNs}) >
            MaxNs)
      return false;
    Threads[Record.Thread].Result.Ticks = Record;
    return true;
  }

  bool addKernelSamples(StringRef Chunk) {
    // A tenth of the samples may leave it open, as when the timers change.
    constexpr uint64_t UnknownOneIn = 10;
    KernelSamplesRecord Record = {};
    if (!consume(Chunk, Record) || !Threads.contains(Record.Thread))
      return false;
    PendingThread &Owner = Threads[Record.Thread];
    if (Record.FirstNode == 1) {
      Out.PeakResidentBytes =
          std::max(Out.PeakResidentBytes, Record.PeakResidentBytes);
      Owner.Result.TellsSubnormals = true;
      Owner.Result.TellsKernelTime =
          Record.UnknownNs <= Owner.Result.CpuNs / UnknownOneIn;
    }
    uint64_t Number = Record.FirstNode;
    for (KernelNode Node = {}; consume(Chunk, Node); ++Number) {
      if (Node.PageFaults > MaxNs)
        return false;
      if (Node.SystemNs != 0)
        Owner.Kernel[Number] = Node;
    }
    return true;
  }

  bool addSubnormalSamples(StringRef Chunk) {
    auto Record = std::make_shared<SubnormalSamplesRecord>();
    if (!consume(Chunk, *Record) || !Threads.contains(Record->Thread))
      return false;
    Threads[Record->Thread].Subnormals[Record->Node] = Record;
    return true;
  }

  bool addSubnormalCost(StringRef Chunk) {
    return consume(Chunk, Out.SubnormalCost.emplace());
  }

  bool addCounters(StringRef Chunk) {
    CountersRecord Record = {};
    if (!consume(Chunk, Record) || Chunk.size() % sizeof(uint64_t) != 0 ||
        !Threads.contains(Record.Thread) ||
        !ModuleIndex.contains(Record.Module))
      return false;
    std::vector<CounterBlock> &Blocks = Threads[Record.Thread].Result.Counters;
    BlockIndex[{Record.Thread, Record.Module}] = Blocks.size();
    CounterBlock &Block = Blocks.emplace_back();
    Block.Module = ModuleIndex[Record.Module];
    Block.Values.resize(Chunk.size() / sizeof(uint64_t));
    for (uint64_t &Value : Block.Values)
      consume(Chunk, Value);
    return true;
  }

  bool addNodes(StringRef Chunk) {
    SamplesRecord Record = {};
    if (!consume(Chunk, Record) || !Threads.contains(Record.Thread))
      return false;
    std::vector<SampleNode> &Nodes = Threads[Record.Thread].Nodes;
    for (uint32_t I = 0; I < Record.Count; ++I) {
      SampleNode Node = {};
      if (!consume(Chunk, Node) || Node.Parent > Nodes.size())
        return false;
      bool Valid =
          Node.Module == UnknownCallers
              ? Node.Parent == 0 && Node.Samples == 0
              : Node.Module == NoModule || ModuleIndex.contains(Node.Module);
      if (!Valid)
        return false;
      Nodes.push_back(Node);
    }
    return true;
  }

  bool addEventList(StringRef Chunk) {
    EventListRecord Record = {};
    if (!consume(Chunk, Record) || Record.Count > MaxEvents ||
        !Out.Events.empty())
      return false;
    Out.Multiplexed = Record.Multiplexed != 0;
    for (uint32_t I = 0; I < Record.Count; ++I) {
      auto [Name, Rest] = Chunk.split('\0');
      if (Name.empty() || !all_of(Name, isPrint) ||
          is_contained(Out.Events, Name))
        return false;
      Out.Events.emplace_back(Name);
      Chunk = Rest;
    }
    return true;
  }

  size_t eventValues() const {
    return Out.TimedEvents ? timedEventValues(Out.Events.size())
                           : Out.Events.size();
  }

  bool addEventTotals(StringRef Chunk) {
    EventTotalsRecord Record = {};
    if (!consume(Chunk, Record) || !Threads.contains(Record.Thread) ||
        Chunk.size() != eventValues() * sizeof(int64_t))
      return false;
    Thread &Owner = Threads[Record.Thread].Result;
    Owner.Events.resize(Record.Lives == Owner.Lives ? eventValues() : 0);
    for (int64_t &Value : Owner.Events)
      consume(Chunk, Value);
    return true;
  }

  bool addEventSamples(StringRef Chunk) {
    EventSamplesRecord Record = {};
    if (!consume(Chunk, Record) || !Threads.contains(Record.Thread))
      return false;
    std::vector<int64_t> &Values = Threads[Record.Thread].NodeEvents;
    if ((Record.FirstNode - uint64_t{1}) * eventValues() != Values.size())
      return false;
    for (int64_t Value = 0; consume(Chunk, Value);)
      Values.push_back(Value);
    return true;
  }

  /// The part of a clock that lies in the region of interest; see RoiRecord.
  uint64_t inside(uint64_t WholeNs, uint64_t Offset) const {
    auto Ns = static_cast<int64_t>(Offset + (RegionIsOpen ? WholeNs : 0));
    return std::min<uint64_t>(std::max<int64_t>(Ns, 0), WholeNs);
  }

  bool addRegion(StringRef Chunk) {
    RoiRecord Record = {};
    if (!consume(Chunk, Record) || Record.State > RoiState::Changing ||
        Record.OpenedNs > MaxNs || Out.HasRegionOfInterest)
      return false;
    RegionIsOpen = Record.State == RoiState::Open;
    Out.HasRegionOfInterest = true;
    Out.Delayed = Record.Delayed != 0;
    Out.CountsLost =
        Record.CountsLost != 0 || Record.State == RoiState::Changing;
    File.Region = {Record.OpenedNs, inside(Out.WallNs, Record.WallNs),
                   inside(Out.CpuNs, Record.CpuNs)};
    if (!RegionIsOpen)
      for (auto &[Id, Entry] : Threads)
        for (CounterBlock &Block : Entry.Result.Counters)
          std::ranges::fill(Block.Values, 0);
    return true;
  }

  bool addThreadRegion(StringRef Chunk) {
    ThreadRoiRecord Record = {};
    if (!consume(Chunk, Record) || !Threads.contains(Record.Thread))
      return false;
    Threads[Record.Thread].Offsets = Record;
    return true;
  }

  bool addCountersRegion(StringRef Chunk) {
    CountersRecord Record = {};
    if (!consume(Chunk, Record) || !Out.HasRegionOfInterest)
      return false;
    auto Found = BlockIndex.find({Record.Thread, Record.Module});
    if (Found == BlockIndex.end())
      return false;
    CounterBlock &Block = Threads[Record.Thread].Result.Counters[Found->second];
    for (uint64_t &Value : Block.Values) {
      uint64_t Offset = 0;
      if (!consume(Chunk, Offset))
        return false;
      Value += Offset;
    }
    return true;
  }

  bool addInstances(StringRef Chunk) { return Out.Probed.addInstances(Chunk); }
  bool addReplay(StringRef Chunk) { return Out.Probed.addReplay(Chunk); }

  /// Nodes past the last block have had no events.
  static std::vector<int64_t> eventsOf(const PendingThread &Entry,
                                       const SampleNode &Node) {
    std::vector<int64_t> Values(Entry.Result.Events.size());
    size_t First = (&Node - Entry.Nodes.data()) * Values.size();
    if (First + Values.size() <= Entry.NodeEvents.size())
      std::copy_n(Entry.NodeEvents.data() + First, Values.size(),
                  Values.begin());
    return Values;
  }

  /// A running process may have sampled a node since its time was read.
  static void addDetails(Stack &To, const PendingThread &Entry, uint64_t Node) {
    if (auto Found = Entry.Kernel.find(Node);
        Found != Entry.Kernel.end() && Entry.Result.TellsKernelTime) {
      To.Kernel = Found->second;
      To.Kernel.SystemNs = std::min(To.Kernel.SystemNs, To.CpuNs);
      To.Kernel.SystemCallNs =
          std::min(To.Kernel.SystemCallNs, To.Kernel.SystemNs);
    }
    if (auto Found = Entry.Subnormals.find(Node);
        Found != Entry.Subnormals.end())
      To.Subnormals = Found->second;
  }

  Error buildStacks(PendingThread &Entry) {
    struct Path {
      std::optional<uint32_t> Leaf;
      uint32_t Depth = 0;
      bool Truncated = false;
    };
    // By the number of the node that ends it; the file numbers those from 1.
    std::vector<Path> Paths(1);
    Thread &Result = Entry.Result;
    uint64_t SampledNs = Result.DroppedNs;
    uint64_t Samples = 0;
    Result.Frames.reserve(Entry.Nodes.size());
    for (const SampleNode &Node : Entry.Nodes) {
      if (Node.Module == UnknownCallers) {
        Paths.push_back({std::nullopt, 0, true});
        continue;
      }
      Path Callers = Paths[Node.Parent];
      uint32_t Leaf = Result.Frames.size();
      Paths.push_back({Leaf, Callers.Depth + 1, Callers.Truncated});
      Result.Frames.push_back({std::nullopt, Node.Address, Callers.Leaf});
      if (Node.Module != NoModule)
        Result.Frames.back().Module = ModuleIndex[Node.Module];
      if (Node.Samples == 0)
        continue;
      if (!addTime(SampledNs, Node.CpuNs) || !addTime(Samples, Node.Samples))
        return corrupted("an impossible sample");
      if (Callers.Depth >= MaxStackDepth)
        return corrupted("a call stack is too deep");
      Result.Stacks.push_back({Leaf, Node.Samples, Node.CpuNs,
                               Callers.Truncated, eventsOf(Entry, Node)});
      addDetails(Result.Stacks.back(), Entry, Paths.size() - 1);
    }
    if (SampledNs > Entry.Result.CpuNs + ClockSlackNs)
      return corrupted("more time was sampled than a thread ran");
    Result.CpuNs =
        std::max(inside(Result.CpuNs, Entry.Offsets.CpuNs), SampledNs);
    if (Result.AliveNs)
      Result.AliveNs = inside(*Result.AliveNs, Entry.Offsets.AliveNs);
    return Error::success();
  }

  ProcessFile &File;
  Process &Out;
  std::map<uint32_t, uint32_t> ModuleIndex;
  std::map<uint32_t, PendingThread> Threads;
  /// By thread and module, as the file numbers them.
  std::map<std::pair<uint32_t, uint32_t>, size_t> BlockIndex;
  bool RegionIsOpen = true;
};

} // namespace

Expected<ProcessFile> parseProcessFile(StringRef Bytes) {
  ProcessFile File;
  if (Error Failure = parseProcessHeader(Bytes).moveInto(File.Header))
    return Failure;
  const ProcessHeader &Header = File.Header;
  Expected<ChunksByKind> Chunks = splitChunks(Bytes, Header);
  if (!Chunks)
    return Chunks.takeError();

  Process &Out = File.Contents;
  Out.Pid = Header.Pid;
  Out.VectorBits = Header.VectorBits;
  Out.Frequency = Header.Frequency;
  Out.StartNs = Header.StartNs;
  Out.WallNs = Header.WallNs;
  Out.CpuNs = Header.CpuNs;
  Out.Complete = Header.State != ProcessState::Running;
  Out.CountsLost = Header.CountsLost != 0;
  // A file from before that flag has 0 for every reading that was refused.
  Out.ClockRefused = Header.ClockRefused != 0 ||
                     (Out.Complete && Header.StartNs == 0 && Header.CpuNs == 0);
  if (Error Failure = Decoder(File).decode(*Chunks))
    return Failure;
  return File;
}

} // namespace loopreport::profile
