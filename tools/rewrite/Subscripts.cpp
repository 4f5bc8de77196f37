//===- Subscripts.cpp - Making subscripts linear --------------------------===//

#include "tools/rewrite/Subscripts.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

using Monomial = Polynomial::Monomial;

size_t degreeOf(const Polynomial &Value) {
  size_t Degree = 0;
  for (const Monomial &Factors : make_first_range(Value.terms()))
    Degree = std::max(Degree, Factors.size());
  return Degree;
}

/// The steps of the counters in the uses of one array, the longest first.
std::vector<Polynomial> stepsOf(const Nest &Loops, ArrayRef<Access *> Uses) {
  std::vector<Polynomial> Steps = {1};
  for (const Access *Use : Uses)
    for (const Polynomial &Subscript : Use->Subscripts)
      for (SymbolId Id : Subscript.symbols()) {
        if (!Loops.Symbols[Id].IsCounter)
          continue;
        Polynomial Step = coefficientOf(Subscript, Id);
        if (hasCounter(Loops, Step) ||
            (!Step.constant() && Use->Subscripts.size() > 1))
          throw Refusal("the subscript of `" + Use->Text +
                        "` is not linear in the counters");
        if (Step.terms().size() == 1)
          Step = productOf(Step.terms().begin()->first);
        if (!is_contained(Steps, Step))
          Steps.push_back(Step);
      }
  std::ranges::sort(Steps, std::greater(), degreeOf);
  return Steps;
}

/// The terms without a counter that all \p Uses have, which move the whole
/// array. In a nest over `j`, that of `a[k * n + j]` is `k * n`.
Polynomial commonOffset(const Nest &Loops, ArrayRef<Access *> Uses) {
  Polynomial Offset;
  for (const auto &[Factors, Coefficient] : Uses[0]->Offset.terms())
    if (!Factors.empty() &&
        none_of(Factors,
                [&](SymbolId Id) { return Loops.Symbols[Id].IsCounter; }) &&
        all_of(Uses, [&, Term = std::pair<const Monomial, int64_t>(
                             Factors, Coefficient)](const Access *Use) {
          return is_contained(Use->Offset.terms(), Term);
        }))
      Offset = Offset + productOf(Factors) * Coefficient;
  return Offset;
}

void delinearize(Nest &Loops, size_t Array, ArrayRef<Access *> Uses) {
  if (Loops.Arrays[Array].IsIndirect) {
    for (Access *Use : Uses) {
      Use->Subscripts.clear();
      Use->Member.clear();
      Use->At.reset();
    }
    return;
  }
  if (!all_equal(map_range(
          Uses, [](const Access *Use) { return Use->Subscripts.size(); })))
    throw Refusal("`" + Loops.Arrays[Array].Name +
                  "` is used with different numbers of subscripts");
  std::vector<Polynomial> Steps = stepsOf(Loops, Uses);
  if (Uses[0]->Subscripts.size() != 1)
    return;
  Storage &Flat = Loops.Arrays[Array];
  Flat.Steps = Steps;
  for (auto [Longer, Shorter] : zip(Steps, drop_begin(Steps)))
    if (Flat.IsWritten && Longer.divide(Shorter).second != 0)
      throw Refusal("the steps through `" + Flat.Name +
                    "` are not multiples of each other");
  Polynomial Offset = commonOffset(Loops, Uses);
  for (Access *Use : Uses) {
    Polynomial Rest = Use->Offset - Offset;
    Use->Subscripts.clear();
    for (const Polynomial &Step : Steps) {
      auto [Subscript, Remainder] = Rest.divide(Step);
      // `a[i * n + n - 1 - j]` is in row `i`, and not before row `i + 1`.
      if (Subscript.terms().contains({}) && Subscript.terms().at({}) > 0 &&
          Remainder != 0 && isNeverNegative(Loops, Remainder * -1)) {
        Subscript = Subscript - 1;
        Remainder = Remainder + Step;
      }
      Use->Subscripts.push_back(Subscript);
      Rest = Remainder;
    }
    if (any_of(Use->Subscripts, [&](const Polynomial &Subscript) {
          return !isLinear(Loops, Subscript);
        }))
      throw Refusal("the subscript of `" + Use->Text +
                    "` is not linear in the counters");
  }
}

} // namespace

void delinearize(Nest &Loops) {
  std::map<size_t, std::vector<Access *>> ByArray;
  for (Statement &Code : Loops.Statements)
    for (Access &Use : Code.Accesses)
      if (!Loops.Arrays[Use.Array].Address.empty())
        ByArray[Use.Array].push_back(&Use);
  for (auto &[Array, Uses] : ByArray)
    delinearize(Loops, Array, Uses);
}

void findPrivateScalars(Nest &Loops) {
  for (auto [Index, Local] : enumerate(Loops.Arrays)) {
    if (Local.IsLiveAfter)
      continue;
    auto IsLocal = [Index = Index](const Access &Use) {
      return Use.Array == Index;
    };
    std::vector<Statement *> Users;
    for (Statement &Code : Loops.Statements)
      if (any_of(Code.Accesses, IsLocal))
        Users.push_back(&Code);
    const Statement &First = *Users.front();
    // A use within a macro's body could not go to a buffer.
    bool IsHidden = any_of(Users, [&](const Statement *Code) {
      return any_of(Code->Accesses,
                    [&](const Access &Use) { return IsLocal(Use) && !Use.At; });
    });
    if (IsHidden || !First.Assigns ||
        !IsLocal(First.Accesses[*First.Assigns]) ||
        count_if(First.Accesses, IsLocal) > 1 ||
        !all_of(Users, [&](const Statement *Code) {
          return ArrayRef(Code->Counters).take_front(First.Counters.size()) ==
                     ArrayRef(First.Counters) &&
                 ArrayRef(Code->Tests).take_front(First.Tests.size()) ==
                     ArrayRef(First.Tests);
        })) {
      if (Local.DeclaredInNest)
        throw Refusal("`" + Local.Name +
                      "` is used within a macro, or before it is set");
      continue;
    }
    Local.PrivateTo = First.Counters;
    Local.SetBy = &First - Loops.Statements.data();
    for (Statement *Code : Users)
      for (Access &Use : make_filter_range(Code->Accesses, IsLocal))
        transform(Local.PrivateTo, std::back_inserter(Use.Subscripts),
                  Polynomial::symbol);
  }
}

bool hasCounter(const Nest &Loops, const Polynomial &Value) {
  return any_of(Value.symbols(),
                [&](SymbolId Id) { return Loops.Symbols[Id].IsCounter; });
}

bool isLinear(const Nest &Loops, const Polynomial &Value) {
  return all_of(make_first_range(Value.terms()), [&](const Monomial &Factors) {
    return Factors.size() < 2 || !hasCounter(Loops, productOf(Factors));
  });
}

bool isNeverNegative(const Nest &Loops, const Polynomial &Value) {
  return all_of(Value.terms(), [&](const auto &Term) {
    return Term.second > 0 && all_of(Term.first, [&](SymbolId Id) {
             return Loops.Symbols[Id].IsNonNegative;
           });
  });
}

} // namespace loopreport::rewrite
