//===- Polynomial.cpp - Subscripts and bounds as sums of products ---------===//

#include "tools/diagnose/dependence/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <cmath>

using namespace llvm;

namespace loopreport::dependence {

void Polynomial::add(const Monomial &Factors, int64_t Coefficient) {
  if (Coefficient != 0 && (Terms[Factors] += Coefficient) == 0)
    Terms.erase(Factors);
}

Polynomial Polynomial::symbol(SymbolId Id) {
  Polynomial Result;
  Result.add({Id}, 1);
  return Result;
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = *this;
  for (const auto &[Factors, Coefficient] : Other.Terms)
    Sum.add(Factors, Coefficient);
  return Sum;
}

Polynomial Polynomial::operator-(const Polynomial &Other) const {
  return *this + Other * -1;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Product;
  for (const auto &[Left, LeftCoefficient] : Terms)
    for (const auto &[Right, RightCoefficient] : Other.Terms) {
      Monomial Factors;
      std::ranges::merge(Left, Right, std::back_inserter(Factors));
      Product.add(Factors, LeftCoefficient * RightCoefficient);
    }
  return Product;
}

std::optional<int64_t> Polynomial::constant() const {
  if (Terms.empty())
    return 0;
  if (Terms.size() == 1 && Terms.begin()->first.empty())
    return Terms.begin()->second;
  return std::nullopt;
}

std::set<SymbolId> Polynomial::symbols() const {
  std::set<SymbolId> Symbols;
  for (const Monomial &Factors : make_first_range(Terms))
    Symbols.insert(Factors.begin(), Factors.end());
  return Symbols;
}

bool Polynomial::isSmall() const {
  constexpr size_t MostTerms = 32;
  constexpr size_t MostDegree = 5;
  constexpr int64_t MostCoefficient = int64_t{1} << 28;
  return Terms.size() <= MostTerms && all_of(Terms, [&](const auto &Term) {
           return Term.first.size() <= MostDegree &&
                  std::abs(Term.second) <= MostCoefficient;
         });
}

Polynomial Polynomial::renamed(function_ref<SymbolId(SymbolId)> NewName) const {
  Polynomial Result;
  for (const auto &[OldFactors, Coefficient] : Terms) {
    Monomial Factors;
    transform(OldFactors, std::back_inserter(Factors), NewName);
    sort(Factors);
    Result.add(Factors, Coefficient);
  }
  return Result;
}

std::pair<Polynomial::Monomial, int64_t> Polynomial::leadingTerm() const {
  return *std::ranges::max_element(Terms, {}, [](const auto &Term) {
    return std::pair(Term.first.size(), Term.first);
  });
}

Polynomial Polynomial::strideOf(SymbolId Id) const {
  Polynomial Stride;
  for (const auto &[Factors, Coefficient] : Terms)
    if (auto Found = find(Factors, Id); Found != Factors.end()) {
      Monomial Others(Factors.begin(), Found);
      Others.insert(Others.end(), Found + 1, Factors.end());
      Stride.add(Others, Coefficient);
    }
  return Stride.Terms.empty() || Stride.leadingTerm().second > 0 ? Stride
                                                                 : Stride * -1;
}

std::pair<Polynomial, Polynomial>
Polynomial::divide(const Polynomial &Divisor) const {
  auto [DivisorFactors, DivisorCoefficient] = Divisor.leadingTerm();
  Polynomial Quotient;
  Polynomial Remainder;
  Polynomial Rest = *this;
  while (!Rest.Terms.empty() && Rest.isSmall() && Divisor.isSmall()) {
    auto [Factors, Coefficient] = Rest.leadingTerm();
    // The nearest multiple leaves the smallest remainder.
    int64_t Times =
        std::llround(static_cast<double>(Coefficient) / DivisorCoefficient);
    if (Times != 0 && std::ranges::includes(Factors, DivisorFactors)) {
      Monomial Others;
      std::ranges::set_difference(Factors, DivisorFactors,
                                  std::back_inserter(Others));
      Polynomial Term;
      Term.add(Others, Times);
      Quotient = Quotient + Term;
      Rest = Rest - Term * Divisor;
      Coefficient -= Times * DivisorCoefficient;
    }
    Remainder.add(Factors, Coefficient);
    Rest.add(Factors, -Coefficient);
  }
  return {Quotient, Remainder + Rest};
}

} // namespace loopreport::dependence
