//===- Loops.cpp - What changed in a benchmark's loops --------------------===//

#include "tools/bench/Loops.h"

#include "tools/pipeline/Study.h"
#include "tools/report/Query.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::bench {
namespace {

std::string named(const Loop &Of) {
  return Of.UserSite
             ? "`" + label(Of) + "`, inlined at `" + Of.UserSite->label() + "`,"
             : "`" + label(Of) + "`";
}

/// Whether most of its iterations ran in vector code, or in a memcpy or memset.
/// No sample has a say.
bool runsVectorized(const Loop &Of) {
  if (Of.Fate == Status::LibraryCall)
    return true;
  uint64_t Sum = 0;
  for (const Version &Each : Of.Versions)
    if (Each.Code && Each.Code->vectorized())
      Sum += Each.Work.Iterations.value_or(0);
  return Sum > *Of.Work.Iterations / 2;
}

/// A loop that was fully unrolled has lost nothing.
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
      return ": " + (Each.Reason.empty() ? Each.Message : Each.Reason);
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
    return named(To) +
           (From.Fate == Status::LibraryCall ? " is no longer a library call"
                                             : " is no longer vectorized") +
           whyScalar(From, To);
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

/// The loops that only one run has, which may have taken the place of the
/// other's.
struct Unmatched {
  void add(const Loop &One) {
    Sums[0] += *One.Work.Iterations;
    Sums[1] += One.Work.Flops.value_or(0);
    Sums[2] += One.Fate != Status::Loop || runsVectorized(One)
                   ? 0
                   : *One.Work.Iterations;
    if (!Largest || One.Work.Iterations > Largest->Work.Iterations)
      Largest = &One;
  }

  /// The first of the sums that is more than Other's, and its name.
  std::string excessOver(const Unmatched &Other) const {
    for (auto [Own, Others, Name] :
         zip(Sums, Other.Sums,
             std::array{"iterations", "FLOPs", "scalar iterations"}))
      if (Own > Others)
        return formatv("{0:N} {1}", Own, Name).str() +
               (Other.Largest
                    ? formatv(", against {0:N} in their place", Others).str()
                    : "");
    return "";
  }

  std::array<uint64_t, 3> Sums = {};
  const Loop *Largest = nullptr;
};

void addSlower(const compare::Comparison &Of, LoopChanges &Into) {
  for (const compare::Cause &Each : Of.Runs[1].Causes) {
    if (!Each.Row)
      continue;
    const Loop *From = Of.loop(Of.Loops[*Each.Row], 0);
    const Loop *To = Of.loop(Of.Loops[*Each.Row], 1);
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

Expected<LoopChanges> compareLoops(const std::string &Old,
                                   const std::string &New) {
  Expected<pipeline::Study> Both = pipeline::loadStudies({Old, New});
  if (!Both)
    return Both.takeError();
  compare::Comparison Of = compare::build(Both->inputs(), {});
  LoopChanges Made;
  std::array<Unmatched, 2> Only;
  for (const compare::Row &Each : Of.Loops) {
    std::array<const Loop *, 2> Pair = {Of.loop(Each, 0), Of.loop(Each, 1)};
    if (any_of(Pair, [](const Loop *One) {
          return One && One->Repeated.CountsVary;
        })) {
      ++Made.Unsteady;
      if (Pair[0] && Pair[1] && lostVectors(*Pair[0], *Pair[1]))
        Made.Unsure.push_back(lossOf(*Pair[0], *Pair[1]));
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
      Only[Side].add(*Pair[Side]);
    }
  }
  Made.Counted |= Only[0].Largest && Only[1].Largest;
  if (std::string More = Only[1].excessOver(Only[0]);
      Made.Counted && !More.empty())
    Made.Worse.push_back(named(*Only[1].Largest) +
                         " is new, and the new loops have " + More);
  else if (std::string Less = Only[0].excessOver(Only[1]);
           Made.Counted && !Less.empty())
    Made.Better.push_back(named(*Only[0].Largest) +
                          " is gone, and the loops that are gone had " + Less);
  addSlower(Of, Made);
  return Made;
}

} // namespace loopreport::bench
