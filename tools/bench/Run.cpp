//===- Run.cpp - One run of a suite ---------------------------------------===//

#include "tools/bench/Run.h"

#include "tools/bench/Units.h"
#include "tools/launch/Pool.h"
#include "tools/stats/Spread.h"
#include "tools/support/Files.h"
#include "tools/support/Strings.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <cmath>

using namespace llvm;

namespace loopreport::bench {
namespace {

constexpr int64_t Version = 1;

} // namespace

// The parser finds these by the types' namespace.
static bool fromJSON(const json::Value &Value, Machine &Into, json::Path At) {
  json::ObjectMapper Members(Value, At);
  return Members && Members.map("host", Into.Host) &&
         Members.map("cpu", Into.Cpu) && Members.map("cpus", Into.Cpus);
}

static bool fromJSON(const json::Value &Value, CpuUse &Into, json::Path At) {
  json::ObjectMapper Members(Value, At);
  return Members && Members.map("cpus", Into.Cpus) &&
         Members.map("preemptions_per_s", Into.PreemptionRate);
}

static bool fromJSON(const json::Value &Value, Result &Into, json::Path At) {
  json::ObjectMapper Members(Value, At);
  std::optional<std::string> Better;
  std::optional<std::string> Group;
  std::optional<std::string> Problem;
  if (!(Members && Members.map("name", Into.Name) &&
        Members.map("benchmark", Into.Benchmark) &&
        Members.map("group", Group) && Members.map("unit", Into.Unit) &&
        Members.map("better", Better) && Members.map("samples", Into.Samples) &&
        Members.map("error", Problem) && Members.map("command", Into.Command) &&
        Members.map("env", Into.Variables) &&
        Members.map("output", Into.Output) &&
        Members.map("skip_message", Into.SkipMessage) &&
        Members.map("cpu_use", Into.Usage) &&
        Members.mapOptional("profile", Into.Profile)))
    return false;
  Into.Group = Group.value_or("");
  Into.Problem = Problem.value_or("");
  Into.Better = !Better              ? Direction::Unknown
                : Better == "higher" ? Direction::Higher
                                     : Direction::Lower;
  if (Into.Samples.size() <= MaxSamples &&
      all_of(Into.Samples,
             [](double Each) { return Each > 0 && std::isfinite(Each); }))
    return true;
  At.field("samples").report("expected values above 0");
  return false;
}

Machine Machine::here() {
  auto About = MemoryBuffer::getFileAsStream("/proc/cpuinfo");
  StringRef Line =
      About ? (*About)->getBuffer().split("model name").second.split('\n').first
            : "";
  return {launch::hostName(), Line.split(':').second.trim().str(),
          launch::allowedCpus().size()};
}

const Result *Run::find(StringRef Name) const {
  auto Found = std::ranges::find(Results, Name, &Result::Name);
  return Found == Results.end() ? nullptr : &*Found;
}

void writeOrigin(json::OStream &Out, const Run &Of) {
  Out.attribute("commit", Of.Commit.empty() ? nullptr : jsonText(Of.Commit));
  Out.attribute("date", Of.Date);
  Out.attribute("machine", json::Object{{"host", jsonText(Of.On.Host)},
                                        {"cpu", jsonText(Of.On.Cpu)},
                                        {"cpus", Of.On.Cpus}});
}

void writeResult(json::OStream &Out, const Result &Of) {
  Out.attribute("name", jsonText(Of.Name));
  Out.attribute("benchmark", jsonText(Of.Benchmark));
  Out.attribute("group", Of.Group.empty() ? nullptr : jsonText(Of.Group));
  Out.attribute("unit", jsonText(Of.Unit));
  Out.attribute("better", Of.Better == Direction::Unknown
                              ? nullptr
                              : jsonText(name(Of.Better)));
  Out.attributeBegin("samples");
  Out.rawValue([&](raw_ostream &Raw) {
    interleaveComma(Of.Samples, Raw << '[',
                    [&](double Each) { Raw << exactDigits(Each); });
    Raw << ']';
  });
  Out.attributeEnd();
  Out.attribute("error", Of.Problem.empty() ? nullptr : jsonText(Of.Problem));
  Out.attribute("skip_message",
                Of.SkipMessage ? jsonText(*Of.SkipMessage) : nullptr);
  Out.attribute("cpu_use",
                Of.Usage ? json::Value(json::Object{
                               {"cpus", Of.Usage->Cpus},
                               {"preemptions_per_s", Of.Usage->PreemptionRate}})
                         : nullptr);
  Out.attribute("command", jsonText(Of.Command));
  Out.attributeObject("env", [&] {
    for (const auto &[Name, Value] : Of.Variables)
      Out.attribute(Name, jsonText(Value));
  });
  Out.attribute("output", jsonText(Of.Output));
}

std::string encode(const Run &Of) {
  std::string Text;
  raw_string_ostream Stream(Text);
  json::OStream Out(Stream, 2);
  Out.object([&] {
    Out.attribute("version", Version);
    writeOrigin(Out, Of);
    Out.attribute("skipped", json::Array(map_range(Of.Skipped, jsonText)));
    Out.attributeArray("benchmarks", [&] {
      for (const Result &Each : Of.Results)
        Out.object([&] {
          writeResult(Out, Each);
          Out.attribute("profile", sys::path::filename(Each.Profile));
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
  Run Made;
  std::optional<std::string> Commit;
  if (!(Members && Members.map("version", Stored) &&
        Members.map("commit", Commit) && Members.map("date", Made.Date) &&
        Members.map("machine", Made.On) &&
        Members.map("skipped", Made.Skipped) &&
        Members.map("benchmarks", Made.Results)))
    return Root.getError();
  Made.Commit = Commit.value_or("");
  for (Result &Each : Made.Results)
    if (!Each.Profile.empty())
      Each.Profile =
          (Directory + "/" + sys::path::filename(Each.Profile)).str();
  return Made;
}

bool Result::isBaselineFor(const Result &Later) const {
  // A stored "lower" of another unit may be no more than an earlier default.
  bool IsOpen = Better == Direction::Unknown ||
                (Better == Direction::Lower && !isCostUnit(Unit));
  return Unit == Later.Unit && (IsOpen || Better == Later.Better);
}

std::array<double, 3> Result::extent() const {
  return {*min_element(Samples), stats::median(Samples), *max_element(Samples)};
}

} // namespace loopreport::bench
