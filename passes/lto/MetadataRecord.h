//===- MetadataRecord.h - Plain data in one metadata node -------*- C++ -*-===//
//
//     !{!"<LEB128 numbers and strings>", <the metadata that they refer to>...}
//
// The same calls pack a record and unpack it, so a layout is written once.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LTO_METADATARECORD_H
#define LOOPREPORT_PASSES_LTO_METADATARECORD_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Metadata.h"

#include <string>

namespace loopreport {

class MetadataRecord {
public:
  /// An empty record, for packing.
  MetadataRecord() = default;
  /// A record for unpacking a node that seal() made.
  explicit MetadataRecord(const llvm::MDNode &Sealed);

  bool unpacking() const { return Source != nullptr; }

  void number(int64_t &Value);
  void text(std::string &Value);
  /// \p Value may be null.
  void node(llvm::MDNode *&Value);

  llvm::MDNode *seal(llvm::LLVMContext &Context) const;

private:
  std::string Packed;
  llvm::SmallVector<llvm::Metadata *> Nodes;
  const llvm::MDNode *Source = nullptr;
  llvm::StringRef Unread;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LTO_METADATARECORD_H
