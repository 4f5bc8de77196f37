//===- Evidence.cpp - Instances, replays and the roofline -----------------===//

#include "tools/views/json/Objects.h"

#include "tools/views/Metrics.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace {

void writeInstances(JsonWriter &Out, const Instances &Instances) {
  Out.fields({{"entries", Instances.Entries},
              {"iterations", Instances.Iterations},
              {"exact", Instances.Exact},
              {"cycles_p10", Instances.Cycles[0]},
              {"cycles_median", Instances.Cycles[1]},
              {"cycles_p90", Instances.Cycles[2]},
              {"misaligned_pct", Instances.MisalignedPct},
              {"strides_are_unit", Instances.StridesAreUnit}});
  Out.objects("trip_counts", Instances.Ranges, [&](const TripRange &Range) {
    Out.fields({{"min", Range.Least},
                {"max", Range.Most},
                {"entries", Range.Entries},
                {"iterations", Range.Iterations},
                {"cycles", Range.Cycles}});
  });
  Out.objects("streams", Instances.Streams, [&](const SeenStream &Stream) {
    Out.fields(fieldsOf(Stream.Where));
    Out.fields({{"bytes", Stream.Bytes},
                {"stores", Stream.Stores},
                {"set_at_run_time", Stream.SetAtRunTime},
                {"alignment", Stream.Alignment},
                {"aligned_pct", Stream.AlignedPct}});
    Out.objects("steps", Stream.StepsPct, [&](const auto &Step) {
      Out.attribute("bytes", Step.first);
      Out.fields({{"pct", Step.second}});
    });
  });
}

void writeArray(JsonWriter &Out, const TracedArray &Array, const Loop &Loop) {
  const Traffic &Totals = Array.Totals;
  std::optional<unsigned> Level = Totals.level();
  Out.fields(
      {{"name", unlessEmpty(Array.Name)},
       {"file", unlessEmpty(Array.Where.File)},
       {"line", unlessZero(Array.Where.Line)},
       {"stores", (Totals.Flags & format::TracedAccess::Stores) != 0},
       {"footprint_bytes", static_cast<uint64_t>(Totals.FootprintBytes)},
       {"footprint_is_partial", Totals.FootprintIsPartial},
       {"level", unlessEmpty(Level ? StringRef(LevelNames[*Level]) : "")},
       {"bytes_per_s", Loop.tracedRate(Totals.servedBytes())},
       {"line_use_pct", Totals.lineUsePct()}});
}

} // namespace

void writeEvidence(JsonWriter &Out, const Loop &Loop) {
  Out.objects("memory", Loop.Memory,
              [&](const TracedArray &Array) { writeArray(Out, Array, Loop); });
  Out.objectIf("estimated", Loop.Estimated.has_value(), [&] {
    Out.fields({{"iterations", Loop.Estimated->Iterations},
                {"flops", Loop.Estimated->Flops},
                {"gflops", Loop.Estimated->GFlops}});
  });
  Out.objectIf("roofline", Loop.Roofline.has_value(), [&] {
    Out.fields(metricFields(Loop.Roofline, {MetricGroup::Roofline}));
  });
  Out.objectIf("differential", Loop.Replayed != nullptr,
               [&] { Out.fields(fieldsOf(Loop.Replayed.get())); });
  Out.objectIf("instances", Loop.Watched != nullptr,
               [&] { writeInstances(Out, *Loop.Watched); });
}

void writeRoofs(JsonWriter &Out, const Report &Report) {
  Out.fields({{"calibrated", unlessEmpty(Report.Calibrated)}});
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
