//===- Evidence.cpp - Instances, replays and the roofline -----------------===//

#include "tools/views/json/Objects.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace {

void writeInstances(JsonWriter &Out, const Instances &Of) {
  Out.fields({{"entries", Of.Entries},
              {"iterations", Of.Iterations},
              {"exact", Of.Exact},
              {"cycles_p10", known(Of.Cycles[0])},
              {"cycles_median", known(Of.Cycles[1])},
              {"cycles_p90", known(Of.Cycles[2])},
              {"misaligned_pct", known(Of.MisalignedPct)}});
  Out.attribute("strides_are_unit", Of.StridesAreUnit);
  Out.objects("trip_counts", Of.Ranges, [&](const TripRange &Each) {
    Out.fields({{"min", Each.Least},
                {"max", Each.Most},
                {"entries", Each.Entries},
                {"iterations", Each.Iterations},
                {"cycles", known(Each.Cycles)}});
  });
  Out.objects("streams", Of.Streams, [&](const SeenStream &Each) {
    Out.fields(fieldsOf(Each.Where));
    Out.fields({{"bytes", uint64_t{Each.Bytes}},
                {"stores", Each.Stores},
                {"set_at_run_time", Each.SetAtRunTime},
                {"alignment", uint64_t{Each.Alignment}},
                {"aligned_pct", known(Each.AlignedPct)}});
    Out.objects("steps", Each.StepsPct, [&](const auto &Step) {
      Out.attribute("bytes", Step.first);
      Out.fields({{"pct", Step.second}});
    });
  });
}

} // namespace

void writeEvidence(JsonWriter &Out, const Loop &Of) {
  Out.group("roofline", Of.Roofline.has_value(),
            Of.Roofline ? fieldsOf(Of.Roofline) : Fields());
  Out.group("differential", Of.Replayed != nullptr,
            Of.Replayed ? fieldsOf(Of.Replayed.get()) : Fields());
  if (Of.Watched)
    Out.attributeObject("instances", [&] { writeInstances(Out, *Of.Watched); });
  else
    Out.attribute("instances", nullptr);
}

void writeRoofs(JsonWriter &Out, const Report &Of) {
  Out.fields(
      {{"calibrated",
        Of.Calibrated.empty() ? Field::Value() : Field::Value(Of.Calibrated)}});
  Out.objects("roofs", Of.Rooflines, [&](const Roofs &Each) {
    Out.attribute("threads", Each.Threads);
    auto List = [&](StringRef Name, ArrayRef<Ceiling> All) {
      Out.attributeObject(Name, [&] {
        for (const Ceiling &One : All)
          Out.named(One.Name, One.Rate);
      });
    };
    List("peaks", Each.Peaks);
    List("bandwidths", Each.Levels);
  });
}

} // namespace loopreport::views
