//===- Topology.cpp - This machine's cores and caches ---------------------===//

#include "tools/support/Topology.h"

#include "tools/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace loopreport {
namespace {

std::string sysfsFolder(unsigned Cpu) {
  return "/sys/devices/system/cpu/cpu" + utostr(Cpu);
}

/// Empty if it cannot be read.
std::string sysfsValue(const Twine &Path) {
  return StringRef(contentsOf(Path)).trim().str();
}

} // namespace

std::vector<unsigned> oneForEachCore(ArrayRef<unsigned> Cpus) {
  std::vector<unsigned> Chosen;
  StringSet<> Cores;
  for (unsigned Cpu : Cpus)
    if (std::string Core =
            sysfsValue(sysfsFolder(Cpu) + "/topology/thread_siblings_list");
        Core.empty() || Cores.insert(Core).second)
      Chosen.push_back(Cpu);
  return Chosen;
}

std::vector<CacheLevel> cachesOf(unsigned Cpu) {
  std::string Folder = sysfsFolder(Cpu) + "/cache/";
  std::vector<CacheLevel> All;
  for (const std::string &Index : namesIn(Folder)) {
    auto Read = [&](StringRef Name) {
      return sysfsValue(Folder + Index + "/" + Name);
    };
    uint64_t KiB = 0;
    if (Read("type") == "Instruction" ||
        !to_integer(StringRef(Read("size")).rtrim('K'), KiB, 10) || !KiB)
      continue;
    uint64_t Sharers = 0;
    for (char Digit : Read("shared_cpu_map"))
      Sharers += isHexDigit(Digit) ? popcount(hexDigitValue(Digit)) : 0;
    All.push_back({KiB << 10, std::max<uint64_t>(Sharers, 1)});
    // Some hypervisors give 0, and the usual number then stays.
    if (unsigned Ways = 0;
        to_integer(Read("ways_of_associativity"), Ways, 10) && Ways)
      All.back().Ways = Ways;
  }
  return All;
}

} // namespace loopreport
