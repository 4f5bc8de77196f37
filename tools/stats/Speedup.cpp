//===- Speedup.cpp - A ratio of times, and what it shows ------------------===//

#include "tools/stats/Speedup.h"

using namespace llvm;

namespace loopreport::stats {
namespace {

std::optional<double> ifBounded(double Ratio) {
  return std::isfinite(Ratio) && Ratio > 0 ? std::optional(Ratio)
                                           : std::nullopt;
}

Verdict verdictFor(double Ratio, Interval Bounds, VerdictRule Rule) {
  if (Bounds.Low > 1 && Ratio >= Rule.MinEffect)
    return Verdict::Faster;
  if (Bounds.High < 1 && Ratio <= 1 / Rule.MinEffect)
    return Verdict::Slower;
  bool IsNarrow = Bounds.Low >= 1 / Rule.EquivalenceMargin &&
                  Bounds.High <= Rule.EquivalenceMargin &&
                  Bounds.High <= Rule.MaxWidth * Bounds.Low;
  return IsNarrow ? Verdict::Same : Verdict::Inconclusive;
}

} // namespace

StringRef name(Verdict Value) {
  constexpr StringLiteral Names[] = {"faster",  "same",     "inconclusive",
                                     "slower",  "rejected", "failed",
                                     "missing", "skipped"};
  return Names[static_cast<size_t>(Value)];
}

Speedup Speedup::fromInterval(double Ratio, Interval Bounds, VerdictRule Rule) {
  return {ifBounded(Ratio), ifBounded(Bounds.Low), ifBounded(Bounds.High),
          verdictFor(Ratio, Bounds, Rule)};
}

} // namespace loopreport::stats
