//===- Evaluator.h - Reading Fortran's expressions --------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_FORTRAN_EVALUATOR_H
#define LOOPREPORT_TOOLS_REWRITE_FORTRAN_EVALUATOR_H

#include "tools/diagnose/dependence/Syntax.h"
#include "tools/rewrite/Nest.h"
#include "tools/rewrite/fortran/Declarations.h"
#include "tools/rewrite/fortran/Source.h"

namespace loopreport::rewrite::fortran {

using Syntax = dependence::Node;

/// `grid%u` for `grid(k)%u(i, j)`.
std::string pathOf(const Syntax &Designator);

struct Value {
  /// An operation on two numbers gives the later of their categories.
  enum class Category : uint8_t { Integer, Real, Complex, Logical };

  Category Is = Category::Integer;
  /// In the counters, and in symbols for what the nest does not change.
  std::optional<Polynomial> Linear = {};
  /// The counters that it depends on, and whether it reads what the nest
  /// writes.
  std::set<SymbolId> Counters = {};
  bool ReadsWritten = false;
};

/// Adds the symbols, arrays and accesses of expressions to a Nest. It accepts
/// only scalar operations that no `interface` can give another meaning, and
/// throws a Refusal for anything else.
class Evaluator {
public:
  Evaluator(const Source &File, const Declarations &Names, Nest &Loops)
      : File(File), Names(Names), Loops(Loops) {}

  Value evaluate(const Syntax &Expression);
  Value access(const Syntax &Designator, bool Writes);
  /// The variable of that name. Throws if it may change unseen.
  const Entity &variable(const Syntax &Name) const;
  /// Throws if something that is written may be reached by another path.
  void refuseAliases() const;

  /// The paths of all that the nest assigns, and the names of all its counters.
  std::set<std::string> Written;
  /// Those of the loops around the expression; absent for the nest's others.
  std::map<std::string, std::optional<SymbolId>> Counters;
  /// The statement that gets the accesses, and where it starts in the file.
  Statement *Current = nullptr;
  size_t CurrentOffset = 0;
  /// The operations so far that may fail, and the types of the variables.
  std::set<std::string> Hazards;
  std::set<std::string> Types;

private:
  struct Place;
  /// How the storage at some path may be shared.
  struct Sharing {
    size_t Array;
    std::string DeclaredName;
    /// The start of the path up to its last pointer, target or the like.
    std::string SharedPart;
  };

  [[noreturn]] void refuse(const Syntax &Part, llvm::StringRef Why) const;
  void checkAttributes(const Syntax &Part, const Entity *Found) const;
  Place locate(const Syntax &Designator);
  Value literal(const Syntax &Number) const;
  Value operation(const Syntax &Expression);
  Value intrinsic(const Syntax &Call);

  const Source &File;
  const Declarations &Names;
  Nest &Loops;
  std::map<std::string, Sharing> Storages;
  std::map<std::string, SymbolId> Parameters;
};

} // namespace loopreport::rewrite::fortran

#endif // LOOPREPORT_TOOLS_REWRITE_FORTRAN_EVALUATOR_H
