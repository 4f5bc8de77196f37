//===- Recover.cpp - Loop facts from machine code alone -------------------===//

#include "tools/binary/Recover.h"

#include "passes/facts/Identity.h"
#include "runtime/Format.h"
#include "tools/binary/Placement.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;
using loopreport::machine::LoopId;
using loopreport::machine::NoLoop;

namespace loopreport::binary {
namespace {

using facts::VersionKind;
using Position = std::pair<uint32_t, facts::Site>;

/// One copy of a source loop.
struct Group {
  std::optional<uint32_t> Parent;
  Placement Place;
  SmallVector<LoopId> Members;
  /// The positions of the loop's own instructions on data.
  std::set<Position> Work;
};

class Recoverer {
public:
  Recoverer(ArrayRef<machine::AnalysedLoop> Loops, const FunctionSource &Source,
            bool Outlined)
      : Loops(Loops), Source(Source), Outlined(Outlined),
        Places(placeLoops(Loops, Source)), GroupOf(Loops.size()) {}

  Recovered run(machine::Range Extent, StringRef Name, StringRef Module,
                LaneCounter LanesOf) && {
    Result.Facts.Files = Source.Files;
    for (LoopId Id = 0; Id < Loops.size(); ++Id) {
      join(Id);
      GroupByHeader[Loops[Id].Where.Header] = GroupOf[Id];
    }
    for (const Group &Group : Groups)
      Result.Facts.Loops.push_back(name(Group, Name, Module));
    for (auto [Group, Loop] : zip(Groups, Result.Facts.Loops))
      for (LoopId Id : Group.Members)
        addVersion(describe(Id, Group), Loop, {0, Id, Loops[Id].Where.Own});
    for (LoopId Id = 0; Id < Loops.size(); ++Id)
      for (Piece &Piece : Result.Pieces)
        if (Piece.Loop == Loops[Id].Where.Parent && isAtomicUpdate(Id))
          append_range(Piece.Code, Loops[Id].Where.Own);
    addStraightVersions(Extent, LanesOf);
    return std::move(Result);
  }

private:
  static bool sameLine(const Placement &A, const Placement &B) {
    return A.Where.Line && std::tie(A.Scope, A.Where.File, A.Where.Line) ==
                               std::tie(B.Scope, B.Where.File, B.Where.Line);
  }

  /// The versions of a loop may each have another line of its header, or none.
  static bool sameWork(const Group &A, const Group &B) {
    size_t Shared = count_if(A.Work, [&](const Position &Position) {
      return B.Work.contains(Position);
    });
    return 2 * Shared > std::max(A.Work.size(), B.Work.size());
  }

  /// Jump threading can turn one loop statement into a nest of machine loops,
  /// and so can dividing an OpenMP loop into chunks.
  bool isOneStatement(const Group &Outer, const Group &Inner) const {
    const Placement &Place = Inner.Place;
    bool Same = sameLine(Outer.Place, Place) &&
                Outer.Place.Where.Column == Place.Where.Column;
    if (Outlined && !Outer.Parent)
      return Same || (!Place.Sure && Place.Where.Line >= Place.FirstLine);
    // The loops of a macro all have one position, which their bodies share.
    return Same && !Inner.Work.contains({Place.Scope, Place.Where});
  }

  /// An atomic update that the CPU lacks is tried again until it holds.
  bool isAtomicUpdate(LoopId Id) const {
    return Loops[Id].Retries && Places[Id].Where.Line &&
           Places[Id].FirstLine == Places[Id].LastLine;
  }

  void join(LoopId Id) {
    if (isAtomicUpdate(Id))
      return;
    Group Alone{{}, Places[Id], {Id}, {}};
    for (uint64_t Address : Loops[Id].Where.Work)
      if (const SourceRow &Row = Source.rowAt(Address); Row.Where.Line)
        Alone.Work.insert(Row.position());
    if (LoopId Outer = Loops[Id].Where.Parent; Outer != NoLoop)
      Alone.Parent = GroupOf[Outer];

    auto Same = find_if(Groups, [&](const Group &Group) {
      if (Alone.Parent && &Group == &Groups[*Alone.Parent])
        return isOneStatement(Group, Alone);
      return Group.Parent == Alone.Parent &&
             (sameLine(Group.Place, Alone.Place) || sameWork(Group, Alone));
    });
    GroupOf[Id] = Same - Groups.begin();
    if (Same == Groups.end()) {
      Groups.push_back(std::move(Alone));
      return;
    }
    Same->Members.push_back(Id);
    Same->Work.merge(Alone.Work);
    auto Merit = [&](const Placement &Placement) {
      return std::tuple(!Placement.Sure, Source.Scopes[Placement.Scope].Depth,
                        Placement.Where.Line);
    };
    if (Merit(Alone.Place) < Merit(Same->Place))
      Same->Place = Alone.Place;
  }

  facts::Loop name(const Group &Group, StringRef Function, StringRef Module) {
    facts::Function &Facts = Result.Facts;
    const Placement &Place = Group.Place;
    facts::Loop Named;
    Named.Parent = Group.Parent;
    const std::string &Inlined = Source.Scopes[Place.Scope].Name;
    Named.SourceFunction = Inlined.empty() ? Function : Inlined;
    Named.WhyUncounted = "it was built without the plugin";
    if (!Place.Where.Line) {
      if (Facts.Files.size() == Source.Files.size())
        Facts.Files.push_back({Module.str(), ""});
      Named.Where.File = Source.Files.size();
      Named.Ordinal = Facts.Loops.size() + 1;
      Named.Id = facts::loopId(Named, Facts,
                               (Function + " " + Twine(Named.Ordinal)).str());
      return Named;
    }

    Named.Where = {Place.Where.File, Place.Where.Line, 0};
    for (uint32_t At = Place.Scope; At; At = Source.Scopes[At].Parent)
      Named.InlinedAt.push_back(Source.Scopes[At].Call);
    if (facts::Site User = Source.userSite(Place.Where, Place.Scope);
        User.File != Place.Where.File)
      Named.UserSite = User;
    // Code that was moved into a loop keeps its line. Only a loop that tests at
    // its end, or midway, starts above the test.
    bool TestsFirst = 2 * Place.Where.Line <= Place.FirstLine + Place.LastLine;
    Named.Regions = {{Place.Where.File,
                      TestsFirst ? Place.Where.Line : Place.FirstLine,
                      std::max(Place.Where.Line, Place.LastLine)}};
    std::vector<machine::Range> Code;
    for (LoopId Id : Group.Members)
      append_range(Code, Loops[Id].Where.Own);
    append_range(Named.Regions,
                 Source.regions(Code, Place.Scope, /*WithItsOwn=*/false));

    unsigned Around = 0;
    for (auto Outer = Group.Parent; Outer; Outer = Groups[*Outer].Parent)
      Around += sameLine(Groups[*Outer].Place, Place);
    Named.Id = facts::loopId(Named, Facts, utostr(Around));
    return Named;
  }

  bool usesIntrinsics(LoopId Id) const {
    return any_of(Loops[Id].Where.Work, [&](uint64_t Address) {
      facts::Site Where = Source.rowAt(Address).Where;
      return Where.Line && Source.Files[Where.File].Path.ends_with("intrin.h");
    });
  }

  /// Around a vector loop, packed instructions only set it up or sum it up,
  /// unless they were written so.
  uint32_t lanesOf(LoopId Id) const {
    bool AroundVectors = false;
    for (LoopId Inner = Id + 1;
         Inner < Loops.size() && Loops[Inner].Where.Parent - Id < Inner - Id;
         ++Inner)
      AroundVectors |= Loops[Inner].Lanes > 1;
    const machine::AnalysedLoop &Read = Loops[Id];
    bool Streams = countStreams(Id, facts::StreamKind::Unit) &&
                   Read.Code.count(machine::InstructionClass::VectorLoad);
    return Read.Code.Innermost || usesIntrinsics(Id) ||
                   (Streams && !AroundVectors)
               ? Read.Lanes
               : 1;
  }

  uint32_t mostLanes(const Group &Group) const {
    uint32_t Most = 1;
    for (LoopId Id : Group.Members)
      Most = std::max(Most, lanesOf(Id));
    return Most;
  }

  void addStreams(ArrayRef<machine::Stream> Streams,
                  facts::Version &Version) const {
    Version.Streams.emplace();
    // The copies of one strided access in unrolled code are one stream.
    std::set<std::pair<Position, facts::StreamKind>> Seen;
    for (const machine::Stream &Stream : Streams) {
      const SourceRow &Row = Source.rowAt(Stream.Where.Address);
      if (isStrided(Stream.Kind) && Row.Where.Line &&
          !Seen.emplace(Row.position(), Stream.Kind).second)
        continue;
      Version.add(Stream.translate(
          Source.userSite(Row.Where, Row.Scope), [&](uint64_t Header) {
            return std::optional(
                Result.Facts.Loops[GroupByHeader.at(Header)].Where);
          }));
    }
  }

  size_t countStreams(LoopId Id, facts::StreamKind Kind) const {
    return std::ranges::count(Loops[Id].Code.Streams, Kind,
                              &machine::Stream::Kind);
  }

  /// Vector code loads the elements that it skips, and a version may assume a
  /// stride that was tested to be 1. So the source's strides are taken from the
  /// least transformed version.
  LoopId plainestFor(LoopId Id, const Group &Group) const {
    auto Moving = [&](LoopId LoopId) {
      return Loops[LoopId].Code.Streams.size() -
             countStreams(LoopId, facts::StreamKind::Invariant);
    };
    if (usesIntrinsics(Id))
      return Id;
    return *std::ranges::max_element(Group.Members, {}, [&](LoopId Member) {
      bool Fits = lanesOf(Member) == 1 &&
                  (lanesOf(Id) > 1 || Moving(Member) >= Moving(Id)) &&
                  Loops[Member].Code.Innermost == Loops[Id].Code.Innermost;
      bool Strided =
          Moving(Member) > countStreams(Member, facts::StreamKind::Unit);
      return std::tuple(Fits, Fits && Strided, Member == Id);
    });
  }

  facts::Version describe(LoopId Id, const Group &Group) const {
    facts::Version Version;
    Version.Lanes = lanesOf(Id);
    uint32_t Most = mostLanes(Group);
    if (Version.Lanes > 1 && usesIntrinsics(Id))
      Version.VectorizedBy = facts::Vectorizer::Intrinsics;
    else if (Version.Lanes > 1)
      Version.Kind =
          Version.Lanes == Most ? VersionKind::Vector : VersionKind::Epilogue;
    else if (Most > 1 && Loops[Id].Code.Innermost)
      Version.Kind = VersionKind::Remainder;
    Version.AlsoFallback = Version.Kind == VersionKind::Remainder;
    Version.Paths = Loops[Id].Paths;
    addStreams(Loops[plainestFor(Id, Group)].Code.Streams, Version);
    return Version;
  }

  void addVersion(facts::Version Version, facts::Loop &Loop, Piece Code) {
    Version.Tag = Code.Tag = format::FirstVersionTag + Result.Pieces.size();
    Loop.Versions.push_back(std::move(Version));
    Result.Pieces.push_back(std::move(Code));
  }

  /// Iterations that were peeled off, or that a vector loop leaves over, may be
  /// laid out one by one. They are beside the loop, and have the positions of
  /// its body.
  void addStraightVersions(machine::Range Extent, LaneCounter LanesOf) {
    std::map<Position, uint32_t> Owners;
    for (auto [Index, Group] : enumerate(Groups))
      for (const Position &Where : Group.Work)
        Owners[Where] = Index;
    // By address, the group whose own code starts there.
    std::map<uint64_t, std::optional<uint32_t>> Holders = {{0, std::nullopt}};
    for (const Piece &Piece : Result.Pieces)
      for (machine::Range Code : Piece.Code) {
        Holders[Code.Begin] = GroupOf[Piece.Loop];
        Holders.try_emplace(Code.End);
      }

    std::map<uint32_t, std::vector<machine::Range>> Straight;
    std::map<uint32_t, std::set<Position>> Seen;
    for (auto [Index, Row] : enumerate(Source.Rows)) {
      auto Owner = Row.Empty ? Owners.end() : Owners.find(Row.position());
      auto Next = Holders.upper_bound(Row.Address);
      if (Owner == Owners.end() ||
          std::prev(Next)->second != Groups[Owner->second].Parent)
        continue;
      uint64_t End = Index + 1 < Source.Rows.size()
                         ? Source.Rows[Index + 1].Address
                         : Extent.End;
      Seen[Owner->second].insert(Owner->first);
      Straight[Owner->second].push_back(
          {Row.Address,
           Next == Holders.end() ? End : std::min(End, Next->first)});
    }
    for (auto &[Index, Code] : Straight) {
      // With less of the body than this, the code is a hoisted load or the test
      // before the first trip.
      const Group &Group = Groups[Index];
      uint32_t Lanes = LanesOf(Code);
      if (2 * Seen[Index].size() <= Group.Work.size() ||
          (Lanes == 1 && mostLanes(Group) == 1 &&
           Code.size() < 2 * Group.Work.size() + 2))
        continue;
      facts::Version Version = Result.Facts.Loops[Index].Versions.front();
      Version.Kind = VersionKind::Peeled;
      Version.AlsoFallback = false;
      cutOut(Code);
      Version.Lanes = Lanes;
      if (Version.Lanes == 1)
        Version.VectorizedBy = facts::Vectorizer::None;
      addVersion(Version, Result.Facts.Loops[Index],
                 {0, NoLoop, std::move(Code)});
    }
  }

  /// Takes Code, which is in order, from the pieces that hold it.
  void cutOut(ArrayRef<machine::Range> Code) {
    for (Piece &Piece : Result.Pieces) {
      std::vector<machine::Range> Left;
      for (machine::Range Own : Piece.Code) {
        for (machine::Range Cut : Code)
          if (Own.Begin <= Cut.Begin && Cut.End <= Own.End)
            Left.push_back({std::exchange(Own.Begin, Cut.End), Cut.Begin});
        Left.push_back(Own);
      }
      erase_if(Left, [](machine::Range Own) { return Own.Begin == Own.End; });
      Piece.Code = std::move(Left);
    }
  }

  ArrayRef<machine::AnalysedLoop> Loops;
  const FunctionSource &Source;
  bool Outlined;
  std::vector<Placement> Places;
  std::vector<Group> Groups;
  /// By machine loop.
  std::vector<uint32_t> GroupOf;
  std::map<uint64_t, uint32_t> GroupByHeader;
  Recovered Result;
};

} // namespace

Recovered recoverLoops(ArrayRef<machine::AnalysedLoop> Loops,
                       const FunctionSource &Source, machine::Range Extent,
                       bool Outlined, StringRef Name, StringRef Module,
                       LaneCounter LanesOf) {
  return Recoverer(Loops, Source, Outlined).run(Extent, Name, Module, LanesOf);
}

} // namespace loopreport::binary
