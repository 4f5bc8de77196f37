//===- Tune.cpp - What tune found, as JSON --------------------------------===//

#include "tools/views/json/Objects.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::tune;

namespace loopreport::views {
namespace {

Fields gainFields(const Speedup &Speedup, bool OfLoop = false) {
  return {{OfLoop ? "loop_speedup" : "speedup", Speedup.Ratio},
          {OfLoop ? "loop_speedup_low" : "speedup_low", Speedup.Low},
          {OfLoop ? "loop_speedup_high" : "speedup_high", Speedup.High}};
}

Fields placeFields(const HotLoop &HotLoop) {
  return concatenate(
      {fieldsOf(HotLoop.Where), {{"id", unlessEmpty(HotLoop.Id)}}});
}

} // namespace

Fields fieldsOf(const Trial &Trial, const TuneResult &TuneResult) {
  const Change &Change = Trial.What;
  return concatenate(
      {{{"change", Change.text()}},
       placeFields(Change.Loop ? TuneResult.Loops[*Change.Loop] : HotLoop()),
       gainFields(Trial.Program),
       gainFields(Trial.OfLoop, /*OfLoop=*/true),
       {{"verdict", name(coarse(Trial.Verdict))},
        {"output_matches", Trial.OutputMatches},
        {"recommended", Trial.Recommended},
        {"runs", Trial.Runs},
        {"compiler", unlessEmpty(Change.Compiler)},
        {"flags", unlessEmpty(join(Change.Flags, " "))},
        {"assumes", unlessEmpty(join(Change.Assumes, "; "))},
        {"note", unlessEmpty(Trial.Note)},
        {"finding", unlessEmpty(Change.Finding)},
        {"estimated_speedup", Change.Estimate},
        {"estimated_loop_speedup", Change.LoopEstimate},
        {"inconclusive", Trial.Verdict == Verdict::Inconclusive},
        {"kind", name(Change.Kind)},
        {"safety",
         unlessEmpty(Change.Safety ? name(*Change.Safety).str() : "")}}});
}

void writeTune(JsonWriter &Out, const TuneResult &TuneResult) {
  Out.fields({{"build", TuneResult.Build},
              {"command", commandLine(TuneResult.Command)},
              {"checked", TuneResult.Checked}});
  Out.values("warnings", TuneResult.Warnings);
  Out.objects("trials", TuneResult.Trials, [&](const Trial &Trial) {
    Out.fields(fieldsOf(Trial, TuneResult));
    Out.fields({{"diff", unlessEmpty(Trial.What.Diff)}});
    Out.objects("loop_changes", Trial.LoopChanges, [&](const LoopChange &Loop) {
      Out.fields(fieldsOf(Loop.Where));
      Out.fields({{"function", Loop.Function},
                  {"before_s", Loop.SecondsBefore},
                  {"after_s", Loop.SecondsAfter},
                  {"why", unlessEmpty(Loop.Why)}});
    });
  });
  Out.objects(
      "not_rewritten", TuneResult.Unrewritten, [&](const NotRewritten &Nest) {
        Out.fields(fieldsOf(Nest.Where));
        Out.fields({{"function", Nest.Function}, {"reason", Nest.Reason}});
      });
  Out.objectIf("best", TuneResult.Best.has_value(), [&] {
    const Recommendation &Best = *TuneResult.Best;
    Out.fields({{"compiler", unlessEmpty(Best.Compiler)},
                {"flags", join(Best.Flags, " ")}});
    Out.fields(gainFields(Best.Program));
    Out.fields({{"before_s", Best.SecondsBefore},
                {"after_s", Best.SecondsAfter},
                {"runs", Best.Runs}});
    auto Loops = zip(TuneResult.Loops, Best.Loops);
    auto IsShown = [](const auto &Loop) {
      return !std::get<0>(Loop).isNest() || std::get<1>(Loop).Ratio;
    };
    Out.objects("loops", make_filter_range(Loops, IsShown),
                [&](const auto &Loop) {
                  Out.fields(placeFields(std::get<0>(Loop)));
                  Out.fields(gainFields(std::get<1>(Loop)));
                });
  });
}

} // namespace loopreport::views
