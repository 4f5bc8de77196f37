//===- Shares.cpp - Whether the time is in loops --------------------------===//

#include "tools/report/checks/Rules.h"
#include "tools/support/Strings.h"

using namespace llvm;

namespace loopreport::report::checks {
namespace {

constexpr double LeastLoopsPct = 30;
constexpr double LeastInnermostPct = 15;
constexpr double LeastHottestPct = 4;
constexpr double MostUnanalysedPct = 20;
constexpr double MostLibmPct = 10;
constexpr double MostBlasPct = 10;

/// Passes if the parts add up to no more than MostPct of the CPU time.
CheckResult atMost(double MostPct,
                   const std::map<std::string, uint64_t> &NsByPart,
                   const Measurements &From, StringRef Place,
                   std::string Advice) {
  auto Parts = largestFirst(NsByPart);
  uint64_t Ns = 0;
  for (const auto &Entry : Parts)
    Ns += Entry.second;
  double Pct = From.Clock.share(Ns).Pct;
  std::string Finding = pct(Pct) + " of the CPU time is in " + Place.str();
  if (!Parts.empty() && !Parts.front().first.empty())
    Finding += ", most of all in " + Parts.front().first;
  return {Pct <= MostPct, std::move(Finding), std::move(Advice)};
}

} // namespace

OptionalResult timeInLoops(const Report &R, const Measurements &) {
  if (!hasLoopShares(R))
    return std::nullopt;
  return CheckResult{R.Totals.Loops->Pct >= LeastLoopsPct,
                     pct(R.Totals.Loops->Pct) + " of the CPU time is in loops",
                     "see where the rest goes with --functions"};
}

OptionalResult timeInInnermost(const Report &R, const Measurements &) {
  if (!hasLoopShares(R))
    return std::nullopt;
  return CheckResult{R.Totals.Innermost->Pct >= LeastInnermostPct,
                     pct(R.Totals.Innermost->Pct) +
                         " of the CPU time is in innermost loops",
                     "only those are vectorized, so expect little from it"};
}

OptionalResult hotLoop(const Report &R, const Measurements &) {
  if (!hasLoopShares(R))
    return std::nullopt;
  double Most = 0;
  for (const Loop &Loop : R.Loops)
    Most = std::max(Most, Loop.Timing ? Loop.Timing->CoveragePct : 0);
  return CheckResult{
      Most > LeastHottestPct,
      "the hottest loop has " + pct(Most) + " of the CPU time",
      "no one loop will gain much, so look for a costly nest with --tree"};
}

OptionalResult analysedCode(const Report &R, const Measurements &From) {
  if (!hasShares(R) || R.Loops.empty())
    return std::nullopt;
  return atMost(MostUnanalysedPct, From.Sampled.UnanalysedNs, From,
                "code whose loops were not analysed",
                "it counts as the calling loop's; --functions shows what is "
                "called");
}

OptionalResult libm(const Report &R, const Measurements &) {
  if (!hasShares(R))
    return std::nullopt;
  double Pct = R.Totals.Categories[static_cast<size_t>(Category::Libm)]->Pct;
  return CheckResult{
      Pct <= MostLibmPct, pct(Pct) + " of the CPU time is in the math library",
      "call it less often, or let loops use its vector forms; their "
      "`calls` findings give the flags"};
}

OptionalResult blas(const Report &R, const Measurements &From) {
  if (!hasShares(R))
    return std::nullopt;
  return atMost(MostBlasPct, From.Sampled.Blas.NsByRoutine, From,
                "BLAS level 1 or 2",
                "those routines do little work for each byte they move; fuse "
                "consecutive calls into one loop, or batch them into level 3 "
                "(gemm)");
}

} // namespace loopreport::report::checks
