//===- Section.cpp - A table of a YAML file, with `--set` -----------------===//

#include "tools/config/Section.h"

#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::config {
namespace {

/// A table that is merged in may have merged one of its own, and no more.
constexpr unsigned DeepestMerge = 2;
constexpr size_t MostMerged = 8;

} // namespace

Section::Section(Source &From, const Node &Value, std::string Prefix,
                 bool IsSet)
    : From(From), Prefix(std::move(Prefix)),
      Start(IsSet || isEmpty(Value) ? YAML::Mark::null_mark() : Value.Mark()) {
  if (!isEmpty(Value))
    addMembers(Value, IsSet, 0);
  for (const Override &Override : From.Overrides) {
    StringRef Key = Override.Key;
    if (!Key.consume_front(this->Prefix))
      continue;
    auto [Own, Deeper] = Key.split('.');
    if (Deeper.empty() && Override.Value.IsNull()) {
      // A null override removes the key. If it is absent, finish() still checks
      // its name.
      if (std::erase_if(Members, [&](const Member &Member) {
            return Member.Key == Own;
          }) == 0)
        Removed.push_back(Own.str());
    } else if (Deeper.empty() || !has(Own)) {
      put({Own.str(),
           std::make_shared<Node>(Deeper.empty() ? Override.Value : Node()),
           YAML::Mark::null_mark(), true});
    }
  }
}

void Section::addMembers(const Node &Table, bool IsSet, unsigned Depth) {
  if (!Table.IsMap())
    config::refuse(Table, "expected a table of `key: value` lines");
  if (Table.size() > MaxEntries || Depth > DeepestMerge)
    config::refuse(Table, "a table takes at most " + Twine(MaxEntries) +
                              " entries, and merges " + Twine(DeepestMerge) +
                              " deep");
  // Of the tables that `<<` merges, the first wins.
  std::vector<Node> Merged = items(Table["<<"]);
  if (Merged.size() > MostMerged)
    config::refuse(Table,
                   "`<<` takes at most " + Twine(MostMerged) + " tables");
  for (const Node &Other : reverse(Merged))
    addMembers(Other, IsSet, Depth + 1);
  std::map<std::string, int> Lines;
  for (const auto &Entry : Table) {
    std::string Key = text(Entry.first);
    if (Key != "<<")
      put({Key, std::make_shared<Node>(Entry.second), Entry.first.Mark(),
           IsSet});
    auto [First, IsNew] = Lines.try_emplace(Key, Entry.first.Mark().line + 1);
    if (IsNew)
      continue;
    if (From.Kind == FileKind::RunConfig)
      config::refuse(Entry.first,
                     Key + " is also on line " + itostr(First->second));
    if (From.Kind == FileKind::Suite)
      refuse(Key, "this key is given twice");
    warn(Key, "this key is given twice, and the last one counts");
  }
}

const Section::Member *Section::find(StringRef Key) const {
  auto Found = std::ranges::find(Members, Key, &Member::Key);
  return Found == Members.end() ? nullptr : &*Found;
}

void Section::put(Member Added) {
  auto Found = std::ranges::find(Members, Added.Key, &Member::Key);
  (Found == Members.end() ? Members.emplace_back() : *Found) = std::move(Added);
}

std::vector<std::string> Section::keys() const {
  std::vector<std::string> All;
  All.reserve(Members.size());
  for (const Member &Member : Members)
    All.push_back(Member.Key);
  return All;
}

bool Section::isTable(StringRef Key) const {
  const Member *Found = find(Key);
  return Found && (Found->Value->IsMap() || Found->Value->IsNull());
}

void Section::read(StringRef Key, function_ref<void(const Node &)> Read) {
  accept(Key);
  const Member *Found = find(Key);
  bool IsRunConfig = From.Kind == FileKind::RunConfig;
  if (!Found || (IsRunConfig ? isEmpty(*Found->Value) : Found->Value->IsNull()))
    return;
  try {
    Read(*Found->Value);
  } catch (const YAML::Exception &Fault) {
    if (IsRunConfig && !Fault.mark.is_null())
      throw YAML::Exception(Fault.mark, Prefix + Key.str() + ": " + Fault.msg);
    refuse(Key, Fault.msg);
  }
}

void Section::read(StringRef Key, std::string &Into) {
  read(Key, [&](const Node &Value) { Into = text(Value); });
}

void Section::read(StringRef Key, bool &Into) {
  read(Key, [&](const Node &Value) {
    std::string Word = StringRef(text(Value)).lower();
    if (Word == "1" || Word == "0")
      Into = Word == "1";
    else if (!YAML::convert<bool>::decode(Node(Word), Into))
      config::refuse(Value,
                     "expected True or False, not '" + text(Value) + "'");
  });
}

void Section::read(StringRef Key, uint64_t &Into, uint64_t Least,
                   uint64_t Most) {
  read(Key, [&](const Node &Value) { Into = wholeNumber(Value, Least, Most); });
}

void Section::read(StringRef Key, std::vector<std::string> &Into) {
  read(Key, [&](const Node &Value) {
    Into.clear();
    for (const Node &Node : items(Value))
      Into.push_back(text(Node));
  });
}

void Section::enter(StringRef Key, function_ref<void(Section &)> Read) {
  Entered.push_back(Key.str());
  std::optional<Section> Inner;
  std::string Path = Prefix + Key.str() + ".";
  read(Key, [&](const Node &Value) {
    Inner.emplace(From, Value, Path, find(Key)->IsSet);
  });
  if (!Inner)
    Inner.emplace(From, Node(), Path);
  Read(*Inner);
  Inner->finish();
}

void Section::enterEach(StringRef Key, function_ref<void(Section &)> Read) {
  std::vector<Node> Tables;
  read(Key, [&](const Node &Value) { Tables = items(Value); });
  for (const Node &Table : Tables) {
    Section Inner(From, Table, Prefix + Key.str() + ".");
    Read(Inner);
    Inner.finish();
  }
}

void Section::accept(ArrayRef<StringRef> Keys) {
  Asked.insert(Asked.end(), Keys.begin(), Keys.end());
}

std::string Section::where(StringRef Key) const {
  const Member *Found = find(Key);
  std::string Name = Prefix + Key.str();
  if (Found && Found->IsSet)
    return From.OverrideOption + Name;
  return From.Path + (Found ? ":" + itostr(Found->At.line + 1) : "") + ": " +
         Name;
}

void Section::refuse(StringRef Key, const Twine &Why) const {
  const Member *Found = find(Key);
  bool IsSet = Found && Found->IsSet;
  throw YAML::Exception(
      IsSet   ? YAML::Mark::null_mark()
      : Found ? Found->At
              : Start,
      ((IsSet ? From.OverrideOption : "") + Prefix + Key + ": " + Why).str());
}

void Section::warn(StringRef Key, const Twine &Why) {
  From.Warnings.push_back((where(Key) + ": " + Why).str());
}

void Section::finish() {
  std::vector<StringRef> Known(Asked.begin(), Asked.end());
  for (const std::string &Key : Removed)
    if (!has(Key))
      put({Key, std::make_shared<Node>(), YAML::Mark::null_mark(), true});
  for (const Member &Member : Members) {
    if (is_contained(Known, Member.Key)) {
      for (const Override &Deeper : From.Overrides)
        if (!is_contained(Entered, Member.Key) &&
            StringRef(Deeper.Key).starts_with(Prefix + Member.Key + "."))
          refuse(Member.Key,
                 "it has no keys under it, as --set " + Deeper.Key +
                     " needs; set the whole value, or the table around it");
      continue;
    }
    if (From.Kind == FileKind::RunConfig)
      throw YAML::Exception(Member.At, "unknown key '" + Member.Key +
                                           "'; the nearest is " +
                                           nearest(Member.Key, Known).str());
    std::string Nearest =
        Known.empty()
            ? ""
            : "; the nearest is '" + nearest(Member.Key, Known).str() + "'";
    if (Member.IsSet || From.Kind == FileKind::Suite)
      refuse(Member.Key, "there is no such key" + Nearest);
    warn(Member.Key, "unknown key, ignored" + Nearest);
  }
}

} // namespace loopreport::config
