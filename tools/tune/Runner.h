//===- Runner.h - One run of the command ------------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_RUNNER_H
#define LOOPREPORT_TOOLS_TUNE_RUNNER_H

#include "tools/pipeline/Pipeline.h"
#include "tools/tune/OutputVerifier.h"

namespace loopreport::tune {

class Runner {
public:
  Runner(const Request &Asked, Context &Ctx, OutputVerifier &Verifier)
      : Asked(Asked), Ctx(Ctx), Verifier(Verifier) {}

  /// Runs the installed build, and returns its wall time. It is an error if the
  /// run fails or outlasts MostSeconds. If Sampled, the runtime is preloaded
  /// and writes a profile.
  llvm::Expected<double> run(double MostSeconds, bool Sampled = true);

  /// The profile of the last run; null if it left none. Diagnose adds findings.
  pipeline::RunPointer profile(bool Diagnose = false) const;
  /// Each loop's time in the last run, in its busiest thread, with its inner
  /// loops and callees. A time is absent if the build has no such loop, or if
  /// it has fully unrolled a copy of the loop and the untouched build had not.
  std::vector<Figure> secondsIn(llvm::ArrayRef<HotLoop> Loops) const;

private:
  std::string directory() const { return Ctx.Folder + "/profile"; }

  const Request &Asked;
  Context &Ctx;
  OutputVerifier &Verifier;
};

/// Whether some copy of the loop is fully unrolled. The time of that copy goes
/// to the loop around it.
bool isPartlyUnrolled(const report::Loop &Loop);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_RUNNER_H
