//===- Subscripts.cpp - Whether two accesses can meet ---------------------===//

#include "tools/diagnose/dependence/Subscripts.h"

#include "llvm/Analysis/ConstraintSystem.h"

#include <numeric>

using namespace llvm;

namespace loopreport::dependence {
namespace {

/// Polynomials that must each be at least 0.
using Inequalities = std::vector<Polynomial>;

/// Whether \p System may have a solution. The solver is linear, so each product
/// of symbols becomes a variable of its own.
bool mayHold(const Inequalities &System) {
  std::map<Polynomial::Monomial, size_t> Columns{{{}, 0}};
  for (const Polynomial &Inequality : System)
    for (const auto &Term : Inequality.terms())
      Columns.try_emplace(Term.first, Columns.size());
  ConstraintSystem Solver;
  for (const Polynomial &Inequality : System) {
    if (Inequality.constant().value_or(0) < 0)
      return false;
    // The solver's rows mean `Row[0] >= Row[1] * x1 + ...`.
    SmallVector<int64_t> Row(Columns.size());
    int64_t Divisor = 0;
    for (const auto &[Factors, Coefficient] : Inequality.terms()) {
      Row[Columns[Factors]] = Factors.empty() ? Coefficient : -Coefficient;
      Divisor = Factors.empty() ? Divisor : std::gcd(Divisor, Coefficient);
    }
    if (Divisor == 0)
      continue;
    for (int64_t &Coefficient : Row)
      Coefficient = divideFloorSigned(Coefficient, Divisor);
    Solver.addVariableRow(Row);
  }
  return Solver.mayHaveSolution();
}

/// The inequalities that hold if two accesses touch one element. The second
/// access has its own copy of each symbol that may differ between them,
/// numbered after all the function's symbols.
class DependenceSystem {
public:
  DependenceSystem(const Effects &Body, LoopId Outer, const Directions &Wanted,
                   bool Accumulates)
      : Body(Body), Outer(Outer), Wanted(Wanted), Accumulates(Accumulates) {
    for (auto [Id, Direction] : Wanted) {
      Polynomial Index = Polynomial::symbol(Body.Loops[Id].Index);
      if (Direction != Order::Same)
        require((inSecond(Index) - Index) *
                    (Direction == Order::Earlier ? 1 : -1) -
                1);
    }
  }

  Polynomial inSecond(const Polynomial &Value) const {
    return Value.renamed([&](SymbolId Id) {
      const Symbol &Original = Body.Symbols[Id];
      bool Differs = Body.contains(Outer, Original.VariesIn) &&
                     !sameIteration(Original.VariesIn, Original.IsIndex);
      return Differs ? Id + Body.Symbols.size() : Id;
    });
  }

  void addFacts(const Polynomial &Value) {
    for (SymbolId Id : Value.symbols())
      if (Described.insert(Id).second)
        for (const Polynomial &Fact : symbol(Id).Facts)
          require(Id < Body.Symbols.size() ? Fact : inSecond(Fact));
  }

  void requireZero(const Polynomial &Difference) {
    addFacts(Difference);
    std::vector<Polynomial> Strides;
    for (SymbolId Id : Difference.symbols())
      if (Polynomial Stride = Difference.strideOf(Id);
          Stride != 1 && Stride != 0 && !is_contained(Strides, Stride) &&
          none_of(Stride.symbols(), [&](SymbolId Factor) {
            return Body.contains(Outer, symbol(Factor).VariesIn);
          }))
        Strides.push_back(std::move(Stride));
    for (const Polynomial &Stride : Strides)
      if (auto [Rows, Columns] = Difference.divide(Stride);
          Rows != 0 && Splits < MostSplits && staysInRow(Columns, Stride)) {
        ++Splits;
        requireZero(Columns);
        requireZero(Rows);
        return;
      }
    System.push_back(Difference);
    System.push_back(Difference * -1);
  }

  bool isPossible() const { return mayHold(System); }

private:
  const Symbol &symbol(SymbolId Id) const {
    return Body.Symbols[Id % Body.Symbols.size()];
  }

  /// Whether a value that varies in that loop is the same for both accesses.
  bool sameIteration(LoopId Id, bool IsIndex) const {
    if (!is_contained(Wanted, std::pair(Id, Order::Same)))
      return false;
    return IsIndex || Id == Outer ||
           sameIteration(Body.Loops[Id].Parent, false);
  }

  void require(const Polynomial &Inequality) {
    System.push_back(Inequality);
    addFacts(Inequality);
  }

  bool proves(const Polynomial &Claim) {
    addFacts(Claim);
    Inequalities Contrary = System;
    Contrary.push_back(Claim * -1 - 1);
    return !mayHold(Contrary);
  }

  /// Whether the name of \p Stride suggests the length of a padded row, as
  /// `lda` does. No loop bound can prove that a column is less than such a
  /// length.
  bool isLeadingDimension(const Polynomial &Stride) const {
    if (Stride.symbols().size() != 1)
      return false;
    SymbolId Id = *Stride.symbols().begin();
    std::string Lower = StringRef(symbol(Id).Name).lower();
    StringRef Name = Lower;
    // In a sum, `stride` may be the step of a convolution, whose windows
    // overlap.
    return Stride == Polynomial::symbol(Id) &&
           (Name.starts_with("ld") || Name.contains("pitch") ||
            Name.contains("cols") || Name.contains("width") ||
            (Name.contains("stride") && !Accumulates)) &&
           none_of(System, [&](const Polynomial &Inequality) {
             return Inequality.symbols().contains(Id);
           });
  }

  bool staysInRow(const Polynomial &Columns, const Polynomial &Stride) {
    // A step such as the one in `x[i * incx]` is taken not to be 0.
    if (Columns == 0 && Stride.terms().size() == 1 &&
        none_of(Stride.symbols(),
                [&](SymbolId Id) { return symbol(Id).VariesIn != 0; }))
      return true;
    addFacts(Columns);
    return isLeadingDimension(Stride) ||
           (proves(Stride - Columns - 1) && proves(Stride + Columns - 1));
  }

  static constexpr unsigned MostSplits = 16;
  const Effects &Body;
  LoopId Outer;
  const Directions &Wanted;
  bool Accumulates;
  Inequalities System;
  std::set<SymbolId> Described;
  unsigned Splits = 0;
};

/// Whether \p Read only fetches the address that \p Other then subscripts, as
/// `image->pixels` does for `image->pixels[i]`.
bool fetchesAddress(const Effects &Body, const Access &Read,
                    const Access &Other) {
  const SourceFile &File = *Body.Owner->File;
  size_t Length = Read.Target.Path.size();
  if (Read.Writes || File.Fortran || Length == 0 ||
      Length >= Other.Target.Path.size() ||
      !Other.Target.Path[Length].Member.empty())
    return false;
  // The value of a C++ container is its elements.
  StringRef Member = Read.Target.Path.back().Member;
  const Node *Declaration = File.global(Member);
  return File.isC() || (Declaration && Declaration->Declared.isAddress());
}

/// Whether \p Read fetches an extent of a container, as `v.size()` or `m.rows`
/// does, where \p Other subscripts that container.
bool fetchesExtent(const Effects &Body, const Access &Read,
                   const Access &Other) {
  ArrayRef<Selector> Path = Read.Target.Path;
  if (Read.Writes || Path.empty() || Path.size() > Other.Target.Path.size() ||
      !Other.Target.Path[Path.size() - 1].Member.empty())
    return false;
  StringRef Member = Path.back().Member;
  const Node *Declaration = Body.Owner->File->global(Member);
  // `point[0]` may be another name for `point.x`.
  return isSizeQuery(Member) ||
         (Declaration && Declaration->Declared.isInteger() &&
          !Declaration->Declared.isAddress() &&
          !is_contained<StringRef>({"x", "y", "z"}, Member));
}

} // namespace

bool mayDepend(const Effects &Body, const Access &First, const Access &Second,
               LoopId Outer, const Directions &Wanted) {
  if (fetchesAddress(Body, First, Second) ||
      fetchesAddress(Body, Second, First) ||
      fetchesExtent(Body, First, Second) || fetchesExtent(Body, Second, First))
    return false;
  if (First.Target.Cast != Second.Target.Cast)
    return true;
  DependenceSystem System(Body, Outer, Wanted, !First.Reduction.empty());
  std::vector<Polynomial> Differences;
  for (auto [Left, Right] : zip(First.Target.Path, Second.Target.Path)) {
    if (Left.Member.empty() != Right.Member.empty())
      break;
    if (Left.Member != Right.Member)
      return false;
    Differences.push_back(Left.Subscript - System.inSecond(Right.Subscript));
  }
  // An access happens only if each loop around it has an iteration.
  for (LoopId Id = First.Loop; Id; Id = Body.Loops[Id].Parent)
    System.addFacts(Polynomial::symbol(Body.Loops[Id].Index));
  for (LoopId Id = Second.Loop; Id; Id = Body.Loops[Id].Parent)
    System.addFacts(System.inSecond(Polynomial::symbol(Body.Loops[Id].Index)));
  for (const Polynomial &Difference : Differences)
    System.requireZero(Difference);
  return System.isPossible();
}

} // namespace loopreport::dependence
