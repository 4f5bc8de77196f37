//===- NativeEvents.cpp - Events from the kernel's raw counts -------------===//

#include "runtime/events/NativeEvents.h"
#include "runtime/support/Text.h"

#include <algorithm>
#include <optional>

namespace loopreport::rt::events {
namespace {

/// A value within a formula: a constant, or a multiple of one native event.
struct Operand {
  double Value;
  bool IsConstant;
};

/// Nothing if the result is no weighted sum of events.
std::optional<Operand> apply(char Operator, Operand Left, Operand Right) {
  bool IsConstant = Left.IsConstant && Right.IsConstant;
  if (Operator == '+' && Left.IsConstant == Right.IsConstant)
    return Operand{Left.Value + Right.Value, IsConstant};
  if (Operator == '-' && Left.IsConstant == Right.IsConstant)
    return Operand{Left.Value - Right.Value, IsConstant};
  if (Operator == '*' && (Left.IsConstant || Right.IsConstant))
    return Operand{Left.Value * Right.Value, IsConstant};
  if (Operator == '/' && Right.IsConstant && Right.Value != 0)
    return Operand{Left.Value / Right.Value, IsConstant};
  return std::nullopt;
}

/// The weight of one term in a formula such as "N0|N1|4|*|+|".
std::optional<double> weightInPostfix(const char *Formula, unsigned Term) {
  Operand Stack[2 * papi::MaxTerms];
  unsigned Depth = 0;
  while (*Formula != 0) {
    bool IsEvent = *Formula == 'N';
    if (*Formula == '|') {
      ++Formula;
    } else if (IsEvent || (*Formula >= '0' && *Formula <= '9')) {
      if (Depth == std::size(Stack))
        return std::nullopt;
      Formula += IsEvent;
      uint64_t Number = parseNumber(Formula, UINT32_MAX);
      Stack[Depth++] = {static_cast<double>(IsEvent ? Number == Term : Number),
                        !IsEvent};
    } else {
      std::optional<Operand> Result =
          Depth < 2 ? std::nullopt
                    : apply(*Formula++, Stack[Depth - 2], Stack[Depth - 1]);
      if (!Result)
        return std::nullopt;
      Stack[--Depth - 1] = *Result;
    }
  }
  if (Depth != 1 || Stack[0].IsConstant)
    return std::nullopt;
  return Stack[0].Value;
}

std::optional<double> weightIn(const papi::EventInfo &Preset, unsigned Term) {
  auto IsKind = [&](const char *Kind) {
    return equalBytes(Preset.Derivation, Kind, length(Kind) + 1);
  };
  if (IsKind("NOT_DERIVED") || IsKind("DERIVED_CMPD"))
    return Term == 0 ? 1 : 0;
  if (IsKind("DERIVED_ADD"))
    return 1;
  if (IsKind("DERIVED_SUB"))
    return Term == 0 ? 1 : -1;
  if (IsKind("DERIVED_POSTFIX"))
    return weightInPostfix(Preset.Postfix, Term);
  return std::nullopt;
}

} // namespace

bool NativeEvents::addTerm(Sum &Event, int Code, double Weight) {
  unsigned Index = 0;
  while (Index < NativeCount && Codes[Index] != Code)
    ++Index;
  if (Index == std::size(Codes))
    return false;
  Codes[Index] = Code;
  NativeCount = std::max(NativeCount, Index + 1);
  Event.Natives[Event.Terms] = Index;
  Event.Weights[Event.Terms++] = Weight;
  return true;
}

const char *NativeEvents::add(const papi::Library &Papi, int Code) {
  constexpr const char *TooMany = "there are too many native events";
  Sum &Event = Events[EventCount];
  Event.Terms = 0;
  if (!papi::isPreset(Code)) {
    if (!addTerm(Event, Code, 1))
      return TooMany;
    ++EventCount;
    return nullptr;
  }

  static papi::EventInfo Preset;
  if (!Papi.DescribeEvent || Papi.DescribeEvent(Code, &Preset) != papi::Ok ||
      Preset.Terms == 0 || Preset.Terms > papi::MaxTerms)
    return "PAPI does not give its native events";
  for (unsigned Term = 0; Term < Preset.Terms; ++Term) {
    std::optional<double> Weight = weightIn(Preset, Term);
    int Native = 0;
    if (!Weight)
      return "it is no sum of native events, so it cannot be scaled";
    if (int Result = Papi.NameToCode(Preset.TermNames[Term], &Native))
      return Papi.explain(Result);
    if (!addTerm(Event, Native, *Weight))
      return TooMany;
  }
  ++EventCount;
  return nullptr;
}

void NativeEvents::subtract(const RawCount *Later, const RawCount *Earlier,
                            int64_t *Values) const {
  // The descriptors are read one after another, so each has its own times.
  auto CountedShare = [&](unsigned Native) {
    uint64_t EnabledNs = Later[Native].EnabledNs - Earlier[Native].EnabledNs;
    uint64_t RunningNs = Later[Native].RunningNs - Earlier[Native].RunningNs;
    return RunningNs >= EnabledNs ? 1.0
                                  : static_cast<double>(RunningNs) / EnabledNs;
  };
  auto WholeNs =
      static_cast<int64_t>(Later[0].EnabledNs - Earlier[0].EnabledNs);
  for (unsigned I = 0; I < EventCount; ++I) {
    // Every term is scaled to the time of the one that counted least.
    const Sum &Event = Events[I];
    double LeastShare = 1;
    for (unsigned Native : std::span(Event.Natives, Event.Terms))
      LeastShare = std::min(LeastShare, CountedShare(Native));
    double Count = 0;
    for (unsigned Term = 0; Term < Event.Terms && LeastShare > 0; ++Term) {
      unsigned Native = Event.Natives[Term];
      Count += Event.Weights[Term] * (LeastShare / CountedShare(Native)) *
               (Later[Native].Value - Earlier[Native].Value);
    }
    Values[I] = static_cast<int64_t>(Count + (Count < 0 ? -0.5 : 0.5));
    Values[EventCount + I] = static_cast<int64_t>(LeastShare * WholeNs);
  }
  Values[format::timedEventValues(EventCount) - 1] = WholeNs;
}

} // namespace loopreport::rt::events
