//===- Compare.cpp - loopreport compare -----------------------------------===//

#include "tools/cli/Viewing.h"

#include "llvm/Support/BuryPointer.h"

using namespace llvm;

namespace loopreport::cli {
namespace {

constexpr Syntax CompareSyntax = {
    .Command = "compare",
    .Usage = R"(Usage: loopreport compare PROFILE PROFILE... [OPTIONS]

Shows which loops explain the difference between runs, and what changed in each. The first is the
reference. One PROFILE is enough if a config's multiruns_params made it.
)",
    .Examples = R"(Examples:
  loopreport run -o gcc -- ./app-gcc && loopreport run -o clang -- ./app-clang
  loopreport compare gcc clang                    the answer, then the hot loops
  loopreport compare gcc clang --functions        the same by function
  loopreport compare gcc clang -o compare.html    one page to browse or to mail
  loopreport run --repeat 5 -o gcc5 -- ./app-gcc  repeats tell smaller differences
)",
    .MostOperands = SIZE_MAX};

Error compareProfiles(const po::variables_map &Values) {
  Expected<Choices> Choices = parseChoices(Values);
  if (!Choices)
    return Choices.takeError();
  if (Error Failure = refuseReportOnly(*Choices->As))
    return Failure;
  report::Figure NoisePct;
  if (Error Failure = parsePercentage(Values, "noise", NoisePct))
    return Failure;

  Expected<pipeline::Study> All =
      pipeline::loadStudies(operands(Values), Choices->Reading);
  if (!All)
    return All.takeError();
  if (All->Runs.size() < 2)
    return createStringError("name two or more profiles, the reference first; "
                             "see `loopreport compare --help`");
  Error Failure = viewComparison(*All, *Choices, NoisePct);
  BuryPointer(std::make_unique<pipeline::Study>(std::move(*All)));
  return Failure;
}

} // namespace

Error compareRuns(Arguments Words) {
  po::options_description Options("Options", HelpColumns);
  addOutputOptions(Options, "text (the default), json, csv, markdown or html");
  auto Add = Options.add_options();
  Add("functions", "compare functions, not loops");
  Add("loop", takes("FILE:LINE"),
      "one loop, with its exact counts; also takes an id");
  Add("noise", takes("PCT"),
      "how much a program's time differs from itself; by default 20 for single "
      "runs, and 5 beyond the spread of repeated ones");
  addSharedOptions(Options);
  return withOptions(CompareSyntax, Options, Words, compareProfiles);
}

} // namespace loopreport::cli
