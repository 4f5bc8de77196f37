//===- Ledger.h - The tracked loops of a module -----------------*- C++ -*-===//
//
// Counters added before optimization would change what the optimizer does.
// Counters added after it see only the loops that are left, whose trips are no
// longer the source's iterations. The ledger bridges the two: it records where
// in the current IR each iteration of each source loop happens. It is kept
// beside the IR, so it cannot change the optimizer's decisions.
//
// An *iteration* is one run of a source loop's body. A *trip* is one pass
// around an IR loop, which may do many iterations.
//
// The ledger holds a TrackedLoop for each source loop and each inlined copy of
// one, and a ShadowCFG for each function with loops. The shadow CFG is a copy
// of the function's control flow with events, such as "L0 starts" and "L0
// iterates", on its nodes and edges. One invariant holds from the first pass to
// the last:
//
//     Composing the events along the path of any run gives that run's counts
//     of entries and iterations, or else meets an event marked inexact.
//
// The ledger goes through these steps:
//
// 1. Before the first pass, the constructor puts a start on the edges that
//    enter each loop from outside, and an iteration where its body begins. It
//    marks each node in the IR with a debug label, which passes copy and move
//    with the code but may not base a decision on.
// 2. After each pass that changes control flow, transfer() builds a new shadow
//    CFG, and uses the labels to carry the events over. Where it cannot tell
//    which events belong on a path, it marks the loop inexact there.
// 3. Before the vectorizer, each IR loop gets a TrackedLoop of its own, a
//    version, so that vector bodies and remainders are counted apart. The
//    vectorizer's new loops have no labels, so versions/VectorizerObserver.h
//    gives them their events and versions. From here on, a count may also need
//    a run-time value, which a pin keeps alive in the IR (versions/Pin.h).
// 4. After the last pass, each count is a weighted sum of how often some nodes
//    and edges run. counters/ measures those sums, and the labels are removed.
//
// Read on in Events.h, ShadowCFG.h and Transfer.h. passes/Tracker.h drives step
// 2, Printer.h shows a ledger and Verifier.h checks one.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_LEDGER_H
#define LOOPREPORT_PASSES_LEDGER_LEDGER_H

#include "passes/facts/Facts.h"
#include "passes/ledger/ShadowCFG.h"
#include "passes/source/Inventory.h"

#include <deque>
#include <memory>
#include <string>

namespace loopreport {

struct CompilerRemark {
  std::string Name;
  std::string Message;
  Position Where;
};

/// The loads and stores that move together through one array (facts/Stream.h).
/// A stream's position is that of its first access, with its inlining chain.
using StreamNotes = facts::BasicStream<CallChain, const SourceLoop *>;

/// A version is one piece of code that the optimizer made of a source loop,
/// such as a vector body or a remainder. These are its facts that are noted
/// around the vectorizer, since the final code no longer shows them.
struct VersionNotes {
  /// The source loop that this is a version of.
  TrackedId Parent = 0;
  facts::VersionKind Kind = facts::VersionKind::Scalar;
  /// Whether this remainder also runs the whole loop when a run-time check
  /// fails.
  bool AlsoFallback = false;
  /// The loop vectorizer's factor.
  unsigned Lanes = 1;
  /// Whether it had vector code before any vectorizer ran.
  bool WrittenAsVectors = false;
  bool Innermost = true;
  /// Whether an unknown number of its last trip's lanes are masked off.
  bool HidesLanes = false;
  /// The number of acyclic paths through the body. Absent, and Streams empty,
  /// if the version was not a loop when the vectorizer ran.
  std::optional<uint64_t> Paths;
  std::vector<StreamNotes> Streams;
  std::vector<CompilerRemark> Remarks;
};

/// A memset or memcpy whose length tells how many trips a deleted loop had.
struct CountingCall {
  /// The events of one trip. The shadow CFG keeps one trip, so the call's
  /// length has to give only the others.
  Events Trip;
  uint64_t BytesPerTrip = 0;
  /// The metadata that identifies the call; see LibraryCalls.h.
  llvm::MDNode *Mark = nullptr;
};

/// Something whose iterations the ledger counts. Most are source loops: one for
/// the loop as written, and one more for each call that inlines it. Other
/// copies of a loop's code, as by unrolling or unswitching, share its
/// TrackedLoop. Versions and counting calls have iterations only, and no
/// entries. A version counts source iterations, not trips, and its source loop
/// counts them too.
struct TrackedLoop {
  const SourceLoop *Loop = nullptr;
  /// The mangled function in whose source the loop stands.
  std::string Function;
  CallChain InlinedAt;
  /// Why some of its events are inexact, if any are.
  std::string WhyInexact;
  /// Whether some copy of the loop's code was deleted although it would run.
  bool Deleted = false;
  /// Set if this is one version of a source loop.
  std::optional<VersionNotes> Version;
  /// Set if this is a counting call. Its own iterations are the runs of the
  /// call, not the iterations of the deleted loop.
  std::optional<CountingCall> Call;

  /// Whether this is a source loop.
  bool isLoop() const { return !Version && !Call; }
};

/// Events that happen as often as a run-time value says; see versions/Pin.h.
struct PinnedEvents {
  enum class Rule : uint8_t {
    /// The value is the condition of a folded branch. Trip happens once if the
    /// condition is true or, for IfFalse, false.
    IfTrue,
    IfFalse,
    /// The value is the number of a tail-folded loop's last iteration. Its last
    /// trip is recorded whole, so those past that one are taken off again.
    LessMaskedLanes,
    /// The value is all the iterations of a loop of scalable vectors. Each trip
    /// is recorded as if they were the narrowest, so the rest are added.
    RestOfScalable,
  };

  Events Trip;
  Rule Times = Rule::IfTrue;
  /// For the last two rules, the iterations recorded for one vector trip.
  int64_t Step = 0;
};

/// A function's shadow CFG, and the labels that tie its nodes to the IR.
struct FunctionState {
  llvm::WeakVH Owner;
  std::unique_ptr<ShadowCFG> CFG;
  llvm::MDString *LabelName = nullptr;
  std::vector<llvm::DILabel *> Labels;
  /// Whether discoverVersions() has run on the function.
  bool HasVersions = false;
  /// Whether the nodes' Unspeculatable and HasEffects may be out of date.
  bool Stale = false;
  /// How many nodes were transferred after loop passes; see passes/Backlog.h.
  uint64_t Revisited = 0;
};

class Ledger {
public:
  Ledger() = default;
  /// Takes the inventory of \p M, and tracks each loop in it.
  explicit Ledger(llvm::Module &M);

  TrackedLoop &operator[](TrackedId Id) { return TrackedLoops[Id]; }
  const TrackedLoop &operator[](TrackedId Id) const { return TrackedLoops[Id]; }
  bool contains(TrackedId Id) const { return Id < TrackedLoops.size(); }
  TrackedId add(TrackedLoop Tracked);
  /// Marks loop \p Id inexact in \p Where. The user sees the first reason
  /// given.
  void markInexact(Events &Where, TrackedId Id, llvm::StringRef Why);

  /// Null if \p F has no shadow CFG. A function has one if it has tracked
  /// loops, or is an outlined OpenMP region.
  FunctionState *stateOf(const llvm::Function &F);
  /// The function that a label was made for; null if \p Record is not one of
  /// the ledger's labels. A deleted function keeps its state, since inlined
  /// copies of its code may remain.
  const FunctionState *ownerOf(const llvm::DbgRecord &Record) const;

  /// Replaces the shadow CFG of \p F by \p CFG, which was just built from \p
  /// F, and gives each node a new label.
  void attach(llvm::Function &F, std::unique_ptr<ShadowCFG> CFG);
  /// The same for a shadow CFG that was read from bitcode. Its nodes have no
  /// blocks, so a transfer must follow. \p Starts has the first instruction of
  /// each node, or null.
  void attach(llvm::Function &F, std::unique_ptr<ShadowCFG> CFG,
              llvm::ArrayRef<llvm::Instruction *> Starts);
  /// Puts a copy of the label of \p Node at the start of \p Block.
  void label(NodeId Node, llvm::BasicBlock &Block);

  /// Puts each label back at the start of its block, or after its call. A pass
  /// that reorders the instructions of a block leaves the labels behind.
  void restoreLabels(llvm::Function &F);
  /// The ledger's labels in \p F, in the order of its code.
  llvm::SmallVector<llvm::DbgLabelRecord *> labelsIn(llvm::Function &F) const;
  /// Takes the ledger's labels out of \p F.
  void unlabel(llvm::Function &F) const;

  Inventory &inventory() { return SourceLoops; }
  const Inventory &inventory() const { return SourceLoops; }

  /// The events of each pin, by the index that its llvm.annotation call holds.
  std::deque<PinnedEvents> Pinned;

private:
  void trackLoops(llvm::Function &F);

  Inventory SourceLoops;
  std::deque<TrackedLoop> TrackedLoops;
  std::deque<FunctionState> States;
  llvm::DenseMap<const llvm::Function *, FunctionState *> ByFunction;
  llvm::DenseMap<const llvm::MDString *, FunctionState *> ByLabelName;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_LEDGER_H
