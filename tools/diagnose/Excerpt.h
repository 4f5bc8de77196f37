//===- Excerpt.h - What the text of a loop says -----------------*- C++ -*-===//
//
// Reads C, C++ and Fortran by their tokens, only to quote them in advice. It
// knows no types and expands no macros. What it cannot tell is empty.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_EXCERPT_H
#define LOOPREPORT_TOOLS_DIAGNOSE_EXCERPT_H

#include "tools/diagnose/Tokens.h"

#include <optional>
#include <string>

namespace loopreport::diagnose {

/// The most characters of source that advice quotes in one piece.
inline constexpr size_t LongestQuote = 64;

/// Whether \p Sign is `=`, `+=` or the like.
bool isAssignment(const Token &Sign);

/// A statement that folds a value into Target, such as `sum += a[i]`.
struct Accumulation {
  std::string Target;
  /// As OpenMP names it: "+", "*", "min" or "max".
  llvm::StringRef Operator;
  std::string Statement;
  uint32_t Line = 0;
  /// Whether Target is a plain variable, and not `y[j]` or `p->sum`.
  bool Variable = false;

  bool isExtremum() const { return Operator.starts_with("m"); }
};

/// The names before the subscripts of a loop's accesses.
struct Arrays {
  std::vector<std::string> Written;
  std::vector<std::string> OnlyRead;
  /// Whether each written one is a name with one subscript, and not `p->a[i]`
  /// or `a[i][j]`.
  bool Plain = true;
};

class Excerpt {
public:
  struct Statement {
    Span Whole;
    /// Both empty unless it assigns. Value is also empty for `++`.
    Span Target;
    Span Value;
    llvm::StringRef Assigns;
  };

  Excerpt() = default;
  /// Of lines \p First to \p Last of a file, counted from 1.
  Excerpt(llvm::ArrayRef<llvm::StringRef> File, uint32_t First, uint32_t Last,
          bool Fortran);
  // Statements point into Tokens.
  Excerpt(Excerpt &&) = default;
  Excerpt &operator=(Excerpt &&) = default;

  bool empty() const { return Tokens.empty(); }
  bool holds(uint32_t Line) const {
    return !empty() && Line >= Tokens.front().Line &&
           Line <= Tokens.back().Line;
  }
  bool mentions(llvm::StringRef Prefix) const;
  bool isFortran() const { return Fortran; }
  Span tokens() const { return Tokens; }
  llvm::ArrayRef<Statement> statements() const { return Statements; }

  /// Null if that position is in no token.
  const Token *tokenAt(uint32_t Line, uint32_t Column) const;
  /// Whether \p Sign joins a name to that of its member.
  bool joins(const Token &Sign) const;
  /// The name at that index, with all its subscripts, arguments and members.
  Span accessAround(size_t Name) const;

  /// The statement or the header there. With no column, that of a line that has
  /// only one. A long assignment is cut to `x = ...`.
  std::string statementAt(uint32_t Line, uint32_t Column) const;
  /// The `a[i].x` that a load or store with that position accesses.
  std::string accessAt(uint32_t Line, uint32_t Column) const;

  /// Whether the first statement is like `for (x : values)`.
  bool isRangeFor() const;
  /// The `i` and the `n` of a first statement like `for (...; i < n; ...)`.
  std::string counter() const;
  std::string bound() const;
  /// The first `break`, `return`, `throw`, `abort` or the like; null if none.
  /// An `assert` may be compiled out, and counts only \p WithAsserts.
  const Token *firstJump(bool WithAsserts) const;

  /// Those whose target is used for nothing else, and is the same in each
  /// iteration.
  std::vector<Accumulation> reductions() const;
  Arrays arrays() const;
  /// A divisor on \p Line that the loop does not change.
  std::string invariantDivisor(uint32_t Line) const;
  /// The constants and math functions on \p Line that are `double` in C.
  std::vector<std::string> doubles(uint32_t Line) const;

private:
  void addStatement(Span Whole);
  bool opensSubscript(const Token &T) const;
  Span condition() const;
  bool changes(llvm::StringRef Name) const;
  std::optional<Accumulation> accumulation(size_t Index, unsigned &Uses) const;

  std::vector<Token> Tokens;
  std::vector<Statement> Statements;
  bool Fortran = false;
};

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_EXCERPT_H
