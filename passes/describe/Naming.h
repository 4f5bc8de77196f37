//===- Naming.h - How a loop is named in the facts --------------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_DESCRIBE_NAMING_H
#define LOOPREPORT_PASSES_DESCRIBE_NAMING_H

#include "passes/facts/Facts.h"
#include "passes/source/Inventory.h"

#include "llvm/IR/Module.h"

namespace loopreport {

using ResolvedFiles = std::map<const llvm::DIFile *, facts::SourceFile>;

/// Turns positions into the sites of one facts::Function.
class Naming {
public:
  /// Remembers files across the functions of \p M, starting with \p Known.
  explicit Naming(const llvm::Module &M, ResolvedFiles Known = {})
      : M(M), Files(std::move(Known)) {}

  facts::Site site(Position Where, facts::Function &Facts);

  /// The identity, place and own lines of a copy of \p Loop.
  facts::Loop name(const SourceLoop &Loop, llvm::StringRef Function,
                   const CallChain &InlinedAt, facts::Function &Facts);

  bool isSystemHeader(const llvm::DIFile *File);
  const facts::SourceFile &resolve(const llvm::DIFile *File);

private:
  const llvm::Module &M;
  ResolvedFiles Files;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_DESCRIBE_NAMING_H
