//===- Json.cpp - The report for scripts ----------------------------------===//
//
//   {"version": 1, "run": {...}, "summary": {...}, "checks": [...],
//    "loops": [...], "functions": [...], "tree": [...]}
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/Fields.h"
#include "tools/views/Views.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace {

constexpr int SchemaVersion = 1;

class JsonWriter {
public:
  JsonWriter(raw_ostream &Stream, const Report &Whole)
      : Out(Stream, /*IndentSize=*/1), Whole(Whole) {}

  void report(const Selection &Chosen) {
    Out.object([&] {
      Out.attribute("version", SchemaVersion);
      Out.attributeObject("run", [&] { run(Whole.Ran); });
      Out.attributeObject("summary", [&] { summary(Whole.Totals); });
      objects("checks", Whole.Checks, [&](const Check &Each) {
        fields({{"id", Each.Id},
                {"passed", Each.Passed},
                {"message", Each.Message}});
      });
      objects("loops", Chosen.Loops,
              [&](uint32_t Index) { loop(Whole.Loops[Index]); });
      objects("functions", Chosen.Functions, [&](uint32_t Index) {
        const Function &Each = Whole.Functions[Index];
        fields(fieldsOf(Each, Whole));
        fields(inclusiveFields(Each, Whole));
        strings("called_as", Each.CalledAs);
        regions(Each.Regions);
        portions(Whole.Ran.Measured ? std::optional(Each.Timing)
                                    : std::nullopt);
      });
      workers("threads", Whole.Threads);
      workers("ranks", Whole.Ranks);
      objects("leads", Whole.Leads, [&](Lead Each) {
        const Loop &In = Whole.Loops[Each.Loop];
        fields({{"loop", In.Id}, {"finding", In.Findings[Each.Finding].Id}});
      });
      objects("tree", Chosen.Tree, [&](uint32_t Index) {
        const TreeNode &Node = Whole.Tree[Index];
        fields(fieldsOf(Node, Whole.Loops[Node.Loop]));
      });
    });
  }

private:
  void value(std::monostate) { Out.value(nullptr); }
  void value(bool Held) { Out.value(Held); }
  void value(uint64_t Held) { Out.value(Held); }
  void value(double Held) { Out.rawValue(exactDigits(Held)); }
  void value(StringRef Held) {
    if (json::isUTF8(Held))
      Out.value(Held);
    else
      Out.value(printable(Held));
  }

  void fields(const Fields &All) {
    for (const Field &Each : All) {
      Out.attributeBegin(Each.Name);
      std::visit([&](auto Held) { value(Held); }, Each.Held);
      Out.attributeEnd();
    }
  }

  template <typename Range, typename Writer>
  void objects(StringRef Name, const Range &All, Writer Write) {
    Out.attributeArray(Name, [&] {
      for (const auto &Each : All)
        Out.object([&] { Write(Each); });
    });
  }

  void strings(StringRef Name, ArrayRef<std::string> All) {
    Out.attributeArray(Name, [&] {
      for (StringRef Each : All)
        value(Each);
    });
  }

  void run(const Run &Ran) {
    fields(fieldsOf(Ran));
    std::string Command = commandLine(Ran.Command);
    fields(
        {{"command", Ran.Measured ? Field::Value(Command) : Field::Value()}});
    fields({{"region_of_interest", Ran.Windowed},
            {"multiplexed", Ran.Multiplexed}});
    strings("arguments", Ran.Command);
    strings("damage", Whole.Damage);
    build(Ran.Builds.empty() ? binary::Build() : Ran.Builds.front());
    objects("builds", Ran.Builds, [&](const binary::Build &Each) {
      fields({{"module", Each.Module}});
      build(Each);
    });
    if (!Ran.Environment)
      return Out.attribute("environment", nullptr);
    Out.attributeObject("environment", [&] {
      for (const auto &[Name, Value] : *Ran.Environment)
        named(Name, Value);
    });
  }

  void build(const binary::Build &Of) {
    auto Known = [](const std::string &Text) {
      return Text.empty() ? Field::Value() : Field::Value(Text);
    };
    fields({{"compiler", Known(Of.Compiler)}, {"flags", Known(Of.Flags)}});
  }

  /// For a name that the user chose.
  void named(StringRef Name, const Field::Value &Held) {
    Out.attributeBegin(printable(Name));
    std::visit([&](auto Each) { value(Each); }, Held);
    Out.attributeEnd();
  }

  void summary(const Summary &Totals) {
    fields(fieldsOf(Totals, Whole));
    events(Totals.Events);
    Out.attributeObject("speedups", [&] {
      for (auto [Name, Each] :
           zip(machine::ProjectionNames, Totals.Projections))
        group(Name, Each.has_value(), fieldsOf(Each));
    });
    Out.attributeObject("categories_s", [&] {
      for (auto [Name, Part] : zip(CategoryNames, Totals.Categories))
        fields({{Name, Part ? Field::Value(Part->Seconds) : Field::Value()}});
      for (const auto &[Name, Part] : Totals.CustomCategories)
        named(Name, Part ? Field::Value(Part->Seconds) : Field::Value());
    });
  }

  void group(StringRef Name, bool Known, const Fields &All) {
    if (Known)
      Out.attributeObject(Name, [&] { fields(All); });
    else
      Out.attribute(Name, nullptr);
  }

  void events(const EventCounts &Of) {
    group("counters", true, eventFields(Of, Whole.Ran));
    group("counter_ratios", true, ratioFields(Of, Whole.Ran));
  }

  void groups(const std::optional<Shape> &Code) {
    group("strides", Code && Code->Strides, strideFields(Code));
    group("mix", Code && Code->Machine, mixFields(Code));
    group("speedups", Code && Code->model(), speedupFields(Code));
  }

  void regions(ArrayRef<Region> All) {
    objects("regions", All, [&](const Region &Each) {
      fields({{"file", Each.File},
              {"first", uint64_t{Each.First}},
              {"last", uint64_t{Each.Last}}});
    });
  }

  void workers(StringRef Name, const std::vector<Worker> &All) {
    objects(Name, All, [&](const Worker &Each) {
      fields(fieldsOf(Each, &All == &Whole.Ranks, Whole));
      group("categories_s", true, categoryFields(Each));
      events(Each.Events);
      Out.attribute("cpus", json::Array(Each.Cpus));
    });
  }

  void portions(const std::optional<Time> &Of) {
    fields(balanceFields(Of));
    auto List = [&](StringRef Name, StringRef Key,
                    std::vector<Portion> Time::*Which) {
      if (!Of)
        return Out.attribute(Name, nullptr);
      objects(Name, *Of.*Which, [&](Portion Each) {
        fields({{Key, uint64_t{Each.first}}, {"self_s", Each.second}});
      });
    };
    List("by_thread", "thread", &Time::ByThread);
    List("by_rank", "rank", &Time::ByRank);
  }

  void finding(const Finding &Of) {
    fields(fieldsOf(Of));
    Out.attributeArray("categories", [&] {
      for (const char &Letter : Of.Categories)
        value(StringRef(&Letter, 1));
    });
  }

  void version(const Version &Of) {
    fields(fieldsOf(Of));
    fields(machineFields(Of.Code));
    groups(Of.Code);
    objects("inlined_at", Of.InlinedAt,
            [&](const Location &Call) { fields(fieldsOf(Call)); });
    if (!Of.Listing.empty())
      objects("assembly", Of.Listing, [&](const AssemblyLine &Each) {
        fields(fieldsOf(Each));
        Out.attribute("notes", json::Array(Each.Code.Notes));
      });
  }

  void loop(const Loop &Of) {
    fields(fieldsOf(Of, Whole));
    fields(cycleFields(Of));
    portions(Of.Timing);
    groups(Of.Code);
    regions(Of.Regions);
    objects("callees", Of.Callees, [&](const Callee &Each) {
      fields({{"name", Each.Name}, {"time_s", Each.Seconds}});
    });
    if (Of.Described)
      objects("remarks", Of.Remarks, [&](const Remark &Each) {
        fields({{"name", Each.Name}, {"message", Each.Message}});
        fields(fieldsOf(Each.Where));
      });
    else
      Out.attribute("remarks", nullptr);
    objects("findings", Of.Findings,
            [&](const Finding &Each) { finding(Each); });
    events(Of.Events);
    Out.attribute("counters_mixed", Of.EventsMixed);
    objects("versions", Of.Versions,
            [&](const Version &Each) { version(Each); });
  }

  json::OStream Out;
  const Report &Whole;
};

} // namespace

void printJson(raw_ostream &Out, const Report &Report,
               const Selection &Chosen) {
  JsonWriter(Out, Report).report(Chosen);
  Out << '\n';
}

} // namespace loopreport::views
