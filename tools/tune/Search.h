//===- Search.h - From a build command to measured advice -------*- C++ -*-===//
//
// The entry to `loopreport tune`. Given a build command and a command to run,
// it finds rewritten nests, loop pragmas and flags that make the program faster
// without changing its output. It modifies no source: compilers read an edit
// through an overlay, and our plugin applies a pragma that a flag names.
//
// The search has these stages, and shares the user's time budget among them:
//
//   1. Set up. Build and run the untouched program, and keep its output as the
//      reference. Profile it, and turn the report's findings into a list of
//      changes. A change is a set of flags, a compiler, one loop's pragma, a
//      rewrite of one nest, or the user's own diff.
//   2. Screen. Build each change alone, and skip those whose machine code is
//      that of an earlier build. Run the rest in 1 to 5 rounds, dropping those
//      that are slow, fail or give a wrong output. The best change of each
//      Change::Group is its *leader*.
//   3. Confirm. Measure the promising leaders again, with new runs, since the
//      times that chose them were partly luck. One that is significantly
//      faster, after a Bonferroni correction, is a *winner*. Time that is left
//      goes to the changes that did not fit, and then, if there is no winner,
//      to the inconclusive ones.
//   4. Combine. Measure up to four finalists (Ranking::combinations) with new
//      runs: with the sampler for the loops' times, and then without it for
//      the wall time. Recommend the best, if it still shows a gain.
//
// The parts are:
//
//   Request.h          the user's options
//   Plan.h             which changes to try
//     Rewrites.h         rewrites and places for pragmas, from the rewriter
//   UserPatch.h        the user's own diff as a change
//   Edits.h            replacements in source files, and how they move loops
//   Experiment.h       builds a variant, checks its output and times it, using:
//     VariantBuilder.h   the build command, and copies of what it makes
//     Overlay.h          edited sources for compilers, and the compile cache
//     LoopTimes.h        the times of loops and nests in a run's profile
//     OutputVerifier.h   the comparison with the reference output
//     Journal.h          the lock, and recovery after a killed tune
//   Ranking.h          verdicts, and which candidates go on to the next stage
//   Trial.h            the result, which views print
//   Patch.h            the recommended pragmas and edits as a diff
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_TUNE_SEARCH_H
#define LOOPREPORT_TOOLS_TUNE_SEARCH_H

#include "tools/tune/Request.h"

namespace loopreport::tune {

/// Leaves the untouched build in place, even if it fails.
llvm::Expected<TuneResult> search(const Request &Request, Context &Ctx);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_SEARCH_H
