//===- Run.cpp - One run of a suite ---------------------------------------===//

#include "tools/bench/Run.h"

#include "tools/bench/Units.h"
#include "tools/launch/Pool.h"
#include "tools/stats/Spread.h"
#include "tools/support/Files.h"
#include "tools/support/Strings.h"

#include "llvm/Support/Path.h"

#include <cmath>

using namespace llvm;

namespace loopreport::bench {
namespace {

constexpr int64_t Version = 1;

} // namespace

// The parser finds these by the types' namespace.
static bool fromJSON(const json::Value &Value, Machine &Machine,
                     json::Path At) {
  json::ObjectMapper Members(Value, At);
  return Members && Members.map("host", Machine.Host) &&
         Members.map("cpu", Machine.Cpu) && Members.map("cpus", Machine.Cpus);
}

static bool fromJSON(const json::Value &Value, CpuUse &CpuUse, json::Path At) {
  json::ObjectMapper Members(Value, At);
  return Members && Members.map("cpus", CpuUse.Cpus) &&
         Members.map("preemptions_per_s", CpuUse.PreemptionRate);
}

static bool fromJSON(const json::Value &Value, Result &Result, json::Path At) {
  json::ObjectMapper Members(Value, At);
  std::optional<std::string> Better;
  std::optional<std::string> Group;
  std::optional<std::string> Problem;
  if (!(Members && Members.map("name", Result.Name) &&
        Members.map("benchmark", Result.Benchmark) &&
        Members.map("group", Group) && Members.map("unit", Result.Unit) &&
        Members.map("better", Better) &&
        Members.map("samples", Result.Samples) &&
        Members.map("error", Problem) &&
        Members.map("command", Result.Command) &&
        Members.map("env", Result.Variables) &&
        Members.map("output", Result.Output) &&
        Members.map("skip_message", Result.SkipMessage) &&
        Members.map("cpu_use", Result.Usage) &&
        Members.mapOptional("profile", Result.Profile)))
    return false;
  Result.Group = Group.value_or("");
  Result.Problem = Problem.value_or("");
  Result.Better = !Better              ? Direction::Unknown
                  : Better == "higher" ? Direction::Higher
                                       : Direction::Lower;
  if (Result.Samples.size() <= MaxSamples &&
      all_of(Result.Samples,
             [](double Sample) { return Sample > 0 && std::isfinite(Sample); }))
    return true;
  At.field("samples").report("expected values above 0");
  return false;
}

Machine Machine::here() {
  std::string About = contentsOf("/proc/cpuinfo");
  StringRef Line =
      StringRef(About).split("model name").second.split('\n').first;
  return {launch::hostName(), Line.split(':').second.trim().str(),
          launch::allowedCpus().size()};
}

const Result *Run::find(StringRef Name) const {
  auto Found = std::ranges::find(Results, Name, &Result::Name);
  return Found == Results.end() ? nullptr : &*Found;
}

void writeOrigin(json::OStream &Out, const Run &Run) {
  Out.attribute("commit", Run.Commit.empty() ? nullptr : jsonText(Run.Commit));
  Out.attribute("date", Run.Date);
  Out.attribute("machine", json::Object{{"host", jsonText(Run.On.Host)},
                                        {"cpu", jsonText(Run.On.Cpu)},
                                        {"cpus", Run.On.Cpus}});
}

void writeResult(json::OStream &Out, const Result &Result) {
  Out.attribute("name", jsonText(Result.Name));
  Out.attribute("benchmark", jsonText(Result.Benchmark));
  Out.attribute("group",
                Result.Group.empty() ? nullptr : jsonText(Result.Group));
  Out.attribute("unit", jsonText(Result.Unit));
  Out.attribute("better", Result.Better == Direction::Unknown
                              ? nullptr
                              : jsonText(name(Result.Better)));
  Out.attributeBegin("samples");
  Out.rawValue([&](raw_ostream &Raw) {
    interleaveComma(Result.Samples, Raw << '[',
                    [&](double Sample) { Raw << exactDigits(Sample); });
    Raw << ']';
  });
  Out.attributeEnd();
  Out.attribute("error",
                Result.Problem.empty() ? nullptr : jsonText(Result.Problem));
  Out.attribute("skip_message",
                Result.SkipMessage ? jsonText(*Result.SkipMessage) : nullptr);
  Out.attribute("cpu_use",
                Result.Usage
                    ? json::Value(json::Object{
                          {"cpus", Result.Usage->Cpus},
                          {"preemptions_per_s", Result.Usage->PreemptionRate}})
                    : nullptr);
  Out.attribute("command", jsonText(Result.Command));
  Out.attributeObject("env", [&] {
    for (const auto &[Name, Value] : Result.Variables)
      Out.attribute(Name, jsonText(Value));
  });
  Out.attribute("output", jsonText(Result.Output));
}

std::string encode(const Run &Run) {
  std::string Text;
  raw_string_ostream Stream(Text);
  json::OStream Out(Stream, 2);
  Out.object([&] {
    Out.attribute("version", Version);
    writeOrigin(Out, Run);
    Out.attribute("skipped", json::Array(map_range(Run.Skipped, jsonText)));
    Out.attributeArray("benchmarks", [&] {
      for (const Result &Result : Run.Results)
        Out.object([&] {
          writeResult(Out, Result);
          Out.attribute("profile", sys::path::filename(Result.Profile));
        });
    });
  });
  return Text + '\n';
}

Expected<Run> decode(StringRef Text, StringRef Directory) {
  Expected<json::Value> Parsed = parseJson(Text);
  if (!Parsed)
    return Parsed.takeError();
  json::Path::Root Root;
  json::ObjectMapper Members(*Parsed, Root);
  int64_t Stored = 0;
  if (Members && Members.map("version", Stored) && Stored > Version)
    return createStringError("a later loopreport wrote it");
  Run Run;
  std::optional<std::string> Commit;
  if (!(Members && Members.map("version", Stored) &&
        Members.map("commit", Commit) && Members.map("date", Run.Date) &&
        Members.map("machine", Run.On) && Members.map("skipped", Run.Skipped) &&
        Members.map("benchmarks", Run.Results)))
    return Root.getError();
  Run.Commit = Commit.value_or("");
  for (Result &Result : Run.Results)
    if (!Result.Profile.empty())
      Result.Profile =
          (Directory + "/" + sys::path::filename(Result.Profile)).str();
  return Run;
}

bool Result::isBaselineFor(const Result &Later) const {
  // Release 0.1.0 stored "lower" by default, so that is trusted only for a time
  // or a size.
  bool IsOpen = Better == Direction::Unknown ||
                (Better == Direction::Lower && !isCostUnit(Unit));
  return Unit == Later.Unit && (IsOpen || Better == Later.Better);
}

std::array<double, 3> Result::extent() const {
  return {*min_element(Samples), stats::median(Samples), *max_element(Samples)};
}

} // namespace loopreport::bench
