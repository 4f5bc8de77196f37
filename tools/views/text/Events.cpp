//===- Events.cpp - What PAPI counted -------------------------------------===//
//
//   PAPI_TOT_CYC 4.12G, PAPI_TOT_INS 9.27G; ipc 2.25
//
//===----------------------------------------------------------------------===//

#include "tools/views/text/Numbers.h"
#include "tools/views/text/Sections.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views::text {

std::string eventsPhrase(const EventCounts &EventCounts, const Run &Ran) {
  if (none_of(EventCounts.Values,
              [](Count Value) { return Value.has_value(); }))
    return "";
  std::vector<std::string> Counts;
  for (auto [Name, Value] : zip(Ran.Events, EventCounts.Values))
    Counts.push_back(Name + " " + scaled(Value));
  std::vector<std::string> Ratios;
  for (auto [Name, Value] : zip(Ran.EventRatios, EventCounts.Ratios))
    Ratios.push_back(Name + " " + number(Value));
  return join(Counts, ", ") + (Ratios.empty() ? "" : "; ") + join(Ratios, ", ");
}

} // namespace loopreport::views::text
