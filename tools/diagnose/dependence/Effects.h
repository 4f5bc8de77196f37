//===- Effects.h - What a function reads, writes and calls ------*- C++ -*-===//
//
// Local pointers and integers are replaced by their values, and the bodies of
// visible callees are read in place. So in
//
//     for (i = 0; i < n; ++i) {
//       float *row = a + i * n;
//       for (j = 1; j < n; ++j)
//         row[j] += row[j - 1];
//
// the accesses are to `a[i * n + j]` and `a[i * n + j - 1]`, where the symbol
// `j` has the facts `j - 1 >= 0` and `n - 1 - j >= 0`.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_EFFECTS_H
#define LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_EFFECTS_H

#include "tools/diagnose/dependence/Polynomial.h"
#include "tools/diagnose/dependence/SourceFile.h"

namespace loopreport::dependence {

/// Loops are numbered in preorder. Loop 0 is the function's body.
using LoopId = uint32_t;
using VariableId = uint32_t;

/// An integer whose value is not known.
struct Symbol {
  /// The innermost loop whose iterations may each give it another value.
  LoopId VariesIn = 0;
  /// Whether it numbers the iterations of that loop.
  bool IsIndex = false;
  /// The variable or member that it was read from, if any.
  std::string Name = {};
  /// Polynomials in this symbol that are known to be at least 0.
  std::vector<Polynomial> Facts = {};
};

struct Variable {
  std::string Name;
  Type Declared;
  /// The loop whose every iteration has its own copy of the variable.
  LoopId DeclaredIn = 0;
  /// Whether only this function's own statements can use it.
  bool Local = false;
  /// Whether it is declared outside the function.
  bool Global = false;
};

/// One step of a path: a member, or a subscript if Member is empty.
struct Selector {
  std::string Member;
  Polynomial Subscript;

  auto operator<=>(const Selector &) const = default;
};

/// `p->x[i]` is the variable `p` with the path `[0]`, `x`, `[i]`.
struct Element {
  VariableId Root = 0;
  std::vector<Selector> Path = {};
  /// The pointer type that it was cast to, which scales the last subscript.
  std::string Cast = {};

  auto operator<=>(const Element &) const = default;
};

struct Access {
  Element Target;
  LoopId Loop = 0;
  bool Writes = false;
  /// OpenMP's operator, if it is the read or the write of one like `x += y`.
  llvm::StringRef Reduction;
  /// Whether some iterations of its loop may skip it.
  bool Conditional = false;
  /// Whether the function itself names the variable, so that an OpenMP clause
  /// would apply to this access.
  bool Direct = false;
  /// Whether it is a part of its loop's test.
  bool InTest = false;
  /// For a whole variable, the latest write that always precedes it.
  std::optional<size_t> LastWrite;
  /// For a write, whether the value follows from counters and invariants alone.
  bool Recomputable = false;
  /// For a write of a whole variable, the constant that it adds, if it does.
  std::optional<int64_t> Increment;
  /// The value that it writes to an element, or reads from a whole variable.
  Polynomial Content;
  Span Tokens;
};

/// A statement that fixes the order of iterations, or that cannot be read.
struct Barrier {
  enum class Cause : uint8_t { Call, Jump, Unreadable };

  Cause Kind = Cause::Unreadable;
  LoopId Loop = 0;
  /// For a jump, the outermost loop that it leaves.
  LoopId Outermost = 0;
  std::string Callee = {};
  /// The variables that are passed to the call, or named in the statement.
  std::set<VariableId> Arguments = {};
  Span Tokens = {};
};

struct Loop {
  LoopId Parent = 0;
  /// One past the last loop that is nested in it.
  LoopId EndLoop = 0;
  /// Its part of Effects::Accesses.
  size_t FirstAccess = 0;
  size_t EndAccess = 0;
  const SourceFile *File = nullptr;
  Token Keyword;
  /// A symbol that grows from each iteration to the next.
  SymbolId Index = 0;
  /// Empty unless it steps one variable up or down to a fixed bound.
  std::optional<VariableId> Counter;
  /// Whether its header has OpenMP's canonical form.
  bool Canonical = false;
  /// Whether Index counts from the start, and so is not the counter's value.
  bool Normalized = false;
  /// Whether a test in the loop around it decides whether it runs.
  bool Conditional = false;
  /// The symbols in its start, its step and its bound.
  std::set<SymbolId> BoundSymbols;
  /// Whether a test in it may be what makes an access, a call or a division
  /// safe.
  bool HasGuard = false;
};

struct CallSite {
  std::string Callee;
  /// What each argument may point to.
  std::vector<std::vector<Element>> Arguments;
};

/// A call by name, with all that its arguments and a visible body do.
struct Invocation {
  std::string Callee;
  LoopId Loop = 0;
  /// Whether some iterations of its loop may skip it.
  bool Conditional = false;
  /// Its parts of Effects::Accesses and Effects::Barriers.
  size_t FirstAccess = 0;
  size_t EndAccess = 0;
  size_t FirstBarrier = 0;
  size_t EndBarrier = 0;
  /// The callee's own variables start here.
  VariableId FirstVariable = 0;
  Span Tokens = {};
};

struct Effects {
  const Function *Owner = nullptr;
  std::vector<Symbol> Symbols;
  /// The parameters come first.
  std::vector<Variable> Variables;
  std::vector<Loop> Loops;
  /// In the order of the source.
  std::vector<Access> Accesses;
  std::vector<Barrier> Barriers;
  std::vector<CallSite> Calls;
  /// Only those in loops. A call comes after the calls in its arguments.
  std::vector<Invocation> Invocations;
  /// Each object such as a `std::span`, and an array that it was made from.
  std::vector<std::pair<VariableId, VariableId>> Views;
  /// The callees whose effects are all among Accesses and Barriers.
  llvm::StringSet<> KnownCallees;
  /// False if the function is too large, or aliases storage as `equivalence`
  /// does.
  bool Readable = true;

  bool contains(LoopId Outer, LoopId Inner) const {
    return Outer <= Inner && Inner < Loops[Outer].EndLoop;
  }
  llvm::ArrayRef<Access> accessesIn(LoopId Id) const {
    return llvm::ArrayRef(Accesses).slice(
        Loops[Id].FirstAccess, Loops[Id].EndAccess - Loops[Id].FirstAccess);
  }
  /// The accesses to the whole of \p Scalar in a loop.
  auto accessesTo(VariableId Scalar, LoopId Id) const {
    return llvm::make_filter_range(accessesIn(Id), [=](const Access &Use) {
      return Use.Target == Element{Scalar};
    });
  }
  /// Whether a loop holds a call or a statement whose effects are not known.
  bool hasUnknownEffects(LoopId Id) const {
    return llvm::any_of(Barriers, [&](const Barrier &Found) {
      return Found.Kind != Barrier::Cause::Jump && contains(Id, Found.Loop);
    });
  }
};

Effects effectsOf(const Function &Owner);

/// Whether a function of the standard libraries has no effect but its result.
bool isPureFunction(llvm::StringRef Name, bool Fortran);
/// Whether a C++ method of that name gives an extent of its container.
bool isSizeQuery(llvm::StringRef Name);

} // namespace loopreport::dependence

#endif // LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_EFFECTS_H
