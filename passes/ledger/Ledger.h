//===- Ledger.h - The loop accounts of a module -----------------*- C++ -*-===//
//
// The ledger lives beside the IR, not in it, so it cannot sway the optimizer.
// It holds an Account for each copy of a source loop, and for each function a
// Sheet that says where the events of those accounts happen.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_LEDGER_H
#define LOOPREPORT_PASSES_LEDGER_LEDGER_H

#include "passes/facts/Facts.h"
#include "passes/ledger/Sheet.h"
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

/// A facts::Stream whose sites are still positions.
struct StreamNotes {
  facts::Stream Facts;
  /// Its first access, then the calls that inlined that.
  CallChain Access;
  const SourceLoop *UnitIn = nullptr;
};

/// What is known of one version of a loop from the vectorizer's time on.
struct VersionNotes {
  /// The account of the loop.
  AccountId Of = 0;
  facts::VersionKind Kind = facts::VersionKind::Scalar;
  bool AlsoFallback = false;
  /// The loop vectorizer's factor.
  unsigned Lanes = 1;
  /// Whether it had vector code before any vectorizer ran.
  bool WrittenAsVectors = false;
  bool Innermost = true;
  /// Whether an unknown number of its last trip's lanes are masked off.
  bool HidesLanes = false;
  std::optional<uint64_t> Paths;
  std::optional<facts::Strides> Streams;
  std::vector<StreamNotes> Strided;
  std::vector<CompilerRemark> Remarks;
};

/// A memset or memcpy whose length tells how many trips a deleted loop had.
struct CountingCall {
  /// The events of one trip. The sheet has those of the last.
  Events Each;
  uint64_t BytesPerTrip = 0;
  llvm::MDNode *Mark = nullptr;
};

struct Account {
  const SourceLoop *Loop = nullptr;
  /// The mangled function in whose source the loop stands.
  std::string Function;
  CallChain InlinedAt;
  /// Why some of its events are in doubt, if any are.
  std::string WhyInDoubt;
  /// Whether some copy of the loop's code was deleted although it would run.
  bool Deleted = false;
  /// Set for an account that tallies the iterations of one version of a loop.
  std::optional<VersionNotes> Version;
  /// Set for an account that tallies the runs of such a call.
  std::optional<CountingCall> Call;

  bool isLoop() const { return !Version && !Call; }
};

/// Events that happen as often as a run-time value says; see versions/Pin.h.
struct PinnedEvents {
  enum class Rule : uint8_t {
    IfTrue,
    IfFalse,
    /// The value is the number of a tail-folded loop's last iteration. Its last
    /// trip is booked whole, so those past that one are taken off again.
    LessMaskedLanes,
    /// The value is all the iterations of a loop of scalable vectors. Each trip
    /// is booked as if they were the narrowest, so the rest are added.
    RestOfScalable,
  };

  Events Each;
  Rule Times = Rule::IfTrue;
  /// The iterations in a trip of that loop.
  int64_t Step = 0;
};

/// A function's sheet, and the labels that tie its nodes to the IR.
struct Page {
  llvm::WeakVH Owner;
  std::unique_ptr<Sheet> Current;
  llvm::MDString *LabelName = nullptr;
  std::vector<llvm::DILabel *> Labels;
  /// Whether its census has been taken.
  bool HasVersions = false;
  /// Whether a pass has changed instructions since the sheet looked at them.
  bool Stale = false;
};

class Ledger {
public:
  Ledger() = default;
  /// Takes the inventory of \p M, and opens an account for each loop.
  explicit Ledger(llvm::Module &M);

  Account &operator[](AccountId Id) { return Accounts[Id]; }
  const Account &operator[](AccountId Id) const { return Accounts[Id]; }
  AccountId open(Account Fresh);
  /// Puts account \p Id in doubt at \p Where. The first reason stands.
  void doubt(Events &Where, AccountId Id, llvm::StringRef Why);

  /// Null if \p F has no accounts.
  Page *page(const llvm::Function &F);
  /// Null if the record is not the ledger's label. The page of a deleted
  /// function stays, since copies of its code may live on.
  const Page *pageOf(const llvm::DbgRecord &Record) const;

  /// Makes \p Fresh, just built from \p F, its sheet, and labels each node.
  void file(llvm::Function &F, std::unique_ptr<Sheet> Fresh);
  /// The same for a sheet without blocks, which a transfer must then replace.
  /// \p Starts has the first instruction of each node, or null.
  void file(llvm::Function &F, std::unique_ptr<Sheet> S,
            llvm::ArrayRef<llvm::Instruction *> Starts);
  /// Gives \p Block the label of \p Node, of the sheet of its function.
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
  void openAccounts(llvm::Function &F);

  Inventory SourceLoops;
  std::deque<Account> Accounts;
  std::deque<Page> Pages;
  llvm::DenseMap<const llvm::Function *, Page *> ByFunction;
  llvm::DenseMap<const llvm::MDString *, Page *> ByLabelName;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_LEDGER_H
