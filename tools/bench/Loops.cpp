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

std::string named(const Loop &Loop) {
  return Loop.UserSite ? "`" + label(Loop) + "`, inlined at `" +
                             Loop.UserSite->label() + "`,"
                       : "`" + label(Loop) + "`";
}

/// Whether most of its iterations ran in vector code, or in a memcpy or memset.
/// Only exact counts decide this.
bool runsVectorized(const Loop &Loop) {
  if (Loop.Fate == Status::LibraryCall)
    return true;
  uint64_t Sum = 0;
  for (const Version &Version : Loop.Versions)
    if (Version.Code && Version.Code->vectorized())
      Sum += Version.Work.Iterations.value_or(0);
  return Sum > *Loop.Work.Iterations / 2;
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
  for (const Finding &Roadblock : To.Findings)
    if (StringRef(Roadblock.Categories).contains('R') &&
        std::ranges::count(From.Findings, Roadblock.Id, &Finding::Id) == 0)
      return ": " +
             (Roadblock.Reason.empty() ? Roadblock.Message : Roadblock.Reason);
  for (const Remark &Remark : To.Remarks)
    if (StringRef Why = Remark.Message;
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
  void add(const Loop &Loop) {
    Sums[0] += *Loop.Work.Iterations;
    Sums[1] += Loop.Work.Flops.value_or(0);
    Sums[2] += Loop.Fate != Status::Loop || runsVectorized(Loop)
                   ? 0
                   : *Loop.Work.Iterations;
    if (!Largest || Loop.Work.Iterations > Largest->Work.Iterations)
      Largest = &Loop;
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

void addSlower(const compare::Comparison &Comparison,
               LoopChanges &LoopChanges) {
  for (const compare::Cause &Cause : Comparison.Runs[1].Causes) {
    if (!Cause.Row)
      continue;
    const Loop *From = Comparison.loop(Comparison.Loops[*Cause.Row], 0);
    const Loop *To = Comparison.loop(Comparison.Loops[*Cause.Row], 1);
    if (!To || Cause.To <= Cause.From)
      continue;
    bool Lost = From && lostVectors(*From, *To);
    LoopChanges.Slower.push_back(
        Lost ? lossOf(*From, *To)
        : !From
            ? formatv("{0} is new, and takes {1:f0} ms", named(*To),
                      1e3 * Cause.To)
                  .str()
            : formatv("{0} takes {1:f0} ms, up from {2:f0}: {3}", named(*To),
                      1e3 * Cause.To, 1e3 * Cause.From, Cause.Why)
                  .str());
  }
}

} // namespace

Expected<LoopChanges> compareLoops(const std::string &Old,
                                   const std::string &New) {
  Expected<pipeline::Study> Both = pipeline::loadStudies({Old, New});
  if (!Both)
    return Both.takeError();
  compare::Comparison Comparison = compare::build(Both->inputs(), {});
  LoopChanges LoopChanges;
  std::array<Unmatched, 2> Only;
  for (const compare::Row &Row : Comparison.Loops) {
    std::array<const Loop *, 2> Pair = {Comparison.loop(Row, 0),
                                        Comparison.loop(Row, 1)};
    if (any_of(Pair, [](const Loop *Loop) {
          return Loop && Loop->Repeated.CountsVary;
        })) {
      ++LoopChanges.Unsteady;
      if (Pair[0] && Pair[1] && lostVectors(*Pair[0], *Pair[1]))
        LoopChanges.Unsure.push_back(lossOf(*Pair[0], *Pair[1]));
    } else if (any_of(Pair, [](const Loop *Loop) {
                 return Loop && !Loop->Work.Iterations;
               })) {
      continue;
    } else if (Pair[0] && Pair[1]) {
      LoopChanges.Counted = true;
      if (std::string Loss = lossOf(*Pair[0], *Pair[1]); !Loss.empty())
        LoopChanges.Worse.push_back(Loss);
      else if (std::string Gain = gainOf(*Pair[0], *Pair[1]); !Gain.empty())
        LoopChanges.Better.push_back(Gain);
    } else {
      size_t Side = Pair[1] != nullptr;
      Only[Side].add(*Pair[Side]);
    }
  }
  LoopChanges.Counted |= Only[0].Largest && Only[1].Largest;
  if (std::string More = Only[1].excessOver(Only[0]);
      LoopChanges.Counted && !More.empty())
    LoopChanges.Worse.push_back(named(*Only[1].Largest) +
                                " is new, and the new loops have " + More);
  else if (std::string Less = Only[0].excessOver(Only[1]);
           LoopChanges.Counted && !Less.empty())
    LoopChanges.Better.push_back(named(*Only[0].Largest) +
                                 " is gone, and the loops that are gone had " +
                                 Less);
  addSlower(Comparison, LoopChanges);
  return LoopChanges;
}

} // namespace loopreport::bench
