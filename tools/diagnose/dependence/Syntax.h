//===- Syntax.h - Syntax trees of C, C++ and Fortran ------------*- C++ -*-===//
//
// The parsers know no types and never fail. What they cannot read becomes an
// Unknown node, which the analysis takes to have any effect at all.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_SYNTAX_H
#define LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_SYNTAX_H

#include "tools/diagnose/Tokens.h"

#include <string>
#include <vector>

namespace loopreport::dependence {

using diagnose::Span;
using diagnose::Token;

/// Each comment lists Node::Text, then Node::Parts.
enum class NodeKind : uint8_t {
  Empty,
  Unknown,
  Name,      ///< The name, without its namespaces.
  Literal,   ///< Its spelling.
  Unary,     ///< The operator; the operand.
  Binary,    ///< The operator; both operands.
  Assign,    ///< The operator, `+=` for `++`; the target and the value.
  Choice,    ///< The test and both values of `?:`.
  Index,     ///< The array and the subscript.
  Call,      ///< The callee and the arguments; also Fortran's `a(i, j)`.
  Member,    ///< The member; the object. `p->x` is `(*p).x`.
  Cast,      ///< The type; the operand.
  List,      ///< The values in braces, or the bounds of a Fortran section.
  Block,     ///< The statements.
  If,        ///< The test and both branches.
  Loop,      ///< The start, the test, the step and the body.
  RangeLoop, ///< The declaration, the range and the body.
  Switch,    ///< The value, and a Block for each case.
  Declare,   ///< The name; its initial value, if it has one.
  Jump,      ///< "break", "continue", "return" or "goto"; a returned value.
};

/// What a declaration says of a variable.
struct Type {
  /// Such as "const std::vector<float>".
  std::string Words;
  bool Pointer = false;
  bool Reference = false;
  bool Array = false;

  /// Whether one of \p Names is a whole word of Words.
  bool has(std::initializer_list<llvm::StringRef> Names) const;
  bool isInteger() const;
  /// Whether it is a number, or a template with one among its arguments.
  bool namesNumber() const;
  bool isArithmetic() const;
  bool isTemplate() const { return llvm::StringRef(Words).contains('<'); }
  bool isConstant() const { return has({"const", "constexpr", "parameter"}); }
  bool isAddress() const { return Pointer || Array; }
  /// Whether it has so few bits that an index may be meant to wrap.
  bool isNarrow() const;
  /// Whether an access does more than read or write that element.
  bool hasHiddenEffects() const;
};

struct Node {
  NodeKind Kind = NodeKind::Empty;
  std::string Text = {};
  std::vector<Node> Parts = {};
  Span Tokens = {};
  Type Declared = {};

  bool is(NodeKind Wanted, llvm::StringRef WantedText) const {
    return Kind == Wanted && Text == WantedText;
  }
};

/// Statements and expressions that are nested more deeply become Unknown.
inline constexpr unsigned MostNesting = 100;

Node parseExpression(Span Tokens, bool Fortran = false);

/// The parts of \p Tokens between commas that are in no brackets or braces.
std::vector<Span> splitAtCommas(Span Tokens);
/// The index after the template arguments that start at \p Open, or \p Open if
/// that `<` starts none.
size_t skipTemplateArguments(Span Tokens, size_t Open);

/// A Block of the C or C++ statements in \p Tokens.
Node parseC(Span Tokens);
/// The Declare nodes of a statement without its `;`; empty if it has none.
std::vector<Node> parseDeclaration(Span Tokens);
/// A Declare node for each parameter in a list without its parentheses.
std::vector<Node> parseParameters(Span Tokens);

/// Rewrites Fortran as free form in lower case, with C's logical operators and
/// `^` for `**`.
std::vector<std::string> normalizeFortran(llvm::ArrayRef<llvm::StringRef> Lines,
                                          bool FixedForm);
/// The statements of normalized lines, without their `;` and the empty ones.
std::vector<Span> splitFortranStatements(Span Tokens);
/// A Block of the statements in \p Tokens, which are of normalized lines.
Node parseFortran(Span Tokens);

} // namespace loopreport::dependence

#endif // LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_SYNTAX_H
