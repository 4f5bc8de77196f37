//===- Extents.h - What makes a stream, and a unit one ----------*- C++ -*-===//
//
// The rules that strides from the IR and from machine code share. Extents maps
// each offset from one base to something whose Bytes are accessed there.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_FACTS_EXTENTS_H
#define LOOPREPORT_PASSES_FACTS_EXTENTS_H

#include "runtime/ProbeFormat.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

namespace loopreport::facts {

/// Accesses within a step or a cache line of each other, such as `a[i - 1]` and
/// `a[i + 1]`, are one stream.
template <typename Extents, typename Visitor>
void forEachStream(const Extents &Accesses, int64_t Step, Visitor Visit) {
  Extents Stream;
  for (const auto &[Offset, Here] : Accesses) {
    if (!Stream.empty() &&
        static_cast<uint64_t>(Offset) - Stream.rbegin()->first >
            std::max<uint64_t>(Step, format::CacheLineBytes))
      Visit(std::exchange(Stream, {}));
    Stream[Offset] = Here;
  }
  Visit(Stream);
}

/// Whether stepping by Step leaves no byte between the accesses untouched.
template <typename Extents>
bool coversStep(const Extents &Stream, int64_t Step) {
  std::map<int64_t, int64_t> Folded;
  for (const auto &[Offset, Here] : Stream) {
    int64_t &Longest = Folded[(Offset - Stream.begin()->first) % Step];
    Longest = std::max<int64_t>(Longest, Here.Bytes);
  }
  int64_t Covered = 0;
  for (auto [Offset, Bytes] : Folded)
    if (Offset <= Covered)
      Covered = std::max(Covered, Offset + Bytes);
  return Covered >= Step;
}

} // namespace loopreport::facts

#endif // LOOPREPORT_PASSES_FACTS_EXTENTS_H
