//===- Series.cpp - A directory of several profiles -----------------------===//
//
// The file is one JSON object. It names no path, so it cannot lead elsewhere.
//
//===----------------------------------------------------------------------===//

#include "tools/profile/Series.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::profile {
namespace {

constexpr int64_t Version = 1;

constexpr std::pair<StringLiteral, uint64_t Series::*> Numbers[] = {
    {"planned", &Series::Planned},
    {"finished", &Series::Finished},
    {"outliers", &Series::Outliers},
    {"ranges", &Series::Ranges},
    {"base_place", &Series::BasePlace},
    {"reference_number", &Series::ReferenceNumber}};

Error damagedEntry(StringRef Key) {
  return createStringError("its entry '" + Key + "' is damaged");
}

} // namespace

std::string Series::member(StringRef Directory, size_t Index) const {
  SmallString<256> Path(Directory);
  sys::path::append(Path, OfVariants ? "run-" + std::to_string(Index)
                                     : "repeat-" + std::to_string(Index + 1));
  return Path.str().str();
}

std::vector<std::string> Series::members(StringRef Directory) const {
  std::vector<std::string> All = {member(Directory, 0)};
  while (All.size() < Finished)
    All.push_back(member(Directory, All.size()));
  return All;
}

std::string encode(const Series &Series) {
  json::Object Root{
      {"version", Version},
      {"variants", Series.OfVariants},
      {"reference", ReferenceNames[static_cast<size_t>(Series.Against)]}};
  for (auto [Key, Member] : Numbers)
    Root[Key] = Series.*Member;
  return formatv("{0}\n", json::Value(std::move(Root)));
}

Expected<Series> parseSeries(StringRef Bytes) {
  std::optional<json::Value> Parsed = expectedToOptional(json::parse(Bytes));
  const json::Object *Root = Parsed ? Parsed->getAsObject() : nullptr;
  if (!Root)
    return createStringError("the file is damaged");
  if (Root->getInteger("version") > Version)
    return createStringError("a newer loopreport wrote it");

  Series Read;
  for (auto [Key, Member] : Numbers) {
    Read.*Member = Root->getInteger(Key).value_or(-1);
    if (Read.*Member > MaxMembers)
      return damagedEntry(Key);
  }
  if (!Read.Ranges)
    return damagedEntry("ranges");
  if (!Root->getBoolean("variants"))
    return damagedEntry("variants");
  Read.OfVariants = *Root->getBoolean("variants");
  const auto *Name =
      find(ReferenceNames, Root->getString("reference").value_or(""));
  if (Name == ReferenceNames.end())
    return damagedEntry("reference");
  Read.Against = static_cast<Reference>(Name - ReferenceNames.begin());
  return Read;
}

} // namespace loopreport::profile
