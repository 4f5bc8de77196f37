//===- Evidence.cpp - Instances, replays and the roofline -----------------===//

#include "tools/views/json/Objects.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace {

void writeInstances(JsonWriter &Out, const Instances &Instances) {
  Out.fields({{"entries", Instances.Entries},
              {"iterations", Instances.Iterations},
              {"exact", Instances.Exact},
              {"cycles_p10", known(Instances.Cycles[0])},
              {"cycles_median", known(Instances.Cycles[1])},
              {"cycles_p90", known(Instances.Cycles[2])},
              {"misaligned_pct", known(Instances.MisalignedPct)}});
  Out.attribute("strides_are_unit", Instances.StridesAreUnit);
  Out.objects("trip_counts", Instances.Ranges, [&](const TripRange &Range) {
    Out.fields({{"min", Range.Least},
                {"max", Range.Most},
                {"entries", Range.Entries},
                {"iterations", Range.Iterations},
                {"cycles", known(Range.Cycles)}});
  });
  Out.objects("streams", Instances.Streams, [&](const SeenStream &Stream) {
    Out.fields(fieldsOf(Stream.Where));
    Out.fields({{"bytes", uint64_t{Stream.Bytes}},
                {"stores", Stream.Stores},
                {"set_at_run_time", Stream.SetAtRunTime},
                {"alignment", uint64_t{Stream.Alignment}},
                {"aligned_pct", known(Stream.AlignedPct)}});
    Out.objects("steps", Stream.StepsPct, [&](const auto &Step) {
      Out.attribute("bytes", Step.first);
      Out.fields({{"pct", Step.second}});
    });
  });
}

} // namespace

void writeEvidence(JsonWriter &Out, const Loop &Loop) {
  Out.group("roofline", Loop.Roofline.has_value(),
            Loop.Roofline ? fieldsOf(Loop.Roofline) : Fields());
  Out.group("differential", Loop.Replayed != nullptr,
            Loop.Replayed ? fieldsOf(Loop.Replayed.get()) : Fields());
  if (Loop.Watched)
    Out.attributeObject("instances",
                        [&] { writeInstances(Out, *Loop.Watched); });
  else
    Out.attribute("instances", nullptr);
}

void writeRoofs(JsonWriter &Out, const Report &Report) {
  Out.fields({{"calibrated", Report.Calibrated.empty()
                                 ? Field::Value()
                                 : Field::Value(Report.Calibrated)}});
  Out.objects("roofs", Report.Rooflines, [&](const Roofs &Roofs) {
    Out.attribute("threads", Roofs.Threads);
    auto List = [&](StringRef Name, ArrayRef<Ceiling> All) {
      Out.attributeObject(Name, [&] {
        for (const Ceiling &Ceiling : All)
          Out.named(Ceiling.Name, Ceiling.Rate);
      });
    };
    List("peaks", Roofs.Peaks);
    List("bandwidths", Roofs.Levels);
  });
}

} // namespace loopreport::views
