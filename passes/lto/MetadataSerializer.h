//===- MetadataSerializer.h - The ledger, to and from metadata --*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_LTO_METADATASERIALIZER_H
#define LOOPREPORT_PASSES_LTO_METADATASERIALIZER_H

#include "passes/ledger/Ledger.h"
#include "passes/lto/MetadataRecord.h"

namespace loopreport {

/// What the link needs to know of a compilation, beside its shadow CFGs.
struct Compilation {
  std::string Source;
  /// Whether ThinLTO keeps it a module of its own.
  bool Thin = false;
  bool Counting = false;
  /// The loops that it defines, whether or not any code is left of them.
  std::vector<const SourceLoop *> Loops;
  /// The files whose path or checksum the debug information does not give.
  std::vector<std::pair<const llvm::DIFile *, facts::SourceFile>> Files;
};

/// Packs from a ledger, or unpacks into one. Unpacking fails on what was packed
/// in another layout.
class MetadataSerializer {
public:
  MetadataSerializer(Ledger &TheLedger, llvm::LLVMContext &Context);

  /// Leaves out all tracked loops but \p Kept, which must be sorted.
  llvm::MDNode *pack(ShadowCFG &CFG, llvm::ArrayRef<TrackedId> Kept);
  llvm::MDNode *pack(Compilation &Unit);

  /// Adds the packed tracked loops to the ledger. The nodes of the result have
  /// no blocks.
  std::unique_ptr<ShadowCFG> unpackCFG(const llvm::MDNode &Packed);
  std::optional<Compilation> unpackCompilation(const llvm::MDNode &Packed);

private:
  bool open(MetadataRecord Next);

  /// Each of these packs its arguments or unpacks them, as Current says.
  void mapAll(auto &...Values) { (map(Values), ...); }
  template <typename T> void map(T &Scalar);
  template <typename T> void map(std::optional<T> &Value);
  template <typename A, typename B> void map(std::pair<A, B> &Value);
  void mapList(auto &Values);
  void mapId(TrackedId &Id);
  void map(std::string &Value);
  void map(const llvm::DIFile *&File);
  void map(facts::SourceFile &File);
  void map(Position &Where);
  void map(const SourceLoop *&Loop);
  void map(Effect &Value);
  void map(Events &Effects);
  void map(facts::OuterStep<const SourceLoop *> &Step);
  void map(StreamNotes &Stream);
  void map(CompilerRemark &Remark);
  void map(VersionNotes &Notes);
  void map(CountingCall &Call);
  void map(ShadowCFG::Edge &Edge);
  void map(ShadowCFG::Node &Node);
  void map(ShadowCFG &CFG, std::vector<TrackedId> Kept);
  void map(Compilation &Unit);

  /// A loop's positions, each with whether it is on a way out.
  using Places = std::vector<std::pair<Position, bool>>;
  void map(SourceLoop &Loop, Places &Owned);

  Ledger &TheLedger;
  llvm::LLVMContext &Context;
  MetadataRecord Current;
  /// The tracked loops of the current shadow CFG. Packed events name a loop by
  /// its index in this list.
  std::vector<TrackedId> TrackedLoops;
  llvm::DenseMap<const SourceLoop *, Places> PlacesByLoop;
  llvm::DenseMap<const SourceLoop *, llvm::MDNode *> PackedLoops;
  llvm::DenseMap<const llvm::MDNode *, const SourceLoop *> UnpackedLoops;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LTO_METADATASERIALIZER_H
