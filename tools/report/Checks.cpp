//===- Checks.cpp - Whether the run can be trusted ------------------------===//
//
// The checks by id, in the order that they are shown.
//
//===----------------------------------------------------------------------===//

#include "tools/report/checks/Rules.h"

using namespace loopreport::report::checks;

namespace loopreport::report {
namespace {

enum class Needs : uint8_t { Run, Binary };

struct Entry {
  llvm::StringLiteral Id;
  Rule *Decide;
  Needs Input = Needs::Run;
};

constexpr Entry Rules[] = {{"complete", complete},
                           {"ranks", ranks},
                           {"one-build", oneBuild},
                           {"plugin", plugin, Needs::Binary},
                           {"counters", counts},
                           {"hardware-counters", hardwareCounters},
                           {"probes", probes},
                           {"samples", samples},
                           {"sample-timing", sampleTiming},
                           {"sample-spacing", sampleSpacing},
                           {"unsampled", unsampled},
                           {"stacks", stacks},
                           {"line-tables", lineTables},
                           {"debug-info", debugInfo, Needs::Binary},
                           {"optimization", optimization, Needs::Binary},
                           {"target-cpu", targetCpu},
                           {"time-in-loops", timeInLoops},
                           {"time-in-innermost", timeInInnermost},
                           {"hot-loop", hotLoop},
                           {"analysed-code", analysedCode},
                           {"libm", libm},
                           {"blas", blas},
                           {"waiting", waiting},
                           {"balance", balance},
                           {"idle-threads", idleThreads},
                           {"migration", migration}};

} // namespace

std::vector<Check> runChecks(const Report &Result, const Measurements &From) {
  std::vector<Check> Checks;
  bool HasRun = Result.Ran.Measured && !From.Profile.Processes.empty();
  for (const Entry &Entry : Rules) {
    if (Entry.Input == Needs::Run && !HasRun)
      continue;
    if (OptionalResult Found = Entry.Decide(Result, From))
      Checks.push_back({Entry.Id.str(), Found->Passed,
                        Found->Passed ? Found->Finding
                                      : Found->Finding + "; " + Found->Advice});
  }
  return Checks;
}

} // namespace loopreport::report
