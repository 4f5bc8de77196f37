//===- PageFaults.cpp - Time in the kernel, at fresh pages ----------------===//
//
// A loop that faults in more memory than the program ever held gets the same
// buffer back again and again, and keeping it saves every fault. Memory that is
// touched once must be cleared anyway, so larger pages save only a part.
//
//===----------------------------------------------------------------------===//

#include "tools/diagnose/AccessNames.h"
#include "tools/diagnose/Hotspots.h"
#include "tools/diagnose/Rules.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// A fault that takes longer has cleared a huge page, or read a file.
constexpr double SlowestSmallFaultSeconds = 30e-6;
constexpr double SmallPageBytes = 1 << 12;
constexpr double HugePageBytes = 1 << 21;

struct FaultSite {
  Location Where;
  /// "`a[i]` at line 12"
  std::string Words;
  bool OnlyLoads = false;
};

/// A fault restarts its instruction, so the sample has the exact address.
FaultSite faultSiteOf(const RuleContext &C, const Hotspot &Spot) {
  if (!Spot.Callee.empty()) {
    Location Where = callSiteOf(C, Spot);
    std::string Name =
        "`" + calleeName(Spot.Routine.empty() ? Spot.Callee : Spot.Routine) +
        "`";
    if (C.Loop.Fate == Status::LibraryCall)
      return {Where,
              "the " + Name + " that the loop became" +
                  (C.Loop.UserSite ? ", for " + C.statement(Where, "the code")
                                   : "")};
    return {Where, Name + ", called by " + C.statement(Where, "the code")};
  }
  for (const Version &Version : C.Loop.Versions) {
    if (!Version.Code || !Version.Code->Machine)
      continue;
    for (auto [Index, Stream] : enumerate(Version.Code->Machine->Streams))
      if (is_contained(Stream.Instructions, Spot.Address)) {
        NamedAccess Access = nameStreams(C, *Version.Code)[Index];
        Access.Where = C.place(Access.Where);
        return {Access.Where,
                Access.Name.empty()
                    ? C.statement(Access.Where, "an access")
                    : "`" + Access.Name + "`" + C.at(Access.Where),
                !Stream.Stores};
      }
  }
  return {C.Loop.Where, "its accesses"};
}

/// Whether the loop, or one around it, calls something that frees memory.
bool nestFreesMemory(const RuleContext &C) {
  for (const Loop *At = &C.Loop; At; At = C.parentOf(*At))
    if (At->Code && At->Code->Machine &&
        any_of(At->Code->Machine->Calls, [](const machine::Call &Call) {
          return freesMemory(Call.Callee);
        }))
      return true;
  return false;
}

/// Whether the \p Bytes that the loop faults in were the program's before. Its
/// own faults may show that, or those of the run if its nest frees memory.
bool faultsAgain(const RuleContext &C, double Bytes) {
  constexpr double LeastTurnover = 1.5;
  if (nestFreesMemory(C)) {
    double Faults = 0;
    for (const Loop &Other : C.In.Whole.Loops)
      Faults += Other.PageFaults.value_or(0);
    Bytes = std::max(Bytes, Faults * SmallPageBytes);
  }
  return Bytes > LeastTurnover * C.Ran.PeakResidentBytes;
}

Advice keepBufferAdvice(const RuleContext &C, const FaultSite &Site) {
  ManualChange Change{"keep-buffer", "", 0, /*InLoop=*/false};
  if (Site.OnlyLoads)
    return Advice(
               byHand(
                   "map or allocate the memory once, and keep it between uses",
                   Change))
        .orElse("; or ", "add `MAP_POPULATE` to its `mmap`");
  return Advice(
             byHand(formatv("allocate the buffer once and keep it, instead of "
                            "{0} it after each use",
                            C.Dialect.isFortran() ? "deallocating" : "freeing"),
                    Change))
      .orElse("; or ",
              "for memory from glibc's `malloc`, run with `MALLOC_MMAP_MAX_=0 "
              "MALLOC_TRIM_THRESHOLD_=-1`, so that it is never given back");
}

Advice firstTouchAdvice(const RuleContext &C, const FaultSite &Site) {
  if (Site.OnlyLoads)
    return byHand(
        "for a mapped file, add `MAP_POPULATE` to its `mmap`; fresh memory "
        "holds only zeros, so write it without reading it first",
        {"populate", "", 0, /*InLoop=*/false});
  ManualChange Change{"huge-pages", "", 0, /*InLoop=*/false};
  Advice Tunable = byHand("run with `GLIBC_TUNABLES=glibc.malloc.hugetlb=1`, "
                          "for huge pages from `malloc`",
                          Change);
  if (C.Dialect.isFortran())
    return Tunable;
  return Advice(byHand("before the first touch, call `madvise(start, bytes, "
                       "MADV_HUGEPAGE)` on a "
                       "buffer from `mmap` or `aligned_alloc(1 << 21, bytes)`",
                       Change))
      .orElse("; or ", Tunable)
      .orElse("; or ", "if the buffer is allocated more than once, keep it");
}

} // namespace

RuleResult pageFaults(const RuleContext &C) {
  constexpr double LeastShare = 0.2;
  // With fewer faults than this, the kernel was busy with something else.
  constexpr double LeastFaultsPerSecond = 500;

  double Seconds = 0;
  double Faults = 0;
  const Hotspot *Worst = nullptr;
  for (const Hotspot &Spot : C.Loop.Hotspots) {
    if (allocates(C, Spot))
      continue;
    Seconds += Spot.TrapSeconds;
    Faults += Spot.PageFaults;
    if (!Worst || Spot.TrapSeconds > Worst->TrapSeconds)
      Worst = &Spot;
  }
  if (!Worst || !takesShare(C, Seconds, LeastShare) ||
      Faults < LeastFaultsPerSecond * Seconds)
    return std::nullopt;

  FaultSite Site = faultSiteOf(C, *Worst);
  Diagnosis Found{Site.Where,
                  formatv("{0} of its time is in the kernel, for about {1:N0} "
                          "page faults, most of them in {2}",
                          percentOfLoop(C, Seconds),
                          static_cast<uint64_t>(Faults), Site.Words)};
  bool SmallPages = Seconds / Faults < SlowestSmallFaultSeconds;
  double Bytes =
      Faults * (SmallPages || Site.OnlyLoads ? SmallPageBytes : HugePageBytes);
  if (faultsAgain(C, Bytes)) {
    Found.Message += formatv("; the program never held over {0} MB, so it "
                             "gives pages back and faults them in again",
                             rounded(C.Ran.PeakResidentBytes / 1e6));
    Found.Fixes = keepBufferAdvice(C, Site);
    Found.ShareLost = shareLost(C, Seconds);
  } else if (SmallPages) {
    Found.Fixes = firstTouchAdvice(C, Site);
    Found.ShareLost = shareLost(C, Seconds / 2);
  } else {
    Found.Fixes = "each fault already brings many bytes, so touch less memory, "
                  "or keep the buffer if it is allocated more than once";
  }
  Found.Replaces = {"calls", "stalled"};
  Found.Dominates = takesShare(C, Seconds, DominantShare);
  return Found;
}

} // namespace loopreport::diagnose
