//===- Caches.cpp - A model of one core's data caches and TLB -------------===//

#include "tools/explain/Caches.h"

#include "runtime/support/Hash.h"

#include <span>

using namespace llvm;
using loopreport::format::TracedAccess;

namespace loopreport::explain {
namespace {

constexpr uint64_t LinesPerPage = 4096 / format::CacheLineBytes;
constexpr uint64_t LinesPerHugePage = 512 * LinesPerPage;
/// The second-level TLBs of current cores have 1,536 to 4,096 entries. The
/// model only decides whether huge pages are worth an experiment.
constexpr uint64_t TlbEntries = 1536;
constexpr unsigned TlbWays = 12;
/// The longest constant step that stride prefetchers follow.
constexpr int64_t LongestForeseenStep = 2048;

TagCache cacheLike(const CacheLevel &Level) {
  return {Level.Bytes / format::CacheLineBytes, Level.Ways};
}

/// Takes each run of Count numbers to all of 0 to Count - 1, from a random
/// start. Neighbours then never collide, and others do by chance.
uint64_t rotated(uint64_t Number, uint64_t Count) {
  if (std::has_single_bit(Count))
    return (Number + format::mixBits(Number >> std::countr_zero(Count))) &
           (Count - 1);
  return (Number + (format::mixBits(Number / Count) >> 32)) % Count;
}

/// L2 is indexed by physical address, of which only the part within a page is
/// known.
uint64_t setInL2(uint64_t Line, uint64_t InPage, uint64_t Sets) {
  uint64_t Colours = std::max<uint64_t>(Sets / LinesPerPage, 1);
  return std::min((rotated(Line / LinesPerPage, Colours) * LinesPerPage) +
                      InPage,
                  Sets - 1);
}

} // namespace

CoreCaches::CoreCaches(ArrayRef<CacheLevel> Levels,
                       std::shared_ptr<TagCache> L3)
    : Ways(Levels[0].Ways),
      SetMask(std::bit_floor(cacheLike(Levels[0]).sets()) - 1),
      L1((SetMask + 1) * Ways), L2(cacheLike(Levels[1])), L3(std::move(L3)),
      TwinL1(cacheLike(Levels[0])), TwinL2(cacheLike(Levels[1])),
      Tlb(TlbEntries, TlbWays) {
  for (uint64_t Set = 0; Set <= SetMask; ++Set)
    Latest.push_back(&L1[Set * Ways]);
}

unsigned CoreCaches::fetch(uint64_t Line, bool HugePages) {
  TagCache::Result Found =
      L2.touch(HugePages ? Line % L2.sets()
                         : setInL2(Line, Line % LinesPerPage, L2.sets()),
               Line);
  if (Found == TagCache::Result::Hit)
    return 1;
  // Real ones hash the whole address.
  if (L3)
    Found = L3->touch(rotated(Line, L3->sets()), Line);
  if (Found == TagCache::Result::Hit)
    return 2;
  return Found == TagCache::Result::Miss ? format::Dram : Cold;
}

unsigned CoreCaches::fetchInTwin(uint64_t Line) {
  if (TwinL1.touch(rotated(Line, TwinL1.sets()), Line) == TagCache::Result::Hit)
    return 0;
  uint64_t Set = setInL2(Line, rotated(Line, LinesPerPage), TwinL2.sets());
  return TwinL2.touch(Set, Line) == TagCache::Result::Hit ? 1 : 2;
}

bool CoreCaches::isForeseen(uint64_t Line, int64_t Step,
                            const TracedAccess &Totals) {
  auto Entry = [&](uint64_t Near) -> uint64_t & {
    return RecentFills[rt::fibonacciHash(Near, 8)];
  };
  bool InStream = Entry(Line - 1) == Line - 1 || Entry(Line + 1) == Line + 1;
  Entry(Line) = Line;
  // A column of a matrix meets the last column's lines, but far too late.
  bool IsFar = std::abs(Step) > LongestForeseenStep;
  return Totals.Flags & TracedAccess::Prefetches ||
         (Step == Totals.Step ? !IsFar : InStream);
}

void CoreCaches::evict(const Resident &Way) {
  if (!Way.Owner)
    return;
  Way.Owner->UsedBytes += std::popcount(Way.Used);
  Way.Owner->DirtyFills += Way.Dirty;
}

CoreCaches::Resident *CoreCaches::find(uint64_t Set, uint64_t Line,
                                       int64_t Step, TracedAccess &Totals) {
  unsigned TwinLevel = fetchInTwin(Line);
  std::span Candidates(&L1[Set * Ways], Ways);
  auto Way = std::ranges::find(Candidates, Line, &Resident::Line);
  if (Way == Candidates.end()) {
    Way = std::ranges::min_element(Candidates, {}, &Resident::LastUse);
    evict(*Way);
    *Way = {Line, 0, 0, &Totals};

    bool HugePages = Totals.Flags & TracedAccess::HugePages;
    unsigned Level = fetch(Line, HugePages);
    bool Foreseen = isForeseen(Line, Step, Totals);
    if (Level == Cold) {
      ++ColdFills;
      ++Totals.ColdFills;
      Totals.UnforeseenColdFills += !Foreseen;
    } else {
      ++Totals.Fills[Level];
      Totals.UnforeseenFills[Level] += !Foreseen;
      Totals.ConflictFills[Level] += TwinLevel < std::min(Level, 2U);
    }
    // A prefetcher that runs ahead also brings the page's translation.
    if (!Foreseen || Totals.Flags & TracedAccess::Prefetches) {
      uint64_t Page = Line / (HugePages ? LinesPerHugePage : LinesPerPage);
      bool Walks =
          Tlb.touch(rotated(Page, Tlb.sets()), Page) == TagCache::Result::Miss;
      Totals.TlbMisses += Walks;
      SlowFills += !Foreseen && (Walks || Level > 1);
    }
  }
  Way->LastUse = ++Clock;
  return Latest[Set] = &*Way;
}

void CoreCaches::flush() { std::ranges::for_each(L1, evict); }

} // namespace loopreport::explain
