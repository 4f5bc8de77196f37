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
      map_range(Values, [](double Value) { return number(Value).Text; });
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
    for (const json::Value &Element : *List)
      if (std::optional<double> Number = Element.getAsNumber();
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
    for (StringRef Part : split(Text, ' '))
      to_float(Part, Values.emplace_back());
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
  auto Key = [](const Cell &Cell) {
    return std::tuple(Cell.Holds == Kind::Empty, Cell.Holds, Cell.asNumber(),
                      StringRef(Cell.Text));
  };
  return Key(*this) < Key(Other);
}

const Column *Table::find(StringRef Title) const {
  auto Found = std::ranges::find(Columns, Title, &Column::Name);
  return Found == Columns.end() ? nullptr : &*Found;
}

Column &Table::column(StringRef Title, Role Role) {
  auto Found = std::ranges::find(Columns, Title, &Column::Name);
  return Found != Columns.end()
             ? *Found
             : Columns.emplace_back(
                   Column{Title.str(), Role, std::vector<Cell>(Points)});
}

std::vector<StringRef> Table::titles() const {
  std::vector<StringRef> All;
  All.reserve(Columns.size());
  for (const Column &Column : Columns)
    All.emplace_back(Column.Name);
  return All;
}

void Table::append(Table More) {
  if (Points == 0) {
    *this = std::move(More);
    return;
  }
  for (Table *Table : {this, &More})
    if (!Table->find("kernel"))
      Table->column("kernel", Role::Parameter)
          .Values.assign(Table->Points, Cell::text(Table->Name));
  for (Column &Added : More.Columns) {
    Column &Own = column(Added.Name, Added.Purpose);
    append_range(Own.Values, Added.Values);
    Own.Shown &= Added.Shown;
  }
  Points += More.Points;
  for (Column &Column : Columns)
    Column.Values.resize(Points);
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
  for (Column &Column : Columns) {
    std::vector<Cell> Old = std::exchange(Column.Values, {});
    for (size_t Point : Order)
      Column.Values.push_back(std::move(Old[Point]));
  }
}

} // namespace loopreport::sweep
