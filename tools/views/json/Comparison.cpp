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

void writeCells(JsonWriter &Out, const Row &Of, bool InFull,
                function_ref<void(size_t Run)> WriteOwn) {
  Out.list("runs", enumerate(Of.Cells), [&](const auto &Each) {
    if (InFull && Each.value().Index)
      Out.object([&] { WriteOwn(Each.index()); });
    else
      Out.value(Each.value().Index);
  });
  std::vector<Fields> ByRun;
  ByRun.reserve(Of.Cells.size());
  for (const Cell &Each : Of.Cells)
    ByRun.push_back(fieldsOf(Each));
  for (auto [Column, Named] : enumerate(ByRun.front()))
    Out.list(Named.Name, ByRun,
             [&](const Fields &Each) { Out.field(Each[Column].Held); });
}

void writeContender(JsonWriter &Out, const Contender &Of,
                    const DenseMap<uint32_t, uint64_t> &Places, bool InFull) {
  if (InFull) {
    writeRun(Out, *Of.Of, Of.Label);
    writeEnvironment(Out, Of.Of->Ran);
    writeTotals(Out, *Of.Of);
  } else {
    Out.fields({{"name", Of.Label},
                {"build", Of.Build},
                {"threads", Of.Of->Ran.Threads}});
  }
  Out.fields(fieldsOf(Of.Whole));
  Out.group("cpu_time", true, fieldsOf(Of.Cpu));
  Out.group("busiest_thread", true,
            {{"wait_s", known(Of.Waiting)}, {"off_cpu_s", known(Of.OffCpu)}});
  Out.objects("causes", Of.Causes, [&](const Cause &Each) {
    auto Place = Each.Row ? Places.find(*Each.Row) : Places.end();
    Out.fields(
        {{"kind", name(Each.Source)},
         {"loop", Place == Places.end() ? Field::Value() : Place->second},
         {"from_s", Each.From},
         {"to_s", Each.To},
         {"why", Each.Why}});
  });
  Out.fields({{"unexplained_s", Of.Unexplained}});
}

} // namespace

void writeComparison(JsonWriter &Out, const Comparison &Of,
                     const Selection &Chosen, bool InFull) {
  Out.fields({{"reference", uint64_t{Of.Reference}},
              {"noise_pct", Of.NoisePct},
              {"repeated_noise_pct", Of.RepeatedNoisePct}});
  Out.strings("warnings", Of.Warnings);
  DenseMap<uint32_t, uint64_t> Places;
  for (auto [Place, Index] : enumerate(Chosen.Loops))
    Places[Index] = Place;
  Out.objects("runs", Of.Runs, [&](const Contender &Each) {
    writeContender(Out, Each, Places, InFull);
  });

  Out.objects("loops", Chosen.Loops, [&](uint32_t Index) {
    const Row &Each = Of.Loops[Index];
    if (InFull) {
      const report::Loop &Named = *Of.loop(Each, Each.Namer);
      Out.fields(fieldsOf(Named.Where));
      Out.fields({{"function", Named.Function}});
    }
    writeCells(Out, Each, InFull, [&](size_t Run) {
      writeLoop(Out, *Of.loop(Each, Run), *Of.Runs[Run].Of);
    });
    Out.list("changes", Each.Cells, [&](const Cell &Own) {
      Out.array([&] {
        for (const Change &Made : Own.Changes)
          Out.object([&] {
            Out.fields({{"id", Made.Id}, {"message", Made.Message}});
          });
      });
    });
  });
  Out.objects("functions", Chosen.Functions, [&](uint32_t Index) {
    const Row &Each = Of.Functions[Index];
    Out.fields({{"name", Of.function(Each, Each.Namer)->Name}});
    writeCells(Out, Each, InFull, [&](size_t Run) {
      writeFunction(Out, *Of.function(Each, Run), *Of.Runs[Run].Of);
    });
    Out.list("inlined_into", Each.Cells, [&](const Cell &Own) {
      Out.array([&] {
        for (StringRef Name : Own.InlinedInto)
          Out.field(Name);
      });
    });
  });
}

} // namespace loopreport::views
