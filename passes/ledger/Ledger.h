//===- Ledger.h - The tracked loops of a module -----------------*- C++ -*-===//
//
// The ledger lives beside the IR, not in it, so it cannot sway the optimizer.
// It holds a TrackedLoop for each copy of a source loop, and for each function
// a ShadowCFG that says where the events of those tracked loops happen.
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

/// Its position is that of its first access, then the calls that inlined that.
using StreamNotes = facts::BasicStream<CallChain, const SourceLoop *>;

/// What is known of one version of a loop from the vectorizer's time on.
struct VersionNotes {
  /// The tracked loop of the loop.
  TrackedId Parent = 0;
  facts::VersionKind Kind = facts::VersionKind::Scalar;
  bool AlsoFallback = false;
  /// The loop vectorizer's factor.
  unsigned Lanes = 1;
  /// Whether it had vector code before any vectorizer ran.
  bool WrittenAsVectors = false;
  bool Innermost = true;
  /// Whether an unknown number of its last trip's lanes are masked off.
  bool HidesLanes = false;
  /// Absent, and Streams empty, if it was not a loop when the vectorizer ran.
  std::optional<uint64_t> Paths;
  std::vector<StreamNotes> Streams;
  std::vector<CompilerRemark> Remarks;
};

/// A memset or memcpy whose length tells how many trips a deleted loop had.
struct CountingCall {
  /// The events of one trip. The shadow CFG has those of the last.
  Events Trip;
  uint64_t BytesPerTrip = 0;
  llvm::MDNode *Mark = nullptr;
};

struct TrackedLoop {
  const SourceLoop *Loop = nullptr;
  /// The mangled function in whose source the loop stands.
  std::string Function;
  CallChain InlinedAt;
  /// Why some of its events are inexact, if any are.
  std::string WhyInexact;
  /// Whether some copy of the loop's code was deleted although it would run.
  bool Deleted = false;
  /// Set for a tracked loop that counts the iterations of one version of a
  /// loop.
  std::optional<VersionNotes> Version;
  /// Set for a tracked loop that counts the runs of such a call.
  std::optional<CountingCall> Call;

  bool isLoop() const { return !Version && !Call; }
};

/// Events that happen as often as a run-time value says; see versions/Pin.h.
struct PinnedEvents {
  enum class Rule : uint8_t {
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
  /// The iterations in a trip of that loop.
  int64_t Step = 0;
};

/// A function's shadow CFG, and the labels that tie its nodes to the IR.
struct FunctionState {
  llvm::WeakVH Owner;
  std::unique_ptr<ShadowCFG> CFG;
  llvm::MDString *LabelName = nullptr;
  std::vector<llvm::DILabel *> Labels;
  /// Whether its census has been taken.
  bool HasVersions = false;
  /// Whether a pass has changed instructions since the shadow CFG looked at
  /// them.
  bool Stale = false;
};

class Ledger {
public:
  Ledger() = default;
  /// Takes the inventory of \p M, and opens a tracked loop for each loop.
  explicit Ledger(llvm::Module &M);

  TrackedLoop &operator[](TrackedId Id) { return TrackedLoops[Id]; }
  const TrackedLoop &operator[](TrackedId Id) const { return TrackedLoops[Id]; }
  TrackedId add(TrackedLoop Fresh);
  /// Marks tracked loop \p Id inexact at \p Where. The first reason stands.
  void markInexact(Events &Where, TrackedId Id, llvm::StringRef Why);

  /// Null if \p F has no tracked loops.
  FunctionState *stateOf(const llvm::Function &F);
  /// Null if the record is not the ledger's label. The page of a deleted
  /// function stays, since copies of its code may live on.
  const FunctionState *ownerOf(const llvm::DbgRecord &Record) const;

  /// Makes \p Fresh, just built from \p F, its shadow CFG, and labels each
  /// node.
  void attach(llvm::Function &F, std::unique_ptr<ShadowCFG> Fresh);
  /// The same for a shadow CFG without blocks, which a transfer must then
  /// replace.
  /// \p Starts has the first instruction of each node, or null.
  void attach(llvm::Function &F, std::unique_ptr<ShadowCFG> CFG,
              llvm::ArrayRef<llvm::Instruction *> Starts);
  /// Gives \p Block the label of \p Node, of the shadow CFG of its function.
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

  /// By the index in each pin.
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
