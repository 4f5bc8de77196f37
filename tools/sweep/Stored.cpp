//===- Stored.cpp - A sweep's results as JSON -----------------------------===//

#include "tools/sweep/Stored.h"

#include "tools/support/Errors.h"
#include "tools/support/Files.h"
#include "tools/support/Patterns.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <cmath>

using namespace llvm;

namespace loopreport::sweep {
namespace {

constexpr int64_t Version = 1;
constexpr StringLiteral VersionKey = "sweep_version";
/// In the order of Role.
constexpr StringLiteral RoleNames[] = {"parameter", "implied", "result",
                                       "detail"};

/// LLVM's parser reads `3.0` as 3, but a Cell keeps its digits. So this wraps
/// each member's number whose digits would change: `"x": {"digits": "3.0"}`.
std::string wrapDigits(StringRef Json) {
  std::string Wrapped;
  bool InString = false;
  while (!Json.empty()) {
    StringRef Next = Json.take_front(Json.front() == '\\' ? 2 : 1);
    Json = Json.drop_front(Next.size());
    Wrapped += Next;
    InString ^= Next == "\"";
    if (InString || Next != ":")
      continue;
    StringRef Digits = Json.ltrim().take_while([](char Char) {
      return isDigit(Char) || StringRef("+-.eE").contains(Char);
    });
    if (double Value = 0; !Digits.empty() && to_float(Digits, Value) &&
                          Cell::number(Value).Text != Digits) {
      Wrapped += R"({"digits": ")" + Digits.str() + "\"}";
      Json = Json.ltrim().drop_front(Digits.size());
    }
  }
  return Wrapped;
}

Cell readCell(const json::Value &Value) {
  const json::Object *Wrapper = Value.getAsObject();
  if (!Wrapper)
    return Cell::fromJson(Value);
  // The digits go unquoted into JSON and pages, so they must be a JSON number.
  StringRef Digits = Wrapper->getString("digits").value_or("");
  Cell Number = {Cell::Kind::Number, Digits.str()};
  return holdsPattern(R"(\A-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?\z)", Digits) &&
                 std::isfinite(*Number.asNumber())
             ? Number
             : Cell();
}

Expected<Table> parseTable(StringRef Text) {
  Expected<json::Value> Parsed = parseJson(wrapDigits(Text));
  if (!Parsed)
    return Parsed.takeError();
  const json::Object *Top = Parsed->getAsObject();
  if (Top && Top->getInteger(VersionKey) > Version)
    return createStringError("a later loopreport wrote it");
  const json::Array *Columns = Top ? Top->getArray("columns") : nullptr;
  const json::Array *Points = Top ? Top->getArray("points") : nullptr;
  if (!Columns || !Points)
    return createStringError("it lacks its columns or points");
  Table Table = {Top->getString("name").value_or("").str(),
                 Top->getString("description").value_or("").str(),
                 Points->size(),
                 {}};
  for (const json::Value &Element : *Columns) {
    const json::Object *About = Element.getAsObject();
    const auto *Named =
        About ? find(RoleNames, About->getString("role")) : std::end(RoleNames);
    if (Named == std::end(RoleNames) || !About->getString("name"))
      return createStringError("a column lacks its name or role");
    Column &Added = Table.column(*About->getString("name"),
                                 static_cast<Role>(Named - RoleNames));
    Added.Shown = About->getBoolean("shown").value_or(true);
    for (auto [Point, Value] : zip(*Points, Added.Values)) {
      const json::Value *Held =
          Point.getAsObject() ? Point.getAsObject()->get(Added.Name) : nullptr;
      if (!Held)
        return createStringError("a point lacks its " + Added.Name);
      Value = readCell(*Held);
    }
  }
  return Table;
}

void writeCell(json::OStream &Out, const Cell &Value) {
  if (Value.Holds == Cell::Kind::Number)
    Out.rawValue(Value.Text);
  else if (Value.Holds == Cell::Kind::Numbers)
    Out.rawValue("[" + join(split(Value.Text, ' '), ", ") + "]");
  else
    Out.value(Value.toJson());
}

} // namespace

void writeTable(json::OStream &Out, const Table &Table) {
  Out.attribute(VersionKey, Version);
  Out.attribute("name", jsonText(Table.Name));
  Out.attribute("description", jsonText(Table.Description));
  Out.attributeArray("columns", [&] {
    for (const Column &Column : Table.Columns)
      Out.object([&] {
        Out.attribute("name", Column.Name);
        Out.attribute("role", RoleNames[static_cast<size_t>(Column.Purpose)]);
        Out.attribute("shown", Column.Shown);
      });
  });
  Out.attributeArray("points", [&] {
    for (size_t Point = 0; Point < Table.Points; ++Point)
      Out.object([&] {
        for (const Column &Column : Table.Columns) {
          Out.attributeBegin(Column.Name);
          writeCell(Out, Column.Values[Point]);
          Out.attributeEnd();
        }
      });
  });
}

Expected<std::optional<Table>> readTable(StringRef Path) {
  if (!Path.ends_with_insensitive(".json") || !sys::fs::is_regular_file(Path))
    return std::nullopt;
  std::string Text = contentsOf(Path);
  if (!StringRef(Text).contains(("\"" + VersionKey + "\"").str()))
    return std::nullopt;
  Expected<Table> Read = parseTable(Text);
  if (!Read)
    return withContext("cannot read the results in " + Path + ": ",
                       Read.takeError());
  return std::move(*Read);
}

} // namespace loopreport::sweep
