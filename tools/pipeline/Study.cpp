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
forEachMember(const Series &Series, StringRef Directory,
              function_ref<Error(size_t, const std::string &)> Load) {
  std::vector<std::string> Members = Series.members(Directory);
  std::vector<std::string> Gaps;
  for (auto [Number, Path] : enumerate(Members))
    if (Error Failure = Load(Number, Path))
      Gaps.push_back(toString(std::move(Failure)));
  if (Gaps.size() == Members.size())
    return createStringError(Gaps.front());
  for (std::string &Gap : Gaps)
    Gap.insert(0, "a run is left out: ");
  if (Series.Finished < Series.Planned)
    Gaps.push_back(formatv("only {0} of the {1} runs in {2} finished",
                           Series.Finished, Series.Planned, Directory));
  return Gaps;
}

Options sharingModules(Options Given) {
  if (!Given.Modules.Known)
    Given.Modules.Known = std::make_shared<binary::KnownModules>();
  return Given;
}

void addGaps(Report &To, ArrayRef<std::string> Gaps) {
  append_range(To.Gaps, Gaps);
  for (const std::string &Gap : Gaps)
    To.Checks.push_back({"series", false, Gap});
}

Expected<RunPointer> loadRepeats(const Series &Series, StringRef Directory,
                                 const Options &Options) {
  std::vector<std::string> Paths;
  std::vector<double> Walls;
  auto Gaps = forEachMember(
      Series, Directory, [&](size_t, const std::string &Path) -> Error {
        Expected<profile::Profile> Read = readProfile(Path, Options);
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
    Expected<RunPointer> Next = analyseProfile(Path, Options);
    if (!Next)
      return Next.takeError();
    All.add((*Next)->Result);
    if (Number == Wanted)
      Typical = std::move(*Next);
  }
  if (Paths.size() > 1)
    merge(Typical->Result, All.summarize(Typical->Result, Series));
  Typical->Result.Ran.Profile = Directory;
  addGaps(Typical->Result, *Gaps);
  return Typical;
}

Expected<RunPointer> loadRun(StringRef Path, const Options &Options) {
  Expected<std::optional<Series>> Several = profile::readSeries(Path);
  if (!Several)
    return Several.takeError();
  Expected<RunPointer> Run =
      *Several ? loadRepeats(**Several, Path, sharingModules(Options))
               : analyseProfile(Path, Options);
  if (Run)
    for (const std::string &Message : (*Run)->Result.Damage)
      complain("warning: " + Message);
  return Run;
}

Expected<Study> loadVariants(const Series &Series, StringRef Directory,
                             const Options &Options) {
  Study Study;
  const AnalysedRun *Numbered = nullptr;
  auto Gaps = forEachMember(
      Series, Directory, [&](size_t Number, const std::string &Path) -> Error {
        Expected<RunPointer> Run = loadRun(Path, Options);
        if (!Run)
          return Run.takeError();
        if (Number == Series.ReferenceNumber)
          Numbered = Run->get();
        Study.Runs.push_back(std::move(*Run));
        return Error::success();
      });
  if (!Gaps)
    return Gaps.takeError();
  if (!Numbered && Series.Against == profile::Reference::Numbered) {
    Numbered = Study.Runs.front().get();
    Gaps->push_back(
        "the scalability_reference is missing, so the first run stands in");
  }
  addGaps(Study.Runs.front()->Result, *Gaps);
  const AnalysedRun *Reference =
      Series.Against == profile::Reference::Numbered
          ? Numbered
          : Study.Runs[compare::pickReference(Study.inputs(), Series.Against)]
                .get();
  Study.Base = std::min<size_t>(Series.BasePlace, Study.Runs.size() - 1);
  std::rotate(Study.Runs.begin(), Study.Runs.begin() + 1,
              Study.Runs.begin() + Study.Base + 1);
  Study.Reference = std::ranges::find(Study.Runs, Reference, &RunPointer::get) -
                    Study.Runs.begin();
  return Study;
}

} // namespace

std::vector<compare::Input> Study::inputs() const {
  std::vector<compare::Input> All;
  All.reserve(Runs.size());
  for (const RunPointer &Run : Runs)
    All.push_back({&Run->Result, &*Run->Text});
  return All;
}

Expected<Study> loadStudy(StringRef Path, const Options &Options) {
  Expected<std::optional<Series>> Several = profile::readSeries(Path);
  if (!Several)
    return Several.takeError();
  if (*Several && (*Several)->OfVariants)
    return loadVariants(**Several, Path, sharingModules(Options));
  Study Study;
  if (Error Failure =
          loadRun(Path, Options).moveInto(Study.Runs.emplace_back()))
    return Failure;
  return Study;
}

Expected<Study> loadStudies(ArrayRef<std::string> Paths,
                            const Options &Options) {
  Study All;
  pipeline::Options Shared = sharingModules(Options);
  for (const std::string &Path : Paths) {
    Expected<Study> Read = loadStudy(Path, Shared);
    if (!Read)
      return Read.takeError();
    if (All.Runs.empty())
      All.Reference = Read->Reference;
    std::ranges::move(Read->Runs, std::back_inserter(All.Runs));
  }
  return All;
}

} // namespace loopreport::pipeline
