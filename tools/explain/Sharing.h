//===- Sharing.h - Lines that two threads use at once -----------*- C++ -*-===//
//
// The threads of a trace take turns. A line is shared if the thread before used
// it in its last turn, and one of the two wrote to it:
//
//     turn 1, thread A writes  ........XXXX....
//     turn 2, thread B reads   XXXX............   false sharing: other bytes
//     turn 2, thread B reads   ........XXXX....   true sharing: the same bytes
//
// Data that one thread hands to another moves once, so the first access of a
// turn is not counted, and nor is reading what was written only once.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_SHARING_H
#define LOOPREPORT_TOOLS_EXPLAIN_SHARING_H

#include "runtime/ExplainFormat.h"
#include "runtime/support/Hash.h"

#include <vector>

namespace loopreport::explain {

class Sharing {
public:
  explicit Sharing(uint32_t Threads) : Threads(Threads) {}

  void beginTurn(uint32_t Thread) {
    Current = Thread;
    ++Turn;
  }

  /// \p Bytes has a bit for each byte of \p Line that the access touches.
  void touch(uint64_t Line, uint64_t Bytes, format::TracedAccess &Totals) {
    bool Stores = Totals.Flags & format::TracedAccess::Stores;
    Entry &Known = Lines[rt::fibonacciHash(Line, TableBits)];
    if (Known.Line != Line || Turn - Known.Turn > Threads) {
      Known = {Line, Turn, Current, {}, {}};
    } else if (Known.Turn != Turn) {
      Known = {
          Line, Turn, Current, {}, Known.Thread != Current ? Known.Own : Use()};
    } else if (uint64_t Conflicting =
                   Stores ? Known.Other.Touched : Known.Other.Written) {
      if (!(Conflicting & Bytes))
        Totals.FalselyShared += !(Known.Own.Touched & Conflicting) ||
                                Known.Other.Rewritten || Known.Own.Rewritten;
      else if (Bytes & Known.Own.Touched &
               (Stores ? Known.Own.Rewritten : Known.Other.Rewritten))
        ++Totals.TrulyShared;
    }
    if (Stores) {
      Known.Own.Rewritten |= Known.Own.Written & Bytes;
      Known.Own.Written |= Bytes;
    }
    Known.Own.Touched |= Bytes;
  }

private:
  static constexpr unsigned TableBits = 14;

  /// The bytes of a line that one thread used in one turn.
  struct Use {
    uint64_t Touched = 0;
    uint64_t Written = 0;
    uint64_t Rewritten = 0;
  };

  struct Entry {
    uint64_t Line = 0;
    uint32_t Turn = 0;
    uint32_t Thread = 0;
    Use Own;
    Use Other;
  };

  uint32_t Threads;
  uint32_t Current = 0;
  uint32_t Turn = 0;
  std::vector<Entry> Lines = std::vector<Entry>(1 << TableBits);
};

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_SHARING_H
