//===- Study.cpp - The runs of a series, analysed -------------------------===//
//
// A member of a series that cannot be read is left out; the report says so.
//
//===----------------------------------------------------------------------===//

#include "tools/pipeline/Study.h"

#include "tools/pipeline/Merge.h"
#include "tools/report/Threads.h"
#include "tools/support/Strings.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::pipeline {
namespace {

using profile::Series;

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
                                 const Options &With) {
  std::vector<std::string> Paths;
  std::vector<double> Walls;
  auto Gaps = forEachMember(
      Of, Directory, [&](size_t, const std::string &Path) -> Error {
        Expected<profile::Profile> Read = readProfile(Path, With);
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
    Expected<RunPointer> Next = analyseProfile(Path, With);
    if (!Next)
      return Next.takeError();
    All.add((*Next)->Result);
    if (Number == Wanted)
      Typical = std::move(*Next);
  }
  if (Paths.size() > 1)
    merge(Typical->Result, All.summarize(Typical->Result, Of));
  Typical->Result.Ran.Profile = Directory;
  addGaps(Typical->Result, *Gaps);
  return Typical;
}

Expected<RunPointer> loadRun(StringRef Path, const Options &With) {
  Expected<std::optional<Series>> Several = profile::readSeries(Path);
  if (!Several)
    return Several.takeError();
  Expected<RunPointer> Run = *Several ? loadRepeats(**Several, Path, With)
                                      : analyseProfile(Path, With);
  if (Run)
    for (const std::string &Message : (*Run)->Result.Damage)
      complain("warning: " + Message);
  return Run;
}

Expected<Study> loadVariants(const Series &Of, StringRef Directory,
                             const Options &With) {
  Study Made;
  const AnalysedRun *Numbered = nullptr;
  auto Gaps = forEachMember(
      Of, Directory, [&](size_t Number, const std::string &Path) -> Error {
        Expected<RunPointer> Run = loadRun(Path, With);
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
  const AnalysedRun *Reference =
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

Expected<Study> loadStudy(StringRef Path, const Options &With) {
  Expected<std::optional<Series>> Several = profile::readSeries(Path);
  if (!Several)
    return Several.takeError();
  if (*Several && (*Several)->OfVariants)
    return loadVariants(**Several, Path, With);
  Study Made;
  if (Error Failure = loadRun(Path, With).moveInto(Made.Runs.emplace_back()))
    return Failure;
  return Made;
}

Expected<Study> loadStudies(ArrayRef<std::string> Paths, const Options &With) {
  Study All;
  for (const std::string &Path : Paths) {
    Expected<Study> Read = loadStudy(Path, With);
    if (!Read)
      return Read.takeError();
    if (All.Runs.empty())
      All.Reference = Read->Reference;
    std::ranges::move(Read->Runs, std::back_inserter(All.Runs));
  }
  return All;
}

} // namespace loopreport::pipeline
