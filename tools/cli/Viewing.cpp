//===- Viewing.cpp - Printing reports and comparisons ---------------------===//

#include "tools/cli/Viewing.h"

#include "passes/facts/Compatibility.h"
#include "tools/cli/Sharing.h"
#include "tools/compare/IdleLoops.h"
#include "tools/support/Strings.h"

#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::cli {
namespace {

using enum Format::Content;

/// The command line goes before the run's config.
Query withConfig(const Choices &Choices, const pipeline::AnalysedRun &Run) {
  const profile::RunRecord &Config = Run.Profile.Record;
  Query Query = Choices.Asked;
  // An editor would otherwise mark loops that take no time.
  if (Choices.As->Holds == Findings && Run.Result.Totals.Samples &&
      !Choices.Reading.All && !Query.Top && !Query.Loop &&
      !Query.MinCoveragePct)
    Query.MinCoveragePct = 1;
  if (!Choices.Reading.All)
    Query.Config = Config;
  if (Query.MinCoveragePct)
    Query.Config.LeastCoveragePct.reset();
  return Query;
}

void mentionHidden(const Selection &Chosen) {
  if (Chosen.HiddenLoops || Chosen.HiddenFunctions)
    complain("the run's config leaves out " +
             counted(Chosen.HiddenLoops, "loop", "loops") + " and " +
             counted(Chosen.HiddenFunctions, "function", "functions") +
             "; --all shows them");
}

/// The variants of a config side by side, and then one of them.
Error printScaling(const pipeline::Study &Study, const Choices &Choices,
                   const Selection &Chosen) {
  const Report &Base = Study.Runs[Study.Base]->Result;
  compare::Comparison Scaling =
      compare::build(Study.inputs(), {Study.Reference, {}});
  Expected<compare::Selection> Rows = compare::select(Scaling, Choices.Asked);
  if (!Rows)
    return Rows.takeError();
  return Choices.write([&](raw_ostream &Out) {
    Choices.As->Scaling(Out, Base, Chosen, Scaling, *Rows);
  });
}

Error printReport(const po::variables_map &Values, Loader Load) {
  Expected<Choices> Choices = parseChoices(Values);
  if (!Choices)
    return Choices.takeError();
  Expected<pipeline::Study> Read = Load(operands(Values), *Choices);
  if (!Read)
    return Read.takeError();
  // The process is about to end, and freeing a large run takes a while.
  auto Leave = compat::atExit([&] {
    BuryPointer(std::make_unique<pipeline::Study>(std::move(*Read)));
  });
  bool Several = Read->Runs.size() > 1;
  if (Several && Choices->As->isPage())
    return viewComparison(*Read, *Choices, {});
  if (Choices->As->Shared)
    redact(*Read);

  pipeline::AnalysedRun &Run = *Read->Runs[Read->Base];
  for (const std::string &Gap : Run.Result.Gaps)
    complain("warning: " + Gap);
  Expected<Selection> Chosen = select(Run.Result, withConfig(*Choices, Run));
  if (!Chosen)
    return Chosen.takeError();
  if (Choices->As->Holds == Stacks) {
    if (!Run.Result.Totals.Samples)
      return createStringError("there are no samples, and so no stacks");
    if (Choices->As->IsBinary && Choices->Path == "-" && outs().is_displayed())
      return createStringError(
          "that format is not text; write it to a file with -o");
  } else {
    mentionHidden(*Chosen);
    attachListings(Run, *Chosen, Choices->As->isPage());
  }
  if (Several && Choices->As->Scaling)
    return printScaling(*Read, *Choices, *Chosen);
  return Choices->write(
      [&](raw_ostream &Out) { Choices->As->Report(Out, Run.Result, *Chosen); });
}

} // namespace

Error viewComparison(pipeline::Study &Study, const Choices &Choices,
                     Figure NoisePct) {
  assert(Choices.As->Comparison && "the others are of one run");
  if (Choices.As->Shared)
    redact(Study);
  compare::Comparison Result =
      compare::build(Study.inputs(), {Study.Reference, NoisePct});
  Expected<compare::Selection> Chosen = compare::select(Result, Choices.Asked);
  if (!Chosen)
    return Chosen.takeError();
  if (Choices.As->isPage()) {
    compare::limitIdleLoops(Result, *Chosen);
    for (auto [Number, Run] : enumerate(Study.Runs))
      attachListings(*Run, partOf(Result, *Chosen, Number), /*ForPage=*/true);
  }
  // The text has them too, and a terminal would show them twice.
  if (!Choices.As->isText() || Choices.Path != "-" || !outs().is_displayed())
    for (const std::string &Warning : Result.Warnings)
      complain("warning: " + Warning);
  return Choices.write(
      [&](raw_ostream &Out) { Choices.As->Comparison(Out, Result, *Chosen); });
}

Error view(const Syntax &Command, Arguments Words, Loader Load) {
  po::options_description Options("Options", HelpColumns);
  addOutputOptions(Options, "text (the default), json, csv, markdown, html, "
                            "folded for flame graphs, pprof, "
                            "gcc for editors, or sarif for code scanning");
  auto Add = Options.add_options();
  Add("view", takes("VIEW"),
      "loops (the default), tree, functions, callers, threads, ranks or "
      "roofline");
  Add("tree", "the same as --view tree");
  Add("functions", "the same as --view functions");
  Add("callers", "the same as --view callers");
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
