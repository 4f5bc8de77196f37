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
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace loopreport::sweep {
namespace {

/// Of all that decides the points and how they are measured, the sources aside.
Expected<std::string> fingerprintOf(const Order &What, const Spec &Of,
                                    Tools &With) {
  Expected<Scratch> Own = Scratch::create();
  if (!Own)
    return Own.takeError();
  std::string Answer = Own->path() + "/toolchain";
  With.Jobs.run({{"sh", "-c", toolchainProbe(Of)},
                 {},
                 "/dev/null",
                 Answer,
                 Of.Run.MostSeconds});
  MD5 Sum;
  if (auto Toolchain = MemoryBuffer::getFile(Answer))
    Sum.update((*Toolchain)->getBuffer());
  Sum.update(formatv("{0}\n{1}\n{2}\n{3}\n{4}", What.Kernel, What.Profiled,
                     json::Value(json::Array(What.FeatureValues)),
                     commandLine(What.File.Settings), What.File.Bytes)
                 .str());
  return Sum.final().digest().substr(0, 8).str();
}

Error finishPoints(const Order &What, const ParameterSpace &Of,
                   const Choices &How, Store &Into, Tools &With) {
  Expected<bool> WasQueued = awaitArray(Of, Into, With);
  if (!WasQueued || *WasQueued)
    return WasQueued.takeError();
  if (Into.numFinished() == Of.Points.size())
    return Error::success();
  if (Error Failure = Into.retryBuilds())
    return Failure;
  if (Into.numLaunches() || Into.numFinished())
    With.Screen.say(formatv("resuming {0}, with {1} and {2} finished",
                            Of.Asked.Name,
                            counted(Into.numLaunches(), "launch", "launches"),
                            counted(Into.numFinished(), "point", "points")));
  std::ignore = sys::fs::remove_directories(Into.directory() + "/builds");
  if (How.Tasks == 0)
    return measure(Of, {}, Into, With);
  if (Error Failure = submitArray(What, How.SbatchOptions, Into, With))
    return Failure;
  return awaitArray(Of, Into, With).takeError();
}

} // namespace

Expected<std::vector<ParameterSpace>> plan(const SweepFile &File, Tools &With) {
  Words Warnings;
  Expected<std::vector<Spec>> Specs = readSpecs(File, Warnings);
  for (const std::string &Each : Warnings)
    With.Screen.say("warning: " + Each);
  if (!Specs)
    return Specs.takeError();
  std::vector<ParameterSpace> All;
  for (const Spec &Each : *Specs) {
    Expected<json::Array> Values = evaluateFeatures(Each, With);
    Expected<ParameterSpace> Made =
        Values ? makeSpace(Each, std::move(*Values)) : Values.takeError();
    if (!Made)
      return Made.takeError();
    if (Error Failure = deriveEarly(Each, Made->Parameters,
                                    measuredColumns(Each, With.Profiles), With))
      return Failure;
    if (std::ranges::count(*Specs, Each.Name, &Spec::Name) > 1)
      Made->Parameters.Name += " " + utostr(All.size() + 1);
    All.push_back(std::move(*Made));
  }
  return All;
}

Error checkMachine(ArrayRef<ParameterSpace> Spaces, Tools &With) {
  Words Said;
  for (const ParameterSpace &Each : Spaces)
    for (const std::string &Line : findMissing(Each, With))
      if (!is_contained(Said, Line))
        With.Screen.say(Said.emplace_back(Line));
  return Said.empty()
             ? Error::success()
             : createStringError(
                   "nothing was run; add those options, or change the file");
}

Expected<SweepResult> run(const SweepFile &File, size_t Kernel,
                          const ParameterSpace &Of, const Choices &How,
                          Tools &With) {
  Order What = {File, Kernel, Of.FeatureValues, With.Profiles,
                std::min(How.Tasks, Of.Points.size())};
  SweepResult Made = {Of.Parameters, true, nullptr};
  if (Of.Asked.Build.Enabled || Of.Asked.Run.Enabled) {
    Expected<std::string> Fingerprint = fingerprintOf(What, Of.Asked, With);
    if (!Fingerprint)
      return Fingerprint.takeError();
    if (Error Failure = Store::claim(Of, *Fingerprint, How.Resumes, With)
                            .moveInto(Made.Kept))
      return Failure;
    Store &Kept = *Made.Kept;
    With.Screen.Wanted = Of.Asked.ShowsProgress;
    if (Error Failure = finishPoints(What, Of, How, Kept, With))
      return Failure;
    With.Screen.clear();
    if (Error Failure =
            tabulateResults(Of, Kept.points(), With).moveInto(Made.Results))
      return Failure;
    Made.Finished =
        Kept.numFinished() == Of.Points.size() && !launch::Pool::interruption();
  }
  arrange(Of.Asked.Write, Made.Results, With);
  return Made;
}

Error runTask(StringRef Directory, Tools With) {
  auto Read = readOrder(Directory);
  if (!Read)
    return Read.takeError();
  auto &[What, Part] = *Read;
  With.Profiles = What.Profiled;
  Words Warnings;
  Expected<std::vector<Spec>> Specs = readSpecs(What.File, Warnings);
  Expected<ParameterSpace> Of =
      !Specs ? Specs.takeError()
      : What.Kernel < Specs->size()
          ? makeSpace((*Specs)[What.Kernel], What.FeatureValues)
          : createStringError("the sweep's directory is damaged");
  if (!Of)
    return Of.takeError();
  if (Error Failure = checkMachine(*Of, With))
    return Failure;
  Store Shared(Directory.str(), Of->Points.size());
  Shared.refresh();
  return measure(*Of, Part, Shared, With);
}

} // namespace loopreport::sweep
