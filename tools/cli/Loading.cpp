//===- Loading.cpp - From a profile's path to its Reports -----------------===//
//
// A member of a series that cannot be read is left out; the report says so.
//
//===----------------------------------------------------------------------===//

#include "tools/cli/Loading.h"

#include "tools/diagnose/Diagnose.h"
#include "tools/report/Assembly.h"
#include "tools/report/Build.h"
#include "tools/report/Repeats.h"
#include "tools/report/Workers.h"
#include "tools/roofline/Place.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::cli {
namespace {

using profile::Series;
using RunPointer = std::unique_ptr<LoadedRun>;

/// A page has the assembly of so many loops, which is most of its size.
constexpr size_t MostListedLoops = 2000;
constexpr uint32_t ContextLines = 4;

Expected<profile::Profile> readPart(StringRef Path, const Choices &How) {
  Expected<profile::Profile> Read = profile::read(Path);
  if (!Read || (!How.Thread && !How.Rank))
    return Read;
  if (Error Failure = How.Thread ? keepThread(*Read, *How.Thread)
                                 : keepRank(*Read, *How.Rank))
    return Failure;
  return Read;
}

Expected<RunPointer> loadProfile(StringRef Path, const Choices &How) {
  auto Run = std::make_unique<LoadedRun>();
  if (Error Failure = readPart(Path, How).moveInto(Run->Profile))
    return Failure;
  binary::Settings With = binary::settingsFor(Run->Profile, How.Given);
  Run->Binaries = binary::loadModules(Run->Profile, With);
  if (all_of(Run->Binaries,
             [](const binary::Binary &Each) { return Each.Functions.empty(); }))
    for (const binary::Binary &Each : Run->Binaries)
      if (!Each.Problem.empty())
        return createStringError(Each.Problem);
  analyseRun(*Run, With, How);
  return Run;
}

/// Calls Load with each member's number and path, and fails if it always does.
/// Returns what is missing.
Expected<std::vector<std::string>>
forEachMember(const Series &Of, StringRef Directory,
              function_ref<Error(size_t, const std::string &)> Load) {
  std::vector<std::string> Members = Of.members(Directory);
  std::vector<std::string> Gaps;
  for (auto [Number, Path] : enumerate(Members))
    if (Error Failure = Load(Number, Path))
      Gaps.push_back(toString(std::move(Failure)));
  if (Gaps.size() == Members.size())
    return createStringError(Gaps.front());
  for (std::string &Each : Gaps)
    Each.insert(0, "a run is left out: ");
  if (Of.Finished < Of.Planned)
    Gaps.push_back(formatv("only {0} of the {1} runs in {2} finished",
                           Of.Finished, Of.Planned, Directory));
  return Gaps;
}

void addGaps(Report &To, ArrayRef<std::string> Gaps) {
  append_range(To.Gaps, Gaps);
  for (const std::string &Each : Gaps)
    To.Checks.push_back({"series", false, Each});
}

Expected<RunPointer> loadRepeats(const Series &Of, StringRef Directory,
                                 const Choices &How) {
  std::vector<std::string> Paths;
  std::vector<double> Walls;
  auto Gaps = forEachMember(
      Of, Directory, [&](size_t, const std::string &Path) -> Error {
        Expected<profile::Profile> Read = readPart(Path, How);
        if (!Read)
          return Read.takeError();
        Paths.push_back(Path);
        Walls.push_back(seconds(Threads(*Read).wallNs()));
        return Error::success();
      });
  if (!Gaps)
    return Gaps.takeError();

  size_t Wanted = typicalRepeat(Walls);
  RunPointer Typical;
  Repeats All;
  for (auto [Number, Path] : enumerate(Paths)) {
    Expected<RunPointer> Next = loadProfile(Path, How);
    if (!Next)
      return Next.takeError();
    All.add((*Next)->Result);
    if (Number == Wanted)
      Typical = std::move(*Next);
  }
  if (Paths.size() > 1)
    All.attach(Typical->Result, Of);
  Typical->Result.Ran.Profile = Directory;
  addGaps(Typical->Result, *Gaps);
  return Typical;
}

Expected<RunPointer> loadRun(StringRef Path, const Choices &How) {
  Expected<std::optional<Series>> Several = profile::readSeries(Path);
  if (!Several)
    return Several.takeError();
  Expected<RunPointer> Run =
      *Several ? loadRepeats(**Several, Path, How) : loadProfile(Path, How);
  if (Run)
    for (const std::string &Message : (*Run)->Result.Damage)
      complain("warning: " + Message);
  return Run;
}

Expected<Study> loadVariants(const Series &Of, StringRef Directory,
                             const Choices &How) {
  Study Made;
  const LoadedRun *Numbered = nullptr;
  auto Gaps = forEachMember(
      Of, Directory, [&](size_t Number, const std::string &Path) -> Error {
        Expected<RunPointer> Run = loadRun(Path, How);
        if (!Run)
          return Run.takeError();
        if (Number == Of.ReferenceNumber)
          Numbered = Run->get();
        Made.Runs.push_back(std::move(*Run));
        return Error::success();
      });
  if (!Gaps)
    return Gaps.takeError();
  if (!Numbered && Of.Against == profile::Reference::Numbered) {
    Numbered = Made.Runs.front().get();
    Gaps->push_back(
        "the scalability_reference is missing, so the first run stands in");
  }
  addGaps(Made.Runs.front()->Result, *Gaps);
  const LoadedRun *Reference =
      Of.Against == profile::Reference::Numbered
          ? Numbered
          : Made.Runs[compare::pickReference(Made.inputs(), Of.Against)].get();
  Made.Base = std::min<size_t>(Of.BasePlace, Made.Runs.size() - 1);
  std::rotate(Made.Runs.begin(), Made.Runs.begin() + 1,
              Made.Runs.begin() + Made.Base + 1);
  Made.Reference = std::ranges::find(Made.Runs, Reference, &RunPointer::get) -
                   Made.Runs.begin();
  return Made;
}

} // namespace

std::vector<compare::Input> Study::inputs() const {
  std::vector<compare::Input> All;
  All.reserve(Runs.size());
  for (const RunPointer &Each : Runs)
    All.push_back({&Each->Result, &*Each->Text});
  return All;
}

Expected<Study> loadStudy(StringRef Path, const Choices &How) {
  Expected<std::optional<Series>> Several = profile::readSeries(Path);
  if (!Several)
    return Several.takeError();
  if (*Several && (*Several)->OfVariants)
    return loadVariants(**Several, Path, How);
  Study Made;
  if (Error Failure = loadRun(Path, How).moveInto(Made.Runs.emplace_back()))
    return Failure;
  return Made;
}

void analyseRun(LoadedRun &Of, const binary::Settings &With,
                const Choices &How) {
  Of.Result = build(Of.Profile, Of.Binaries, With);
  const Run &Ran = Of.Result.Ran;
  if (Ran.Measured) {
    auto Found =
        roofline::findCalibration({Ran.Host, Ran.CpuName, Ran.CpuSignature});
    if (!Found)
      complain("warning: " + toString(Found.takeError()));
    else if (*Found)
      roofline::place(Of.Result, **Found);
  }
  // The command line goes before the run's config.
  const profile::RunRecord &Config = Of.Profile.Record;
  diagnose::Settings Rules;
  Rules.MostPaths =
      How.MostPaths.value_or(Config.MostPaths.value_or(Rules.MostPaths));
  if (!How.All)
    Rules.MostLeads = Config.AdvisedLoops.value_or(Rules.MostLeads);
  diagnose::run(Of.Result, Of.Text.emplace(Of.Result), Rules);
}

Expected<Study> loadBinary(const std::string &Path, const Choices &How) {
  Study Made;
  LoadedRun &Read = *Made.Runs.emplace_back(std::make_unique<LoadedRun>());
  profile::Module &Module = Read.Profile.Modules.emplace_back();
  SmallString<256> Absolute(Path);
  std::ignore = sys::fs::make_absolute(Absolute);
  Module.Path = Absolute.str();
  if (sys::fs::file_status Status; !sys::fs::status(Path, Status))
    Module.ModifiedNs =
        Status.getLastModificationTime().time_since_epoch().count();

  binary::Request Asked{binary::settingsFor(Read.Profile, How.Given)};
  Asked.Static = true;
  Expected<binary::Binary> Loaded = binary::load(Path, Module, Asked);
  std::string Why = Loaded ? Loaded->Problem : toString(Loaded.takeError());
  if (!Why.empty())
    return createStringError("cannot read " + Path + ": " + Why);
  Read.Binaries.push_back(std::move(*Loaded));
  analyseRun(Read, Asked, How);
  return Made;
}

void attachListings(LoadedRun &To, const Selection &Chosen, Format As) {
  ArrayRef<uint32_t> Loops = Chosen.Loops;
  for (uint32_t Index : Loops.take_front(Chosen.Described))
    To.Text->attach(To.Result.Loops[Index],
                    As == Format::Html ? ContextLines : 0);
  if (Chosen.InFull || As == Format::Html)
    for (uint32_t Index : Loops.take_front(MostListedLoops))
      attachAssembly(To.Result.Loops[Index], To.Binaries, *To.Text);
}

} // namespace loopreport::cli
