//===- Tune.cpp - What tune found, as JSON --------------------------------===//

#include "tools/views/json/Objects.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::tune;

namespace loopreport::views {
namespace {

using Value = Field::Value;

Value unlessEmpty(StringRef Text) { return Text.empty() ? Value() : Text; }

Fields gainFields(const Speedup &Of, bool OfLoop = false) {
  return {{OfLoop ? "loop_speedup" : "speedup", known(Of.Ratio)},
          {OfLoop ? "loop_speedup_low" : "speedup_low", known(Of.Low)},
          {OfLoop ? "loop_speedup_high" : "speedup_high", known(Of.High)}};
}

Fields placeFields(const HotLoop *Of) {
  Fields All = Of ? fieldsOf(Of->Where) : fieldsOf(report::Location());
  All.push_back({"id", Of ? unlessEmpty(Of->Id) : Value()});
  return All;
}

} // namespace

void withTrialFields(const Trial &Of, const TuneResult &In,
                     function_ref<void(const Fields &)> Use) {
  const Change &What = Of.What;
  std::string Text = What.text();
  std::string Flags = join(What.Flags, " ");
  std::string Assumes = join(What.Assumes, "; ");
  Fields All = {{"change", Text}};
  append_range(All, placeFields(What.Loop ? &In.Loops[*What.Loop] : nullptr));
  append_range(All, gainFields(Of.Program));
  append_range(All, gainFields(Of.OfLoop, /*OfLoop=*/true));
  All.insert(All.end(),
             {{"verdict", name(coarse(Of.Verdict))},
              {"output_matches",
               Of.OutputMatches ? Value(*Of.OutputMatches) : Value()},
              {"recommended", Of.Recommended},
              {"runs", uint64_t{Of.Runs}},
              {"compiler", unlessEmpty(What.Compiler)},
              {"flags", unlessEmpty(Flags)},
              {"assumes", unlessEmpty(Assumes)},
              {"note", unlessEmpty(Of.Note)},
              {"finding", unlessEmpty(What.Finding)},
              {"estimated_speedup", known(What.Estimate)},
              {"estimated_loop_speedup", known(What.LoopEstimate)},
              {"inconclusive", Of.Verdict == Verdict::Inconclusive}});
  Use(All);
}

void writeTune(JsonWriter &Out, const TuneResult &Of) {
  Out.fields({{"build", Of.Build},
              {"command", commandLine(Of.Command)},
              {"checked", Of.Checked}});
  Out.strings("warnings", Of.Warnings);
  Out.objects("trials", Of.Trials, [&](const Trial &Each) {
    withTrialFields(Each, Of, [&](const Fields &All) { Out.fields(All); });
  });
  if (!Of.Best)
    return Out.attribute("best", nullptr);
  const Recommendation &Best = *Of.Best;
  Out.attributeObject("best", [&] {
    Out.fields({{"compiler", unlessEmpty(Best.Compiler)},
                {"flags", join(Best.Flags, " ")}});
    Out.fields(gainFields(Best.Program));
    Out.fields({{"before_s", Best.SecondsBefore},
                {"after_s", Best.SecondsAfter},
                {"runs", uint64_t{Best.Runs}}});
    Out.objects("loops", zip(Of.Loops, Best.Loops), [&](const auto &Each) {
      Out.fields(placeFields(&std::get<0>(Each)));
      Out.fields(gainFields(std::get<1>(Each)));
    });
  });
}

} // namespace loopreport::views
