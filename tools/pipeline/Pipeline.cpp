//===- Pipeline.cpp - From a profile to its diagnosed Report --------------===//

#include "tools/pipeline/Pipeline.h"

#include "tools/diagnose/RuleContext.h"
#include "tools/pipeline/KeepSources.h"
#include "tools/pipeline/Merge.h"
#include "tools/report/Assembly.h"
#include "tools/report/Build.h"
#include "tools/report/Workers.h"
#include "tools/support/Strings.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::pipeline {
namespace {

void placeOnRoofline(Report &Result) {
  const Run &Ran = Result.Ran;
  auto Found =
      roofline::findCalibration({Ran.Host, Ran.CpuName, Ran.CpuSignature});
  if (!Found)
    complain("warning: " + toString(Found.takeError()));
  else if (*Found)
    merge(Result, roofline::place(Result, **Found));
}

/// The stages after the modules are read, with \p Settings.
void analyse(AnalysedRun &Run, const binary::Settings &Settings,
             const Options &Options) {
  Run.Result = build(Run.Profile, Run.Binaries, Settings);
  Run.Text.emplace(Run.Result, SourceCache::ofUser());
  if (!Options.Diagnose)
    return;
  keepSources(Run.Result, *Run.Text);
  if (Run.Result.Ran.Measured)
    placeOnRoofline(Run.Result);
  const profile::RunRecord &Config = Run.Profile.Record;
  diagnose::Settings Rules;
  Rules.MostPaths =
      Options.MostPaths.value_or(Config.MostPaths.value_or(Rules.MostPaths));
  if (!Options.All)
    Rules.MostLeads = Config.AdvisedLoops.value_or(Rules.MostLeads);
  Run.Diagnosed =
      std::make_shared<diagnose::ReportContext>(Run.Result, *Run.Text, Rules);
  merge(Run.Result, diagnose::run(*Run.Diagnosed));
}

} // namespace

Expected<profile::Profile> readProfile(StringRef Path, const Options &Options) {
  Expected<profile::Profile> Read = profile::read(Path);
  if (!Read || (!Options.Thread && !Options.Rank))
    return Read;
  if (Error Failure = Options.Thread ? keepThread(*Read, *Options.Thread)
                                     : keepRank(*Read, *Options.Rank))
    return Failure;
  return Read;
}

Expected<RunPointer> analyseProfile(StringRef Path, const Options &Options) {
  auto Run = std::make_unique<AnalysedRun>();
  if (Error Failure = readProfile(Path, Options).moveInto(Run->Profile))
    return Failure;
  binary::Settings Settings =
      binary::settingsFor(Run->Profile, Options.Modules);
  Run->Binaries = binary::loadModules(Run->Profile, Settings);
  if (all_of(Run->Binaries, [](const binary::Binary &Module) {
        return Module.Functions.empty();
      }))
    for (const binary::Binary &Module : Run->Binaries)
      if (!Module.Problem.empty())
        return createStringError(Module.Problem);
  analyse(*Run, Settings, Options);
  return Run;
}

Expected<RunPointer> analyseBinary(const std::string &Path,
                                   const Options &Options) {
  auto Run = std::make_unique<AnalysedRun>();
  profile::Module &Module = Run->Profile.Modules.emplace_back();
  SmallString<256> Absolute(Path);
  std::ignore = sys::fs::make_absolute(Absolute);
  Module.Path = Absolute.str();
  if (sys::fs::file_status Status; !sys::fs::status(Path, Status))
    Module.ModifiedNs =
        Status.getLastModificationTime().time_since_epoch().count();

  binary::Request Request{binary::settingsFor(Run->Profile, Options.Modules)};
  Request.Static = true;
  Expected<binary::Binary> Loaded = binary::load(Path, Module, Request);
  std::string Why = Loaded ? Loaded->Problem : toString(Loaded.takeError());
  if (!Why.empty())
    return createStringError("cannot read " + Path + ": " + Why);
  Run->Binaries.push_back(std::move(*Loaded));
  analyse(*Run, Request, Options);
  return Run;
}

void attachListings(AnalysedRun &Run, const Selection &Chosen, bool ForPage) {
  // Assembly is most of a page's size.
  constexpr size_t MostListedLoops = 2000;
  constexpr uint32_t ContextLines = 4;
  ArrayRef<uint32_t> Loops = Chosen.Loops;
  for (uint32_t Index : Loops.take_front(Chosen.Described)) {
    Loop &Described = Run.Result.Loops[Index];
    Described.Source = Run.Text->excerpt(Described, ForPage ? ContextLines : 0);
  }
  auto AttachAssembly = [&](Loop &To) {
    for (Version &Listed : To.Versions)
      Listed.Listing = assemblyOf(Listed, To.IsBody, Run.Binaries, *Run.Text);
  };
  if (Chosen.InFull || ForPage)
    for (uint32_t Index : Loops.take_front(MostListedLoops))
      AttachAssembly(Run.Result.Loops[Index]);
  for (uint32_t Index : Chosen.Bodies) {
    Loop &Body = *Run.Result.Functions[Index].Body;
    Body.Source = Run.Text->excerpt(Body, ForPage ? ContextLines : 0);
    if (Chosen.BodiesInFull || ForPage)
      AttachAssembly(Body);
  }
}

} // namespace loopreport::pipeline
