//===- Requests.cpp - The flags that name loops of a profile --------------===//

#include "tools/cli/Requests.h"

#include "passes/facts/Requests.h"
#include "tools/cli/Choices.h"
#include "tools/config/Config.h"
#include "tools/pipeline/Study.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using loopreport::profile::LoopFilter;
using loopreport::report::Loop;

namespace loopreport::cli {
namespace {

using Loops = std::vector<const Loop *>;
using Words = std::vector<std::string>;

constexpr LoopFilter DefaultFilter = {LoopFilter::Kind::Number, 5};
/// Without a filter, a loop must also have this much of the time.
constexpr double LeastCoveragePct = 1;

/// Empty if the plugin will find it by its id.
StringRef whyOutOfReach(const Loop &Loop) {
  if (!Loop.Described)
    return "was not built with `loopreport flags`";
  if (!Loop.Where.Line)
    return "has no debug information";
  return facts::isSystemHeader(Loop.Where.File) ? "is in a system header" : "";
}

Loops applyFilter(LoopFilter Filter, const Loops &Hottest) {
  using enum LoopFilter::Kind;
  Loops Kept;
  double SoFarPct = 0;
  for (const Loop *Loop : Hottest) {
    double Pct = Loop->Timing->CoveragePct;
    if (Filter.Type == Number ? Kept.size() < Filter.Value
        : Filter.Type == Coverage
            ? Pct >= Filter.Value
            : Filter.Type == All || SoFarPct < Filter.Value)
      Kept.push_back(Loop);
    SoFarPct += Pct;
  }
  return Kept;
}

class Requests {
public:
  Requests(const po::variables_map &Values, const pipeline::AnalysedRun &From)
      : Values(Values), From(From.Result), Config(From.Profile.Record) {}

  Expected<Words> flags() {
    if (Values.count("config")) {
      Expected<config::Config> Read = config::read(word(Values, "config"));
      if (!Read)
        return Read.takeError();
      Config = Read->Record;
    }
    for (const std::string &Hint : words(Values, "hint"))
      if (Error Failure = addHint(Hint))
        return Failure;
    for (const auto &[Loop, Clauses] : Hints) {
      Expected<facts::Hint> Given = facts::parseHint(Clauses);
      if (!Given)
        return Given.takeError();
      append_range(Flags, optionsFor(facts::HintRequest, Loop->Id,
                                     Loop->Where.File, *Given));
    }
    for (bool Replays : {false, true})
      if (Values.count(Replays ? "differential" : "instances"))
        if (Error Failure = addProbes(Replays))
          return Failure;
    return Flags;
  }

private:
  Error addNamed(StringRef Name, Loops &To) const {
    report::Query Query;
    Query.Loop = Name;
    Expected<report::Selection> Found = select(From, Query);
    if (!Found)
      return Found.takeError();
    for (uint32_t Index : Found->Loops) {
      const Loop &Loop = From.Loops[Index];
      if (StringRef Why = whyOutOfReach(Loop); !Why.empty())
        return createStringError(label(Loop) + " " + Why);
      To.push_back(&Loop);
    }
    return Error::success();
  }

  Error addHint(StringRef Typed) {
    if (!Typed.contains('='))
      return createStringError("--hint takes a loop and clauses, as in "
                               "'app.c:12=unroll_count(4)', not '" +
                               Typed + "'");
    auto [Name, Clauses] = Typed.rsplit('=');
    Loops Named;
    if (Error Failure = addNamed(Name, Named))
      return Failure;
    for (const Loop *Loop : Named)
      Hints[Loop] += (" " + Clauses).str();
    return Error::success();
  }

  Loops hottest(bool Replays) const {
    Loops All;
    for (const Loop &Loop : From.Loops)
      if (Loop.Timing && Loop.Timing->Samples && Loop.Code &&
          whyOutOfReach(Loop).empty() &&
          (Config.Filter ||
           (Loop.Innermost && Loop.Timing->CoveragePct >= LeastCoveragePct)))
        All.push_back(&Loop);
    All = applyFilter(Config.Filter.value_or(DefaultFilter), All);
    return Replays
               ? applyFilter(Config.ReplayFilter.value_or(LoopFilter()), All)
               : All;
  }

  Error addProbes(bool Replays) {
    Loops Chosen = Values.count("loop") ? Loops() : hottest(Replays);
    for (const std::string &Name : words(Values, "loop"))
      if (Error Failure = addNamed(Name, Chosen))
        return Failure;
    if (Chosen.empty())
      return createStringError("no hot loop of " + From.Ran.Profile +
                               " can take a probe; profile a longer run of a "
                               "build with `loopreport flags`, "
                               "or name a loop with --loop");
    Words Labels;
    for (const Loop *Loop : Chosen) {
      if (!Loop->Code || Loop->OptLevel == "O0")
        return createStringError(label(*Loop) + " cannot take a probe: " +
                                 (Loop->Code
                                      ? "it was compiled without optimization"
                                      : "the optimizer left no loop of it"));
      Labels.push_back(label(*Loop));
      append_range(Flags, facts::optionsFor(Replays ? facts::ReplayRequest
                                                    : facts::InstancesRequest,
                                            Loop->Id, Loop->Where.File));
    }
    complain((Replays ? "differential analysis of " : "instances of ") +
             join(Labels, ", "));
    return Error::success();
  }

  const po::variables_map &Values;
  const report::Report &From;
  profile::RunRecord Config;
  MapVector<const Loop *, std::string> Hints;
  Words Flags;
};

} // namespace

void addRequestOptions(po::options_description &Options) {
  auto Add = Options.add_options();
  Add("instances", "also record the trip counts, cycles, strides and alignment "
                   "of each entry of the hot loops");
  Add("differential",
      "also time variants of the hot loops, to find what limits them");
  Add("loop", takesEach("FILE:LINE"),
      "probe this loop in place of the hottest; may be repeated");
  Add("config", takes("FILE"),
      "choose the hot loops by its filter and filter_decan; by default, by "
      "those of the profile's run");
  Add("hint", takesEach("LOOP=CLAUSES"),
      "compile a loop as if it had `#pragma clang loop CLAUSES`; may be "
      "repeated");
  Add("profile", takes("PROFILE"),
      "where those options find loops; by default, the newest");
}

Expected<Words> requestFlags(const po::variables_map &Values) {
  bool Probes = Values.count("instances") || Values.count("differential");
  for (const char *Option : {"loop", "config", "profile"})
    if (Values.count(Option) && !Probes &&
        !(Values.count("hint") && StringRef(Option) == "profile"))
      return createStringError(Twine("--") + Option +
                               " needs --instances or --differential");
  if (!Probes && !Values.count("hint"))
    return Words();
  if (Probes && Values.count("no-counters"))
    return createStringError("probes need counters; drop --no-counters");
  Expected<std::string> Path =
      Values.count("profile") ? word(Values, "profile") : profile::findNewest();
  if (!Path)
    return Path.takeError();
  Expected<pipeline::Study> Read = pipeline::loadStudy(*Path);
  if (!Read)
    return Read.takeError();
  return Requests(Values, *Read->Runs[Read->Base]).flags();
}

} // namespace loopreport::cli
