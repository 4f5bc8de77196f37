//===- Calibrate.cpp - loopreport calibrate -------------------------------===//

#include "tools/cli/Choices.h"
#include "tools/roofline/Measure.h"
#include "tools/support/Strings.h"
#include "tools/views/Views.h"

using namespace llvm;

namespace loopreport::cli {
namespace {

constexpr Syntax CalibrateSyntax = {.Command = "calibrate",
                                    .Usage =
                                        R"(Usage: loopreport calibrate [OPTIONS]

Measures this machine's peak FLOP/s and the bandwidth of each memory level, in a few seconds, and
keeps them in $XDG_CACHE_HOME/loopreport or ~/.cache/loopreport. Reports of runs on this kind of
CPU then place each loop on a roofline. The roofs of several threads need an idle machine.
)",
                                    .Examples = R"(Examples:
  loopreport calibrate && loopreport --roofline
  srun --exclusive loopreport calibrate       a cluster's compute node
)"};

Error measure(const po::variables_map &Values) {
  Choices Choices;
  Choices.Path = Values.count("output") ? word(Values, "output") : "-";
  std::string Cache;
  if (Error Failure = joinErrors(
          joinErrors(formatFor(Values, Choices.Path).moveInto(Choices.As),
                     checkWritable(Choices.Path, "")),
          roofline::cacheFileFor(roofline::thisMachine()).moveInto(Cache)))
    return Failure;
  if (!Choices.As->Calibration)
    return createStringError("calibrate writes text or json");
  Expected<roofline::Measurement> Measured = roofline::calibrate();
  if (!Measured)
    return Measured.takeError();
  roofline::Calibration &Roofs = Measured->Roofs;
  if (!Measured->WhyPartial.empty()) {
    bool Kept = roofline::keepCachedRoofs(Roofs, roofline::onlineCpus());
    std::string Threads = counted(Roofs.Threads, "thread", "threads");
    complain("warning: " + Measured->WhyPartial +
             (Kept ? ", so the roofs of " + Threads +
                         " are kept from an earlier calibration"
                   : ", so the roofs of more than " + Threads +
                         " are unknown; calibrate again on the whole machine, "
                         "when it is idle"));
  }
  Error Unsaved = writeOutput(Cache, [&](raw_ostream &Out) {
    views::printCalibrationJson(Out, Roofs);
  });
  if (!Unsaved)
    complain("saved " + Cache);
  return joinErrors(std::move(Unsaved), Choices.write([&](raw_ostream &Out) {
    Choices.As->Calibration(Out, Roofs);
  }));
}

} // namespace

Error calibrate(Arguments Words) {
  po::options_description Options("Options", HelpColumns);
  addOutputOptions(Options, "text (the default) or json");
  return withOptions(CalibrateSyntax, Options, Words, measure);
}

} // namespace loopreport::cli
