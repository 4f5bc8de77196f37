//===- TranslationUnit.h - A source file, as it was built -------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_TRANSLATIONUNIT_H
#define LOOPREPORT_TOOLS_REWRITE_TRANSLATIONUNIT_H

#include "tools/rewrite/Nest.h"

#include "llvm/Support/Error.h"

#include <memory>
#include <variant>

namespace clang {
class ASTContext;
class ASTUnit;
} // namespace clang

namespace loopreport::rewrite {

class TranslationUnit {
public:
  /// A rewrite needs all that the code means. A pragma needs only its loop, so
  /// for that errors are let pass, and OpenMP is parsed if the build has it.
  enum class Purpose : bool { Rewrites, Pragmas };

  /// \p Command is that of Clang's driver, of `clang -cc1` or of GCC's `cc1`.
  /// If it compiles several files, \p Preferred chooses one.
  static llvm::Expected<TranslationUnit>
  parse(llvm::ArrayRef<std::string> Command, llvm::StringRef Preferred,
        Purpose For);

  clang::ASTContext &ast() const;

  /// The loop at that line and each one around it, the outermost first; or why
  /// it cannot be read.
  std::vector<std::variant<Nest, Refusal>> nestsAt(llvm::StringRef File,
                                                   unsigned Line) const;

private:
  std::shared_ptr<clang::ASTUnit> Unit;
  bool HasStrictAliasing = true;
};

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_TRANSLATIONUNIT_H
