//===- Profile.h - A profile directory, read into memory --------*- C++ -*-===//
//
// What the runtime recorded, with addresses made relative to their modules.
// Nothing here knows about loops or symbols.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_PROFILE_PROFILE_H
#define LOOPREPORT_TOOLS_PROFILE_PROFILE_H

#include "runtime/Format.h"
#include "tools/profile/Probes.h"
#include "tools/profile/RunRecord.h"
#include "tools/profile/Series.h"
#include "tools/profile/Trace.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace loopreport::profile {

/// An executable or shared library, listed once however many processes load it.
struct Module {
  /// Where the program loaded it from.
  std::string Path;
  std::string BuildId;
  /// The profile's own copy; empty if there is none.
  std::string StoredCopy;
  /// The profile's copy of its separate debug file; empty if there is none.
  std::string StoredDebugFile = {};
  /// When the file was last written, since the Unix epoch; 0 if unknown.
  uint64_t ModifiedNs = 0;
  /// Whether the run's config asks for its loops, wherever it is installed.
  bool External = false;
};

/// A node of a thread's call tree. In recursion, a call site is on a path only
/// once.
struct Frame {
  /// Index into Profile::Modules; absent for code in no module, such as a
  /// JIT's.
  std::optional<uint32_t> Module;
  /// A virtual address of the module's ELF file. In a calling frame it lies
  /// within the call instruction.
  uint64_t Address = 0;
  /// An earlier one of Thread::Frames; absent for the outermost known frame.
  std::optional<uint32_t> Caller = {};
};

/// All of one thread's samples that had the same call stack.
struct Stack {
  /// The innermost frame, as an index into Thread::Frames.
  uint32_t Leaf = 0;
  uint64_t Samples = 0;
  uint64_t CpuNs = 0;
  /// True if the outer frames are unknown: there may be more loops around it.
  bool Truncated = false;
  /// One for each of Process::Events; empty if the thread's are unknown.
  /// With Process::TimedEvents, laid out as format::timedEventValues says.
  /// Estimates and differences of events can be negative.
  std::vector<int64_t> Events = {};
  /// All 0 unless Thread::TellsKernelTime.
  format::KernelNode Kernel = {};
  /// Null if no register held a subnormal number.
  std::shared_ptr<const format::SubnormalSamplesRecord> Subnormals = {};
};

/// A thread's copy of a module's counters section.
struct CounterBlock {
  uint32_t Module = 0;
  std::vector<uint64_t> Values;
};

struct Thread {
  uint64_t Tid = 0;
  /// How many threads, one after another, used this storage.
  uint64_t Lives = 1;
  /// By the kernel's clock, sampled or not.
  uint64_t CpuNs = 0;
  std::vector<Frame> Frames;
  std::vector<Stack> Stacks;
  std::vector<CounterBlock> Counters;
  /// The part of CpuNs that is in no stack because the profile had no room.
  uint64_t DroppedNs = 0;
  /// The wall time in which one of those threads existed.
  std::optional<uint64_t> AliveNs = {};
  /// Samples that found it on another CPU than the one before did.
  std::optional<uint64_t> Moves = {};
  /// The totals of Stack::Events, sampled or not; empty if unknown.
  std::vector<int64_t> Events = {};
  /// Where its last sample found it.
  std::optional<uint32_t> LastCpu = {};
  /// Absent if no timer ever signalled it, or the profile does not say.
  std::optional<format::TickSamplesRecord> Ticks = {};
  /// Whether its samples say that they were in the kernel, and that they met
  /// subnormal numbers.
  bool TellsKernelTime = false;
  bool TellsSubnormals = false;
};

/// A process's place in an MPI job.
struct JobRank {
  uint32_t Rank = 0;
  uint32_t Size = 0;
};

struct Process {
  std::string Host;
  uint64_t Pid = 0;
  std::vector<std::string> Command;
  std::string CpuName;
  /// The widest vector registers of the CPU.
  uint32_t VectorBits = 0;
  /// Such as "AuthenticAMD", and EAX of CPUID leaf 1; empty and 0 if unknown.
  std::string CpuVendor;
  uint32_t CpuSignature = 0;
  std::optional<bool> HasFma;
  /// The core's clock; 0 if it was not measured.
  uint64_t ClockHz = 0;
  /// The most memory that it held; 0 unless it had a sample in the kernel.
  uint64_t PeakResidentBytes = 0;
  /// Absent unless a sample met a subnormal number.
  std::optional<format::SubnormalCostRecord> SubnormalCost;
  /// Samples a second per thread that were asked for; 0 if sampling was off.
  uint32_t Frequency = 0;
  /// Absent unless a launcher's variables told of two or more ranks.
  std::optional<JobRank> Job;
  /// The names in LOOPREPORT_COUNTERS.
  std::vector<std::string> EventsAsked;
  /// Those that PAPI counted, and why others, or some threads, were not.
  std::vector<std::string> Events;
  std::vector<std::string> EventProblems;
  bool Multiplexed = false;
  /// True if events are raw counts, with the times for which they counted.
  bool TimedEvents = false;
  /// True if some process of the profile could not read its clocks. All times
  /// are then 0, and there are no samples or events.
  bool ClockRefused = false;
  /// True if all times, counts and events are of a region of interest.
  bool HasRegionOfInterest = false;
  /// True if the region began after the delay that LOOPREPORT_START gives.
  bool Delayed = false;
  /// Since the Unix epoch.
  uint64_t StartNs = 0;
  uint64_t WallNs = 0;
  /// By the kernel's clock, over all threads.
  uint64_t CpuNs = 0;
  /// False if the process was killed, crashed or is still running.
  bool Complete = false;
  /// True if some thread got no storage, so that counts would be partial sums.
  bool CountsLost = false;
  /// The modules that it loaded, as indices into Profile::Modules.
  std::vector<uint32_t> Modules;
  std::vector<Thread> Threads;
  Probes Probed;
  /// What `run --explain` found in its pauses.
  std::vector<Trace> Traces;
};

struct Profile {
  std::string Directory;
  /// What `loopreport run --name` called it; empty if nothing.
  std::string Name;
  RunRecord Record;
  /// Such as "rank 3", if Processes was cut down to that.
  std::string Part;
  std::vector<Module> Modules;
  /// In the order they started; never empty.
  std::vector<Process> Processes;
  /// One message for each file that could not be read, naming it and the cause.
  std::vector<std::string> Damage;
};

/// The most bytes of Profile::Name.
inline constexpr size_t MaxNameSize = 256;

/// Fails, with a message that says what to do, if no process can be read.
llvm::Expected<Profile> read(llvm::StringRef Directory);

/// Whether some process has written its file to Directory.
bool holdsProcesses(llvm::StringRef Directory);

/// Fails unless `loopreport run` made the profile.
llvm::Expected<RunRecord> readRunRecord(llvm::StringRef Directory);

/// Nothing if Directory is not a series.
llvm::Expected<std::optional<Series>> readSeries(llvm::StringRef Directory);

/// The newest profile or series under ./loopreport-data/.
llvm::Expected<std::string> findNewest();

} // namespace loopreport::profile

#endif // LOOPREPORT_TOOLS_PROFILE_PROFILE_H
