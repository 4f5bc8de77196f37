//===- Events.cpp - What a stretch of code does to loop counts ------------===//

#include "passes/ledger/Events.h"

#include "llvm/ADT/STLExtras.h"

#include <cassert>

using namespace llvm;

namespace loopreport {

Effect Effect::then(const Effect &Next) const {
  bool NewEntry = After == Pending::Yes && Next.TakesStart;
  return {Iterations + Next.Iterations,
          Entries + Next.Entries + (NewEntry ? 1 : 0),
          TakesStart || (After == Pending::AsBefore && Next.TakesStart),
          Next.After == Pending::AsBefore ? After : Next.After,
          Inexact || Next.Inexact};
}

Effect Effect::repeated(int64_t Times) const {
  assert(Times >= 0 && "code cannot run a negative number of times");
  if (Times == 0)
    return {};
  int64_t EntriesOfEachRepeat = then(*this).Entries - Entries;
  return {Iterations * Times, Entries + (EntriesOfEachRepeat * (Times - 1)),
          TakesStart, After, Inexact};
}

std::optional<Effect> Effect::withoutLastIteration() const {
  if (Inexact || Iterations < 1 || After != Pending::No)
    return std::nullopt;
  if (*this == iterate())
    return Effect{};
  if (*this == start().then(iterate()))
    return start();
  return Effect{Iterations - 1, Entries, TakesStart, After};
}

static auto findItem(auto &Items, TrackedId Id) {
  return partition_point(
      Items, [&](const Events::Item &Item) { return Item.first < Id; });
}

Effect Events::get(TrackedId Id) const {
  const auto *Found = findItem(Items, Id);
  return Found != Items.end() && Found->first == Id ? Found->second : Effect{};
}

void Events::set(TrackedId Id, const Effect &Value) {
  auto *Found = findItem(Items, Id);
  bool Present = Found != Items.end() && Found->first == Id;
  if (Value == Effect{}) {
    if (Present)
      Items.erase(Found);
  } else if (Present) {
    Found->second = Value;
  } else {
    Items.insert(Found, {Id, Value});
  }
}

void Events::append(const Events &Next) {
  for (const auto &[Id, Value] : Next)
    append(Id, Value);
}

} // namespace loopreport
