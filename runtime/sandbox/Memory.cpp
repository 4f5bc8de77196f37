//===- Memory.cpp - The copy of the program's memory ----------------------===//
//
// A fork would be simpler, but it write-protects every page of the program,
// which then takes page faults that are not its own and loses its huge pages.
// So each mapping starts out inaccessible, and a fault copies the granule
// around it. A granule is read-only until the copy writes to it.
//
//===----------------------------------------------------------------------===//

#include "runtime/ProbeFormat.h"
#include "runtime/sandbox/Sandbox.h"
#include "runtime/support/Hash.h"

#include <algorithm>
#include <span>

namespace loopreport::sandbox {
namespace {

constexpr uintptr_t GranuleBytes = 32 << 10;
/// The kernel allows a process 65,530 mappings, and each granule may split one.
constexpr uint32_t MaxGranules = 30'000;
constexpr int Readable = PROT_READ | PROT_EXEC;

struct Granule {
  uintptr_t Begin;
  uintptr_t End;
  bool Anonymous;
  bool Written;
};

/// In the order in which they were first touched.
Granule Granules[MaxGranules];
uint32_t GranuleCount;
/// A hash table of those, by Begin.
Granule *Index[1 << 16];
std::atomic_flag Busy;

Granule *&indexEntry(uintptr_t Begin) {
  auto Slot = static_cast<uint16_t>(rt::fibonacciHash(Begin, 16));
  while (Index[Slot] && Index[Slot]->Begin != Begin)
    ++Slot;
  return Index[Slot];
}

bool readProgram(uintptr_t Begin, uintptr_t End) {
  return Begin == End || sys(SYS_pread64, ProgramMemory, Begin, End - Begin,
                             Begin) == static_cast<long>(End - Begin);
}

/// Reading a page that the program has not touched would map it there, and so
/// change what the program's first touch costs. Such pages are zero.
bool fill(const Granule &Part) {
  if (!Part.Anonymous)
    return readProgram(Part.Begin, Part.End);
  constexpr uint64_t PresentOrSwapped = uint64_t{3} << 62;
  uint64_t Entries[HugePageBytes / PageBytes];
  uintptr_t Pages = (Part.End - Part.Begin) / PageBytes;
  if (sys(SYS_pread64, PageMap, Entries, Pages * sizeof(uint64_t),
          Part.Begin / PageBytes * sizeof(uint64_t)) !=
      static_cast<long>(Pages * sizeof(uint64_t)))
    return false;
  uintptr_t RunBegin = Part.Begin;
  for (uintptr_t Page = 0; Page < Pages; ++Page) {
    if (Entries[Page] & PresentOrSwapped)
      continue;
    uintptr_t Untouched = Part.Begin + (Page * PageBytes);
    if (!readProgram(RunBegin, Untouched))
      return false;
    memset(toPointer<void>(Untouched), 0, PageBytes);
    shared().UntouchedBytes += PageBytes;
    RunBegin = Untouched + PageBytes;
  }
  return readProgram(RunBegin, Part.End);
}

bool protect(const Granule &Part, bool Writable) {
  return sys(SYS_mprotect, Part.Begin, Part.End - Part.Begin,
             Readable | (Writable ? PROT_WRITE : 0)) == 0;
}

bool copyGranule(Granule Part) {
  Shared &State = shared();
  Granule *&Entry = indexEntry(Part.Begin);
  if (Entry) {
    Entry->Written |= Part.Written;
    return protect(*Entry, Entry->Written);
  }
  if (GranuleCount == MaxGranules ||
      State.CopiedBytes > State.MostCopiedBytes ||
      (State.Next == Command::Resume && fillsFreshPages(State)) ||
      rt::readClock(CLOCK_MONOTONIC) > State.DeadlineNs || !protect(Part, true))
    return false;
  // A file may end before its mapping does.
  if (!fill(Part) && Part.Anonymous) {
    sys(SYS_mprotect, Part.Begin, Part.End - Part.Begin, PROT_NONE);
    return false;
  }
  State.CopiedBytes += Part.End - Part.Begin;
  Entry = &Granules[GranuleCount++];
  *Entry = Part;
  return Part.Written || protect(Part, false);
}

std::span<const Mapping> mappings() {
  return {shared().Mappings, shared().MappingCount};
}

} // namespace

void reserveMappings() {
  for (const Mapping &Range : mappings()) {
    sys(SYS_mmap, Range.Begin, Range.End - Range.Begin, PROT_NONE,
        MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    sys(SYS_madvise, Range.Begin, Range.End - Range.Begin,
        Range.HugePages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  }
}

bool copyIn(uintptr_t Address, bool ForWriting) {
  auto Range = std::ranges::upper_bound(mappings(), Address, {}, &Mapping::End);
  if (Range == mappings().end() || Address < Range->Begin)
    return false;
  uintptr_t Size = Range->HugePages ? HugePageBytes : GranuleBytes;
  uintptr_t Begin = Address / Size * Size;
  while (Busy.test_and_set())
    sys(SYS_sched_yield);
  uint32_t Before = GranuleCount;
  bool Copied = copyGranule({std::max(Begin, Range->Begin),
                             std::min(Begin + Size, Range->End),
                             Range->Anonymous, ForWriting});
  if (GranuleCount != Before)
    shared().NewestPage = Address / PageBytes * PageBytes;
  Busy.clear();
  return Copied;
}

void restoreMemory() {
  for (const Granule &Part : std::span(Granules, GranuleCount))
    if (Part.Written)
      fill(Part);
  if (shared().RereadsMemory)
    for (const Granule &Part : std::span(Granules, GranuleCount))
      for (uintptr_t Line = Part.Begin; Line < Part.End;
           Line += format::CacheLineBytes)
        (void)*toPointer<volatile char>(Line);
}

} // namespace loopreport::sandbox
