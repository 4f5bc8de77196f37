//===- Parcel.h - Numbers, strings and metadata in one node -----*- C++ -*-===//
//
//     !{!"<LEB128 numbers and strings>", <the metadata that they refer to>...}
//
// The same calls pack a parcel and unpack it, so a layout is written once.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LTO_PARCEL_H
#define LOOPREPORT_PASSES_LTO_PARCEL_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Metadata.h"

#include <string>

namespace loopreport {

class Parcel {
public:
  /// An empty one, to pack.
  Parcel() = default;
  /// To unpack what seal() made.
  explicit Parcel(const llvm::MDNode &Sealed);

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

#endif // LOOPREPORT_PASSES_LTO_PARCEL_H
