//===- Runner.cpp - One run of the command --------------------------------===//

#include "tools/tune/Runner.h"

#include "tools/launch/Environment.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace loopreport::tune {

Expected<double> Runner::run(double MostSeconds, bool Sampled) {
  std::ignore = sys::fs::remove_directories(directory());
  launch::Job Once = {.Command = Asked.Command,
                      .Set = {{"LOOPREPORT_OUTPUT", directory()}},
                      .Log = Verifier.errors(),
                      .Output = Verifier.output(),
                      .MostSeconds = MostSeconds};
  if (Sampled)
    launch::preload(Asked.Library + "/libloopreport_rt.so", Once.Set);
  Verifier.prepare();
  return Ctx.Jobs.runChecked(Once);
}

pipeline::RunPointer Runner::profile(bool Diagnose) const {
  return expectedToStdOptional(
             pipeline::analyseProfile(directory(), {.Diagnose = Diagnose}))
      .value_or(nullptr);
}

std::vector<Figure> Runner::secondsIn(ArrayRef<HotLoop> Loops) const {
  std::vector<Figure> All(Loops.size());
  pipeline::RunPointer Read = Loops.empty() ? nullptr : profile();
  if (!Read || !Read->Result.Ran.Frequency)
    return All;
  // A loop that no sample fell in still took some time.
  double Least = 0.5 / Read->Result.Ran.Frequency;
  for (auto [Wanted, Seconds] : zip(Loops, All))
    for (const report::Loop &Loop : Read->Result.Loops) {
      const report::Location &Where = Loop.Where;
      bool IsIt = Where.Line && Where.Line == Wanted.Where.Line &&
                  Where.File == Wanted.Where.File &&
                  (!Where.Column || !Wanted.Where.Column ||
                   Where.Column == Wanted.Where.Column);
      // The time of code that was unrolled away is that of the loop around it.
      if (IsIt && Loop.Timing && Loop.Code &&
          (Wanted.PartlyUnrolled || !isPartlyUnrolled(Loop)))
        Seconds =
            std::max(Seconds.value_or(Least), Loop.Timing->MaxThreadTotal);
    }
  return All;
}

bool isPartlyUnrolled(const report::Loop &Loop) {
  return any_of(Loop.Versions, [](const report::Version &Version) {
    return Version.Kind == facts::VersionKind::Unrolled;
  });
}

} // namespace loopreport::tune
