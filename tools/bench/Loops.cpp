//===- Loops.cpp - What changed in a benchmark's loops --------------------===//

#include "tools/bench/Loops.h"

#include "tools/compare/Compare.h"
#include "tools/report/Query.h"
#include "tools/support/Strings.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::bench {
namespace {

std::string named(const Loop &Of) { return "`" + label(Of) + "`"; }

/// Whether most of its iterations ran in vector code. No sample has a say.
bool runsVectorized(const Loop &Of) {
  uint64_t Sum = 0;
  for (const Version &Each : Of.Versions)
    if (Each.Code && Each.Code->vectorized())
      Sum += Each.Work.Iterations.value_or(0);
  return Sum > *Of.Work.Iterations / 2;
}

/// A loop that became a memset or was unrolled has lost nothing.
bool lostVectors(const Loop &From, const Loop &To) {
  return From.Work.Iterations > 0U && To.Work.Iterations > 0U &&
         To.Fate == Status::Loop && runsVectorized(From) && !runsVectorized(To);
}

std::string whyScalar(const Loop &From, const Loop &To) {
  if (Words Added = compare::addedCallees(From, To); !Added.empty())
    return ": a call to `" + join(Added, "` and `") + "` was added";
  if (To.hasVectorVersion())
    return ": it has vector code, but most iterations bypass it";
  for (const Finding &Each : To.Findings)
    if (StringRef(Each.Categories).contains('R') &&
        std::ranges::count(From.Findings, Each.Id, &Finding::Id) == 0)
      return ": " + Each.Message;
  for (const Remark &Each : To.Remarks)
    if (StringRef Why = Each.Message;
        Why.consume_front("loop not vectorized: "))
      return ": " + Why.str();
  return To.OptLevel == From.OptLevel ? ""
                                      : ": it is built with -" + To.OptLevel +
                                            ", and was with -" + From.OptLevel;
}

/// Empty unless To is the worse of the two.
std::string lossOf(const Loop &From, const Loop &To) {
  if (lostVectors(From, To))
    return named(To) + " is no longer vectorized" + whyScalar(From, To);
  if (To.Work.Iterations > From.Work.Iterations)
    return formatv("{0} runs {1:N} iterations, up from {2:N}", named(To),
                   *To.Work.Iterations, *From.Work.Iterations);
  if (From.Work.Flops && To.Work.Flops > From.Work.Flops)
    return formatv("{0} does {1:N} FLOPs, up from {2:N}", named(To),
                   *To.Work.Flops, *From.Work.Flops);
  return "";
}

std::string gainOf(const Loop &From, const Loop &To) {
  if (lostVectors(To, From))
    return named(To) + " is now vectorized";
  if (To.Work.Iterations < From.Work.Iterations)
    return formatv("{0} runs {1:N} iterations, down from {2:N}", named(To),
                   *To.Work.Iterations, *From.Work.Iterations);
  if (To.Work.Flops && To.Work.Flops < From.Work.Flops)
    return formatv("{0} does {1:N} FLOPs, down from {2:N}", named(To),
                   *To.Work.Flops, *From.Work.Flops);
  return "";
}

void addSlower(const compare::Comparison &Of, LoopChanges &Into) {
  for (const compare::Cause &Each : Of.Runs[1].Causes) {
    const Loop *From = Of.loop(Of.Loops[Each.Row], 0);
    const Loop *To = Of.loop(Of.Loops[Each.Row], 1);
    if (!To || Each.To <= Each.From)
      continue;
    bool Lost = From && lostVectors(*From, *To);
    Into.Slower.push_back(
        Lost    ? lossOf(*From, *To)
        : !From ? formatv("{0} is new, and takes {1:f0} ms", named(*To),
                          1e3 * Each.To)
                      .str()
                : formatv("{0} takes {1:f0} ms, up from {2:f0}: {3}",
                          named(*To), 1e3 * Each.To, 1e3 * Each.From, Each.Why)
                      .str());
  }
}

} // namespace

LoopChanges changesIn(const compare::Comparison &Of) {
  LoopChanges Made;
  // A loop that only one run has may have taken another's place.
  std::array<uint64_t, 2> Unmatched = {};
  std::array<const Loop *, 2> Largest = {};
  for (const compare::Row &Each : Of.Loops) {
    std::array<const Loop *, 2> Pair = {Of.loop(Each, 0), Of.loop(Each, 1)};
    if (any_of(Pair, [](const Loop *One) { return One && One->CountsVary; })) {
      ++Made.Unsteady;
    } else if (any_of(Pair, [](const Loop *One) {
                 return One && !One->Work.Iterations;
               })) {
      continue;
    } else if (Pair[0] && Pair[1]) {
      Made.Counted = true;
      if (std::string Loss = lossOf(*Pair[0], *Pair[1]); !Loss.empty())
        Made.Worse.push_back(Loss);
      else if (std::string Gain = gainOf(*Pair[0], *Pair[1]); !Gain.empty())
        Made.Better.push_back(Gain);
    } else {
      size_t Side = Pair[1] != nullptr;
      Unmatched[Side] += *Pair[Side]->Work.Iterations;
      if (!Largest[Side] ||
          Pair[Side]->Work.Iterations > Largest[Side]->Work.Iterations)
        Largest[Side] = Pair[Side];
    }
  }
  Made.Counted |= Largest[0] && Largest[1];
  if (Made.Counted && Unmatched[0] != Unmatched[1]) {
    size_t Side = Unmatched[1] > Unmatched[0];
    (Side ? Made.Worse : Made.Better)
        .push_back(named(*Largest[Side]) +
                   (Side ? " is new, and runs " : " is gone, and ran ") +
                   counted(*Largest[Side]->Work.Iterations, "iteration",
                           "iterations"));
  }
  addSlower(Of, Made);
  return Made;
}

} // namespace loopreport::bench
