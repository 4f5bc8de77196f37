//===- Bench.cpp - A benchmark run as JSON --------------------------------===//

#include "tools/views/json/Objects.h"

#include "tools/support/Files.h"

using namespace llvm;
using namespace loopreport::bench;

namespace loopreport::views {
namespace {

/// An object with a member for each baseline.
void byBaseline(JsonWriter &Out, const Assessment &Of,
                function_ref<void(size_t)> Write) {
  Out.attributeObject("baselines", [&] {
    for (auto [Number, Each] : enumerate(Of.Baselines))
      Out.attributeObject(printable(Each.Name),
                          [&, Index = Number] { Write(Index); });
  });
}

Fields fieldsOf(const Mean &Of) {
  return {{"relative", known(Of.Relative)}, {"matched", uint64_t{Of.Matched}}};
}

} // namespace

Fields fieldsOf(const Row &Of) {
  return {{"status", StringRef(Of.IsGone            ? "missing"
                               : Of.failed()        ? "failed"
                               : Of.Own.SkipMessage ? "skipped"
                                                    : "ok")},
          {"median", known(Of.Median)},
          {"error_pct", known(Of.ErrorPct)}};
}

Fields fieldsOf(const Judgement &Of) {
  return {{"median", known(Of.Median)},
          {"relative", known(Of.Ratio)},
          {"verdict", gateWord(coarse(Of.Verdict))},
          {"new", Of.IsNew},
          {"p_value", known(Of.PValue)},
          {"limit_pct", known(Of.LeastChangePct)}};
}

void writeBench(JsonWriter &Out, const Assessment &Of) {
  writeOrigin(Out, Of.Now);
  Out.fields({{"exact", Of.IsExact},
              {"passed", !Of.failsGate() && Of.WhyBlind.empty()}});
  Out.strings("warnings", Of.Warnings);
  byBaseline(Out, Of, [&](size_t Number) {
    writeOrigin(Out, Of.Baselines[Number].Latest);
    Out.attribute("interleaved", Of.Baselines[Number].History.empty());
    Out.fields(fieldsOf(Of.Overall[Number]));
  });
  Out.objects("groups", Of.Groups, [&](const Group &Each) {
    Out.attribute("name", Each.Name.empty() ? nullptr : jsonText(Each.Name));
    byBaseline(Out, Of,
               [&](size_t Number) { Out.fields(fieldsOf(Each.By[Number])); });
  });
  Out.objects("benchmarks", Of.Rows, [&](const Row &Each) {
    writeResult(Out, Each.Own);
    Out.fields(fieldsOf(Each));
    byBaseline(Out, Of, [&](size_t Number) {
      Out.fields(fieldsOf(Each.By[Number]));
      Out.attribute("inconclusive", Each.By[Number].isInconclusive());
      Out.strings("causes", Each.By[Number].Causes);
    });
  });
}

} // namespace loopreport::views
