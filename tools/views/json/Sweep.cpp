//===- Sweep.cpp - A sweep and its summary as JSON ------------------------===//

#include "tools/sweep/Stored.h"
#include "tools/views/json/Objects.h"
#include "tools/views/text/Influences.h"

using namespace llvm;

namespace loopreport::views {

void writeSweep(JsonWriter &Out, const sweep::Table &Table,
                const sweep::Summary &About) {
  sweep::writeTable(Out, Table);
  Out.attributeObject("summary", [&] {
    Out.fields({{"measure", About.Measure},
                {"verdict", text::sweepVerdict(About)},
                {"points_differ", About.PointsDiffer},
                {"noise_pct",
                 About.NoiseShare ? 100 * *About.NoiseShare : Field::Value()}});
    Out.objects("parameters", About.Influences,
                [&](const sweep::Influence &Influence) {
                  Out.fields({{"name", Influence.Parameter},
                              {"explains_pct", 100 * Influence.Share},
                              {"significant", Influence.Significant}});
                });
  });
}

} // namespace loopreport::views
