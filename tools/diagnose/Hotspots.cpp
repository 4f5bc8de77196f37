//===- Hotspots.cpp - A loop's samples, as evidence -----------------------===//

#include "tools/diagnose/Hotspots.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {

bool takesShare(const RuleContext &C, double Seconds, double Share) {
  constexpr double FewestSamples = 8;
  const std::optional<Time> &Spent = C.Loop.Timing;
  return Spent && Spent->Self > 0 && Seconds >= Share * Spent->Self &&
         Spent->Samples * Seconds / Spent->Self >= FewestSamples;
}

double shareLost(const RuleContext &C, double Seconds) {
  constexpr double Most = 0.9;
  return std::min(Most, Seconds / C.Loop.Timing->Self);
}

std::string percentOfLoop(const RuleContext &C, double Seconds) {
  return formatv("{0:F0}%", 100 * Seconds / C.Loop.Timing->Self);
}

bool freesMemory(StringRef Callee) {
  std::string Name = calleeName(Callee);
  return is_contained<StringRef>({"free", "cfree", "munmap"}, Name) ||
         StringRef(Name).starts_with("operator delete");
}

Location callSiteOf(const RuleContext &C, const Hotspot &Spot) {
  constexpr uint64_t LongestCallBytes = 8;
  const machine::InstructionLocation *Nearest = nullptr;
  for (const Version &Version : C.Loop.Versions)
    if (Version.Code && Version.Code->Machine)
      for (const machine::Call &Call : Version.Code->Machine->Calls)
        if (Spot.Address - Call.At.Address < LongestCallBytes &&
            (!Nearest || Call.At.Address > Nearest->Address))
          Nearest = &Call.At;
  return C.place(Nearest ? Location(*Nearest) : C.Loop.Where);
}

Span statementTokens(const RuleContext &C, const Location &Where) {
  Span Found;
  for (const Excerpt::Statement &Statement : C.around(Where).statements()) {
    Span Whole = Statement.Whole;
    if (!Whole.empty() && Whole.front().Line <= Where.Line &&
        Where.Line <= Whole.back().Line &&
        (Found.empty() || Found.front().isAny({"if", "for", "while"}) ||
         (Whole.front().Line == Where.Line &&
          Whole.front().Column <= Where.Column)))
      Found = Whole;
  }
  if (Found.size() > 2 && Found[0].is("if") && Found[1].opens())
    Found = Found.drop_front(std::min(Found.size(), partner(Found, 1) + 1));
  return Found;
}

} // namespace loopreport::diagnose
