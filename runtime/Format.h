//===- Format.h - What the plugin, runtime and reader share -----*- C++ -*-===//
//
// With ProbeFormat.h and ExplainFormat.h, the one definition of every binary
// layout in loopreport. All integers are little-endian.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_FORMAT_H
#define LOOPREPORT_RUNTIME_FORMAT_H

#include <cstdint>

namespace loopreport::format {

//===----------------------------------------------------------------------===//
// In an instrumented binary
//===----------------------------------------------------------------------===//

/// A sequence of FactsRecord, each followed by its payload. Records start on
/// 4-byte boundaries; the gaps between them hold zeros.
inline constexpr char FactsSection[] = "loopreport_facts";

/// One zeroed 64-bit slot for each counter of the module. The linker's layout
/// of this section is the layout of each thread's counter block.
inline constexpr char CountersSection[] = "loopreport_counters";

inline constexpr uint32_t FactsMagic = 0x7466726c; // "lrft"
inline constexpr uint32_t FactsVersion = 2;

/// Describes the loops of one function. Both offsets count from the start of
/// the record, and are 0 where there is nothing to point at.
struct FactsRecord {
  uint32_t Magic;
  uint32_t Version;
  int32_t FunctionOffset;
  int32_t CountersOffset;
  /// Bytes of JSON after this header; passes/facts/Facts.h gives its fields.
  uint32_t PayloadSize;
};

/// The plugin writes a tag into the line-table discriminator of every
/// instruction of a function that has loops. Code made up by the back end has
/// none. Each loop version has its own tag, from FirstVersionTag up.
inline constexpr uint32_t NoTag = 0;
inline constexpr uint32_t OutsideLoopsTag = 1;
inline constexpr uint32_t FirstVersionTag = 2;

/// Instrumented code finds a counter at `&slot + Bias - BiasOffset`. Bias is
/// the module's thread-local word, which a thread must attach to set.
/// A Bias of BiasOffset counts into the section itself, which nobody reads.
inline constexpr uintptr_t BiasOffset = 1;

/// Called once a thread, with the bounds of the module's CountersSection.
/// Stores the thread's bias in `*Bias` and returns it:
///
///   uintptr_t loopreport_attach_v1(char *Begin, char *End, uintptr_t *Bias);
inline constexpr char AttachFunction[] = "loopreport_attach_v1";

//===----------------------------------------------------------------------===//
// In a profile directory; docs/profile-format.md tells the whole story
//===----------------------------------------------------------------------===//

/// Each process writes one file: a ProcessHeader, then chunks in any order.
inline constexpr char ProcessSuffix[] = ".process";
inline constexpr char ModulesDirectory[] = "modules";
/// Follows a stored module's name, for the copy of its separate debug file.
inline constexpr char DebugFileSuffix[] = ".debug";
/// Holds the name that the user gave the run, if any.
inline constexpr char NameFile[] = "name";
/// Made by the one process that says why events are not counted.
inline constexpr char EventWarningFile[] = "counters-warned";
inline constexpr char DefaultParentDirectory[] = "loopreport-data";

inline constexpr uint64_t ProcessMagic = 0x666f7270706f6f6c; // "loopprof"
/// Changes only if an older reader would get a wrong answer. New data goes into
/// a new ChunkKind, which older readers skip.
inline constexpr uint32_t ProcessVersion = 1;
inline constexpr uint64_t MaxProcessFileSize = uint64_t{1} << 32;

enum class ProcessState : uint32_t {
  Running = 0,
  /// It exited, but could not write a checksum.
  Exited = 1,
  Sealed = 2,
};

struct ProcessHeader {
  uint64_t Magic;
  uint32_t Version;
  /// The offset of the first chunk.
  uint32_t HeaderSize;
  ProcessState State;
  /// Nonzero if some thread counted into storage that is not in a profile.
  uint32_t CountsLost;
  /// If Sealed: of the header from Size on, then of each chunk but padding.
  uint64_t Checksum;
  /// Where the chunks end. A file shorter than this has been truncated.
  uint64_t Size;
  uint64_t Pid;
  /// When the kernel created the process, in ticks since boot; 0 if unknown.
  /// Two files with the same host, Pid and BirthTicks are joined by an exec.
  uint64_t BirthTicks;
  /// Since the Unix epoch.
  uint64_t StartNs;
  uint64_t WallNs;
  /// The process's CPU clock, which exec does not reset, at StartNs and lately.
  uint64_t StartCpuNs;
  uint64_t CpuNs;
  uint32_t Frequency;
  uint32_t VectorBits;
  /// Nonzero if the file began at a fork.
  uint32_t Forked;
  /// Nonzero if the kernel refused to read a clock. No time is then known.
  uint32_t ClockRefused;
};

enum class ChunkKind : uint32_t {
  /// No chunk starts here; look again ChunkAlignment bytes on.
  None = 0,
  /// Unused space, or a chunk that is still being written.
  Padding = 1,
  Host = 2,        ///< Text.
  Command = 3,     ///< The arguments, each ended by a zero byte.
  CpuName = 4,     ///< Text.
  Module = 5,      ///< ModuleRecord.
  Thread = 6,      ///< ThreadRecord.
  Counters = 7,    ///< CountersRecord.
  Samples = 8,     ///< SamplesRecord.
  Cpu = 9,         ///< CpuRecord.
  ModuleTime = 10, ///< ModuleTimeRecord.
  Schedule = 11,   ///< ScheduleRecord.
  Rank = 12,       ///< RankRecord.
  Events = 13,     ///< The text of LOOPREPORT_COUNTERS.
  /// The rest are of PAPI's events, and of the region of interest.
  EventList = 14,    ///< EventListRecord.
  EventProblem = 15, ///< Text: why some events were not counted.
  EventTotals = 16,  ///< EventTotalsRecord.
  EventSamples = 17, ///< EventSamplesRecord.
  Roi = 18,          ///< RoiRecord.
  ThreadRoi = 19,    ///< ThreadRoiRecord.
  CountersRoi = 20,  ///< CountersRecord, then an offset for each counter.
  /// ProbeFormat.h has these two.
  Instances = 21,   ///< InstancesRecord.
  Replay = 22,      ///< ReplayRecord.
  TickSamples = 23, ///< TickSamplesRecord.
  /// These two replace EventTotals and EventSamples where events may count for
  /// only part of the time; see timedEventValues.
  TimedEventTotals = 24,
  TimedEventSamples = 25,
  Trace = 26,            ///< TraceRecord, of ExplainFormat.h.
  KernelSamples = 27,    ///< KernelSamplesRecord.
  SubnormalSamples = 28, ///< SubnormalSamplesRecord.
  SubnormalCost = 29,    ///< SubnormalCostRecord.
  Last = SubnormalCost,
};

/// Two cache lines, so that threads never write to the same pair.
inline constexpr uint64_t ChunkAlignment = 128;

struct alignas(8) ChunkHeader {
  ChunkKind Kind;
  /// Bytes of payload after this header.
  uint32_t Size;
};

/// The distance from a chunk with this much payload to the next chunk.
constexpr uint64_t chunkExtent(uint64_t PayloadSize) {
  return (sizeof(ChunkHeader) + PayloadSize + ChunkAlignment - 1) &
         ~(ChunkAlignment - 1);
}

/// Followed by the path, with no terminator.
struct ModuleRecord {
  /// From 1. Several ids may stand for one file.
  uint32_t Id;
  /// Nonzero if Name is the build ID, and not a hash of the file's identity.
  uint32_t HasBuildId;
  /// The copy's name in ModulesDirectory: hex digits, then zero bytes.
  char Name[136];
};

/// Storage that threads use one after another.
struct ThreadRecord {
  uint32_t Id;
  uint32_t Reserved;
  /// The id of the first of those threads.
  uint64_t Tid;
  uint64_t Lives;
  uint64_t CpuNs;
  /// The part of CpuNs that was sampled but found no room in the file.
  uint64_t DroppedNs;
};

/// Followed by the thread's copy of the module's CountersSection.
struct CountersRecord {
  uint32_t Thread;
  uint32_t Module;
};

/// Followed by room for SampleNodes, of which the first Count are in use. A
/// thread's nodes are numbered from 1, on through its chunks in file order.
struct SamplesRecord {
  uint32_t Thread;
  uint32_t Count;
};

/// Values of SampleNode::Module: code in no module, and the stand-in for the
/// outer frames of a stack that could not be followed to its end.
inline constexpr uint32_t NoModule = 0;
inline constexpr uint32_t UnknownCallers = UINT32_MAX;

/// The most frames of one stack, UnknownCallers aside.
inline constexpr uint32_t MaxStackDepth = 512;

/// One frame in a thread's tree of call stacks.
struct SampleNode {
  /// A virtual address of the module's ELF file.
  uint64_t Address;
  uint32_t Module;
  /// The calling frame, an earlier node; 0 for an outermost frame.
  uint32_t Parent;
  /// The number and the time of the samples in which this was the innermost
  /// frame.
  uint64_t Samples;
  uint64_t CpuNs;
  /// The writer's index of the tree. Readers ignore it.
  uint32_t FirstChild;
  uint32_t NextSibling;
};

/// A bit of CpuRecord::Features.
inline constexpr uint32_t FmaFeature = 1;

struct CpuRecord {
  /// Text, then zero bytes.
  char Vendor[16];
  uint32_t Signature;
  uint32_t Features;
  /// The core's clock; 0 if it could not be measured.
  uint64_t ClockHz;
};

struct ModuleTimeRecord {
  uint32_t Module;
  uint32_t Reserved;
  /// When the file was last written, since the Unix epoch.
  uint64_t ModifiedNs;
};

/// When and where the threads of one ThreadRecord ran.
struct ScheduleRecord {
  uint32_t Thread;
  /// The CPU that it was last seen on, plus 1; 0 if unknown.
  uint32_t LastCpu;
  /// Samples that found a thread on another CPU than the one before did.
  uint64_t Moves;
  /// The wall time of the threads that have ended.
  uint64_t EndedNs;
  /// When the live thread began, on the scale of ProcessHeader::WallNs; 0 if
  /// there is none.
  uint64_t LiveSinceNs;
};

/// Why a thread was sampled only at the kernel's ticks.
enum class TickCause : uint32_t {
  /// The kernel gave it no perf event.
  Refused = 0,
  /// The program has a handler for SIGURG.
  SignalTaken = 1,
  /// A perf event would have slowed these two down.
  Switching = 2,
  BriefThread = 3,
};

/// The parts of a thread's CPU time whose place in the program rests on the
/// kernel's ticks, with which a program can keep step.
struct TickSamplesRecord {
  uint32_t Thread;
  /// The latest cause of TickOnlyNs.
  TickCause Cause;
  uint64_t TickOnlyNs;
  /// Beside a perf event: the time that ticks found in system calls, and the
  /// time in the kernel that none found.
  uint64_t SystemCallNs;
  uint64_t MissedNs;
};

/// Followed by a KernelNode for each node from FirstNode on. A node that no
/// such chunk covers had no sample in the kernel. A thread with no chunk for
/// node 1 has neither these nor SubnormalSamplesRecords.
struct KernelSamplesRecord {
  uint32_t Thread;
  uint32_t FirstNode;
  /// In the chunk for node 1, the sampled time that may or may not have been
  /// spent in the kernel.
  uint64_t UnknownNs;
  /// In that chunk too, the most memory that the process had held by the
  /// thread's last sample in the kernel.
  uint64_t PeakResidentBytes;
};

struct KernelNode {
  /// The part of SampleNode::CpuNs in the kernel, and the part of that in
  /// system calls.
  uint64_t SystemNs;
  uint64_t SystemCallNs;
  /// Each sample in the kernel takes the thread's faults since the last one.
  uint64_t PageFaults;
};

/// The ways to read a vector register: its first float, all its floats, its
/// first double, and all its doubles. Only its low 128 bits are read.
inline constexpr unsigned LaneViews = 4;
constexpr unsigned laneView(unsigned LaneBits, bool Packed) {
  return (LaneBits == 64 ? 2 : 0) + (Packed ? 1 : 0);
}
inline constexpr unsigned VectorRegisters = 32;

/// A node's samples in which a register held a subnormal number. A small
/// integer has the same bits, so only the code can tell which view is right.
struct SubnormalSamplesRecord {
  uint32_t Thread;
  uint32_t Node;
  uint32_t Samples[LaneViews][VectorRegisters];
};

/// The time of some instructions on subnormal numbers, in percent of their time
/// on normal ones.
struct SubnormalCostRecord {
  uint32_t MultiplyLatencyPct;
  uint32_t MultiplyThroughputPct;
  uint32_t DivideLatencyPct;
  uint32_t DivideThroughputPct;
};

/// The Size of a job whose launcher tells each process only its rank.
inline constexpr uint32_t UnknownJobSize = UINT32_MAX;

/// The process's place in an MPI job. Rank is less than Size.
struct RankRecord {
  uint32_t Rank;
  uint32_t Size;
};

inline constexpr uint32_t MaxEvents = 32;

/// Followed by the names of the events that count, each ended by a zero byte.
/// Their values are signed 64-bit numbers, since estimates can fall.
struct EventListRecord {
  uint32_t Count;
  /// Nonzero if they took turns on the hardware.
  uint32_t Multiplexed;
};

/// How many values a timed chunk has in place of one for each event: each
/// event's raw count, then the nanoseconds for which each was counting, then
/// those for which they were all meant to.
constexpr uint32_t timedEventValues(uint32_t Events) { return 2 * Events + 1; }

/// Followed by one value for each event.
struct EventTotalsRecord {
  uint32_t Thread;
  uint32_t Reserved;
  /// The lives that counted with no failure. Unless that is all of them, the
  /// thread's events are unknown.
  uint64_t Lives;
};

/// Followed by one value for each event, for each node from FirstNode on.
struct EventSamplesRecord {
  uint32_t Thread;
  uint32_t FirstNode;
};

enum class RoiState : uint32_t { Closed = 0, Open = 1, Changing = 2 };

/// A process that has this was measured only in a region of interest (ROI).
/// Samples and events are of that part. Clocks and counters run on outside it,
/// and each has an offset, 0 if it is missing. Modulo 2^64,
///
///   the part inside = offset + (the region is open ? the whole : 0)
struct RoiRecord {
  RoiState State;
  /// Replaces the header's CountsLost. That one is set, so that a reader that
  /// does not know this record gives no counts.
  uint32_t CountsLost;
  /// Nonzero if a delay opened the region, at whatever point the program had
  /// reached.
  uint32_t Delayed;
  uint32_t Reserved;
  /// When the region first opened, on the scale of ProcessHeader::WallNs.
  uint64_t OpenedNs;
  /// The offsets of the header's clocks.
  uint64_t WallNs;
  uint64_t CpuNs;
};

/// The offsets of a thread's CPU time, and of the wall time of its lives.
struct ThreadRoiRecord {
  uint32_t Thread;
  uint32_t Reserved;
  uint64_t CpuNs;
  uint64_t AliveNs;
};

inline constexpr uint64_t ModuleMagic = 0x79706f63706f6f6c; // "loopcopy"

/// Follows the bytes of a stored module, where ELF readers do not look.
struct ModuleTrailer {
  uint64_t Size;
  uint64_t Checksum;
  uint64_t Magic;
};

static_assert(sizeof(ProcessHeader) == 104 && sizeof(ChunkHeader) == 8 &&
                  sizeof(ModuleRecord) == 144 && sizeof(ThreadRecord) == 40 &&
                  sizeof(CountersRecord) == 8 && sizeof(SamplesRecord) == 8 &&
                  sizeof(SampleNode) == 40 && sizeof(ModuleTrailer) == 24 &&
                  sizeof(CpuRecord) == 32 && sizeof(ModuleTimeRecord) == 16 &&
                  sizeof(ScheduleRecord) == 32 && sizeof(RankRecord) == 8 &&
                  sizeof(EventListRecord) == 8 &&
                  sizeof(EventTotalsRecord) == 16 &&
                  sizeof(EventSamplesRecord) == 8 && sizeof(RoiRecord) == 40 &&
                  sizeof(ThreadRoiRecord) == 24 &&
                  sizeof(TickSamplesRecord) == 32 &&
                  sizeof(KernelSamplesRecord) == 24 &&
                  sizeof(KernelNode) == 24 &&
                  sizeof(SubnormalSamplesRecord) == 520 &&
                  sizeof(SubnormalCostRecord) == 16,
              "released layouts never change");

/// Continues the checksum Sum, which starts at 0, over 64-bit words; a last
/// partial word is filled with zeros. Each step is a bijection, so a change
/// within one word always shows.
inline uint64_t checksum(uint64_t Sum, const void *Data, uint64_t Size) {
  auto Add = [&Sum](uint64_t Word) {
    Sum = ((Sum ^ Word) + 1) * 0x9e3779b97f4a7c15;
    Sum ^= Sum >> 32;
  };
  const auto *Bytes = static_cast<const unsigned char *>(Data);
  uint64_t Word = 0;
  for (; Size >= sizeof(Word); Size -= sizeof(Word), Bytes += sizeof(Word)) {
    __builtin_memcpy(&Word, Bytes, sizeof(Word));
    Add(Word);
  }
  if (Size != 0) {
    Word = 0;
    for (uint64_t I = 0; I < Size; ++I)
      Word |= uint64_t{Bytes[I]} << (8 * I);
    Add(Word);
  }
  return Sum;
}

/// What ProcessHeader::Checksum starts from, before the first chunk.
inline uint64_t headerChecksum(const ProcessHeader &Header) {
  return checksum(0, &Header.Size,
                  sizeof(Header) - __builtin_offsetof(ProcessHeader, Size));
}

} // namespace loopreport::format

#endif // LOOPREPORT_RUNTIME_FORMAT_H
