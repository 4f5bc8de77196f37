//===- Runner.cpp - One run of the command --------------------------------===//

#include "tools/tune/Runner.h"

#include "tools/launch/Environment.h"
#include "tools/report/Build.h"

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

std::unique_ptr<Profiled> Runner::profile() const {
  std::optional<profile::Profile> Read =
      expectedToStdOptional(profile::read(directory()));
  if (!Read)
    return nullptr;
  auto Made = std::make_unique<Profiled>();
  for (const profile::Module &Each : Read->Modules)
    Made->Modules.push_back(Each.Path);
  binary::Settings With = binary::settingsFor(*Read, {});
  Made->Result = report::build(*Read, binary::loadModules(*Read, With), With);
  return Made;
}

std::vector<Figure> Runner::secondsIn(ArrayRef<HotLoop> Loops) const {
  std::vector<Figure> All(Loops.size());
  std::unique_ptr<Profiled> Read = Loops.empty() ? nullptr : profile();
  if (!Read || !Read->Result.Ran.Frequency)
    return All;
  // A loop that no sample fell in still took some time.
  double Least = 0.5 / Read->Result.Ran.Frequency;
  for (auto [Wanted, Seconds] : zip(Loops, All))
    for (const report::Loop &Each : Read->Result.Loops) {
      const report::Location &Where = Each.Where;
      bool IsIt = Where.Line && Where.Line == Wanted.Where.Line &&
                  Where.File == Wanted.Where.File &&
                  (!Where.Column || !Wanted.Where.Column ||
                   Where.Column == Wanted.Where.Column);
      // The time of code that was unrolled away is that of the loop around it.
      if (IsIt && Each.Timing && Each.Code &&
          (Wanted.PartlyUnrolled || !isPartlyUnrolled(Each)))
        Seconds =
            std::max(Seconds.value_or(Least), Each.Timing->MaxThreadTotal);
    }
  return All;
}

bool isPartlyUnrolled(const report::Loop &Of) {
  return any_of(Of.Versions, [](const report::Version &Each) {
    return Each.Kind == facts::VersionKind::Unrolled;
  });
}

} // namespace loopreport::tune
