//===- Values.cpp - The values of a YAML or JSON file ---------------------===//

#include "tools/config/Values.h"

#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <set>

using namespace llvm;

namespace loopreport::config {

void refuse(const Node &At, const Twine &Why) {
  throw YAML::Exception(At.Mark(), Why.str());
}

bool isEmpty(const Node &Value) {
  return !Value || Value.IsNull() ||
         (Value.IsScalar() ? StringRef(Value.Scalar()).trim().empty()
                           : Value.size() == 0);
}

std::string exactText(const Node &Value) {
  if (Value.IsNull())
    return "";
  if (!Value.IsScalar())
    refuse(Value, "expected one value, not a list or a table; put quotes "
                  "around text that starts with [ or { or holds ': '");
  if (Value.Scalar().size() > MaxTextSize)
    refuse(Value, "a value takes at most " + Twine(MaxTextSize) + " bytes");
  if (StringRef(Value.Scalar()).contains('\0'))
    refuse(Value, "a value cannot hold a zero byte");
  return Value.Scalar();
}

std::string text(const Node &Value) {
  return StringRef(exactText(Value)).trim().str();
}

uint64_t wholeNumber(const Node &Value, uint64_t Least, uint64_t Most) {
  double Number = 0;
  if (StringRef(text(Value)).getAsDouble(Number) || !(Number >= Least) ||
      Number > Most || Number != std::floor(Number))
    refuse(Value, "expected a whole number from " + Twine(Least) +
                      (Most < UINT32_MAX ? " to " + utostr(Most) : " up") +
                      ", not '" + text(Value) + "'");
  return static_cast<uint64_t>(Number);
}

double seconds(const Node &Value) {
  std::string Typed = text(Value);
  StringRef Digits = Typed;
  Digits.consume_back("s");
  constexpr double MostSeconds = 1e9;
  double Seconds = 0;
  if (Digits.rtrim().getAsDouble(Seconds) ||
      !(Seconds >= 0 && Seconds < MostSeconds))
    refuse(Value, "expected seconds, such as 2.5s, not '" + Typed + "'");
  return Seconds;
}

double positiveSeconds(const Node &Value) {
  if (seconds(Value) == 0)
    refuse(Value, "expected more than 0 seconds");
  return seconds(Value);
}

double percentage(const Node &Value) {
  std::string Typed = text(Value);
  StringRef Digits = Typed;
  Digits.consume_back("%");
  double Pct = 0;
  if (Digits.rtrim().getAsDouble(Pct) || !(Pct >= 0 && Pct <= 100))
    refuse(Value, "expected a percentage from 0 to 100, such as 1% or 0.01, "
                  "not '" +
                      Typed + "'");
  return Pct;
}

std::vector<Node> items(const Node &Value) {
  if (isEmpty(Value))
    return {};
  if (Value.size() > MaxEntries)
    refuse(Value, "a list takes at most " + Twine(MaxEntries) + " entries");
  if (Value.IsSequence())
    return {Value.begin(), Value.end()};
  if (!Value.IsMap())
    return {Value};
  std::vector<Node> Numbered;
  for (const auto &Entry : Value) {
    if (!all_of(text(Entry.first), isDigit))
      return {Value};
    Numbered.push_back(Entry.second);
  }
  return Numbered;
}

StringRef oneOf(const Node &Value, ArrayRef<StringRef> Words) {
  const StringRef *Found = find(Words, text(Value));
  if (Found == Words.end())
    refuse(Value, "expected one of " + join(Words, ", ") + ", not '" +
                      text(Value) + "'");
  return *Found;
}

StringRef oneOfAnyCase(const Node &Value, ArrayRef<StringRef> Words) {
  return oneOf(Node(StringRef(text(Value)).lower()), Words);
}

void checkFields(const Node &Entry, ArrayRef<StringRef> Fields) {
  std::set<StringRef> Seen;
  for (const auto &Field : Entry)
    if (!Seen.insert(oneOf(Field.first, Fields)).second)
      refuse(Field.first, "'" + text(Field.first) + "' is given twice");
  if (!Entry[Fields.front().str()])
    refuse(Entry, "this entry needs a '" + Fields.front() + "'");
}

Table variables(const Node &Value) {
  Table All;
  auto Add = [&](const Node &At, const std::string &Name, StringRef Text) {
    if (!isIdentifier(Name))
      refuse(At, "'" + Name + "' is no name for a variable; write NAME: VALUE");
    if (!All.try_emplace(Name, Text).second)
      refuse(At, Name + " is given twice");
    if (All.size() > MaxEntries)
      refuse(At, "a table takes at most " + Twine(MaxEntries) + " entries");
  };
  for (const Node &Entry : items(Value)) {
    if (!Entry.IsMap()) {
      std::string Typed = exactText(Entry);
      auto [Name, Text] = StringRef(Typed).split('=');
      if (Name == Typed)
        refuse(Entry, "expected NAME: VALUE, not '" + Typed + "'");
      Add(Entry, Name.str(), Text);
    } else if (Entry.size() == 2 && Entry["name"] && Entry["value"]) {
      Add(Entry, text(Entry["name"]), exactText(Entry["value"]));
    } else {
      for (const auto &Element : Entry)
        Add(Element.first, text(Element.first), exactText(Element.second));
    }
  }
  return All;
}

} // namespace loopreport::config
