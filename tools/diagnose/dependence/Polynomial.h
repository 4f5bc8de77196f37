//===- Polynomial.h - Subscripts and bounds as sums of products -*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_POLYNOMIAL_H
#define LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_POLYNOMIAL_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace loopreport::dependence {

using SymbolId = uint32_t;

/// A polynomial with integer coefficients, such as `i * n + j - 1`.
class Polynomial {
public:
  /// The factors of a term, in order; empty for the constant term.
  using Monomial = std::vector<SymbolId>;

  Polynomial(int64_t Constant = 0) { add({}, Constant); }
  static Polynomial symbol(SymbolId Id);

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const;
  Polynomial operator*(const Polynomial &Other) const;
  auto operator<=>(const Polynomial &) const = default;

  const std::map<Monomial, int64_t> &terms() const { return Terms; }
  std::optional<int64_t> constant() const;
  std::set<SymbolId> symbols() const;
  /// Whether arithmetic on two such polynomials is cheap and cannot overflow.
  bool isSmall() const;

  Polynomial renamed(llvm::function_ref<SymbolId(SymbolId)> NewName) const;
  /// What \p Id is multiplied by, with a positive leading term.
  Polynomial strideOf(SymbolId Id) const;
  /// A quotient and a remainder: `*this == Quotient * Divisor + Remainder`.
  /// \p Divisor must not be 0.
  std::pair<Polynomial, Polynomial> divide(const Polynomial &Divisor) const;

private:
  void add(const Monomial &Factors, int64_t Coefficient);
  /// The term of the highest degree.
  std::pair<Monomial, int64_t> leadingTerm() const;

  std::map<Monomial, int64_t> Terms;
};

} // namespace loopreport::dependence

#endif // LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_POLYNOMIAL_H
