//===- Runner.h - One run of the command ------------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_RUNNER_H
#define LOOPREPORT_TOOLS_TUNE_RUNNER_H

#include "tools/report/Source.h"
#include "tools/tune/OutputVerifier.h"

namespace loopreport::tune {

struct Profiled {
  /// The paths of all that it loaded.
  Words Modules;
  report::Report Result;
};

class Runner {
public:
  Runner(const Request &Asked, Context &Ctx, OutputVerifier &Verifier)
      : Asked(Asked), Ctx(Ctx), Verifier(Verifier) {}

  /// Runs the build that is in place. A failure names its cause.
  launch::JobResult run(double MostSeconds, bool Sampled = true);

  /// Of that run; null if it left none.
  std::unique_ptr<Profiled> profile() const;
  /// Each loop's time in it, with what it holds and calls. Absent where the
  /// build has no such loop.
  std::vector<Figure> secondsIn(llvm::ArrayRef<HotLoop> Loops) const;

private:
  std::string directory() const { return Ctx.Folder + "/profile"; }

  const Request &Asked;
  Context &Ctx;
  OutputVerifier &Verifier;
};

bool isPartlyUnrolled(const report::Loop &Of);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_RUNNER_H
