//===- LoopTimes.cpp - Reading loops' times from profiles -----------------===//

#include "tools/tune/LoopTimes.h"

#include "tools/compare/Compare.h"

using namespace llvm;

namespace loopreport::tune {
namespace {

/// A loop that no sample fell in counts as half a sample.
double leastSeconds(const report::Report &Profile) {
  return 0.5 / Profile.Ran.Frequency;
}

Figure secondsInNest(const HotLoop &Nest, const report::Report &Profile) {
  auto IsInNest = [&](const report::Loop &Loop) {
    return Loop.Timing && Loop.Code && Loop.Where.File == Nest.Where.File &&
           Loop.Where.Line >= Nest.Where.Line &&
           Loop.Where.Line <= Nest.LastLine;
  };
  auto IsOutermost = [&](const report::Loop &Loop) {
    for (auto Outer = Loop.Parent; Outer; Outer = Profile.Loops[*Outer].Parent)
      if (IsInNest(Profile.Loops[*Outer]))
        return false;
    return true;
  };
  Figure Seconds;
  for (const report::Loop &Loop : Profile.Loops)
    if (IsInNest(Loop) && IsOutermost(Loop))
      Seconds = Seconds.value_or(0) + Loop.Timing->MaxThreadTotal;
  return Seconds ? Figure(std::max(*Seconds, leastSeconds(Profile))) : Seconds;
}

} // namespace

bool isPartlyUnrolled(const report::Loop &Loop) {
  return any_of(Loop.Versions, [](const report::Version &Version) {
    return Version.Kind == facts::VersionKind::Unrolled;
  });
}

Figure secondsIn(const HotLoop &Wanted, const report::Report &Profile) {
  if (!Profile.Ran.Frequency)
    return std::nullopt;
  if (Wanted.isNest())
    return secondsInNest(Wanted, Profile);
  Figure Seconds;
  for (const report::Loop &Loop : Profile.Loops) {
    const report::Location &Where = Loop.Where;
    bool IsWanted = Where.Line && Where.Line == Wanted.Where.Line &&
                    Where.File == Wanted.Where.File &&
                    (!Where.Column || !Wanted.Where.Column ||
                     Where.Column == Wanted.Where.Column);
    if (IsWanted && Loop.Timing && Loop.Code &&
        (Wanted.PartlyUnrolled || !isPartlyUnrolled(Loop)))
      Seconds = std::max(Seconds.value_or(leastSeconds(Profile)),
                         Loop.Timing->MaxThreadTotal);
  }
  return Seconds;
}

std::vector<LoopChange> loopChanges(const report::Report &Before,
                                    const report::Report &After) {
  // The files on disk are not the text of the edited build, so neither side's
  // loops are matched by their text.
  report::Report WithoutFiles;
  report::Sources NoText(WithoutFiles);
  compare::Comparison Compared =
      compare::build({{&Before, &NoText}, {&After, &NoText}}, {});
  std::vector<LoopChange> Changes;
  for (const compare::Cause &Cause : Compared.Runs[1].Causes)
    if (Cause.Row) {
      const compare::Row &Row = Compared.Loops[*Cause.Row];
      const report::Loop &Loop = *Compared.loop(Row, Row.Namer);
      std::string Why = !Compared.loop(Row, 0)   ? "only in the edited build"
                        : !Compared.loop(Row, 1) ? "only in the untouched build"
                                                 : Cause.Why;
      Changes.push_back({Loop.Where, Loop.Function, Cause.From, Cause.To, Why});
    }
  return Changes;
}

} // namespace loopreport::tune
