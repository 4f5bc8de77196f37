//===- Courier.h - The ledger, to and from metadata -------------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_LTO_COURIER_H
#define LOOPREPORT_PASSES_LTO_COURIER_H

#include "passes/ledger/Ledger.h"
#include "passes/lto/Parcel.h"

namespace loopreport {

/// What the link needs to know of a compilation, beside its sheets.
struct Compilation {
  std::string Source;
  /// Whether ThinLTO keeps it a module of its own.
  bool Thin = false;
  bool Counting = false;
  /// Those that it defines, whether or not any code is left of them.
  std::vector<const SourceLoop *> Loops;
  /// Those whose path or checksum the debug information does not give.
  std::vector<std::pair<const llvm::DIFile *, facts::SourceFile>> Files;
};

/// Packs from a ledger, or unpacks into one. Unpacking fails on what was packed
/// in another layout.
class Courier {
public:
  Courier(Ledger &Books, llvm::LLVMContext &Context);

  /// Leaves out all accounts but \p Kept, which must be sorted.
  llvm::MDNode *pack(Sheet &S, llvm::ArrayRef<AccountId> Kept);
  llvm::MDNode *pack(Compilation &Unit);

  /// Opens its accounts. Its nodes have no blocks.
  std::unique_ptr<Sheet> unpackSheet(const llvm::MDNode &Packed);
  std::optional<Compilation> unpackCompilation(const llvm::MDNode &Packed);

private:
  bool open(Parcel Next);

  /// Each of these packs its arguments or unpacks them, as Current says.
  void all(auto &...Values) { (one(Values), ...); }
  template <typename T> void one(T &Scalar);
  template <typename T> void one(std::optional<T> &Value);
  template <typename A, typename B> void one(std::pair<A, B> &Value);
  void list(auto &Values);
  void account(AccountId &Id);
  void one(std::string &Value);
  void one(const llvm::DIFile *&File);
  void one(facts::SourceFile &File);
  void one(Position &Where);
  void one(const SourceLoop *&Loop);
  void one(Effect &Value);
  void one(Events &Happens);
  void one(facts::Strides &Counts);
  void one(StreamNotes &Stream);
  void one(CompilerRemark &Remark);
  void one(VersionNotes &Notes);
  void one(CountingCall &Call);
  void one(Sheet::Edge &Edge);
  void one(Sheet::Node &Node);
  void one(Sheet &S, std::vector<AccountId> Kept);
  void one(Compilation &Unit);

  /// A loop's positions, each with whether it is on a way out.
  using Places = std::vector<std::pair<Position, bool>>;
  void one(SourceLoop &Loop, Places &Owned);

  Ledger &Books;
  llvm::LLVMContext &Context;
  Parcel Current;
  /// Those of the sheet at hand, which events name by their index here.
  std::vector<AccountId> Accounts;
  llvm::DenseMap<const SourceLoop *, Places> PlacesByLoop;
  llvm::DenseMap<const SourceLoop *, llvm::MDNode *> PackedLoops;
  llvm::DenseMap<const llvm::MDNode *, const SourceLoop *> UnpackedLoops;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LTO_COURIER_H
