//===- Traffic.cpp - What traced accesses met in memory -------------------===//

#include "tools/report/Traffic.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;
using namespace loopreport::format;

namespace loopreport::report {
namespace {

/// An array is served by L1 if less than this of what it needs comes from
/// elsewhere. Otherwise the serving level gives this part of the lines.
constexpr double LeastMissedShare = 0.1;
constexpr double LeastServingShare = 0.2;
/// An array that seems to fill this much of its range fills all of it. A sketch
/// is right to within 7%, two times in three.
constexpr double DenseShare = 0.75;
/// The estimate of a table that was only probed may be twice its size.
constexpr double LeastOfEstimate = 0.5;

/// HyperLogLog's estimate, and that of linear counting for a few lines.
double distinctLines(ArrayRef<uint8_t> Sketch) {
  double Registers = SketchRegisters;
  double Sum = 0;
  for (uint8_t Rank : Sketch)
    Sum += std::ldexp(1, -Rank);
  double Estimate =
      0.7213 / (1 + 1.079 / Registers) * Registers * Registers / Sum;
  auto Empty = static_cast<double>(count(Sketch, 0));
  return Estimate < 2.5 * Registers && Empty > 0
             ? std::round(Registers * std::log(Registers / Empty))
             : Estimate;
}

/// What one trace saw of an array.
class TracePart {
public:
  void add(const TracedAccess &Record, double Share) {
    Sum.Accesses += Share * Record.Count;
    Sum.AccessedBytes += Share * Record.Count * Record.Bytes;
    Sum.DemandedBytes += Share * ((Record.Count - Record.Jumps) * Record.Bytes +
                                  Record.Jumps * CacheLineBytes);
    Jumps += Share * Record.Jumps;
    Sum.Flags |= Record.Flags;
    for (unsigned Level = 0; Level < MemoryLevels; ++Level) {
      Sum.Fills[Level] += Share * Record.Fills[Level];
      Sum.Unforeseen[Level] += Share * Record.UnforeseenFills[Level];
      Sum.Conflicts[Level] += Share * Record.ConflictFills[Level];
    }
    Sum.UnplacedFills += Share * Record.ColdFills;
    UnforeseenCold += Share * Record.UnforeseenColdFills;
    Sum.DirtyFills += Share * Record.DirtyFills;
    Sum.UsedBytes += Share * Record.UsedBytes;
    Sum.TlbMisses += Share * Record.TlbMisses;
    Sum.BlockedLoads += Share * Record.BlockedLoads;
    Sum.FalselyShared += Share * Record.FalselyShared;
    Sum.TrulyShared += Share * Record.TrulyShared;
    Lowest = std::min(Lowest, Record.Lowest);
    Highest = std::max(Highest, Record.Highest);
    for (auto [Register, Rank] : zip(Sketch, Record.Sketch))
      Register = std::max(Register, Rank);
  }

  Traffic finish(const ByLevel &CacheBytes) {
    auto Span = static_cast<double>(Highest - Lowest);
    double Seen = distinctLines(Sketch) * CacheLineBytes;
    Sum.FootprintBytes = Seen >= DenseShare * Span ? Span : Seen;
    double Cold = Sum.UnplacedFills;
    bool Scattered = 2 * Jumps > Sum.Accesses && 2 * UnforeseenCold > Cold &&
                     3 * Cold > Sum.allFills();
    Sum.FootprintIsPartial = (Sum.Flags & TracedAccess::Unfinished) ||
                             (Scattered && Seen < DenseShare * Span);
    if (Cold == 0)
      return Sum;
    // Lines that the trace met first are like those that it met again, unless
    // it was still meeting new ones at its end.
    double LastCache = std::max(CacheBytes[1], CacheBytes[2]);
    double TableBytes = Scattered ? std::min(Span, scatteredBytes()) : 0;
    bool InLargeTable = TableBytes > 1.5 * LastCache;
    if (InLargeTable)
      Sum.FootprintBytes =
          std::max(Sum.FootprintBytes, TableBytes * LeastOfEstimate);
    if (10 * Sum.Fills[Dram] >= Cold || InLargeTable)
      placeColdFills({0, 0, 0, 1});
    else if (Cold <=
             (Sum.FootprintIsPartial ? LeastMissedShare : 0.7) * Sum.allFills())
      placeColdFills(Sum.Fills);
    return Sum;
  }

private:
  /// The size of a table in which so many random lookups would meet so few
  /// lines twice, as in the birthday problem.
  double scatteredBytes() const {
    double Lookups = Sum.allFills();
    return CacheLineBytes * Lookups * Lookups /
           (2 * (Lookups - Sum.UnplacedFills + 1));
  }

  /// In proportion to Weights.
  void placeColdFills(ByLevel Weights) {
    for (auto [Level, Weight] : enumerate(Weights)) {
      double Part = Weight / sumFrom(0, Weights);
      Sum.Fills[Level] += Part * Sum.UnplacedFills;
      Sum.Unforeseen[Level] += Part * UnforeseenCold;
    }
    Sum.UnplacedFills = 0;
  }

  Traffic Sum;
  double Jumps = 0;
  double UnforeseenCold = 0;
  uint64_t Lowest = UINT64_MAX;
  uint64_t Highest = 0;
  std::array<uint8_t, SketchRegisters> Sketch = {};
};

} // namespace

const TracedAccess &TracedSite::mainRecord() const {
  return std::ranges::max_element(
             Records, {}, [](const auto &Entry) { return Entry.second.Count; })
      ->second;
}

std::optional<int64_t> TracedSite::step() const {
  const TracedAccess &Record = mainRecord();
  return 2 * Record.Steps >= Record.Count ? std::optional(Record.Step)
                                          : std::nullopt;
}

std::optional<unsigned> Traffic::level() const {
  if (allFills() * CacheLineBytes < LeastMissedShare * DemandedBytes)
    return 0;
  double Least = LeastServingShare * allFills();
  if (UnplacedFills >= Least && Fills[Dram] < Least)
    return std::nullopt;
  unsigned Level = Dram;
  while (sumFrom(Level, Fills) < Least)
    --Level;
  return Level;
}

double Traffic::bytesThrough(unsigned Level) const {
  if (Level == 0)
    return AccessedBytes;
  return allFills() > 0 ? sumFrom(Level, Fills) * CacheLineBytes *
                              (1 + DirtyFills / allFills())
                        : 0;
}

double Traffic::servedBytes() const {
  std::optional<unsigned> Level = level();
  return Level ? bytesThrough(*Level)
               : (allFills() + DirtyFills) * CacheLineBytes;
}

Figure Traffic::lineUsePct() const {
  if (allFills() == 0 || level() == 0U)
    return std::nullopt;
  return 100 * UsedBytes / (allFills() * CacheLineBytes);
}

std::string Traffic::footprintPhrase() const {
  constexpr StringLiteral Units[] = {"bytes", "KB", "MB", "GB", "TB"};
  double Amount = FootprintBytes;
  size_t Unit = 0;
  for (; Amount >= 999.5 && Unit + 1 < std::size(Units); ++Unit)
    Amount /= 1000;
  return formatv(Unit && Amount < 9.95 ? "{0}{1:F1} {2}" : "{0}{1:F0} {2}",
                 FootprintIsPartial ? "at least " : "", Amount, Units[Unit]);
}

Traffic &Traffic::operator+=(const Traffic &Other) {
  for (double Traffic::*Count :
       {&Traffic::Accesses, &Traffic::AccessedBytes, &Traffic::DemandedBytes,
        &Traffic::UnplacedFills, &Traffic::DirtyFills, &Traffic::UsedBytes,
        &Traffic::TlbMisses, &Traffic::BlockedLoads, &Traffic::FalselyShared,
        &Traffic::TrulyShared, &Traffic::FootprintBytes})
    this->*Count += Other.*Count;
  for (ByLevel Traffic::*Counts :
       {&Traffic::Fills, &Traffic::Unforeseen, &Traffic::Conflicts})
    for (auto [Own, Added] : zip(this->*Counts, Other.*Counts))
      Own += Added;
  Flags |= Other.Flags;
  FootprintIsPartial |= Other.FootprintIsPartial;
  return *this;
}

Traffic trafficOf(ArrayRef<TracedSite> Sites, const ByLevel &CacheBytes) {
  std::map<uint32_t, TracePart> ByTrace;
  for (const TracedSite &Site : Sites)
    for (const auto &[Trace, Record] : Site.Records)
      ByTrace[Trace].add(Record, Site.Share);
  Traffic Whole;
  Traffic Largest;
  // Of the traces that saw all of it, and could tell the level.
  Traffic Placed;
  for (TracePart &Part : make_second_range(ByTrace)) {
    Traffic One = Part.finish(CacheBytes);
    Whole += One;
    if (One.UnplacedFills == 0 && !One.FootprintIsPartial)
      Placed += One;
    if (One.FootprintBytes > Largest.FootprintBytes)
      Largest = One;
  }
  // A trace that was cut short is taken to be like those that were not.
  if (double Known = sumFrom(0, Placed.Fills);
      Known > 0 && Known >= LeastServingShare * Whole.UnplacedFills) {
    double Scale = std::exchange(Whole.UnplacedFills, 0) / Known;
    for (unsigned Level = 0; Level < MemoryLevels; ++Level) {
      Whole.Fills[Level] += Scale * Placed.Fills[Level];
      Whole.Unforeseen[Level] += Scale * Placed.Unforeseen[Level];
    }
  }
  Whole.FootprintBytes = Largest.FootprintBytes;
  Whole.FootprintIsPartial = Largest.FootprintIsPartial;
  return Whole;
}

} // namespace loopreport::report
