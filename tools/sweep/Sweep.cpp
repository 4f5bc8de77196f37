//===- Sweep.cpp - From a sweep file to its results -----------------------===//

#include "tools/sweep/Sweep.h"

#include "tools/support/Strings.h"
#include "tools/sweep/Build.h"
#include "tools/sweep/Derive.h"
#include "tools/sweep/Preflight.h"
#include "tools/sweep/Results.h"
#include "tools/sweep/Slurm.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace loopreport::sweep {
namespace {

/// A hash of all that decides the points and how they are measured, except the
/// sources.
Expected<std::string> fingerprintOf(const Order &Order, const Spec &Spec,
                                    Tools &With) {
  Expected<Scratch> Own = Scratch::create();
  if (!Own)
    return Own.takeError();
  launch::Job Probe = {{"sh", "-c", toolchainProbe(Spec)},
                       {},
                       "/dev/null",
                       Own->path() + "/toolchain",
                       Spec.Run.MostSeconds};
  // What a failed probe has printed still tells toolchains apart.
  consumeError(With.Jobs.run(Probe).takeError());
  MD5 Sum;
  Sum.update(contentsOf(Probe.Output));
  Sum.update(formatv("{0}\n{1}\n{2}\n{3}\n{4}", Order.Kernel, Order.Profiled,
                     json::Value(json::Array(Order.FeatureValues)),
                     commandLine(Order.File.Settings), Order.File.Bytes)
                 .str());
  return Sum.final().digest().substr(0, 8).str();
}

Error finishPoints(const Order &Order, const ParameterSpace &Space,
                   const Choices &Choices, Store &Store, Tools &With) {
  Expected<bool> WasQueued = awaitArray(Space, Store, With);
  if (!WasQueued || *WasQueued)
    return WasQueued.takeError();
  if (Store.numFinished() == Space.Points.size())
    return Error::success();
  if (Error Failure = Store.retryBuilds())
    return Failure;
  if (Store.numLaunches() || Store.numFinished())
    With.Screen.say(formatv("resuming {0}, with {1} and {2} finished",
                            Space.Asked.Name,
                            counted(Store.numLaunches(), "launch", "launches"),
                            counted(Store.numFinished(), "point", "points")));
  std::ignore = sys::fs::remove_directories(Store.directory() + "/builds");
  if (Choices.Tasks == 0)
    return measure(Space, {}, Store, With);
  if (Error Failure = submitArray(Order, Choices.SbatchOptions, Store, With))
    return Failure;
  return awaitArray(Space, Store, With).takeError();
}

} // namespace

Expected<std::vector<ParameterSpace>> plan(const SweepFile &File, Tools &With) {
  Words Warnings;
  Expected<std::vector<Spec>> Specs = readSpecs(File, Warnings);
  for (const std::string &Warning : Warnings)
    With.Screen.say("warning: " + Warning);
  if (!Specs)
    return Specs.takeError();
  std::vector<ParameterSpace> All;
  for (const Spec &Kernel : *Specs) {
    Expected<json::Array> Values = evaluateFeatures(Kernel, With);
    Expected<ParameterSpace> Space =
        Values ? makeSpace(Kernel, std::move(*Values)) : Values.takeError();
    if (!Space)
      return Space.takeError();
    if (Error Failure =
            deriveEarly(Kernel, Space->Parameters,
                        measuredColumns(Kernel, With.Profiles), With))
      return Failure;
    if (std::ranges::count(*Specs, Kernel.Name, &Spec::Name) > 1)
      Space->Parameters.Name += " " + utostr(All.size() + 1);
    All.push_back(std::move(*Space));
  }
  return All;
}

Error checkMachine(ArrayRef<ParameterSpace> Spaces, Tools &With) {
  Words Said;
  for (const ParameterSpace &Space : Spaces)
    for (const std::string &Line : findMissing(Space, With))
      if (!is_contained(Said, Line))
        With.Screen.say(Said.emplace_back(Line));
  return Said.empty()
             ? Error::success()
             : createStringError(
                   "nothing was run; add those options, or change the file");
}

Expected<SweepResult> run(const SweepFile &File, size_t Kernel,
                          const ParameterSpace &Space, const Choices &Choices,
                          Tools &With) {
  Order Order = {File, Kernel, Space.FeatureValues, With.Profiles,
                 std::min(Choices.Tasks, Space.Points.size())};
  SweepResult SweepResult = {Space.Parameters, true, nullptr};
  if (Space.Asked.Build.Enabled || Space.Asked.Run.Enabled) {
    Expected<std::string> Fingerprint = fingerprintOf(Order, Space.Asked, With);
    if (!Fingerprint)
      return Fingerprint.takeError();
    if (Error Failure = Store::claim(Space, *Fingerprint, Choices.Resumes, With)
                            .moveInto(SweepResult.Kept))
      return Failure;
    Store &Kept = *SweepResult.Kept;
    With.Screen.Wanted = Space.Asked.ShowsProgress;
    if (Error Failure = finishPoints(Order, Space, Choices, Kept, With))
      return Failure;
    With.Screen.clear();
    if (Error Failure = tabulateResults(Space, Kept.points(), With)
                            .moveInto(SweepResult.Results))
      return Failure;
    SweepResult.Finished = Kept.numFinished() == Space.Points.size() &&
                           !launch::Pool::interruption();
  }
  arrange(Space.Asked.Write, SweepResult.Results, With);
  return SweepResult;
}

Error runTask(StringRef Directory, Tools With) {
  auto Read = readOrder(Directory);
  if (!Read)
    return Read.takeError();
  auto &[Order, Part] = *Read;
  With.Profiles = Order.Profiled;
  Words Warnings;
  Expected<std::vector<Spec>> Specs = readSpecs(Order.File, Warnings);
  Expected<ParameterSpace> Space =
      !Specs ? Specs.takeError()
      : Order.Kernel < Specs->size()
          ? makeSpace((*Specs)[Order.Kernel], Order.FeatureValues)
          : createStringError("the sweep's directory is damaged");
  if (!Space)
    return Space.takeError();
  if (Error Failure = checkMachine(*Space, With))
    return Failure;
  Store Shared(Directory.str(), Space->Points.size());
  Shared.refresh();
  return measure(*Space, Part, Shared, With);
}

} // namespace loopreport::sweep
