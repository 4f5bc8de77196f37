//===- RunRecord.cpp - What `loopreport run` knew of a run ----------------===//
//
// Entries are KEY=VALUE and a zero byte, since commands and variables may hold
// any other byte. The last is `end=`, and unknown keys are skipped.
//
//===----------------------------------------------------------------------===//

#include "tools/profile/RunRecord.h"

#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <fnmatch.h>

using namespace llvm;

namespace loopreport::profile {
namespace {

/// In the order of Area::Kind.
constexpr StringLiteral Kinds[] = {"any", "module", "file", "function", "loop"};
/// In each list; a config holds fewer.
constexpr size_t MaxAreas = 1024;
constexpr StringLiteral Last = "end=";

/// Calls Visit with the key and the member for each member of Run.
template <typename Record, typename Visitor>
void forEachMember(Record &Run, Visitor Visit) {
  Visit("argument", Run.Command);
  Visit("inherited", Run.Inherited);
  Visit("set", Run.Set);
  Visit("directory", Run.WorkingDirectory);
  Visit("submitted", Run.Submitted);
  Visit("cut-short", Run.CutShort);
  Visit("failure", Run.Failure);
  Visit("external", Run.ExternalLibraries);
  Visit("category", Run.Categories);
  Visit("included", Run.Included);
  Visit("excluded", Run.Excluded);
  Visit("least-thread-pct", Run.LeastThreadPct);
  Visit("least-coverage-pct", Run.LeastCoveragePct);
  Visit("most-paths", Run.MostPaths);
  Visit("advised-loops", Run.AdvisedLoops);
  Visit("filter", Run.Filter);
  Visit("replay-filter", Run.ReplayFilter);
}

using Values = std::vector<std::string>;
using Table = std::map<std::string, std::string>;

Values spell(const Values &All) { return All; }
Values spell(const std::string &Text) { return Values(!Text.empty(), Text); }
Values spell(bool Holds) { return Values(Holds, "1"); }
Values spell(std::optional<uint64_t> Number) {
  return Number ? Values{utostr(*Number)} : Values();
}
Values spell(std::optional<double> Pct) {
  return Pct ? Values{formatv("{0:e16}", *Pct)} : Values();
}
Values spell(std::optional<LoopFilter> Given) {
  if (!Given)
    return {};
  return {formatv("{0} {1:e16}",
                  LoopFilter::Names[static_cast<size_t>(Given->Type)],
                  Given->Value)};
}
Values spell(const Table &Variables) {
  Values All;
  for (const auto &[Name, Value] : Variables)
    All.push_back(join_items('=', Name, Value));
  return All;
}
Values spell(const std::vector<Area> &Areas) {
  Values All;
  for (const Area &Area : Areas)
    All.push_back(join_items('\n', Kinds[static_cast<size_t>(Area.Type)],
                             Area.Category, Area.Pattern));
  return All;
}

/// Each returns whether Text was valid.
bool take(StringRef Text, Values &Values) {
  Values.emplace_back(Text);
  return true;
}
bool take(StringRef Text, std::string &Into) {
  Into = Text;
  return true;
}
bool take(StringRef Text, bool &Into) { return Into = Text == "1"; }
bool take(StringRef Text, std::optional<uint64_t> &Into) {
  return to_integer(Text, Into.emplace(), 10) && Into > 0U;
}
bool take(StringRef Text, std::optional<double> &Into) {
  return to_float(Text, Into.emplace()) && Into >= 0.0 && Into <= 100.0;
}
bool take(StringRef Text, std::optional<LoopFilter> &Filter) {
  auto [Kind, Number] = Text.split(' ');
  const StringLiteral *Found = find(LoopFilter::Names, Kind);
  Filter = {static_cast<LoopFilter::Kind>(Found - LoopFilter::Names)};
  return Found != std::end(LoopFilter::Names) &&
         to_float(Number, Filter->Value);
}
bool take(StringRef Text, Table &Table) {
  auto [Name, Value] = Text.split('=');
  Table[Name.str()] = Value;
  return !Name.empty();
}
bool take(StringRef Text, std::vector<Area> &Areas) {
  auto [Kind, Rest] = Text.split('\n');
  auto [Category, Pattern] = Rest.split('\n');
  const StringLiteral *Found = find(Kinds, Kind);
  if (Found == std::end(Kinds) || Areas.size() == MaxAreas)
    return false;
  Areas.push_back({static_cast<Area::Kind>(Found - std::begin(Kinds)),
                   Pattern.str(), Category.str()});
  return true;
}

} // namespace

std::string encode(const RunRecord &Record) {
  std::string Bytes;
  forEachMember(Record, [&](StringRef Key, const auto &Member) {
    for (const std::string &Value : spell(Member))
      Bytes += join_items('=', Key, Value) + '\0';
  });
  return Bytes + Last.str() + '\0';
}

Expected<RunRecord> parseRunRecord(StringRef Bytes) {
  if (Bytes.size() > MaxRunRecordSize)
    return createStringError("the file is over " +
                             Twine(MaxRunRecordSize >> 20) + " MiB");
  RunRecord Record;
  for (StringRef Entry : split(Bytes, '\0')) {
    if (Entry == Last)
      return Record;
    std::pair<StringRef, StringRef> Parts = Entry.split('=');
    bool Valid = true;
    forEachMember(Record, [&](StringRef Key, auto &Member) {
      if (Key == Parts.first)
        Valid = take(Parts.second, Member);
    });
    if (!Valid)
      return createStringError("its entry '" + Parts.first + "' is damaged");
  }
  return createStringError("the file is cut short");
}

bool matches(StringRef Pattern, StringRef Name) {
  // Brackets and question marks occur in names, and so stand for themselves.
  std::string Escaped = backslashed(Pattern, "[?\\");
  return fnmatch(Escaped.c_str(), Name.str().c_str(), 0) == 0;
}

bool matchesModule(StringRef Pattern, StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  Pattern = sys::path::filename(Pattern);
  return matches(Pattern, Name) || matches(Pattern.str() + ".*", Name);
}

} // namespace loopreport::profile
