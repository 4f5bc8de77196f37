//===- Tune.cpp - What tune found, as JSON --------------------------------===//

#include "tools/views/json/Objects.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::tune;

namespace loopreport::views {
namespace {

using Value = Field::Value;

Value unlessEmpty(StringRef Text) { return Text.empty() ? Value() : Text; }

Fields gainFields(const Speedup &Speedup, bool OfLoop = false) {
  return {{OfLoop ? "loop_speedup" : "speedup", known(Speedup.Ratio)},
          {OfLoop ? "loop_speedup_low" : "speedup_low", known(Speedup.Low)},
          {OfLoop ? "loop_speedup_high" : "speedup_high", known(Speedup.High)}};
}

Fields placeFields(const HotLoop *HotLoop) {
  Fields All =
      HotLoop ? fieldsOf(HotLoop->Where) : fieldsOf(report::Location());
  All.push_back({"id", HotLoop ? unlessEmpty(HotLoop->Id) : Value()});
  return All;
}

} // namespace

void withTrialFields(const Trial &Trial, const TuneResult &TuneResult,
                     function_ref<void(const Fields &)> Use) {
  const Change &Change = Trial.What;
  std::string Text = Change.text();
  std::string Flags = join(Change.Flags, " ");
  std::string Assumes = join(Change.Assumes, "; ");
  Fields All = {{"change", Text}};
  append_range(All, placeFields(Change.Loop ? &TuneResult.Loops[*Change.Loop]
                                            : nullptr));
  append_range(All, gainFields(Trial.Program));
  append_range(All, gainFields(Trial.OfLoop, /*OfLoop=*/true));
  All.insert(All.end(),
             {{"verdict", name(coarse(Trial.Verdict))},
              {"output_matches",
               Trial.OutputMatches ? Value(*Trial.OutputMatches) : Value()},
              {"recommended", Trial.Recommended},
              {"runs", uint64_t{Trial.Runs}},
              {"compiler", unlessEmpty(Change.Compiler)},
              {"flags", unlessEmpty(Flags)},
              {"assumes", unlessEmpty(Assumes)},
              {"note", unlessEmpty(Trial.Note)},
              {"finding", unlessEmpty(Change.Finding)},
              {"estimated_speedup", known(Change.Estimate)},
              {"estimated_loop_speedup", known(Change.LoopEstimate)},
              {"inconclusive", Trial.Verdict == Verdict::Inconclusive}});
  Use(All);
}

void writeTune(JsonWriter &Out, const TuneResult &TuneResult) {
  Out.fields({{"build", TuneResult.Build},
              {"command", commandLine(TuneResult.Command)},
              {"checked", TuneResult.Checked}});
  Out.strings("warnings", TuneResult.Warnings);
  Out.objects("trials", TuneResult.Trials, [&](const Trial &Trial) {
    withTrialFields(Trial, TuneResult,
                    [&](const Fields &All) { Out.fields(All); });
  });
  if (!TuneResult.Best)
    return Out.attribute("best", nullptr);
  const Recommendation &Best = *TuneResult.Best;
  Out.attributeObject("best", [&] {
    Out.fields({{"compiler", unlessEmpty(Best.Compiler)},
                {"flags", join(Best.Flags, " ")}});
    Out.fields(gainFields(Best.Program));
    Out.fields({{"before_s", Best.SecondsBefore},
                {"after_s", Best.SecondsAfter},
                {"runs", uint64_t{Best.Runs}}});
    Out.objects("loops", zip(TuneResult.Loops, Best.Loops),
                [&](const auto &Loop) {
                  Out.fields(placeFields(&std::get<0>(Loop)));
                  Out.fields(gainFields(std::get<1>(Loop)));
                });
  });
}

} // namespace loopreport::views
