//===- Config.cpp - The file of `loopreport run --config` -----------------===//

#include "tools/config/Config.h"

#include "tools/config/Document.h"
#include "tools/config/Section.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::config {
namespace {

using profile::Area;
using profile::MaxMembers;

/// ONE View's other keys.
constexpr StringLiteral IgnoredKeys =
    "__filter _is_custom_categories _is_loaded _scalability_bins basebinary "
    "bucket_threshold cqa_params decan_all_variants decan_multi_variant "
    "decan_params decan_threshold frequencies "
    "is_all_external_libraries_in_cc is_sudo_available "
    "job_submission_threshold keep_executable_location localbinary "
    "lprof_params lprof_post_process_params throughput_core "
    "throughput_max_core vprof_params";

constexpr StringLiteral BuiltInCategories[] = {"user",   "libm", "libc",
                                               "openmp", "mpi",  "other"};

/// A name, or {type, value}; a category may also have a name of its own.
Area area(const Node &Entry, ArrayRef<StringRef> Fields,
          ArrayRef<StringRef> Types, Area::Kind Default) {
  if (Entry.IsMap())
    checkFields(Entry, Fields);
  Area Result{Default, text(Entry.IsMap() ? Entry["value"] : Entry)};
  if (Result.Pattern.empty())
    refuse(Entry, "this entry is empty");
  if (Entry.IsMap() && Entry["type"]) {
    StringRef Type = oneOf(Entry["type"], Types);
    Result.Type = StringSwitch<Area::Kind>(Type)
                      .Case("function", Area::Kind::Function)
                      .Case("file", Area::Kind::File)
                      .Case("loop", Area::Kind::Loop)
                      .Default(Area::Kind::Module);
  }
  return Result;
}

std::vector<Area> areas(const Node &Value) {
  std::vector<Area> All;
  for (const Node &Entry : items(Value))
    All.push_back(area(Entry, {"value", "type"},
                       {"function", "file", "loop", "library", "module"},
                       Area::Kind::Any));
  return All;
}

std::vector<Area> libraries(const Node &Value) {
  std::vector<Area> All;
  for (const Node &Entry : items(Value)) {
    Area Given =
        area(Entry, {"value", "type"}, {"library"}, Area::Kind::Module);
    for (StringRef Name : split(Given.Pattern, ','))
      if (!Name.trim().empty())
        All.push_back({Given.Type, Name.trim().str()});
    if (All.size() > MaxEntries)
      refuse(Entry, "a list takes at most " + Twine(MaxEntries) + " entries");
  }
  return All;
}

std::vector<Area> categories(const Node &Value) {
  std::vector<Area> All;
  for (const Node &Entry : items(Value)) {
    Area &Added = All.emplace_back(
        area(Entry, {"value", "type", "name"},
             {"library", "module", "function", "file"}, Area::Kind::Module));
    if (Entry.IsMap() && !isEmpty(Entry["name"]))
      Added.Category = text(Entry["name"]);
    else
      Added.Category = Added.Type == Area::Kind::Module
                           ? sys::path::filename(Added.Pattern).str()
                           : Added.Pattern;
    if (is_contained(BuiltInCategories, Added.Category) ||
        StringRef(Added.Category).contains('\n') ||
        !json::isUTF8(Added.Category))
      refuse(Entry, "a category cannot be called '" + Added.Category +
                        "'; give it another 'name'");
  }
  return All;
}

/// 5, 5s or {unit: s, value: 5}.
double startSeconds(const Node &Value) {
  if (Value.IsMap()) {
    if (Value["unit"] && text(Value["unit"]) == "none")
      return 0;
    checkFields(Value, {"value", "unit"});
    if (Value["unit"])
      oneOf(Value["unit"], {"s", "none"});
  }
  return seconds(Value.IsMap() ? Value["value"] : Value);
}

/// Each entry is names separated by commas, or {names: those}.
std::vector<std::string> counters(const Node &Value) {
  std::vector<std::string> All;
  for (const Node &Entry : items(Value)) {
    if (Entry.IsMap())
      checkFields(Entry, {"names"});
    std::string Typed = text(Entry.IsMap() ? Entry["names"] : Entry);
    SmallVector<StringRef> Names;
    SplitString(Typed, Names, ", \n");
    All.insert(All.end(), Names.begin(), Names.end());
    if (All.size() > MaxEntries)
      refuse(Entry, "a list takes at most " + Twine(MaxEntries) + " entries");
  }
  return All;
}

bool copies(const Node &Value) {
  return oneOf(Value, {"link", "copy"}) == "copy";
}

template <uint64_t Least = 1, uint64_t Most = UINT32_MAX>
uint64_t count(const Node &Value) {
  return wholeNumber(Value, Least, Most);
}

/// 3, `all`, or {type: coverage, value: 5}.
profile::LoopFilter loopFilter(const Node &Value) {
  using profile::LoopFilter;
  if (!Value.IsMap())
    return text(Value) == "all" ? LoopFilter()
                                : LoopFilter{LoopFilter::Kind::Number,
                                             static_cast<double>(count(Value))};
  checkFields(Value, {"type", "value"});
  SmallVector<StringRef> Names(std::begin(LoopFilter::Names),
                               std::end(LoopFilter::Names));
  auto Type = static_cast<LoopFilter::Kind>(
      find(Names, oneOf(Value["type"], Names)) - Names.begin());
  if (Type == LoopFilter::Kind::All)
    return {};
  checkFields(Value, {"value", "type"});
  return {Type, Type == LoopFilter::Kind::Number ? count(Value["value"])
                                                 : percentage(Value["value"])};
}

void readReference(Config &Config, const Node &Value) {
  using profile::ReferenceNames;
  if (isDigit(text(Value).front())) {
    Config.Series.ReferenceNumber = count<0>(Value);
    return;
  }
  SmallVector<StringRef> Names(ReferenceNames.begin(), ReferenceNames.end());
  Config.Series.Against = static_cast<profile::Reference>(
      find(Names, oneOf(Value, Names)) - Names.begin());
}

/// A variant's variables replace those of the same name at the top level.
void overlay(Table &Into, Table Given) {
  Given.merge(Into);
  Into = std::move(Given);
}

/// Reads the keys that each variant may set for itself.
void readRunKeys(Section &From, Config &Config) {
  SmallVector<StringRef> Ignored;
  SplitString(IgnoredKeys, Ignored);
  From.accept(Ignored);
  for (const std::string &Key : From.keys()) {
    Config.Lines[Key] = From.line(Key);
    if (is_contained(Ignored, Key))
      Config.Ignored.push_back(Key);
  }
  profile::RunRecord &Record = Config.Record;
  From.read("binary", Config.Binary);
  From.read("run_command", Config.RunCommand);
  From.read("mpi_command", Config.MpiCommand);
  From.read("pinning_command", Config.PinningCommand);
  From.read("number_processes", Config.Processes, count<>);
  From.read("number_nodes", Config.Nodes, count<>);
  From.read("base_run_name", Config.Name);
  From.read("environment_variables",
            [&](const Node &Value) { overlay(Record.Set, variables(Value)); });
  From.read("run_directory", Config.RunDirectory);
  From.read("dataset", Config.Dataset);
  From.read("dataset_handler", Config.CopiesDataset, copies);
  From.read("batch_script", Config.BatchScript);
  From.read("batch_command", Config.BatchCommand);
  From.read("script_variables", [&](const Node &Value) {
    overlay(Config.ScriptVariables, variables(Value));
  });
  From.read("profile_start", Config.StartSeconds, startSeconds);
  From.read("additional_hwc", Config.Counters, counters);
  From.read("external_libraries", Record.ExternalLibraries, libraries);
  From.read("custom_categories", Record.Categories, categories);
  From.read("included_areas", Record.Included, areas);
  From.read("excluded_areas", Record.Excluded, areas);
  From.read("thread_filter_threshold", Record.LeastThreadPct, percentage);
  From.read("object_coverage_threshold", Record.LeastCoveragePct, percentage);
  From.read("filter", Record.Filter, loopFilter);
  From.read("filter_decan", Record.ReplayFilter, loopFilter);
  From.read("maximal_path_number", Record.MostPaths, count<>);
  From.read("optimizer_loop_count", Record.AdvisedLoops, count<>);
}

/// Reads the keys that apply to all runs together.
void readSeriesKeys(Section &From, Config &Config) {
  From.read("repetitions", Config.Repetitions, count<1, MaxMembers>);
  From.read("delay", Config.DelaySeconds, seconds);
  From.read("outliers_count", Config.Series.Outliers, count<0, MaxMembers>);
  From.read("ranges_count", Config.Series.Ranges, count<1, MaxMembers>);
  From.read("base_run_index", Config.Series.BasePlace, count<0>);
  From.read("scalability_reference",
            [&](const Node &Value) { readReference(Config, Value); });
}

Config readVariant(Source &File, const Section &Top, const Config &Base,
                   const Node &Entry, size_t Number) {
  if (!Entry.IsMap())
    refuse(Entry, "each entry is a table of the keys that differ, such as "
                  "{omp_num_threads: 4}");
  Config Variant = Base;
  Variant.Name = "run_" + utostr(Number);
  Section From(File, Entry);
  readRunKeys(From, Variant);
  From.read("name", Variant.Name);
  From.read("omp_num_threads", [&](const Node &Value) {
    Variant.Record.Set["OMP_NUM_THREADS"] = utostr(count(Value));
  });
  for (const auto &Member : Entry) {
    std::string Key = text(Member.first);
    if (StringRef Name = Key;
        Name.consume_front("envv_") && isIdentifier(Name)) {
      From.accept({Key});
      Variant.Record.Set[Name.str()] = exactText(Member.second);
    } else if (Top.isKnown(Key) && !From.isKnown(Key)) {
      refuse(Member.first, Key + " is for all runs; move it to the top level");
    }
  }
  From.finish();
  return Variant;
}

void readKeys(Config &Into, const Node &Root) {
  if (!Root.IsMap() && !Root.IsNull())
    refuse(Root, "expected keys and values in YAML or JSON, such as "
                 "`binary: ./app`");
  Source File = {Into.Path, {}, {}, FileKind::RunConfig};
  Section Top(File, Root);
  readRunKeys(Top, Into);
  readSeriesKeys(Top, Into);
  // This key is read last, since each variant starts from all the others.
  Top.read("multiruns_params", [&](const Node &Value) {
    constexpr size_t MostVariants = 100;
    if (items(Value).size() > MostVariants)
      refuse(Value, "it takes at most " + Twine(MostVariants) + " entries");
    std::vector<Config> Variants;
    for (const Node &Entry : items(Value))
      Variants.push_back(
          readVariant(File, Top, Into, Entry, Variants.size() + 1));
    Into.Variants = std::move(Variants);
  });
  Top.finish();
  for (auto [Key, Number] :
       {std::pair("base_run_index", Into.Series.BasePlace),
        std::pair("scalability_reference", Into.Series.ReferenceNumber)})
    if (!Into.Variants.empty() && Number > Into.Variants.size())
      Top.refuse(Key, "the runs are numbered from 0 to " +
                          Twine(Into.Variants.size()));
}

} // namespace

Error Config::fault(StringRef Key, const Twine &Message) const {
  auto Found = Lines.find(Key.str());
  std::string Line = Found == Lines.end() ? "" : ":" + utostr(Found->second);
  return createStringError(Path + Line + ": " + Key + ": " + Message);
}

Expected<Config> read(StringRef Path) {
  Config Result;
  Result.Path = Path;
  if (Error Failure =
          readYaml(Path, [&](const Node &Root) { readKeys(Result, Root); }))
    return Failure;
  return Result;
}

} // namespace loopreport::config
