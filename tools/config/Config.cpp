//===- Config.cpp - The file of `loopreport run --config` -----------------===//

#include "tools/config/Config.h"

#include "tools/config/Document.h"
#include "tools/config/Names.h"
#include "tools/config/Values.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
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
  Area Made{Default, text(Entry.IsMap() ? Entry["value"] : Entry)};
  if (Made.Pattern.empty())
    refuse(Entry, "this entry is empty");
  if (Entry.IsMap() && Entry["type"]) {
    StringRef Type = oneOf(Entry["type"], Types);
    Made.Type = StringSwitch<Area::Kind>(Type)
                    .Case("function", Area::Kind::Function)
                    .Case("file", Area::Kind::File)
                    .Case("loop", Area::Kind::Loop)
                    .Default(Area::Kind::Module);
  }
  return Made;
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
    Area &Made = All.emplace_back(
        area(Entry, {"value", "type", "name"},
             {"library", "module", "function", "file"}, Area::Kind::Module));
    if (Entry.IsMap() && !isEmpty(Entry["name"]))
      Made.Category = text(Entry["name"]);
    else
      Made.Category = Made.Type == Area::Kind::Module
                          ? sys::path::filename(Made.Pattern).str()
                          : Made.Pattern;
    if (is_contained(BuiltInCategories, Made.Category) ||
        StringRef(Made.Category).contains('\n') || !json::isUTF8(Made.Category))
      refuse(Entry, "a category cannot be called '" + Made.Category +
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

void readReference(Config &Into, const Node &Value) {
  using profile::ReferenceNames;
  if (isDigit(text(Value).front())) {
    Into.Series.ReferenceNumber = count<0>(Value);
    return;
  }
  SmallVector<StringRef> Names(ReferenceNames.begin(), ReferenceNames.end());
  Into.Series.Against = static_cast<profile::Reference>(
      find(Names, oneOf(Value, Names)) - Names.begin());
}

/// A variant's variables go over those of the file.
void overlay(Table &Into, Table Given) {
  Given.merge(Into);
  Into = std::move(Given);
}

template <auto Member, auto Parse> void set(Config &Into, const Node &Value) {
  if constexpr (std::is_invocable_v<decltype(Member), Config &>)
    Into.*Member = Parse(Value);
  else if constexpr (std::is_invocable_v<decltype(Member), profile::Series &>)
    Into.Series.*Member = Parse(Value);
  else
    Into.Record.*Member = Parse(Value);
}

struct Key {
  StringLiteral Name;
  void (*Read)(Config &, const Node &);
};

using profile::RunRecord;
constexpr Key Keys[] = {
    {"binary", set<&Config::Binary, text>},
    {"run_command", set<&Config::RunCommand, text>},
    {"mpi_command", set<&Config::MpiCommand, text>},
    {"pinning_command", set<&Config::PinningCommand, text>},
    {"number_processes", set<&Config::Processes, count<>>},
    {"number_nodes", set<&Config::Nodes, count<>>},
    {"base_run_name", set<&Config::Name, text>},
    {"environment_variables",
     [](Config &Into, const Node &Value) {
       overlay(Into.Record.Set, variables(Value));
     }},
    {"run_directory", set<&Config::RunDirectory, text>},
    {"dataset", set<&Config::Dataset, text>},
    {"dataset_handler", set<&Config::CopiesDataset, copies>},
    {"batch_script", set<&Config::BatchScript, text>},
    {"batch_command", set<&Config::BatchCommand, text>},
    {"script_variables",
     [](Config &Into, const Node &Value) {
       overlay(Into.ScriptVariables, variables(Value));
     }},
    {"profile_start", set<&Config::StartSeconds, startSeconds>},
    {"additional_hwc", set<&Config::Counters, counters>},
    {"external_libraries", set<&RunRecord::ExternalLibraries, libraries>},
    {"custom_categories", set<&RunRecord::Categories, categories>},
    {"included_areas", set<&RunRecord::Included, areas>},
    {"excluded_areas", set<&RunRecord::Excluded, areas>},
    {"thread_filter_threshold", set<&RunRecord::LeastThreadPct, percentage>},
    {"object_coverage_threshold",
     set<&RunRecord::LeastCoveragePct, percentage>},
    {"filter", set<&RunRecord::Filter, loopFilter>},
    {"filter_decan", set<&RunRecord::ReplayFilter, loopFilter>},
    {"maximal_path_number", set<&RunRecord::MostPaths, count<>>},
    {"optimizer_loop_count", set<&RunRecord::AdvisedLoops, count<>>}};

using profile::Series;
/// These are of all runs together, so that a variant cannot have its own.
constexpr Key SeriesKeys[] = {
    {"repetitions", set<&Config::Repetitions, count<1, MaxMembers>>},
    {"delay", set<&Config::DelaySeconds, seconds>},
    {"outliers_count", set<&Series::Outliers, count<0, MaxMembers>>},
    {"ranges_count", set<&Series::Ranges, count<1, MaxMembers>>},
    {"base_run_index", set<&Series::BasePlace, count<0>>},
    {"scalability_reference", readReference},
    // It is read last, as each variant starts from all the other keys.
    {"multiruns_params", [](Config &, const Node &) {}}};

/// A variant also takes `envv_NAME` for a variable.
constexpr Key VariantKeys[] = {
    {"name", set<&Config::Name, text>},
    {"omp_num_threads", [](Config &Into, const Node &Value) {
       Into.Record.Set["OMP_NUM_THREADS"] = utostr(count(Value));
     }}};

/// Puts Name in front of what Read refuses.
void readAs(StringRef Name, const Node &At, function_ref<void()> Read) {
  try {
    Read();
  } catch (const YAML::Exception &Fault) {
    throw YAML::Exception(Fault.mark.is_null() ? At.Mark() : Fault.mark,
                          Name.str() + ": " + Fault.msg);
  }
}

void readKey(Config &Into, const Node &KeyNode, const Node &Value,
             ArrayRef<Key> OwnKeys) {
  std::string Name = text(KeyNode);
  auto [First, IsNew] = Into.Lines.try_emplace(Name, KeyNode.Mark().line + 1);
  if (!IsNew)
    refuse(KeyNode, formatv("{0} is also on line {1}", Name, First->second));

  SmallVector<StringRef> Known;
  SplitString(IgnoredKeys, Known);
  if (is_contained(Known, Name)) {
    Into.Ignored.push_back(Name);
    return;
  }
  for (const Key &Each : concat<const Key>(Keys, OwnKeys)) {
    Known.push_back(Each.Name);
    if (Each.Name != Name)
      continue;
    if (!isEmpty(Value))
      readAs(Name, KeyNode, [&] { Each.Read(Into, Value); });
    return;
  }
  if (any_of(SeriesKeys, [&](const Key &Each) { return Each.Name == Name; }))
    refuse(KeyNode, Name + " is for all runs; move it to the top level");
  refuse(KeyNode,
         "unknown key '" + Name + "'; the nearest is " + nearest(Name, Known));
}

Config variantOf(const Config &Base, const Node &Entry, size_t Number) {
  if (!Entry.IsMap())
    refuse(Entry, "each entry is a table of the keys that differ, such as "
                  "{omp_num_threads: 4}");
  Config Made = Base;
  Made.Name = "run_" + utostr(Number);
  Made.Lines.clear();
  for (const auto &Each : Entry) {
    std::string Name = text(Each.first);
    StringRef Variable = Name;
    if (Variable.consume_front("envv_") && isName(Variable))
      Made.Record.Set[Variable.str()] = exactText(Each.second);
    else
      readKey(Made, Each.first, Each.second, VariantKeys);
  }
  Made.Lines.insert(Base.Lines.begin(), Base.Lines.end());
  return Made;
}

void readVariants(Config &Into, const Node &Value) {
  constexpr size_t MostVariants = 100;
  std::vector<Node> Entries = items(Value);
  if (Entries.size() > MostVariants)
    refuse(Value, "it takes at most " + Twine(MostVariants) + " entries");
  std::vector<Config> All;
  All.reserve(Entries.size());
  for (const Node &Entry : Entries)
    All.push_back(variantOf(Into, Entry, All.size() + 1));
  Into.Variants = std::move(All);
}

void readKeys(Config &Into, const Node &Root) {
  if (!Root.IsMap() && !Root.IsNull())
    refuse(Root, "expected keys and values in YAML or JSON, such as "
                 "`binary: ./app`");
  for (const auto &Entry : Root)
    readKey(Into, Entry.first, Entry.second, SeriesKeys);
  for (const auto &Entry : Root)
    if (std::string Name = text(Entry.first); Name == "multiruns_params")
      readAs(Name, Entry.first, [&] { readVariants(Into, Entry.second); });
  for (auto [Name, Number] :
       {std::pair("base_run_index", Into.Series.BasePlace),
        std::pair("scalability_reference", Into.Series.ReferenceNumber)})
    if (!Into.Variants.empty() && Number > Into.Variants.size())
      refuse(Root[Name], formatv("{0}: the runs are numbered from 0 to {1}",
                                 Name, Into.Variants.size()));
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
