//===- Measure.cpp - Measuring this machine's roofs -----------------------===//
//
// Other work can only slow a kernel, so each figure is the best of short bursts
// that are spread over the whole measurement.
//
//===----------------------------------------------------------------------===//

#include "tools/roofline/Measure.h"

#include "runtime/support/System.h"
#include "tools/launch/Pool.h"
#include "tools/roofline/Kernels.h"
#include "tools/support/Files.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Memory.h"
#include "llvm/Support/MemoryBuffer.h"

#include <barrier>
#include <chrono>
#include <cstring>
#include <thread>

using namespace llvm;
using namespace std::chrono_literals;

namespace loopreport::roofline {
namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned Passes = 7;
constexpr auto Burst = 6ms;
/// One call of a kernel does this much, to outweigh reading the clock.
constexpr uint64_t RoundsPerCall = 4096;
constexpr uint64_t BytesPerCall = 4 << 20;
/// Main memory is measured on this many times the last cache.
constexpr uint64_t BeyondCaches = 8;
/// Keeps the loads of one array from seeming to wait for the stores of another.
constexpr uint64_t ArrayGap = 320;

struct Cache {
  uint64_t Bytes = 0;
  /// The CPUs that use one of them.
  uint64_t Sharers = 1;
};

/// L1 first.
std::vector<Cache> cachesOf(unsigned Cpu) {
  std::string Folder = "/sys/devices/system/cpu/cpu" + utostr(Cpu) + "/cache/";
  std::vector<Cache> All;
  for (const std::string &Index : namesIn(Folder)) {
    auto Read = [&](StringRef Name) {
      auto Text = MemoryBuffer::getFileAsStream(Folder + Index + "/" + Name);
      return Text ? (*Text)->getBuffer().trim().str() : "";
    };
    uint64_t KiB = 0;
    if (Read("type") == "Instruction" ||
        !to_integer(StringRef(Read("size")).rtrim('K'), KiB, 10) || !KiB)
      continue;
    uint64_t Sharers = 0;
    for (char Digit : Read("shared_cpu_map"))
      Sharers += isHexDigit(Digit) ? popcount(hexDigitValue(Digit)) : 0;
    All.push_back({KiB << 10, std::max<uint64_t>(Sharers, 1)});
  }
  return All;
}

/// For each level and then for main memory, the bytes that one of so many
/// threads works on: well within that level, and well beyond the one before.
std::vector<uint64_t> workingSets(ArrayRef<Cache> Caches, uint64_t Threads) {
  std::vector<uint64_t> Sets;
  uint64_t Before = 0;
  for (const Cache &Each : Caches) {
    uint64_t Share = Each.Bytes / std::min(Threads, Each.Sharers);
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

std::vector<Test> testsFor(ArrayRef<uint64_t> Sets) {
  std::vector<Test> All;
  for (PeakKernel Each : peakKernels())
    All.push_back({static_cast<size_t>(Each.Of), [Each](char *) {
                     Each.Run(RoundsPerCall);
                     return RoundsPerCall * Each.OperationsPerRound;
                   }});
  for (auto [Level, Set] : enumerate(Sets))
    for (MemoryKernel Each : memoryKernels()) {
      uint64_t Bytes = std::max(alignDown(Set / 3, KernelStep), KernelStep);
      All.push_back({PeakNames.size() + Level, [Each, Bytes](char *Memory) {
                       uint64_t Moved = 0;
                       for (; Moved < BytesPerCall; Moved += 3 * Bytes)
                         Each(Memory, Memory + Bytes + ArrayGap,
                              Memory + 2 * (Bytes + ArrayGap), Bytes);
                       return Moved;
                     }});
    }
  return All;
}

/// Runs each test on all of some CPUs at once, and keeps each figure's best.
class Team {
public:
  Team(ArrayRef<unsigned> Cpus, ArrayRef<Cache> Caches)
      : Cpus(Cpus), Sets(workingSets(Caches, Cpus.size())),
        Tests(testsFor(Sets)), Together(Cpus.size()), Members(Cpus.size()),
        Best(PeakNames.size() + Sets.size()) {}

  Expected<std::vector<double>> run() {
    for (Member &Each : Members) {
      std::error_code Code;
      Each.Memory = sys::OwningMemoryBlock(sys::Memory::allocateMappedMemory(
          Sets.back() + 2 * ArrayGap, nullptr,
          sys::Memory::MF_READ | sys::Memory::MF_WRITE, Code));
      if (Code)
        return createStringError("cannot allocate " + Twine(Sets.back() >> 20) +
                                 " MiB a thread: " + Code.message());
    }
    std::vector<std::thread> Threads;
    Threads.reserve(Cpus.size());
    for (size_t Number = 0; Number < Cpus.size(); ++Number)
      Threads.emplace_back(&Team::work, this, Number);
    for (std::thread &Each : Threads)
      Each.join();
    return Best;
  }

private:
  struct Member {
    sys::OwningMemoryBlock Memory;
    Clock::time_point Began;
    Clock::time_point Ended;
    uint64_t Done = 0;
  };

  void work(size_t Number) {
    launch::moveTo(Cpus[Number]);
    Member &Own = Members[Number];
    // Its pages go to this CPU's memory.
    auto *Memory = static_cast<char *>(
        std::memset(Own.Memory.base(), 1, Own.Memory.allocatedSize()));
    for (unsigned Pass = 0; Pass < Passes; ++Pass)
      for (const Test &Each : Tests) {
        Each.Run(Memory);
        Together.arrive_and_wait();
        Own.Began = Own.Ended = Clock::now();
        for (Own.Done = 0; Own.Ended - Own.Began < Burst;
             Own.Ended = Clock::now())
          Own.Done += Each.Run(Memory);
        Together.arrive_and_wait();
        if (Number == 0)
          Best[Each.Figure] = std::max(Best[Each.Figure], rate());
      }
  }

  /// From the first start to the last end, in case they did not all run at
  /// once.
  double rate() const {
    double Done = 0;
    for (const Member &Each : Members)
      Done += Each.Done;
    return Done /
           std::chrono::duration<double, std::nano>(
               std::ranges::max_element(Members, {}, &Member::Ended)->Ended -
               std::ranges::min_element(Members, {}, &Member::Began)->Began)
               .count();
  }

  ArrayRef<unsigned> Cpus;
  std::vector<uint64_t> Sets;
  std::vector<Test> Tests;
  std::barrier<> Together;
  std::vector<Member> Members;
  std::vector<double> Best;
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

Expected<Calibration> calibrate() {
  std::vector<unsigned> Cpus = launch::allowedCpus();
  std::vector<Cache> Caches = cachesOf(Cpus.front());
  if (Caches.empty())
    return createStringError("/sys/devices/system/cpu does not give the sizes "
                             "of the caches; is /sys mounted?");
  std::vector<double> One;
  if (Error Failure = Team(Cpus.front(), Caches).run().moveInto(One))
    return Failure;
  std::vector<double> All = One;
  if (Error Failure = Cpus.size() > 1 ? Team(Cpus, Caches).run().moveInto(All)
                                      : Error::success())
    return Failure;

  Calibration Made = {thisMachine(), currentDate(), Cpus.size(), {}, {}};
  auto Add = [&](std::vector<Rates> &To, std::string Name, uint64_t Bytes) {
    size_t Figure = Made.Peaks.size() + Made.Levels.size();
    To.push_back({std::move(Name),
                  std::max(One[Figure], All[Figure] / Cpus.size()),
                  std::max(One[Figure], All[Figure]), Bytes});
  };
  for (StringRef Name : PeakNames)
    Add(Made.Peaks, Name.str(), 0);
  for (auto [Level, Each] : enumerate(Caches))
    Add(Made.Levels, "L" + utostr(Level + 1), Each.Bytes);
  Add(Made.Levels, "DRAM", 0);
  return Made;
}

} // namespace loopreport::roofline
