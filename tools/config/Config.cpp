//===- Config.cpp - The file of `loopreport run --config` -----------------===//
//
// yaml-cpp reads JSON as well, and any Unicode encoding. Every fault is one of
// its exceptions, with a line, and they all stop in read().
//
//===----------------------------------------------------------------------===//

#include "tools/config/Config.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <cmath>
#include <fstream>
#include <set>
#include <sstream>

using namespace llvm;

namespace loopreport::config {
namespace {

using Node = YAML::Node;
using profile::Area;
using Table = std::map<std::string, std::string>;

/// Aliases could otherwise make much of a small file.
constexpr size_t MaxEntries = 1000;
constexpr size_t MaxTextSize = 16 << 10;

/// ONE View's other keys.
constexpr StringLiteral IgnoredKeys =
    "__filter _is_custom_categories _is_loaded _scalability_bins "
    "base_run_index basebinary bucket_threshold cqa_params decan_all_variants "
    "decan_multi_variant decan_params decan_threshold delay filter "
    "filter_decan frequencies is_all_external_libraries_in_cc "
    "is_sudo_available job_submission_threshold keep_executable_location "
    "localbinary lprof_params lprof_post_process_params multiruns_params "
    "outliers_count ranges_count repetitions scalability_reference "
    "throughput_core throughput_max_core vprof_params";

constexpr StringLiteral BuiltInCategories[] = {"user",   "libm", "libc",
                                               "openmp", "mpi",  "other"};

[[noreturn]] void refuse(const Node &At, const Twine &Why) {
  throw YAML::Exception(At.Mark(), Why.str());
}

bool isEmpty(const Node &Value) {
  return !Value || Value.IsNull() ||
         (Value.IsScalar() ? StringRef(Value.Scalar()).trim().empty()
                           : Value.size() == 0);
}

std::string exactText(const Node &Value) {
  if (Value.IsNull())
    return "";
  if (!Value.IsScalar())
    refuse(Value, "expected one value, not a list or a table; put quotes "
                  "around text that starts with [ or { or holds ': '");
  if (Value.Scalar().size() > MaxTextSize)
    refuse(Value, "a value takes at most " + Twine(MaxTextSize) + " bytes");
  if (StringRef(Value.Scalar()).contains('\0'))
    refuse(Value, "a value cannot hold a zero byte");
  return Value.Scalar();
}

std::string text(const Node &Value) {
  return StringRef(exactText(Value)).trim().str();
}

uint64_t count(const Node &Value) {
  double Number = 0;
  if (StringRef(text(Value)).getAsDouble(Number) || !(Number >= 1) ||
      Number > UINT32_MAX || Number != std::floor(Number))
    refuse(Value,
           "expected a whole number from 1 up, not '" + text(Value) + "'");
  return static_cast<uint64_t>(Number);
}

double percentage(const Node &Value) {
  std::string Typed = text(Value);
  StringRef Digits = Typed;
  Digits.consume_back("%");
  double Pct = 0;
  if (Digits.rtrim().getAsDouble(Pct) || !(Pct >= 0 && Pct <= 100))
    refuse(Value, "expected a percentage from 0 to 100, such as 1% or 0.01, "
                  "not '" +
                      Typed + "'");
  return Pct;
}

/// One value is a list of one. ONE View writes lists as {1: a, 2: b}.
std::vector<Node> items(const Node &Value) {
  if (isEmpty(Value))
    return {};
  if (Value.size() > MaxEntries)
    refuse(Value, "a list takes at most " + Twine(MaxEntries) + " entries");
  if (Value.IsSequence())
    return {Value.begin(), Value.end()};
  if (!Value.IsMap())
    return {Value};
  std::vector<Node> Numbered;
  for (const auto &Entry : Value) {
    if (!all_of(text(Entry.first), isDigit))
      return {Value};
    Numbered.push_back(Entry.second);
  }
  return Numbered;
}

StringRef oneOf(const Node &Value, ArrayRef<StringRef> Words) {
  const StringRef *Found = find(Words, text(Value));
  if (Found == Words.end())
    refuse(Value, "expected one of " + join(Words, ", ") + ", not '" +
                      text(Value) + "'");
  return *Found;
}

/// Refuses a table that lacks the first of Fields, or has any other.
void checkFields(const Node &Entry, ArrayRef<StringRef> Fields) {
  std::set<StringRef> Seen;
  for (const auto &Field : Entry)
    if (!Seen.insert(oneOf(Field.first, Fields)).second)
      refuse(Field.first, "'" + text(Field.first) + "' is given twice");
  if (!Entry[Fields.front().str()])
    refuse(Entry, "this entry needs a '" + Fields.front() + "'");
}

/// {A: 1}, [{name: A, value: 1}] or [A=1].
Table variables(const Node &Value) {
  Table All;
  auto Add = [&](const Node &At, const std::string &Name, StringRef Text) {
    if (!isName(Name))
      refuse(At, "'" + Name + "' is no name for a variable; write NAME: VALUE");
    if (!All.try_emplace(Name, Text).second)
      refuse(At, Name + " is given twice");
    if (All.size() > MaxEntries)
      refuse(At, "a table takes at most " + Twine(MaxEntries) + " entries");
  };
  for (const Node &Entry : items(Value)) {
    if (!Entry.IsMap()) {
      std::string Typed = exactText(Entry);
      auto [Name, Text] = StringRef(Typed).split('=');
      if (Name == Typed)
        refuse(Entry, "expected NAME: VALUE, not '" + Typed + "'");
      Add(Entry, Name.str(), Text);
    } else if (Entry.size() == 2 && Entry["name"] && Entry["value"]) {
      Add(Entry, text(Entry["name"]), exactText(Entry["value"]));
    } else {
      for (const auto &Each : Entry)
        Add(Each.first, text(Each.first), exactText(Each.second));
    }
  }
  return All;
}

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
  std::string Typed = text(Value.IsMap() ? Value["value"] : Value);
  StringRef Digits = Typed;
  Digits.consume_back("s");
  constexpr double MostSeconds = 1e9;
  double Seconds = 0;
  if (Digits.rtrim().getAsDouble(Seconds) ||
      !(Seconds >= 0 && Seconds < MostSeconds))
    refuse(Value, "expected seconds, such as 2.5s, not '" + Typed + "'");
  return Seconds;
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

template <auto Member, auto Parse> void set(Config &Into, const Node &Value) {
  if constexpr (std::is_invocable_v<decltype(Member), Config &>)
    Into.*Member = Parse(Value);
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
    {"number_processes", set<&Config::Processes, count>},
    {"number_nodes", set<&Config::Nodes, count>},
    {"base_run_name", set<&Config::Name, text>},
    {"environment_variables", set<&RunRecord::Set, variables>},
    {"run_directory", set<&Config::RunDirectory, text>},
    {"dataset", set<&Config::Dataset, text>},
    {"dataset_handler", set<&Config::CopiesDataset, copies>},
    {"batch_script", set<&Config::BatchScript, text>},
    {"batch_command", set<&Config::BatchCommand, text>},
    {"script_variables", set<&Config::ScriptVariables, variables>},
    {"profile_start", set<&Config::StartSeconds, startSeconds>},
    {"additional_hwc", set<&Config::Counters, counters>},
    {"external_libraries", set<&RunRecord::ExternalLibraries, libraries>},
    {"custom_categories", set<&RunRecord::Categories, categories>},
    {"included_areas", set<&RunRecord::Included, areas>},
    {"excluded_areas", set<&RunRecord::Excluded, areas>},
    {"thread_filter_threshold", set<&RunRecord::LeastThreadPct, percentage>},
    {"object_coverage_threshold",
     set<&RunRecord::LeastCoveragePct, percentage>},
    {"maximal_path_number", set<&RunRecord::MostPaths, count>},
    {"optimizer_loop_count", set<&RunRecord::AdvisedLoops, count>}};

void readKey(Config &Into, const Node &KeyNode, const Node &Value) {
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
  for (const Key &Each : Keys) {
    Known.push_back(Each.Name);
    if (Each.Name != Name)
      continue;
    try {
      if (!isEmpty(Value))
        Each.Read(Into, Value);
    } catch (const YAML::Exception &Fault) {
      throw YAML::Exception(Fault.mark.is_null() ? KeyNode.Mark() : Fault.mark,
                            Name + ": " + Fault.msg);
    }
    return;
  }
  refuse(KeyNode,
         "unknown key '" + Name + "'; the nearest is " + nearest(Name, Known));
}

/// Notes where the last document began.
struct DocumentFinder : YAML::EventHandler {
  using Mark = const YAML::Mark &;
  using Text = const std::string &;
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(Mark At) override { Start = At; }
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnScalar(Mark, Text, YAML::anchor_t, Text) override {}
  void OnSequenceStart(Mark, Text, YAML::anchor_t, Style) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Text, YAML::anchor_t, Style) override {}
  void OnMapEnd() override {}

  YAML::Mark Start;
};

/// YAML::Load ignores what follows, and LoadAll never ends on a stray comma.
Node onlyDocument(const std::string &Text) {
  std::istringstream In(Text);
  YAML::Parser Documents(In);
  DocumentFinder Last;
  Documents.HandleNextDocument(Last);
  if (Documents.HandleNextDocument(Last))
    throw YAML::Exception(Last.Start,
                          "a config is one document, and more follows here");
  return YAML::Load(Text);
}

/// JSON escapes a character over U+FFFF as two halves, which YAML does not.
std::string joinSurrogates(StringRef Text) {
  auto Half = [](StringRef From, unsigned First) -> std::optional<unsigned> {
    unsigned Code = 0;
    if (!From.consume_front("\\u") ||
        From.take_front(4).getAsInteger(16, Code) || Code - First >= 0x400)
      return std::nullopt;
    return Code - First;
  };
  std::string Joined;
  for (size_t Size = 0; !Text.empty(); Text = Text.substr(Size)) {
    std::optional<unsigned> High = Half(Text, 0xd800);
    std::optional<unsigned> Low = Half(Text.substr(6), 0xdc00);
    if (High && Low) {
      Size = 12;
      Joined += "\\U" + utohexstr(0x10000 + (*High << 10) + *Low, false, 8);
    } else {
      Size = Text.front() == '\\' ? 2 : 1;
      Joined += Text.take_front(Size);
    }
  }
  return Joined;
}

/// Makes up for what yaml-cpp lacks. UTF-16, which has zero bytes, is its own.
std::string prepare(StringRef Saved) {
  if (Saved.contains('\0'))
    return Saved.str();
  // It misses a quote that is never closed if the text ends with a newline.
  std::string Text = Saved.rtrim().str();
  if (!Saved.contains('\n'))
    std::ranges::replace(Text, '\r', '\n');
  bool IsJson = Saved.ltrim("\xef\xbb\xbf \t\r\n").starts_with("{");
  return IsJson ? joinSurrogates(Text) : Text;
}

/// yaml-cpp's own words seldom name the cause.
std::string explainSyntax(StringRef Text, const YAML::ParserException &Fault) {
  size_t NoBreak = Text.find(":\xc2\xa0");
  if (NoBreak != StringRef::npos)
    return "line " + utostr(Text.take_front(NoBreak).count('\n') + 1) +
           " has a no-break space after its key; type a plain one";
  if (Fault.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
    return "a quote on this line or an earlier one is not closed";
  for (int Line = 0; Line < Fault.mark.line; ++Line)
    Text = Text.split('\n').second;
  StringRef Line = Text.split('\n').first;
  std::string Cause = Fault.msg;
  if (Line.ltrim(' ').starts_with("\t") && Cause == YAML::ErrorMsg::MAP_VALUE)
    Cause = "YAML is indented with spaces, not tabs";
  else if (Cause == YAML::ErrorMsg::MAP_VALUE)
    Cause = "a ':' is out of place; see to the indentation and the line "
            "before, and put quotes around a value that holds ': '";
  constexpr size_t MostShown = 40;
  return "not YAML or JSON at '" + Line.trim().take_front(MostShown).str() +
         "': " + Cause;
}

void readKeys(Config &Into, const std::string &Text) {
  Node Root = onlyDocument(Text);
  if (!Root.IsMap() && !Root.IsNull())
    refuse(Root, "expected keys and values in YAML or JSON, such as "
                 "`binary: ./app`");
  for (const auto &Entry : Root)
    readKey(Into, Entry.first, Entry.second);
}

} // namespace

Error Config::fault(StringRef Key, const Twine &Message) const {
  auto Found = Lines.find(Key.str());
  std::string Line = Found == Lines.end() ? "" : ":" + utostr(Found->second);
  return createStringError(Path + Line + ": " + Key + ": " + Message);
}

Expected<std::string> readFile(StringRef Path) {
  std::ifstream In(Path.str(), std::ios::binary);
  std::string Text(MaxFileSize + 1, '\0');
  if (!In || In.read(Text.data(), MaxFileSize + 1).bad())
    return createStringError("cannot read " + Path + ": " + sys::StrError());
  Text.resize(In.gcount());
  if (Text.size() > MaxFileSize)
    return createStringError("cannot read " + Path + ": it is over " +
                             Twine(MaxFileSize >> 10) + " KiB");
  return Text;
}

Expected<Config> read(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  *Text = prepare(*Text);
  Config Result;
  Result.Path = Path;
  try {
    readKeys(Result, *Text);
  } catch (const YAML::DeepRecursion &) {
    return createStringError(Path + ": lists or tables are nested too deeply");
  } catch (const YAML::ParserException &Fault) {
    return createStringError(Path + ":" + Twine(Fault.mark.line + 1) + ": " +
                             explainSyntax(*Text, Fault));
  } catch (const YAML::Exception &Fault) {
    std::string Line =
        Fault.mark.is_null() ? "" : ":" + itostr(Fault.mark.line + 1);
    return createStringError(Path + Line + ": " + Fault.msg);
  }
  return Result;
}

StringRef nearest(StringRef Typed, ArrayRef<StringRef> Names) {
  constexpr size_t LongestCompared = 64;
  Typed = Typed.take_front(LongestCompared);
  return *std::ranges::min_element(Names, {}, [&](StringRef Name) {
    return Typed.edit_distance_insensitive(Name);
  });
}

bool isName(StringRef Text) {
  return !Text.empty() && !isDigit(Text.front()) &&
         all_of(Text, [](char Each) { return isAlnum(Each) || Each == '_'; });
}

} // namespace loopreport::config
