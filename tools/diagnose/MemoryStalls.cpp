//===- MemoryStalls.cpp - Findings on what a trace met in memory ----------===//

#include "tools/diagnose/Causes.h"
#include "tools/diagnose/Rules.h"
#include "tools/support/Strings.h"

using namespace llvm;
using namespace loopreport::report;
using loopreport::format::Experiment;

namespace loopreport::diagnose {
namespace {

/// The array's name without its subscripts, or Otherwise.
std::string bareName(const TracedArray &Array, StringRef Otherwise) {
  StringRef Name = StringRef(Array.Name).take_until([](char Next) {
    return Next == '[' || Next == '(';
  });
  return Name.empty() ? Otherwise.str() : "`" + Name.str() + "`";
}

/// The level that its misses wait for.
StringRef levelName(const Traffic &Totals) {
  return LevelNames[std::max(Totals.level().value_or(format::Dram), 1U)];
}

double missPct(const Traffic &Totals) {
  return std::min(100 * Totals.allFills() / Totals.Accesses, 100.0);
}

/// The source's stream that the array is, if it walks across rows.
const Stream *columnOf(const RuleContext &C, const TracedArray &Array) {
  for (const Stream &Strided : C.Code.strided())
    if (Strided.UnitIn && !Array.Name.empty() &&
        C.accessOf(Strided) == Array.Name)
      return &Strided;
  return nullptr;
}

} // namespace

Diagnosis fromCause(const RuleContext &C, const Cause &Found, Location At,
                    std::string Message, Advice Fixes) {
  Diagnosis Result{std::move(At), std::move(Message), std::move(Fixes)};
  const Time &Spent = *C.Loop.Timing;
  Result.ShareLost =
      Found.Share * (1 - (C.Loop.System.value_or(0) / Spent.Self));
  Result.Modelled = !Found.Measured;
  Result.Replaces = {"stalled"};
  return Result;
}

RuleResult memoryBandwidth(const RuleContext &C) {
  const Causes *Found = C.causes();
  if (!Found || !Found->Bandwidth)
    return std::nullopt;
  const LoopTrace &Trace = *C.Loop.Traced;
  const TracedArray &Array = Found->blamed(Found->Bandwidth);
  unsigned Level = Trace.bindingLevel();
  double Bytes = Trace.Totals.bytesThrough(Level);
  size_t Others = count_if(Found->Arrays, [&](const TracedArray &Other) {
    return &Other != &Array && Other.Totals.bytesThrough(Level) >= Bytes / 20;
  });
  double Used = Found->Bandwidth.Share;
  std::string Message = formatv(
      "{0} streams {1} from {2}{3} at {4} GB/s, {5} this machine gives {6}",
      describe(C, Array), Array.Totals.footprintPhrase(), LevelNames[Level],
      Others ? "; with " + counted(Others, "other array", "other arrays") +
                   " the loop runs"
             : "",
      rounded(C.Loop.tracedRate(Bytes).value_or(0) / 1e9),
      Used < 1 ? formatv("{0:F0}% of what", 100 * Used).str() : "all that",
      counted(Trace.Threads, "thread", "threads"));
  if (C.Ran.Processes > 1)
    Message += " beside the other processes";

  double Floor = Found->MemoryFloor;
  double Headroom = 1 / Floor;
  std::string Words =
      Headroom < 1.05
          ? "no change to the instructions can gain 5%; "
          : formatv("no change to the instructions can gain over {0:F1}x; ",
                    Headroom)
                .str();
  if (Floor > Used && Used < 1)
    Words = formatv("its instructions need only {0:F0}% of its time, so ",
                    100 * (1 - Floor))
                .str() +
            Words;
  Cause Removable = {1 - Floor, 0, true};
  if (Figure Use = Array.Totals.lineUsePct(); Use < 60.0) {
    // Only its own part of the traffic shrinks.
    double Saved =
        Array.Totals.bytesThrough(Level) / Bytes * (1 - (*Use / 100));
    Removable.Share =
        std::min(Saved * std::min(Used, 1.0),
                 std::max(1 - (Trace.CoreSeconds / *Trace.Seconds), 0.0));
    Words = formatv("only {0:F0}% of each cache line of {1} is used, so keep "
                    "what the loop uses in an array of its own",
                    *Use, bareName(Array, "that array"));
    return fromCause(C, Removable, Array.Where, Message,
                     byHand(Words, {"split-array", Array.Name}));
  }
  Words +=
      "move fewer bytes: use a smaller type, or do more of the work on each "
      "element while it is in the cache, as by fusing loops or batching inputs";
  Advice Fixes = byHand(Words, {"move-less", Array.Name});
  // A core's prefetchers run only a few lines ahead of a lone stream.
  constexpr double MostUsedToPrefetch = 0.7;
  if (Level == format::Dram && !Others && Used < MostUsedToPrefetch &&
      !C.Dialect.isFortran())
    Fixes = Fixes.orElse("; or, to draw more of the bandwidth, ",
                         byHand("call `__builtin_prefetch` on the address "
                                "1,024 bytes ahead, once for each 64 bytes",
                                {"prefetch", Array.Name}));
  Diagnosis Result = fromCause(C, Removable, Array.Where, Message, Fixes);
  Result.IsLimit = true;
  return Result;
}

RuleResult memoryLatency(const RuleContext &C) {
  const Causes *Found = C.causes();
  if (!Found || !Found->Latency)
    return std::nullopt;
  const TracedArray &Array = Found->blamed(Found->Latency);
  bool Chases = chasesPointers(C);
  std::string Message = formatv(
      "{0} jumps about in {1}, and {2:F0}% of its accesses wait for a line, "
      "most of "
      "that time from {3}{4}: {5}",
      describe(C, Array), Array.Totals.footprintPhrase(), missPct(Array.Totals),
      levelName(Array.Totals),
      Chases
          ? "; each address comes from the load before, so no two waits overlap"
          : "",
      costPhrase(Found->Latency));
  Advice Smaller = byHand("make " + bareName(Array, "the data") +
                              " smaller, or visit it in order of address",
                          {"reorder-data", Array.Name});
  Advice Fixes =
      Chases
          ? Advice(
                byHand("keep the elements in an array in the order of the walk",
                       {"reorder-data", Array.Name}))
                .orElse(", or ", byHand("do several walks in one loop, so that "
                                        "their waits overlap",
                                        {"interleave-walks"}))
      : C.Dialect.isFortran() || (Array.Totals.level() < 2U)
          ? Smaller
          : Smaller.orElse("; or ",
                           byHand("if the address is known that early, call "
                                  "`__builtin_prefetch` on the "
                                  "address that the loop will need about 16 "
                                  "iterations later",
                                  {"prefetch", Array.Name}));
  return fromCause(C, Found->Latency, Array.Where, Message, Fixes);
}

RuleResult cacheConflict(const RuleContext &C) {
  const Causes *Found = C.causes();
  if (!Found || !Found->Conflicts)
    return std::nullopt;
  const TracedArray &Array = Found->blamed(Found->Conflicts);
  const Traffic &Totals = Array.Totals;
  const TracedSite &Site = mainSite(Array);
  // An unrolled access steps over the rows of its other copies.
  uint64_t Step = std::abs(*Site.step());
  for (const TracedSite &Copy : Array.Sites)
    if (uint64_t Gap = AbsoluteDifference(Copy.mainRecord().Lowest,
                                          Site.mainRecord().Lowest);
        Gap >= 4 * format::CacheLineBytes && Gap < Step && Step % Gap == 0)
      Step = Gap;
  bool AcrossRows =
      Step >= 4 * format::CacheLineBytes && Step > 4 * Site.mainRecord().Bytes;
  std::string Message = formatv(
      "{0} {1}, so {2:F0}% of its accesses miss L1, and {3:F0}% of those "
      "misses "
      "would go or be shorter if the addresses were spread out: {4}",
      describe(C, Array),
      AcrossRows
          ? formatv("steps {0:N} bytes, and all those addresses fall in a "
                    "few sets of the cache",
                    Step)
                .str()
          : "and the loop's other streams lie at addresses that fall in "
            "the same sets of the cache",
      missPct(Totals), 100 * sumFrom(0, Totals.Conflicts) / Totals.allFills(),
      costPhrase(Found->Conflicts));
  Advice Fixes = byHand(
      AcrossRows
          ? formatv(
                "pad each row of {0} by 64 bytes, so that the step is {1:N}",
                bareName(Array, "the array"), Step + format::CacheLineBytes)
                .str()
          : "pad the arrays, or their rows, by 64 bytes each, so that no "
            "two start a multiple of 4,096 bytes apart",
      {"pad", Array.Name, 0, /*InLoop=*/false});
  if (const Stream *Column = columnOf(C, Array))
    Fixes = Fixes.orElse("; or ", columnAdvice(C, *Column));
  return fromCause(C, Found->Conflicts, Array.Where, Message, Fixes);
}

RuleResult tlbMisses(const RuleContext &C) {
  const Causes *Found = C.causes();
  if (!Found || !Found->Tlb)
    return std::nullopt;
  const TracedArray &Array = Found->blamed(Found->Tlb);
  std::string Message =
      describe(C, Array) + " touches more pages than the TLB holds";
  Message +=
      Found->Tlb.Measured
          ? formatv("; replayed with huge pages, the loop ran {0:F1}x as fast",
                    *C.Loop.Traced->gain(Experiment::HugePages))
                .str()
          : formatv(", so {0:F0}% of its accesses walk the page table: {1}",
                    100 * Array.Totals.TlbMisses / Array.Totals.Accesses,
                    costPhrase(Found->Tlb))
                .str();
  Advice Fixes =
      byHand("back " + bareName(Array, "the array") +
                 " with huge pages: align it to 2 MB, and call "
                 "`madvise(p, size, MADV_HUGEPAGE)` before it is first touched",
             {"huge-pages", Array.Name, 0, /*InLoop=*/false});
  return fromCause(
      C, Found->Tlb, Array.Where, Message,
      Fixes.orElse("; or ", byHand("if it comes from `malloc`, run with "
                                   "`GLIBC_TUNABLES=glibc.malloc.hugetlb=1`",
                                   {"huge-pages", "", 0, /*InLoop=*/false})));
}

void addLongStepCost(const RuleContext &C, const Stream &Strided,
                     Diagnosis &Result) {
  const Causes *Found = C.causes();
  if (!Found || !Found->LongSteps ||
      Strided.Kind == facts::StreamKind::Indirect)
    return;
  const TracedArray &Array = Found->blamed(Found->LongSteps);
  Result.Message += formatv(
      "; traced, {0:F0}% of {1} wait for {2}: {3}", missPct(Array.Totals),
      Array.Name == C.accessOf(Strided)
          ? "these accesses"
          : "the accesses of " + describe(C, Array),
      levelName(Array.Totals), costPhrase(Found->LongSteps));
  Result.MovesLess = true;
  Result.ShareAlsoSaved = Found->LongSteps.Share + Found->Conflicts.Share;
}

} // namespace loopreport::diagnose
