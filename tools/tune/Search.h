//===- Search.h - From a build command to measured advice -------*- C++ -*-===//
//
// The entry to `loopreport tune`. Given a build command and a command to run,
// it finds flags and loop pragmas that make the program faster without changing
// its output. It edits no source: our plugin applies a pragma that a flag
// names.
//
// The search has these stages, and shares the user's time budget among them:
//
//   1. Set up. Build and run the untouched program, and keep its output as the
//      reference. Profile it, and turn the findings into a list of changes.
//   2. Screen. Build each change alone, and run all in 2 to 5 rounds. Drop
//   those
//      that are slow, fail or give a wrong output.
//   3. Confirm. Measure the best change of each group again, with new runs,
//      since the times that chose it were partly luck. One that is
//      significantly faster is a winner.
//   4. Combine. Build the winners together, measure that against the best
//      single winner, and recommend the better of them.
//
// The parts are:
//
//   Request.h          the user's options
//   Plan.h             which changes to try
//   Experiment.h       builds a variant, checks its output and times it, using:
//     VariantBuilder.h   the build command, and copies of what it makes
//     Runner.h           one run of the command
//     OutputVerifier.h   the comparison with the reference output
//     Journal.h          the lock, and recovery after a killed tune
//   Ranking.h          verdicts, and which candidates go on to the next stage
//   Trial.h            the result, which views print
//   Patch.h            the recommended pragmas as a diff
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_TUNE_SEARCH_H
#define LOOPREPORT_TOOLS_TUNE_SEARCH_H

#include "tools/tune/Request.h"

namespace loopreport::tune {

/// Leaves the untouched build in place, even if it fails.
llvm::Expected<TuneResult> search(const Request &Asked, Context &Ctx);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_SEARCH_H
