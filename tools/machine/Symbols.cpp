//===- Symbols.cpp - Integers as sums of unknowns -------------------------===//

#include "tools/machine/Symbols.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

int64_t multiplyAdd(int64_t A, int64_t B, int64_t Times) {
  return static_cast<int64_t>(static_cast<uint64_t>(A) +
                              static_cast<uint64_t>(B) * Times);
}

} // namespace

Value Symbols::fresh(Symbol Symbol) {
  FormOf.push_back(Forms.size());
  Forms.push_back({{size(), 1}});
  All.push_back(std::move(Symbol));
  return {FormOf.back(), 0};
}

Value Symbols::shared(Symbol Symbol) {
  auto [Entry, New] = Shared.try_emplace(
      {Symbol.Type, Symbol.Loop, Symbol.Amount, Symbol.Inputs});
  if (New)
    Entry->second = fresh(std::move(Symbol));
  return Entry->second;
}

Value Symbols::add(Value A, Value B, int64_t Times) {
  int64_t Constant = multiplyAdd(A.Constant, B.Constant, Times);
  if (!B.Form || (!A.Form && Times == 1))
    return {A.Form | B.Form, Constant};
  Terms Sum = Forms[A.Form];
  for (auto [Id, Factor] : Forms[B.Form]) {
    auto *At = lower_bound(Sum, Term(Id, INT64_MIN));
    if (At == Sum.end() || At->first != Id)
      At = Sum.insert(At, {Id, 0});
    At->second = multiplyAdd(At->second, Factor, Times);
    if (!At->second)
      Sum.erase(At);
  }
  if (Sum.empty())
    return {0, Constant};
  if (Sum.size() == 1 && Sum.front().second == 1)
    return {FormOf[Sum.front().first], Constant};
  auto [Entry, New] = FormByTerms.try_emplace(Sum, Forms.size());
  if (New)
    Forms.push_back(std::move(Sum));
  return {Entry->second, Constant};
}

std::optional<SymbolId> Symbols::only(Value Value) const {
  ArrayRef<Term> Sum = terms(Value);
  if (Sum.size() != 1 || Sum.front().second != 1)
    return std::nullopt;
  return Sum.front().first;
}

} // namespace loopreport::machine
