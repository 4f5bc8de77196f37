//===- Bench.cpp - A benchmark run as JSON --------------------------------===//

#include "tools/views/json/Objects.h"

#include "tools/support/Files.h"

using namespace llvm;
using namespace loopreport::bench;

namespace loopreport::views {
namespace {

/// An object with a member for each baseline.
void byBaseline(JsonWriter &Out, const Assessment &Assessment,
                function_ref<void(size_t)> Write) {
  Out.attributeObject("baselines", [&] {
    for (auto [Number, Baseline] : enumerate(Assessment.Baselines))
      Out.attributeObject(printable(Baseline.Name), [&] { Write(Number); });
  });
}

Fields fieldsOf(const Mean &Mean) {
  return {{"relative", Mean.Relative}, {"matched", Mean.Matched}};
}

} // namespace

Fields fieldsOf(const Row &Row) {
  return {{"status", Row.IsGone            ? "missing"
                     : Row.failed()        ? "failed"
                     : Row.Own.SkipMessage ? "skipped"
                                           : "ok"},
          {"median", Row.Median},
          {"error_pct", Row.ErrorPct}};
}

Fields fieldsOf(const Judgement &Judgement) {
  return {{"median", Judgement.Median},
          {"relative", Judgement.Ratio},
          {"verdict", gateWord(coarse(Judgement.Verdict))},
          {"new", Judgement.IsNew},
          {"p_value", Judgement.PValue},
          {"limit_pct", Judgement.LeastChangePct}};
}

void writeBench(JsonWriter &Out, const Assessment &Assessment) {
  writeOrigin(Out, Assessment.Now);
  Out.fields(
      {{"exact", Assessment.IsExact},
       {"passed", !Assessment.failsGate() && Assessment.WhyBlind.empty()}});
  Out.values("warnings", Assessment.Warnings);
  byBaseline(Out, Assessment, [&](size_t Number) {
    writeOrigin(Out, Assessment.Baselines[Number].Latest);
    Out.attribute("interleaved", Assessment.Baselines[Number].History.empty());
    Out.fields(fieldsOf(Assessment.Overall[Number]));
  });
  Out.objects("groups", Assessment.Groups, [&](const Group &Group) {
    Out.attribute("name", Group.Name.empty() ? nullptr : jsonText(Group.Name));
    byBaseline(Out, Assessment,
               [&](size_t Number) { Out.fields(fieldsOf(Group.By[Number])); });
  });
  Out.objects("benchmarks", Assessment.Rows, [&](const Row &Row) {
    writeResult(Out, Row.Own);
    Out.fields(fieldsOf(Row));
    byBaseline(Out, Assessment, [&](size_t Number) {
      Out.fields(fieldsOf(Row.By[Number]));
      Out.attribute("inconclusive", Row.By[Number].isInconclusive());
      Out.values("causes", Row.By[Number].Causes);
    });
  });
}

} // namespace loopreport::views
