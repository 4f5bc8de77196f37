//===- Inventory.h - Which copies are one source loop -----------*- C++ -*-===//
//
// The plugin describes a loop once for each function that holds a copy of it.
// This groups the copies, across functions and modules, into the report's rows.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_INVENTORY_H
#define LOOPREPORT_TOOLS_REPORT_INVENTORY_H

#include "tools/binary/Binary.h"
#include "tools/report/Report.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace loopreport::report {

struct Copy {
  uint32_t Module = 0;
  const binary::Function *Function = nullptr;
  const facts::Loop *Facts = nullptr;
  uint32_t Row = 0;
  /// Index into Inventory::Copies.
  std::optional<uint32_t> Parent;
  /// That of Function in its module.
  uint32_t FunctionIndex = 0;
};

struct Row {
  /// Unique in the report.
  std::string Id;
  /// Indices into Inventory::Copies; never empty.
  std::vector<uint32_t> Copies;
};

/// A version, as indices into Inventory::Copies and that copy's versions.
using VersionRef = std::pair<uint32_t, uint32_t>;

class Inventory {
public:
  explicit Inventory(llvm::ArrayRef<binary::Binary> Binaries);

  std::optional<VersionRef> versionOf(const binary::Function &Function,
                                      uint32_t Tag) const;
  /// The normalized path of one of the files of a copy's function.
  llvm::StringRef path(const Copy &Copy, uint32_t File) const;
  Location locate(const Copy &Copy, facts::Site Where) const;
  /// For a position whose file may hold no loop.
  Location locate(const facts::SourcePosition &Where) const;

  std::vector<Copy> Copies;
  std::vector<Row> Rows;

private:
  void addFiles(llvm::ArrayRef<binary::Binary> Binaries);
  void addFunction(uint32_t Module, uint32_t Number,
                   const binary::Function &Function);
  std::pair<llvm::StringRef, llvm::StringRef> pathsOf(const Copy &Copy) const;
  void separateIds();

  llvm::StringMap<std::string> NormalPaths;
  llvm::StringMap<std::string> ShortPaths;
  std::map<std::tuple<llvm::StringRef, llvm::StringRef, llvm::StringRef>,
           uint32_t>
      RowByKey;
  llvm::DenseMap<std::pair<const binary::Function *, uint64_t>, VersionRef>
      ByTag;
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_INVENTORY_H
