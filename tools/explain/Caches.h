//===- Caches.h - A model of one core's data caches and TLB -----*- C++ -*-===//
//
// Every level is set-associative with least-recently-used replacement, and has
// this machine's size and ways. A trace starts with empty caches, so a miss in
// a set of the last level that is not full yet proves nothing: it is cold.
//
// A twin of L1 and L2 has the same sizes, but spreads each page's lines over
// the sets from a random start. A miss that the twin does not have is a
// conflict, which padding would remove.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_CACHES_H
#define LOOPREPORT_TOOLS_EXPLAIN_CACHES_H

#include "runtime/ExplainFormat.h"
#include "runtime/ProbeFormat.h"
#include "tools/support/Topology.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

namespace loopreport::explain {

/// Says only whether a line is there.
class TagCache {
public:
  enum class Result : uint8_t { Hit, Miss, MissInUnfilledSet };

  TagCache(uint64_t Lines, unsigned Ways)
      : Sets(std::max<uint64_t>(Lines / Ways, 1)), Ways(Ways),
        Tags(Sets * Ways) {}

  uint64_t sets() const { return Sets; }

  Result touch(uint64_t Set, uint64_t Line) {
    // A set's tags are in order of use, and 0 is no tag.
    uint32_t Tag = static_cast<uint32_t>(Line ^ (Line >> 31)) | 1U << 31;
    uint32_t *First = &Tags[Set * Ways];
    uint32_t Carried = Tag;
    for (uint32_t *Way = First; Way != First + Ways; ++Way) {
      std::swap(Carried, *Way);
      if (Carried == Tag)
        return Result::Hit;
      if (Carried == 0)
        return Result::MissInUnfilledSet;
    }
    return Result::Miss;
  }

private:
  uint64_t Sets;
  unsigned Ways;
  std::vector<uint32_t> Tags;
};

class CoreCaches {
public:
  /// \p Levels has L1 and L2 at least. \p L3 is null if there is none, and
  /// other cores may share it.
  CoreCaches(llvm::ArrayRef<CacheLevel> Levels, std::shared_ptr<TagCache> L3);

  /// Adds to \p Totals what its access to the \p Bytes of \p Line meets. Bytes
  /// has a bit for each. Step is the distance from its previous access.
  void touch(uint64_t Line, uint64_t Bytes, int64_t Step,
             format::TracedAccess &Totals) {
    uint64_t Set = Line & SetMask;
    Resident *Way = Latest[Set];
    if (Way->Line != Line)
      Way = find(Set, Line, Step, Totals);
    Way->Used |= Bytes;
    Way->Dirty |= (Totals.Flags & format::TracedAccess::Stores) != 0;
  }

  /// Counts the lines that are still in L1 as if they left it now.
  void flush();

  /// The fills of lines that the trace had not seen.
  uint64_t ColdFills = 0;
  /// The fills that no prefetcher foresaw, and which came from beyond L2 or
  /// missed the TLB.
  uint64_t SlowFills = 0;

private:
  /// A line in L1, and the access that brought it.
  struct Resident {
    uint64_t Line = 0;
    uint64_t Used = 0;
    uint64_t LastUse = 0;
    format::TracedAccess *Owner = nullptr;
    bool Dirty = false;
  };
  static constexpr unsigned Cold = format::MemoryLevels;

  Resident *find(uint64_t Set, uint64_t Line, int64_t Step,
                 format::TracedAccess &Totals);
  static void evict(const Resident &Way);
  /// The level that holds a line which L1 does not, or Cold.
  unsigned fetch(uint64_t Line, bool HugePages);
  /// The same in the twin, for any line; 2 for anything past L2.
  unsigned fetchInTwin(uint64_t Line);
  bool isForeseen(uint64_t Line, int64_t Step,
                  const format::TracedAccess &Totals);

  unsigned Ways;
  uint64_t SetMask;
  std::vector<Resident> L1;
  /// The way of each set that was used last.
  std::vector<Resident *> Latest;
  uint64_t Clock = 0;
  TagCache L2;
  std::shared_ptr<TagCache> L3;
  TagCache TwinL1;
  TagCache TwinL2;
  TagCache Tlb;
  /// A hash table of the last lines that were filled.
  std::array<uint64_t, 256> RecentFills = {};
};

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_CACHES_H
