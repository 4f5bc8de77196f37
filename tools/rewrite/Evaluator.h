//===- Evaluator.h - What expressions compute and touch ---------*- C++ -*-===//
//
// Reads Clang's expressions for a Nest. An integer becomes a polynomial, and an
// lvalue a Place. A call of a function that only returns an expression is read
// in place, so with
//
//     float &Matrix::operator()(int r, int c) { return v[r * cols + c]; }
//
// `m(i, j)` is the element `i * m.cols + j` of the array at `m.v.data()`.
// Whatever it cannot read exactly, it refuses by throwing a Refusal.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_EVALUATOR_H
#define LOOPREPORT_TOOLS_REWRITE_EVALUATOR_H

#include "tools/rewrite/Nest.h"
#include "tools/rewrite/Variables.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace loopreport::rewrite {

/// Some memory, or what a pointer points to.
struct Place {
  /// The variable or member that it starts from, as the nest could spell it.
  std::string Root;
  /// The array's address; empty while Root itself is meant.
  std::string Address = {};
  std::vector<Polynomial> Subscripts = {};
  std::string Member = {};
  /// The variable that Root is, if it is no member or reference.
  const clang::VarDecl *Variable = nullptr;
  /// Whether Root is a pointer to the object, as `this` is.
  bool IsPointee = false;
  bool IsObject = false;
  bool IsRestrict = false;
  unsigned OwnRows = 0;
  bool HasRowPointers = false;
  /// A member on the way that the nest may not name.
  const clang::FieldDecl *Hidden = nullptr;
  /// See Storage::Owner and Storage::OwningMember.
  std::string Owner = {};
  const clang::FieldDecl *OwningMember = nullptr;
  bool IsVector = false;
  /// The last pointer on the way, if the nest can name it.
  std::string Through = {};
  bool IsIndirect = false;
  bool IsWithinObject = false;
  bool IsInherited = false;
  /// The class of the whole object, if only a base of it is meant.
  const clang::CXXRecordDecl *Derived = nullptr;
};

/// Without parentheses, and casts that change nothing.
const clang::Expr *withoutWrappers(const clang::Expr *Value);
/// The name of a method of a standard container whose elements are contiguous.
std::string containerMethod(const clang::CallExpr &Call);
/// See Symbol::Greatest.
int64_t greatestOf(clang::QualType Type, const clang::ASTContext &Ast);
/// Whether it is `std::min` or `std::max` of two values.
bool isMinOrMax(const clang::Expr *Value);
/// What \p Value does no more than load; null if it chooses, or computes.
const clang::Expr *elementLoadedBy(const clang::Expr *Value);
/// Null unless all that \p Callee does is to return an expression.
const clang::Expr *returnedBy(const clang::FunctionDecl *Callee);

class Evaluator {
public:
  /// \p Changed has the variables that the nest assigns or declares. \p Uses is
  /// of the whole function.
  Evaluator(clang::ASTContext &Ast, const clang::FunctionDecl &Function,
            Nest &Result, const VariableSet &Changed, const VariableUses &Uses)
      : Ast(Ast), Function(Function), Result(Result), Changed(Changed),
        Uses(Uses) {}

  Polynomial integer(const clang::Expr *Value);
  /// The values that it is the least of, or the greatest, as in `min(i + 8,
  /// n)`.
  std::vector<Polynomial> extremes(const clang::Expr *Value, bool IsLeast);
  /// Absent if integer() would refuse it.
  std::optional<Polynomial> tryInteger(const clang::Expr *Value);
  Place place(const clang::Expr *Value);
  Place pointer(const clang::Expr *Value);
  /// Adds all that \p Code reads and writes to Current.
  void addEffects(const clang::Stmt *Code, bool IsConditional = false);
  Access &addAccess(const Place &Where, clang::QualType Type);

  /// The file's bytes for \p Range; absent if a macro's body has part of it.
  std::optional<llvm::StringRef> textOf(clang::SourceRange Range) const;
  /// "`a[i]` at line 12"
  std::string quote(const clang::Stmt *Code) const;
  [[noreturn]] void refuse(const clang::Stmt *Code, const char *Why) const;
  std::string nameOf(clang::QualType Type) const;

  /// What a variable stands for.
  struct Binding {
    std::optional<Polynomial> Integer = {};
    /// For a pointer, what it points to; for a reference, what it names.
    std::optional<Place> Target = {};
    /// For a definition: its index, and what it reads.
    std::optional<size_t> Defined = {};
    std::vector<Access> Reads = {};
    /// Whether it is just the one element that it reads.
    bool IsElement = false;
  };
  std::map<const clang::VarDecl *, Binding> Bindings;
  /// The storage of each local variable that the nest writes.
  std::map<const clang::VarDecl *, size_t> Locals;
  /// Parameters and pointers that lie in memory, which the nest might
  /// overwrite.
  std::vector<Access> Loaded;
  /// The pointers that they lie behind, and how surely the nest reads through
  /// each. `p` sorts before `p->q`.
  enum class Certainty : uint8_t { UnderTest, InLoop, Always };
  std::map<std::string, Certainty> PointersRead;

  /// The statement that is being read, and its bytes in the file.
  Statement Current;
  llvm::StringRef CurrentText;
  /// The whole nest's bytes.
  llvm::StringRef NestText;
  /// The variables that a statement declares within itself.
  VariableSet Temporaries;
  /// The counters and definitions that more than subscripts and bounds use.
  VariableSet UsedAsValues;

private:
  Place member(const clang::MemberExpr &Selection);
  /// The object that \p Value takes a base class of; absent if it does not.
  std::optional<Place> baseOf(const clang::Expr *Value);
  Place objectOf(const clang::CallExpr &Call);
  Place elementsOf(Place Container, const clang::CallExpr &Call);
  /// Calls \p Read on what the callee returns, with its parameters bound.
  void enterCallee(const clang::CallExpr &Call,
                   llvm::function_ref<void(const clang::Expr *)> Read);
  template <typename Reader>
  auto inCallee(const clang::CallExpr &Call, Reader Read) {
    decltype(Read(nullptr)) Value;
    enterCallee(Call,
                [&](const clang::Expr *Returned) { Value = Read(Returned); });
    return Value;
  }
  /// Gives a private array of `m(i, j)` the address `&m(0, 0)`.
  void nameHiddenArray(Place &Where, const clang::CallExpr &Call);
  const Binding *bindingOf(const clang::Expr *Value);
  std::optional<Polynomial> macroConstant(const clang::Expr *Value);
  Polynomial parameter(const std::string &Text, clang::QualType Type);
  Polynomial loadInteger(const clang::Expr *Value);
  Polynomial convert(const clang::CastExpr &Cast);
  Polynomial arithmetic(const clang::BinaryOperator &Operation);
  /// Has the guard test that \p Type can hold \p Value.
  void requireFit(const Polynomial &Value, clang::QualType Type, bool MayBeLess,
                  bool MayBeGreater);
  /// A parameter for an expression that is no polynomial, such as `n / 2`.
  Polynomial opaque(const clang::Expr *Value);
  void readOperands(const clang::Expr *Value);
  /// The text of \p Value, unless it names a variable that the nest changes.
  std::optional<llvm::StringRef> invariantText(const clang::Expr *Value) const;
  /// Whether what is being read is evaluated whenever the nest is reached.
  bool isAlwaysEvaluated() const {
    return Current.Counters.empty() && !IsUnderTest;
  }
  /// Notes that a local could hold \p Value, which made the accesses of Current
  /// from \p FirstAccess on. With a \p Method, it holds what that returns.
  void noteInvariant(Invariant::Kind Is, const clang::Expr *Value,
                     llvm::StringRef Name, size_t FirstAccess,
                     llvm::StringRef Method = "");
  void noteLoad(const Place &Where, const clang::Expr *Value);
  void noteReadThrough(const Place &Where);
  /// Whether code beside the nest could name \p Variable, which a callee uses.
  bool canName(const clang::VarDecl &Variable) const;
  void addUse(const clang::Expr *Value, bool Reads, bool Writes,
              bool IsConditional);
  /// The whole array, for an element whose subscript rests on data.
  std::optional<Place> indirectPlace(const clang::Expr *Element);
  /// Returns false unless \p Value is in an array that the nest declares.
  bool addLocalArrayUse(const clang::Expr *Value, bool Writes);
  void addTemporaries(const clang::DeclStmt &Declarations, bool IsConditional);
  /// Notes that \p Value is the text of \p Use.
  void locate(Access &Use, const clang::Expr *Value);
  void addCall(const clang::CallExpr &Call, bool IsConditional);
  bool isInMemory(const Place &Where) const;

  clang::ASTContext &Ast;
  const clang::FunctionDecl &Function;
  Nest &Result;
  const VariableSet &Changed;
  const VariableUses &Uses;
  /// The variable that each name means, and the macros that stand for some.
  std::map<std::string, const clang::VarDecl *> Roots;
  std::map<std::string, std::string> Spellings;
  /// The object of the method that is being read, and how deep calls are
  /// nested.
  std::optional<Place> This;
  unsigned Depth = 0;
  bool IsUnderTest = false;
};

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_EVALUATOR_H
