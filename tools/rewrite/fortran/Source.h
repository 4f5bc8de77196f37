//===- Source.h - The statements of a free-form file ------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_FORTRAN_SOURCE_H
#define LOOPREPORT_TOOLS_REWRITE_FORTRAN_SOURCE_H

#include "tools/diagnose/Tokens.h"

#include <string>

namespace loopreport::rewrite::fortran {

using diagnose::Span;
using diagnose::Token;

struct SourceStatement {
  enum class Kind : uint8_t {
    Other,
    Do,
    EndDo,
    /// Those of a block `if`. Else is also `else if`.
    If,
    Else,
    EndIf,
    /// Such as `!$omp` or `!dir$`.
    Directive,
    /// A line of the preprocessor, or code that only OpenMP builds see.
    Conditional
  };

  /// In lower case. Whole also has the label and the construct's name.
  Span Tokens;
  Span Whole;
  Kind Is = Kind::Other;
  /// The last statement of a `do` or a block `if`.
  const SourceStatement *End = nullptr;

  bool hasLabel() const { return Whole[0].isNumber(); }
  bool isPlainElse() const { return Is == Kind::Else && Tokens.size() <= 2; }
  unsigned firstLine() const { return Whole.front().Line; }
  unsigned lastLine() const { return Whole.end()->Line; }
  /// Whether it starts with one of \p Words, and is no assignment.
  bool hasKeyword(std::initializer_list<llvm::StringRef> Words) const;
  bool isTypeDeclaration() const;
};
using SourceStatements = llvm::ArrayRef<SourceStatement>;

class Source {
public:
  explicit Source(std::string Contents);
  Source(const Source &) = delete;

  /// The procedure that holds \p Line, with those that it contains. Throws a
  /// Refusal if the compiler may see other statements there.
  SourceStatements procedureAt(unsigned Line);

  /// Counted from 1, and without its line end.
  llvm::StringRef line(unsigned Number) const { return Lines[Number - 1]; }
  size_t offsetOf(const Token &Word) const;
  /// As the file spells them.
  llvm::StringRef textOf(Span Words) const;
  llvm::StringRef textOf(const SourceStatement &First,
                         const SourceStatement &Last) const;
  /// "`TEXT` at line N", for messages.
  std::string quote(Span Words) const;

  const std::string Text;

private:
  void refuseHiddenCode(SourceStatements Procedure) const;

  std::vector<llvm::StringRef> Lines;
  std::vector<std::string> Normalized;
  std::vector<Token> Tokens;
  std::vector<SourceStatement> Statements;
};

} // namespace loopreport::rewrite::fortran

#endif // LOOPREPORT_TOOLS_REWRITE_FORTRAN_SOURCE_H
