//===- Viewing.cpp - Printing reports and comparisons ---------------------===//

#include "tools/cli/Viewing.h"

#include "passes/facts/Compatibility.h"
#include "tools/cli/Sharing.h"
#include "tools/support/Strings.h"

#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::cli {
namespace {

using enum Format::Content;

/// The command line goes before the run's config.
Query withConfig(const Choices &How, const pipeline::AnalysedRun &Run) {
  const profile::RunRecord &Config = Run.Profile.Record;
  Query Asked = How.Asked;
  // An editor would otherwise mark loops that take no time.
  if (How.As->Holds == Findings && Run.Result.Totals.Samples &&
      !How.Reading.All && !Asked.Top && !Asked.Loop && !Asked.MinCoveragePct)
    Asked.MinCoveragePct = 1;
  if (!How.Reading.All)
    Asked.Config = Config;
  if (Asked.MinCoveragePct)
    Asked.Config.LeastCoveragePct.reset();
  return Asked;
}

void mentionHidden(const Selection &Chosen) {
  if (Chosen.HiddenLoops || Chosen.HiddenFunctions)
    complain("the run's config leaves out " +
             counted(Chosen.HiddenLoops, "loop", "loops") + " and " +
             counted(Chosen.HiddenFunctions, "function", "functions") +
             "; --all shows them");
}

/// The variants of a config side by side, and then one of them.
Error printScaling(const pipeline::Study &Of, const Choices &How,
                   const Selection &Chosen) {
  const Report &Base = Of.Runs[Of.Base]->Result;
  compare::Comparison Scaling = compare::build(Of.inputs(), {Of.Reference, {}});
  Expected<compare::Selection> Rows = compare::select(Scaling, How.Asked);
  if (!Rows)
    return Rows.takeError();
  return How.write([&](raw_ostream &Out) {
    How.As->Scaling(Out, Base, Chosen, Scaling, *Rows);
  });
}

Error printReport(const po::variables_map &Values, Loader Load) {
  Expected<Choices> How = parseChoices(Values);
  if (!How)
    return How.takeError();
  Expected<pipeline::Study> Read = Load(operands(Values), *How);
  if (!Read)
    return Read.takeError();
  // The process is about to end, and freeing a large run takes a while.
  auto Leave = compat::atExit([&] {
    BuryPointer(std::make_unique<pipeline::Study>(std::move(*Read)));
  });
  bool Several = Read->Runs.size() > 1;
  if (Several && How->As->isPage())
    return viewComparison(*Read, *How, {});
  if (How->As->Shared)
    redact(*Read);

  pipeline::AnalysedRun &Run = *Read->Runs[Read->Base];
  for (const std::string &Each : Run.Result.Gaps)
    complain("warning: " + Each);
  Expected<Selection> Chosen = select(Run.Result, withConfig(*How, Run));
  if (!Chosen)
    return Chosen.takeError();
  if (How->As->Holds == Stacks) {
    if (!Run.Result.Totals.Samples)
      return createStringError(
          "there are no samples, and so no stacks to fold");
  } else {
    mentionHidden(*Chosen);
    attachListings(Run, *Chosen, How->As->isPage());
  }
  if (Several && How->As->Scaling)
    return printScaling(*Read, *How, *Chosen);
  return How->write(
      [&](raw_ostream &Out) { How->As->Report(Out, Run.Result, *Chosen); });
}

} // namespace

Error viewComparison(pipeline::Study &Of, const Choices &How, Figure NoisePct) {
  assert(How.As->Comparison && "the others are of one run");
  if (How.As->Shared)
    redact(Of);
  compare::Comparison Result =
      compare::build(Of.inputs(), {Of.Reference, NoisePct});
  Expected<compare::Selection> Chosen = compare::select(Result, How.Asked);
  if (!Chosen)
    return Chosen.takeError();
  if (How.As->isPage())
    for (auto [Number, Run] : enumerate(Of.Runs))
      attachListings(*Run, partOf(Result, *Chosen, Number), /*ForPage=*/true);
  // The text has them too, and a terminal would show them twice.
  if (!How.As->isText() || How.Path != "-" || !outs().is_displayed())
    for (const std::string &Each : Result.Warnings)
      complain("warning: " + Each);
  return How.write(
      [&](raw_ostream &Out) { How.As->Comparison(Out, Result, *Chosen); });
}

Error view(const Syntax &Command, Arguments Words, Loader Load) {
  po::options_description Options("Options", HelpColumns);
  auto Add = Options.add_options();
  Add("format", takes("FORMAT"),
      "text (the default), json, csv, markdown, html, folded for flame graphs, "
      "gcc for editors, or sarif for code scanning");
  Add("output,o", takes("FILE"),
      "write to FILE, whose extension sets the default format");
  Add("view", takes("VIEW"),
      "loops (the default), tree, functions, threads, ranks or roofline");
  Add("tree", "the same as --view tree");
  Add("functions", "the same as --view functions");
  Add("threads", "the same as --view threads");
  Add("ranks", "the same as --view ranks; any process counts as one");
  Add("roofline",
      "the same as --view roofline; it needs `loopreport calibrate`");
  Add("thread", takes("N"), "report on that thread alone");
  Add("rank", takes("N"), "report on that rank alone");
  Add("loop", takes("FILE:LINE"),
      "one loop in full, with its assembly; also takes an id");
  Add("sort", takes("KEY"),
      "time (the default: self time on the slowest thread), self, total, "
      "location, calls, entries, iterations, flops, bytes or gflops");
  Add("all", "also what the config of `loopreport run` leaves out");
  addSharedOptions(Options);
  return withOptions(Command, Options, Words,
                     [&](const po::variables_map &Values) {
                       return printReport(Values, Load);
                     });
}

} // namespace loopreport::cli
