//===- AccessNames.cpp - The source's names for streams -------------------===//

#include "tools/diagnose/AccessNames.h"

#include "tools/diagnose/RuleContext.h"
#include "tools/diagnose/StreamMatcher.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// `x[ib]` for `x[ib].d`.
std::string elementOf(const Candidate &Access) {
  Span Tokens = Access->Tokens;
  while (containsAny(Tokens, {"]", ")"}) && !Tokens.back().closes())
    Tokens = Tokens.drop_back();
  return spell(Tokens);
}

/// The one name for all of \p Accesses; empty if they have none.
std::string commonName(const Candidates &Accesses) {
  const Candidate &First = Accesses.front();
  auto AllShare = [&](auto Part) {
    return all_of(Accesses, [&](const Candidate &Other) {
      return Part(Other) == Part(First);
    });
  };
  if (areOneStream(Accesses)) {
    if (AllShare([](const Candidate &Access) { return spell(Access->Tokens); }))
      return spell(First->Tokens);
    // The members of one element go by the element, and neighbours by the
    // shortest of them.
    return elementOf(
        *std::ranges::min_element(Accesses, {}, [](const Candidate &Access) {
          return Access->Tokens.size();
        }));
  }
  return AllShare([](const Candidate &Access) { return Access->Array; }) &&
                 !First->IsCall
             ? First->Array
             : "";
}

/// The name of the array that other streams from the same pointer are in.
std::string arrayOf(uint32_t Object, ArrayRef<StreamMatch> Matches) {
  std::set<std::string> Arrays;
  for (const StreamMatch &Other : Matches)
    if (Object && Other.Stream->Object == Object)
      for (const Candidate &Access : Other.Certain)
        Arrays.insert(Access->Array);
  return Arrays.size() == 1 ? *Arrays.begin() : "";
}

NamedAccess nameOf(const RuleContext &C, const StreamMatch &Match,
                   ArrayRef<StreamMatch> Matches) {
  const machine::Stream &Stream = *Match.Stream;
  NamedAccess Result{"", C.place(Stream.Where)};
  if (Match.Certain.empty()) {
    std::string Array = arrayOf(Stream.Object, Matches);
    if (!Match.Possible.empty() && !areOneStream(Match.Possible))
      Result.Name = commonName(Match.Possible);
    if (Result.Name.empty() && any_of(Match.Possible, [&](const auto &Other) {
          return Other->Array == Array;
        }))
      Result.Name = Array;
  } else {
    Candidates Shown = Match.Certain;
    Result.Name = commonName(Shown);
    // The instructions that were not matched may use other members.
    if (Match.OpenSites && Match.OpenSites < Stream.Sites.size() &&
        areOneStream(Shown))
      Result.Name = elementOf(Shown[0]);
    // The members of one node, or one element under several names.
    if (Result.Name.empty()) {
      prefer(Shown, [](const Candidate &Access) {
        return Access.Among->isLink(*Access.Access);
      });
      if (all_of(Match.Certain, [&](const Candidate &Other) {
            return Other->Tokens[0].Text == Shown[0]->Tokens[0].Text;
          }))
        Result.Name = spell(Shown[0]->Tokens);
    }
    if (Match.LoadsRowPointers)
      Result.Name = Shown[0]->Array;
    const Token &First = Shown[0]->Tokens[0];
    Result.Where = C.place({Shown[0].File.str(), "", First.Line, First.Column});
    if (Result.Name.size() > LongestQuote)
      Result.Name = Shown[0]->Array;
  }
  if (Result.Name.empty())
    Result.Name = declaredName(Stream.ObjectName);
  return Result;
}

std::vector<NamedAccess> namesOf(const RuleContext &C,
                                 ArrayRef<machine::Stream> Streams) {
  std::vector<NamedAccess> Names;
  matchStreams(C, Streams, [&](ArrayRef<StreamMatch> Matches) {
    for (const StreamMatch &Match : Matches)
      Names.push_back(nameOf(C, Match, Matches));
  });
  return Names;
}

/// A stream that the plugin saw has the position of one load or store.
machine::Stream asMachineStream(const RuleContext &C, const Stream &Described) {
  machine::Stream Result;
  Result.Kind = Described.Kind;
  Result.Stores = Described.Stores;
  Result.Object = Described.Object;
  Result.ObjectName = Described.ObjectName;
  static_cast<facts::SourcePosition &>(Result.Where) = Described.Where;
  // One that loads and stores may stand at either, and a store at its `=`.
  const Token *Word =
      C.around(Described.Where)
          .tokenAt(Described.Where.Line, Described.Where.Column);
  bool AtLoad = Word && Word->isName() && !Word->Text.contains("store") &&
                !C.Dialect.isFortran();
  Result.Sites.push_back({Described.Where, Described.Stores && !AtLoad});
  return Result;
}

/// The plugin puts a stream of an inlined accessor in that function. If it is
/// the only one of its kind, the machine code shows which call it serves.
std::optional<NamedAccess> nameByMachineCode(const RuleContext &C,
                                             const Stream &Wanted) {
  auto IsAlike = [&](const auto &Other) {
    return Other.Kind == Wanted.Kind && Other.Stores == Wanted.Stores;
  };
  if ((Wanted.Where.File == C.Loop.Where.File &&
       C.Text.holds(Wanted.Where.Line)) ||
      count_if(C.Code.Streams, IsAlike) != 1)
    return std::nullopt;
  std::optional<NamedAccess> Found;
  for (auto [Stream, Named] : zip(C.Machine.Streams, nameStreams(C, C.Code))) {
    if (!IsAlike(Stream))
      continue;
    if (Named.Name.empty() || (Found && Found->Name != Named.Name))
      return std::nullopt;
    Found = Named;
  }
  return Found;
}

} // namespace

std::vector<NamedAccess> nameStreams(const RuleContext &C,
                                     const Shape &Version) {
  if (!Version.Machine)
    return {};
  return namesOf(C, Version.Machine->Streams);
}

NamedAccess nameStream(const RuleContext &C, const Stream &Wanted) {
  auto IsWanted = [&](const machine::Stream &Other) {
    return std::tie(Other.Where.Line, Other.Where.Column, Other.Kind,
                    Other.Stores, Other.Object, Other.ObjectName) ==
           std::tie(Wanted.Where.Line, Wanted.Where.Column, Wanted.Kind,
                    Wanted.Stores, Wanted.Object, Wanted.ObjectName);
  };
  auto NameAmong =
      [&](ArrayRef<machine::Stream> Streams) -> std::optional<NamedAccess> {
    const auto *Found = find_if(Streams, IsWanted);
    if (Found == Streams.end())
      return std::nullopt;
    return namesOf(C, Streams)[Found - Streams.begin()];
  };
  // Without the plugin, the source's streams are those of one of the versions.
  for (const Version &Version : C.Loop.Versions)
    if (!C.Loop.Described && Version.Code && Version.Code->Machine)
      if (std::optional<NamedAccess> Name =
              NameAmong(Version.Code->Machine->Streams))
        return *Name;
  if (std::optional<NamedAccess> Name = nameByMachineCode(C, Wanted))
    return *Name;
  std::vector<machine::Stream> Streams;
  Streams.reserve(C.Code.Streams.size());
  for (const Stream &Described : C.Code.Streams)
    Streams.push_back(asMachineStream(C, Described));
  return NameAmong(Streams).value_or(NamedAccess{"", C.place(Wanted.Where)});
}

} // namespace loopreport::diagnose
