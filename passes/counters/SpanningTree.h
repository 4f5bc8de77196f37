//===- SpanningTree.h - The arcs that need a counter ------------*- C++ -*-===//
//
// As much control flows into a point as out of it, so the arcs outside a
// spanning tree, the chords, determine how often every place runs (Knuth's
// method). The tree takes the hottest arcs, and those where no counter can go.
// Here the counts b and c of two chords give all the rest:
//
//     %if -> %then -> %join     %if = %join = b + c
//     %if -> %else -> %join     where b is %then, and c is %else
//
// Control may also vanish or reappear at a call, and is still inside a loop
// when a process is killed. An arc from those points back to the function's
// entry keeps the sums right.
//
// LLVM's CFGMST cannot build this tree. Its constructor makes the graph from
// whole basic blocks and spans it at once, so a block cannot be cut at a call,
// and an arc that is added later is not in the tree. For a loop whose callee
// calls exit(), its chords then miss the last iteration. It also cannot keep
// the back edge of a counted loop out of the tree.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_COUNTERS_SPANNINGTREE_H
#define LOOPREPORT_PASSES_COUNTERS_SPANNINGTREE_H

#include "passes/counters/Trips.h"

namespace loopreport {

/// Whether code can be put where it runs exactly when \p Where does.
bool canHoldCode(const ShadowCFG &CFG, ShadowCFG::Place Where);

class SpanningTree {
public:
  /// The back edges of \p Known stay out of the tree.
  SpanningTree(const ShadowCFG &CFG, Analyses &A, const CountedLoops &Known);

  /// Rewrites \p Sum as an equal sum over chords alone. Returns nothing if that
  /// needs a chord that cannot hold code.
  std::optional<Weights> overChords(const Weights &Sum) const;

private:
  struct Arc {
    unsigned From;
    unsigned To;
    /// Absent for an arc back to the entry.
    std::optional<ShadowCFG::Place> Where;
    bool Countable = false;
    unsigned Depth = 0;
    uint64_t Cost = 0;
  };

  void listArcs(Analyses &A, const CountedLoops &Known);
  unsigned start(NodeId Id) const;
  static unsigned end(NodeId Id);

  const ShadowCFG &CFG;
  std::vector<Arc> Arcs;
  std::map<ShadowCFG::Place, unsigned> ArcAt;
  /// Each vertex but the root with the arc towards the root, parents first.
  std::vector<std::pair<unsigned, unsigned>> Tree;
  std::vector<unsigned> Chords;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_COUNTERS_SPANNINGTREE_H
