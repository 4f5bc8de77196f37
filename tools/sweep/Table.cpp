//===- Table.cpp - A sweep's points and their results ---------------------===//

#include "tools/sweep/Table.h"

#include "tools/support/Files.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <numeric>

using namespace llvm;

namespace loopreport::sweep {

Cell Cell::number(std::optional<double> Value) {
  if (!Value || !std::isfinite(*Value))
    return {};
  // Python takes 1e+06 for a float, and a count is none.
  bool IsCount = *Value == std::trunc(*Value) && std::abs(*Value) < 0x1p53;
  return {Kind::Number,
          IsCount ? itostr(static_cast<int64_t>(*Value)) : exactDigits(*Value)};
}

Cell Cell::measured(std::optional<double> Value) {
  if (Value && *Value != std::trunc(*Value))
    to_float(formatv("{0}", llvm::format("%.9g", *Value)).str(), *Value);
  return number(Value);
}

Cell Cell::numbers(ArrayRef<double> Values) {
  auto Digits =
      map_range(Values, [](double Each) { return number(Each).Text; });
  return {Values.empty() ? Kind::Empty : Kind::Numbers,
          join(std::vector(Digits.begin(), Digits.end()), " ")};
}

Cell Cell::fromJson(const json::Value &Value) {
  if (std::optional<StringRef> Bytes = Value.getAsString())
    return text(*Bytes);
  if (std::optional<int64_t> Whole = Value.getAsInteger())
    return {Kind::Number, itostr(*Whole)};
  if (const json::Array *List = Value.getAsArray()) {
    std::vector<double> Values;
    for (const json::Value &Each : *List)
      if (std::optional<double> Number = Each.getAsNumber();
          Number && std::isfinite(*Number))
        Values.push_back(*Number);
    return numbers(Values);
  }
  return number(Value.getAsNumber());
}

std::optional<double> Cell::asNumber() const {
  double Value = 0;
  return Holds == Kind::Number && to_float(Text, Value) ? std::optional(Value)
                                                        : std::nullopt;
}

std::vector<double> Cell::asNumbers() const {
  std::vector<double> Values;
  if (Holds == Kind::Numbers)
    for (StringRef Each : split(Text, ' '))
      to_float(Each, Values.emplace_back());
  return Values;
}

json::Value Cell::toJson() const {
  if (Holds == Kind::Text)
    return jsonText(Text);
  if (Holds == Kind::Numbers)
    return json::Array(asNumbers());
  if (int64_t Whole = 0; to_integer(Text, Whole, 10))
    return Whole;
  return asNumber();
}

bool Cell::operator<(const Cell &Other) const {
  auto Key = [](const Cell &Of) {
    return std::tuple(Of.Holds == Kind::Empty, Of.Holds, Of.asNumber(),
                      StringRef(Of.Text));
  };
  return Key(*this) < Key(Other);
}

const Column *Table::find(StringRef Title) const {
  auto Found = std::ranges::find(Columns, Title, &Column::Name);
  return Found == Columns.end() ? nullptr : &*Found;
}

Column &Table::column(StringRef Title, Role Is) {
  auto Found = std::ranges::find(Columns, Title, &Column::Name);
  return Found != Columns.end()
             ? *Found
             : Columns.emplace_back(
                   Column{Title.str(), Is, std::vector<Cell>(Points)});
}

std::vector<StringRef> Table::titles() const {
  std::vector<StringRef> All;
  All.reserve(Columns.size());
  for (const Column &Each : Columns)
    All.emplace_back(Each.Name);
  return All;
}

void Table::append(Table More) {
  if (Points == 0) {
    *this = std::move(More);
    return;
  }
  for (Table *Each : {this, &More})
    if (!Each->find("kernel"))
      Each->column("kernel", Role::Parameter)
          .Values.assign(Each->Points, Cell::text(Each->Name));
  for (Column &Each : More.Columns) {
    Column &Own = column(Each.Name, Each.Is);
    append_range(Own.Values, Each.Values);
    Own.Shown &= Each.Shown;
  }
  Points += More.Points;
  for (Column &Each : Columns)
    Each.Values.resize(Points);
  Name += ", " + More.Name;
}

void Table::sortBy(ArrayRef<std::string> Titles) {
  std::vector<size_t> Order(Points);
  std::iota(Order.begin(), Order.end(), 0);
  std::vector<const Column *> Keys;
  for (const std::string &Title : Titles)
    if (const Column *Key = find(Title))
      Keys.push_back(Key);
  sort(Order, [&](size_t A, size_t B) {
    for (const Column *Key : Keys)
      if (Key->Values[A] != Key->Values[B])
        return Key->Values[A] < Key->Values[B];
    return A < B;
  });
  for (Column &Each : Columns) {
    std::vector<Cell> Old = std::exchange(Each.Values, {});
    for (size_t Point : Order)
      Each.Values.push_back(std::move(Old[Point]));
  }
}

} // namespace loopreport::sweep
