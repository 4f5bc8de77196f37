//===- Comparison.cpp - A Comparison's object -----------------------------===//
//
// Each figure of a row is an array, with a value for each run.
//
//===----------------------------------------------------------------------===//

#include "tools/views/json/Objects.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace loopreport::compare;

namespace loopreport::views {
namespace {

void writeCells(JsonWriter &Out, const Row &Row, bool InFull,
                function_ref<void(size_t Run)> WriteOwn) {
  Out.list("runs", enumerate(Row.Cells), [&](const auto &Numbered) {
    if (InFull && Numbered.value().Index)
      Out.object([&] { WriteOwn(Numbered.index()); });
    else
      Out.value(Numbered.value().Index);
  });
  auto ByRun = to_vector(
      map_range(Row.Cells, [](const Cell &Cell) { return fieldsOf(Cell); }));
  for (auto [Column, Named] : enumerate(ByRun.front()))
    Out.list(Named.Name, ByRun,
             [&](const Fields &Fields) { Out.field(Fields[Column].Held); });
}

void writeContender(JsonWriter &Out, const Contender &Contender,
                    const DenseMap<uint32_t, uint64_t> &Places, bool InFull) {
  if (InFull) {
    writeRun(Out, *Contender.Report, Contender.Label);
    writeEnvironment(Out, Contender.Report->Ran);
    writeTotals(Out, *Contender.Report);
  } else {
    Out.fields({{"name", Contender.Label},
                {"build", Contender.Build},
                {"threads", Contender.Report->Ran.Threads}});
  }
  Out.fields(fieldsOf(Contender.Whole));
  Out.group("cpu_time", true, fieldsOf(Contender.Cpu));
  Out.group("busiest_thread", true,
            {{"wait_s", Contender.Waiting}, {"off_cpu_s", Contender.OffCpu}});
  Out.objects("causes", Contender.Causes, [&](const Cause &Cause) {
    auto Place = Cause.Row ? Places.find(*Cause.Row) : Places.end();
    Out.fields(
        {{"kind", name(Cause.Source)},
         {"loop", Place == Places.end() ? Field::Value() : Place->second},
         {"from_s", Cause.From},
         {"to_s", Cause.To},
         {"why", Cause.Why}});
  });
  Out.fields({{"unexplained_s", Contender.Unexplained}});
}

} // namespace

void writeComparison(JsonWriter &Out, const Comparison &Comparison,
                     const Selection &Chosen, bool InFull) {
  Out.fields({{"reference", Comparison.Reference},
              {"noise_pct", Comparison.NoisePct},
              {"repeated_noise_pct", Comparison.RepeatedNoisePct}});
  Out.values("warnings", Comparison.Warnings);
  DenseMap<uint32_t, uint64_t> Places;
  for (auto [Place, Index] : enumerate(Chosen.Loops))
    Places[Index] = Place;
  Out.objects("runs", Comparison.Runs, [&](const Contender &Contender) {
    writeContender(Out, Contender, Places, InFull);
  });

  Out.objects("loops", Chosen.Loops, [&](uint32_t Index) {
    const Row &Row = Comparison.Loops[Index];
    if (InFull) {
      const report::Loop &Named = *Comparison.loop(Row, Row.Namer);
      Out.fields(fieldsOf(Named.Where));
      Out.fields({{"function", Named.Function}});
    }
    writeCells(Out, Row, InFull, [&](size_t Run) {
      writeLoop(Out, *Comparison.loop(Row, Run), *Comparison.Runs[Run].Report);
    });
    Out.values("unchecked_findings", Row.Unchecked);
    Out.list("changes", Row.Cells, [&](const Cell &Own) {
      Out.array([&] {
        for (const Change &Change : Own.Changes)
          Out.object([&] {
            Out.fields({{"id", Change.Id}, {"message", Change.Message}});
          });
      });
    });
  });
  Out.objects("functions", Chosen.Functions, [&](uint32_t Index) {
    const Row &Row = Comparison.Functions[Index];
    Out.fields({{"name", Comparison.function(Row, Row.Namer)->Name}});
    writeCells(Out, Row, InFull, [&](size_t Run) {
      writeFunction(Out, *Comparison.function(Row, Run),
                    *Comparison.Runs[Run].Report);
    });
    Out.list("inlined_into", Row.Cells, [&](const Cell &Own) {
      Out.array([&] {
        for (StringRef Name : Own.InlinedInto)
          Out.field(Name);
      });
    });
  });
}

} // namespace loopreport::views
