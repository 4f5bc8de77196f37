//===- Suite.cpp - What a suite file asks for -----------------------------===//

#include "tools/bench/Suite.h"

#include "runtime/support/Affinity.h"
#include "tools/bench/Units.h"
#include "tools/config/Document.h"
#include "tools/config/Section.h"
#include "tools/support/Errors.h"
#include "tools/support/Files.h"
#include "tools/support/Patterns.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

using namespace llvm;
using namespace loopreport::config;

namespace loopreport::bench {
namespace {

/// 3, [0, 2] or "0-3,8".
std::vector<unsigned> cpuList(const Node &Value) {
  std::set<unsigned> All;
  for (const Node &Item : items(Value)) {
    std::string Text = text(Item);
    for (StringRef Range : split(Text, ',')) {
      auto [From, To] = Range.split('-');
      unsigned First = 0;
      unsigned Last = 0;
      if (!to_integer(From.trim(), First, 10) ||
          !to_integer((From == Range ? From : To).trim(), Last, 10) ||
          First > Last || Last >= rt::MaxCpus)
        refuse(Value,
               "expected the numbers of CPUs, such as 2 or 0-3,8, not '" +
                   Text + "'");
      while (First <= Last)
        All.insert(First++);
    }
  }
  return {All.begin(), All.end()};
}

/// 0.05 might mean 5%, so below 1 it needs its sign.
double share(const Node &Value) {
  double Pct = percentage(Value);
  if (Pct > 0 && Pct < 1 && !StringRef(text(Value)).ends_with("%"))
    refuse(Value, "write '" + text(Value) +
                      "' as a percentage, with its sign, such as 5%");
  return Pct;
}

void readSettings(Section &From, Settings &Settings) {
  From.read("warmup", Settings.Warmups, 0, MaxSamples);
  From.read("samples", [&](const Node &Value) {
    Settings.LeastSamples = Settings.MostSamples =
        wholeNumber(Value, 1, MaxSamples);
  });
  From.read("min_samples", Settings.LeastSamples, 1, MaxSamples);
  From.read("max_samples", Settings.MostSamples, 1, MaxSamples);
  if (From.has("min_samples") && From.has("max_samples") &&
      Settings.LeastSamples > Settings.MostSamples)
    From.refuse("min_samples", "it is more than max_samples");
  if (From.has("min_samples"))
    Settings.MostSamples =
        std::max(Settings.MostSamples, Settings.LeastSamples);
  Settings.LeastSamples = std::min(Settings.LeastSamples, Settings.MostSamples);
  From.read("precision", Settings.PrecisionPct, share);
  From.read("threshold", Settings.ThresholdPct, share);
  From.read("drift", Settings.DriftPct, share);
  From.read("budget", Settings.BudgetSeconds, seconds);
  From.read("timeout", Settings.TimeoutSeconds, positiveSeconds);
  From.read("cpus", Settings.Cpus, cpuList);
  From.read("env", [&](const Node &Value) {
    for (const auto &[Name, Text] : variables(Value))
      Settings.Variables[Name] = Text;
  });
}

/// The direction is never guessed, since a wrong guess would invert the gate.
void readDirection(Section &From, Purpose Use, Metric &Into) {
  // Google Benchmark defines these two as the rate of work done.
  if (Into.From == Metric::Source::GoogleBenchmark &&
      is_contained({"bytes_per_second", "items_per_second"}, Into.Key))
    Into.Better = Direction::Higher;
  else if (isCostUnit(Into.Unit))
    Into.Better = Direction::Lower;
  From.read("better", [&](const Node &Value) {
    Into.Better = oneOfAnyCase(Value, {"higher", "lower"}) == "higher"
                      ? Direction::Higher
                      : Direction::Lower;
  });
  if (Into.Better != Direction::Unknown || Use == Purpose::Reference)
    return;
  // A misspelled `better` is the likelier fault.
  From.finish();
  if (!Into.Unit.empty())
    From.refuse("unit", "'" + Into.Unit +
                            "' is not known as a time or a size, so say "
                            "whether higher or lower is `better`");
  if (Use == Purpose::Judging)
    From.refuse("better", "a metric with no unit cannot be compared until you "
                          "say whether higher or lower is `better`");
}

Metric readMetric(Section &From, Purpose Use) {
  using enum Metric::Source;
  Metric Result;
  From.read("name", Result.Name);
  auto Choose = [&](StringRef Key, Metric::Source Way) {
    From.read(Key, [&](const Node &Value) {
      if (std::exchange(Result.From, Way) != WallTime)
        refuse(Value, "a metric has one of regex, csv and google_benchmark");
      Result.Key = Way == Regex ? exactText(Value) : text(Value);
      if (Error Failure =
              Way == Regex ? checkPattern(Result.Key) : Error::success())
        refuse(Value, toString(std::move(Failure)));
    });
    if (From.has(Key) && Result.Key.empty())
      From.refuse(Key, "it is empty");
  };
  Choose("regex", Regex);
  Choose("csv", Csv);
  Choose("google_benchmark", GoogleBenchmark);
  if (Result.From == Regex)
    From.read("match", [&](const Node &Value) {
      Result.TakesLast = oneOf(Value, {"first", "last"}) == "last";
    });
  if (Result.From == Csv)
    From.read("row", Result.Row);
  if (Result.From == GoogleBenchmark &&
      StringRef(Result.Key).equals_insensitive("true"))
    Result.Key = "real_time";
  bool IsRate = Result.From == GoogleBenchmark &&
                StringRef(Result.Key).ends_with("_per_second");
  bool IsTime = Result.From == GoogleBenchmark &&
                is_contained({"real_time", "cpu_time"}, Result.Key);
  Result.Unit = IsRate ? StringRef(Result.Key).split("_per_").first.str() + "/s"
                : IsTime                  ? "ns"
                : Result.From == WallTime ? "s"
                                          : "";
  From.read("unit", [&](const Node &Value) {
    if ((IsTime || Result.From == WallTime) && text(Value) != Result.Unit)
      refuse(Value, "this time is in " + Result.Unit +
                        (IsTime ? ""
                                : "; a figure from the output needs regex, csv "
                                  "or google_benchmark"));
    Result.Unit = text(Value);
  });
  readDirection(From, Use, Result);
  return Result;
}

Benchmark readBenchmark(Section &From, const Settings &Common, Purpose Use) {
  Benchmark Benchmark;
  From.read("name", Benchmark.Name);
  From.read("group", Benchmark.Group);
  From.read("command", Benchmark.Command);
  if (Benchmark.Name.empty() || Benchmark.Command.empty())
    From.refuse(Benchmark.Name.empty() ? "name" : "command",
                "each benchmark needs one");
  for (StringRef Key : {"metric", "metrics"})
    From.enterEach(Key, [&](Section &Own) {
      Metric Added = readMetric(Own, Use);
      if (std::ranges::count(Benchmark.Metrics, Added.Name, &Metric::Name))
        Own.refuse("name",
                   "each of a benchmark's metrics needs one of its own");
      Benchmark.Metrics.push_back(std::move(Added));
    });
  if (Benchmark.Metrics.empty()) {
    Benchmark.Metrics.emplace_back().Unit = "s";
    Benchmark.Metrics.back().Better = Direction::Lower;
  }
  Benchmark.How = Common;
  readSettings(From, Benchmark.How);
  return Benchmark;
}

} // namespace

Expected<Suite> readSuite(StringRef Path, Purpose Use,
                          const std::map<std::string, std::string> &Overrides) {
  Suite Suite;
  Suite.Folder = absolutePath(sys::path::parent_path(Path));
  Source From = {Path.str(), {}, {}, FileKind::Suite};
  if (Error Failure = readYaml(Path, [&](const Node &Document) {
        Section Top(From, Document);
        Settings Common;
        readSettings(Top, Common);
        Top.enterEach("benchmarks", [&](Section &Own) {
          Benchmark Added = readBenchmark(Own, Common, Use);
          if (std::ranges::count(Suite.Benchmarks, Added.Name,
                                 &Benchmark::Name))
            Own.refuse("name", "two benchmarks are named '" + Added.Name + "'");
          Suite.Benchmarks.push_back(std::move(Added));
        });
        Top.finish();
        if (Suite.Benchmarks.empty())
          Top.refuse(
              "benchmarks",
              "a suite needs a list of them, each with a name and a command");
      }))
    return Failure;

  for (const auto &[Key, Text] : Overrides)
    if (Error Failure = readOption(Key, Text, [&](Section &Option) {
          for (Benchmark &Benchmark : Suite.Benchmarks)
            readSettings(Option, Benchmark.How);
        }))
      return Failure;
  return Suite;
}

Error filter(Suite &Suite, const std::string &Pattern) {
  if (Error Failure = checkPattern(Pattern))
    return withContext("--filter: ", std::move(Failure));
  erase_if(Suite.Benchmarks, [&](const Benchmark &Benchmark) {
    if (holdsPattern(Pattern, Benchmark.Name) ||
        (!Benchmark.Group.empty() && holdsPattern(Pattern, Benchmark.Group)))
      return false;
    Suite.Skipped.push_back(Benchmark.Name);
    return true;
  });
  return Error::success();
}

} // namespace loopreport::bench
