//===- Measure.cpp - Measuring this machine's roofs -----------------------===//
//
// Other work can only slow a kernel, so each figure is the best of short bursts
// that are spread over the whole measurement. Each thread's CPU clock shows
// whether it ran for all of a burst. Where other work never leaves a burst
// alone, one thread's rate is taken over its CPU time, as a loop's is. That of
// several threads is then unknown, since they did not run together.
//
//===----------------------------------------------------------------------===//

#include "tools/roofline/Measure.h"

#include "runtime/support/System.h"
#include "tools/launch/Pool.h"
#include "tools/roofline/Kernels.h"
#include "tools/support/Strings.h"
#include "tools/support/Topology.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Memory.h"

#include <barrier>
#include <chrono>
#include <cstring>
#include <ctime>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace loopreport::roofline {
namespace {

using Clock = std::chrono::steady_clock;

/// How thorough a measurement is.
struct Effort {
  unsigned Passes;
  /// While a test has too few undisturbed bursts, it gets more passes.
  unsigned MostPasses;
  unsigned LeastUndisturbed;
  std::chrono::milliseconds Burst;
  bool Peaks;
};
constexpr Effort Full = {7, 21, 2, 6ms, true};
constexpr Effort Quick = {2, 4, 1, 3ms, false};
/// The part of an undisturbed burst in which its threads are on their CPUs.
constexpr double LeastRunningShare = 0.93;
/// One call of a kernel does this much, to outweigh reading the clock.
constexpr uint64_t RoundsPerCall = 4096;
constexpr uint64_t BytesPerCall = 4 << 20;
/// Main memory is measured on this many times the last cache.
constexpr uint64_t BeyondCaches = 8;
/// Keeps the loads of one array from seeming to wait for the stores of another.
constexpr uint64_t ArrayGap = 320;

double threadCpuNs() {
  timespec Now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return 1e9 * Now.tv_sec + Now.tv_nsec;
}

double nanoseconds(Clock::duration Time) {
  return std::chrono::duration<double, std::nano>(Time).count();
}

/// For each level and then for main memory, the bytes that one of so many
/// threads works on: well within that level, and well beyond the one before.
std::vector<uint64_t> workingSets(ArrayRef<CacheLevel> Caches,
                                  uint64_t Threads) {
  std::vector<uint64_t> Sets;
  uint64_t Before = 0;
  for (const CacheLevel &Cache : Caches) {
    uint64_t Share = Cache.Bytes / std::min(Threads, Cache.Sharers);
    Sets.push_back(Before ? std::clamp(Share / 2, 2 * Before, 8 * Before)
                          : Share / 2);
    Before = Share;
  }
  Sets.push_back(std::max<uint64_t>(BeyondCaches * Before, 64 << 20));
  return Sets;
}

struct Test {
  /// Into the peaks, and then the levels.
  size_t Figure;
  /// Takes a thread's memory, and returns the operations or bytes that it did.
  std::function<uint64_t(char *)> Run;
};

std::vector<Test> testsFor(ArrayRef<uint64_t> Sets, bool Peaks) {
  std::vector<Test> All;
  for (PeakKernel PeakKernel :
       Peaks ? peakKernels() : std::vector<PeakKernel>())
    All.push_back({static_cast<size_t>(PeakKernel.Kind), [PeakKernel](char *) {
                     PeakKernel.Run(RoundsPerCall);
                     return RoundsPerCall * PeakKernel.OperationsPerRound;
                   }});
  for (auto [Level, Set] : enumerate(Sets))
    for (MemoryKernel MemoryKernel : memoryKernels()) {
      uint64_t Bytes = std::max(alignDown(Set / 3, KernelStep), KernelStep);
      All.push_back(
          {PeakNames.size() + Level, [MemoryKernel, Bytes](char *Memory) {
             uint64_t Moved = 0;
             for (; Moved < BytesPerCall; Moved += 3 * Bytes)
               MemoryKernel(Memory, Memory + Bytes + ArrayGap,
                            Memory + 2 * (Bytes + ArrayGap), Bytes);
             return Moved;
           }});
    }
  return All;
}

/// Runs each test on several threads at once, or on one.
class Team {
public:
  /// A lone thread takes turns on the CPUs, in case some are busy.
  Team(size_t Size, ArrayRef<unsigned> Cpus, std::vector<uint64_t> WorkingSets,
       const Effort &Plan = Full)
      : Plan(Plan), Cpus(Cpus), Sets(std::move(WorkingSets)),
        Tests(testsFor(Sets, Plan.Peaks)), Tallies(Tests.size()),
        Together(Size), Members(Size) {}

  /// The rate of each figure; none if several threads never ran undisturbed.
  Expected<std::vector<double>> run() {
    for (Member &Member : Members) {
      std::error_code Code;
      Member.Memory = sys::OwningMemoryBlock(sys::Memory::allocateMappedMemory(
          Sets.back() + 2 * ArrayGap, nullptr,
          sys::Memory::MF_READ | sys::Memory::MF_WRITE, Code));
      if (Code)
        return createStringError("cannot allocate " + Twine(Sets.back() >> 20) +
                                 " MiB a thread: " + Code.message());
    }
    std::vector<std::thread> Threads;
    Threads.reserve(Members.size());
    for (size_t Number = 0; Number < Members.size(); ++Number)
      Threads.emplace_back(&Team::work, this, Number);
    for (std::thread &Thread : Threads)
      Thread.join();
    std::vector<double> Best(PeakNames.size() + Sets.size());
    for (auto [Kernel, Bursts] : zip(Tests, Tallies)) {
      double Rate = Bursts.BestRate;
      if (Bursts.Undisturbed < Plan.LeastUndisturbed && Members.size() > 1)
        return std::vector<double>();
      if (Bursts.Undisturbed < Plan.LeastUndisturbed && Bursts.CpuNs > 0)
        Rate = std::max(Rate, Bursts.Done / Bursts.CpuNs);
      Best[Kernel.Figure] = std::max(Best[Kernel.Figure], Rate);
    }
    return Best;
  }

private:
  struct Member {
    sys::OwningMemoryBlock Memory;
    Clock::time_point Began;
    Clock::time_point Ended;
    uint64_t Done = 0;
    double CpuNs = 0;
  };

  /// The bursts of one test so far.
  struct Tally {
    double BestRate = 0;
    unsigned Undisturbed = 0;
    double Done = 0;
    double CpuNs = 0;
  };

  void work(size_t Number) {
    launch::moveTo(Cpus[Number]);
    Member &Own = Members[Number];
    // Its pages go to this CPU's memory.
    auto *Memory = static_cast<char *>(
        std::memset(Own.Memory.base(), 1, Own.Memory.allocatedSize()));
    for (unsigned Pass = 0; Pass < Plan.Passes || needsPass(Pass); ++Pass) {
      if (Members.size() == 1)
        launch::moveTo(Cpus[Pass * Cpus.size() / Plan.Passes]);
      for (auto [Kernel, Bursts] : zip(Tests, Tallies)) {
        if (Pass >= Plan.Passes && Bursts.Undisturbed >= Plan.LeastUndisturbed)
          continue;
        Kernel.Run(Memory);
        Together.arrive_and_wait();
        double CpuBefore = threadCpuNs();
        Own.Began = Own.Ended = Clock::now();
        for (Own.Done = 0; Own.Ended - Own.Began < Plan.Burst;
             Own.Ended = Clock::now())
          Own.Done += Kernel.Run(Memory);
        Own.CpuNs = threadCpuNs() - CpuBefore;
        Together.arrive_and_wait();
        if (Number == 0)
          addBurst(Bursts);
      }
      // Every thread must see the same tallies in the next pass.
      Together.arrive_and_wait();
    }
  }

  /// More passes are no use to a lone thread, or if hardly a burst is left
  /// alone.
  bool needsPass(unsigned Pass) const {
    size_t Undisturbed = 0;
    for (const Tally &Bursts : Tallies)
      Undisturbed += Bursts.Undisturbed;
    return Members.size() > 1 && Pass < Plan.MostPasses &&
           Undisturbed >= Tallies.size() / 2;
  }

  void addBurst(Tally &Bursts) const {
    auto First = std::ranges::min_element(Members, {}, &Member::Began)->Began;
    auto Last = std::ranges::max_element(Members, {}, &Member::Ended)->Ended;
    double Done = 0;
    double CpuNs = 0;
    // A thread that starts late has waited for its CPU too.
    double WallNs = 0;
    for (const Member &Thread : Members) {
      Done += Thread.Done;
      CpuNs += Thread.CpuNs;
      WallNs += nanoseconds(Thread.Ended - First);
    }
    Bursts.BestRate =
        std::max(Bursts.BestRate, Done / nanoseconds(Last - First));
    Bursts.Undisturbed += CpuNs >= LeastRunningShare * WallNs;
    Bursts.Done += Done;
    Bursts.CpuNs += CpuNs;
  }

  Effort Plan;
  ArrayRef<unsigned> Cpus;
  std::vector<uint64_t> Sets;
  std::vector<Test> Tests;
  std::vector<Tally> Tallies;
  std::barrier<> Together;
  std::vector<Member> Members;
};

Identity thisCpu() {
  rt::machine::Cpu Found = {};
  rt::machine::identifyCpu(Found);
  return {"", StringRef(Found.Name).trim().str(), Found.Signature};
}

} // namespace

Identity thisMachine() {
  Identity Own = thisCpu();
  Own.Host = launch::hostName();
  return Own;
}

uint64_t onlineCpus() { return std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L); }

Expected<Measurement> calibrate() {
  std::vector<unsigned> Cpus = launch::allowedCpus();
  std::string WhyPartial;
  if (Cpus.size() < onlineCpus()) {
    WhyPartial = "this process may use only " + utostr(Cpus.size()) +
                 " of the machine's " + utostr(onlineCpus()) + " CPUs";
    Cpus = oneForEachCore(Cpus);
  }
  std::vector<CacheLevel> Caches = cachesOf(Cpus.front());
  if (Caches.empty())
    return createStringError(NoCacheSizes);
  std::vector<double> One;
  if (Error Failure = Team(1, Cpus, workingSets(Caches, 1)).run().moveInto(One))
    return Failure;
  std::vector<double> All;
  if (Error Failure = Cpus.size() > 1 ? Team(Cpus.size(), Cpus,
                                             workingSets(Caches, Cpus.size()))
                                            .run()
                                            .moveInto(All)
                                      : Error::success())
    return Failure;

  if (Cpus.size() > 1 && All.empty())
    WhyPartial = "other programs, or a CPU quota, kept " + utostr(Cpus.size()) +
                 " threads from running together";

  Calibration Calibration;
  Calibration.Machine = thisMachine();
  Calibration.Date = currentDate();
  Calibration.Threads = All.empty() ? 1 : Cpus.size();
  auto Add = [&](std::vector<Rates> &To, std::string Name, uint64_t Bytes) {
    size_t Figure = Calibration.Peaks.size() + Calibration.Levels.size();
    To.push_back({std::move(Name), One[Figure], std::nullopt, Bytes});
    if (All.empty())
      return;
    To.back().OneThread = std::max(One[Figure], All[Figure] / Cpus.size());
    To.back().AllThreads = std::max(One[Figure], All[Figure]);
  };
  for (StringRef Name : PeakNames)
    Add(Calibration.Peaks, Name.str(), 0);
  for (auto [Level, Cache] : enumerate(Caches))
    Add(Calibration.Levels, "L" + utostr(Level + 1), Cache.Bytes);
  Add(Calibration.Levels, "DRAM", 0);
  return Measurement{Calibration, WhyPartial};
}

uint64_t measureBandwidth(ArrayRef<unsigned> Cpus, uint64_t Bytes) {
  std::optional<std::vector<double>> Rates =
      expectedToStdOptional(Team(Cpus.size(), Cpus, {Bytes}, Quick).run());
  return Rates && !Rates->empty()
             ? std::llround(1e9 * Rates->back() / Cpus.size())
             : 0;
}

} // namespace loopreport::roofline
