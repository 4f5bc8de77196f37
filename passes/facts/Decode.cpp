//===- Decode.cpp - Facts from JSON ---------------------------------------===//
//
// The plugin only writes facts, so it has neither this file nor simdjson. With
// LLVM's parser, reading them would be a fifth of a report's time.
//
//===----------------------------------------------------------------------===//

#include "passes/facts/Fields.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <simdjson.h>
#include <utility>

using namespace llvm;

namespace loopreport::facts {
namespace {

using Element = simdjson::dom::element;

template <typename T> bool holds(Element In, T &V) {
  return In.get(V) == simdjson::SUCCESS;
}

template <typename T> bool read(Element In, T &V);

bool readFormula(Element In, Formula &Terms) {
  std::vector<int64_t> Flat;
  if (!read(In, Flat) || Flat.size() % 2 != 0)
    return false;
  for (size_t I = 0; I < Flat.size(); I += 2) {
    if (!std::in_range<uint32_t>(Flat[I]))
      return false;
    Terms[static_cast<uint32_t>(Flat[I])] = Flat[I + 1];
  }
  return true;
}

bool readString(Element In, std::string &Text) {
  std::string_view Given;
  if (holds(In, Given)) {
    Text = Given;
    return true;
  }
  return In["hex"].get(Given) == simdjson::SUCCESS &&
         tryGetFromHex(Given, Text);
}

template <typename T> bool readMembers(Element In, T &V) {
  simdjson::dom::object Members;
  if (!holds(In, Members))
    return false;
  bool Good = true;
  for (simdjson::dom::key_value_pair Given : Members)
    fields(V, [&](StringRef Key, auto &Member) {
      if (Key == StringRef(Given.key))
        Good = Good && read(Given.value, Member);
    });
  return Good;
}

template <typename T> bool read(Element In, T &V) {
  if constexpr (IsOptional<T>) {
    return read(In, V.emplace());
  } else if constexpr (IsVector<T>) {
    simdjson::dom::array Elements;
    if (!holds(In, Elements))
      return false;
    V.reserve(Elements.size());
    bool Good = true;
    for (Element Each : Elements)
      Good = Good && read(Each, V.emplace_back());
    return Good;
  } else if constexpr (std::is_same_v<T, Formula>) {
    return readFormula(In, V);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return readString(In, V);
  } else if constexpr (std::is_enum_v<T>) {
    std::string_view Given;
    ArrayRef<StringLiteral> Names = namesOf(V);
    const auto *Found =
        holds(In, Given) ? find(Names, StringRef(Given)) : Names.end();
    V = static_cast<T>(Found - Names.begin());
    return Found != Names.end();
  } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, int64_t>) {
    return holds(In, V);
  } else if constexpr (std::is_integral_v<T>) {
    uint64_t Number = 0;
    bool Good = holds(In, Number) && std::in_range<T>(Number);
    V = static_cast<T>(Number);
    return Good;
  } else {
    return readMembers(In, V);
  }
}

template <typename T> Error readPayload(StringRef Payload, T &Facts) {
  thread_local simdjson::dom::parser Parser;
  Element Parsed;
  if (simdjson::error_code Code =
          Parser.parse(Payload.data(), Payload.size()).get(Parsed))
    return createStringError(simdjson::error_message(Code));
  return read(Parsed, Facts) ? Error::success()
                             : createStringError("a field has the wrong type");
}

/// Whether every file and counter that \p V names exists in \p F.
template <typename T> bool inRange(const T &V, const Function &F) {
  if constexpr (IsOptional<T>) {
    return !V || inRange(*V, F);
  } else if constexpr (IsVector<T>) {
    return all_of(V, [&](const auto &Element) { return inRange(Element, F); });
  } else if constexpr (std::is_same_v<T, Formula>) {
    return V.empty() || V.rbegin()->first < F.NumCounters;
  } else if constexpr (std::is_same_v<T, Site> || std::is_same_v<T, Region>) {
    return V.File < F.Files.size();
  } else if constexpr (std::is_scalar_v<T> || std::is_same_v<T, std::string>) {
    return true;
  } else {
    bool Good = true;
    fields(V, [&](StringRef, const auto &Member) {
      Good = Good && inRange(Member, F);
    });
    return Good;
  }
}

} // namespace

bool decode(StringRef Payload, Probe &Probe) {
  return !errorToBool(readPayload(Payload, Probe));
}

Expected<Function> decode(StringRef Payload) {
  Function Facts;
  if (Error Failure = readPayload(Payload, Facts))
    return Failure;
  if (!inRange(Facts, Facts))
    return createStringError("a file or counter index is out of range");
  if (is_contained(Facts.Steps, 0U) ||
      (!Facts.Steps.empty() && Facts.Steps.size() != Facts.NumCounters))
    return createStringError("the counters' steps do not fit them");
  for (auto [Index, Copy] : enumerate(Facts.Loops))
    if (Copy.Parent.has_value() && Copy.Parent >= Index)
      return createStringError("a loop comes before its parent");
  return Facts;
}

} // namespace loopreport::facts
