//===- AccessNames.cpp - The source's names for streams -------------------===//

#include "tools/diagnose/AccessNames.h"

#include "tools/diagnose/RuleContext.h"
#include "tools/diagnose/SourceAccesses.h"

using namespace llvm;
using namespace loopreport::report;
using loopreport::facts::StreamKind;

namespace loopreport::diagnose {
namespace {

/// An access of the source, and the line of the user's code that it is on.
struct Candidate {
  const SourceAccess *Access = nullptr;
  const SourceAccesses *Among = nullptr;
  StringRef File;

  const SourceAccess *operator->() const { return Access; }
};
using Candidates = std::vector<Candidate>;

/// What is known of one stream as it is matched.
struct StreamMatch {
  const machine::Stream *Stream = nullptr;
  /// The accesses that it is known to make.
  Candidates Certain = {};
  /// Failing those, the ones that it may make.
  Candidates Possible = {};
};

/// Whether an access that moves so can give a stream of that kind at all.
bool mayGive(Motion Moves, StreamKind Kind) {
  if (Moves == Motion::Unknown)
    return true;
  if (Moves == Motion::None || Kind == StreamKind::Invariant)
    return Moves == Motion::None && Kind == StreamKind::Invariant;
  return Moves != Motion::Indirect || Kind == StreamKind::Indirect;
}

/// Whether it does so unless the compiler has done something unusual.
bool usuallyGives(Motion Moves, StreamKind Kind) {
  switch (Moves) {
  case Motion::Unit:
    return Kind == StreamKind::Unit;
  case Motion::Even:
    return Kind != StreamKind::Indirect;
  case Motion::Scaled:
  case Motion::Rows:
    return Kind != StreamKind::Unit;
  default:
    return true;
  }
}

/// `a` for the symbols `ns::a`, `main.a`, `a.1` and `__module_MOD_a`.
StringRef declaredName(StringRef Symbol) {
  for (StringRef Separator : {"::", "_MOD_"})
    if (Symbol.contains(Separator))
      Symbol = Symbol.rsplit(Separator).second;
  auto [Before, After] = Symbol.split('.');
  return After.empty() || !(isAlpha(After[0]) || After[0] == '_') ||
                 After.starts_with("lto_priv") || After.starts_with("llvm")
             ? Before
             : After.split('.').first;
}

bool startsWithName(const Candidate &Access, StringRef Name) {
  return find_if(Access->Tokens, std::mem_fn(&Token::isName))
      ->Text.equals_insensitive(Name);
}

bool areOneStream(const Candidates &Accesses) {
  return !Accesses.empty() && all_of(Accesses, [&](const Candidate &Other) {
    return Other->Stream == Accesses.front()->Stream;
  });
}

/// Keeps the candidates that pass \p Test, unless none does.
template <typename Predicate> void prefer(Candidates &Among, Predicate Test) {
  if (any_of(Among, Test))
    erase_if(Among, std::not_fn(Test));
}

class StreamMatcher {
public:
  StreamMatcher(const RuleContext &C, ArrayRef<machine::Stream> Streams)
      : C(C), InLoop(C.Text, /*IsLoop=*/true) {
    for (const machine::Stream &Stream : Streams)
      Matches.push_back({&Stream});
    TrustsMotions = none_of(Streams, [&](const machine::Stream &Stream) {
      return contradictsSource(Stream);
    });
    for (StreamMatch &Match : Matches)
      matchByPosition(Match);
    while (eliminate(/*ByKind=*/false) || eliminate(/*ByKind=*/true))
      ;
  }

  std::vector<NamedAccess> names() const {
    std::vector<NamedAccess> Names;
    for (const StreamMatch &Match : Matches)
      Names.push_back(nameOf(Match));
    return Names;
  }

private:
  bool isInLoop(const facts::SourcePosition &Where) const {
    return Where.File == C.Loop.Where.File && C.Text.holds(Where.Line);
  }

  const SourceAccesses &accessesNear(const facts::SourcePosition &Where) {
    if (isInLoop(Where))
      return InLoop;
    const Excerpt &Text = C.around(Where);
    return Elsewhere.try_emplace(&Text, Text, /*IsLoop=*/false).first->second;
  }

  Motion motionOf(const Candidate &Access) const {
    return TrustsMotions ? Access->Moves : Motion::Unknown;
  }

  /// The accesses of the statement at \p Site that may be its instruction.
  Candidates candidatesAt(const machine::AccessSite &Site) {
    const SourceAccesses &Near = accessesNear(Site);
    Candidates Found;
    for (const SourceAccess *Access : Near.feeding(Site.Line, Site.Column))
      if (Site.Stores ? Access->Writes &&
                            Access->Statement->Whole.back().Line >= Site.Line
                      : Access->Reads)
        Found.push_back({Access, &Near, Site.File});
    return Found;
  }

  /// Whether \p Stream stores to an element that the source keeps fixed, as it
  /// does once the compiler has interchanged the loops.
  bool contradictsSource(const machine::Stream &Stream) {
    return Stream.Kind != StreamKind::Invariant &&
           any_of(Stream.Sites, [&](const machine::AccessSite &Site) {
             Candidates Targets =
                 Site.Stores ? candidatesAt(Site) : Candidates();
             return Targets.size() == 1 && Targets[0]->Moves == Motion::None;
           });
  }

  /// The call in the loop, such as `field(i, j)`, if \p Inner is all that the
  /// inlined function returns.
  std::optional<Candidate> accessorCall(const machine::AccessSite &Site,
                                        const Candidate &Inner) {
    Span Statement = Inner->Statement->Whole;
    if (Site.Calls.empty() || !Statement[0].is("return") ||
        Statement.size() != Inner->Tokens.size() + 1)
      return std::nullopt;
    const facts::SourcePosition &Call = Site.Calls.front();
    const SourceAccesses &Near = accessesNear(Call);
    const SourceAccess *Outer = Near.at(Call.Line, Call.Column);
    if (!Outer)
      return std::nullopt;
    return Candidate{Outer, &Near, Call.File};
  }

  /// The access whose own position \p Site has, if it fits the stream.
  std::optional<Candidate> exactlyAt(const machine::AccessSite &Site,
                                     const machine::Stream &Stream) {
    const SourceAccesses &Near = accessesNear(Site);
    Candidate Found{Near.at(Site.Line, Site.Column), &Near, Site.File};
    if (!Found.Access || C.Dialect.isFortran() ||
        !(Site.Stores ? Found->Writes : Found->Reads) ||
        !mayGive(motionOf(Found), Stream.Kind))
      return std::nullopt;
    // A macro gives its own position to the loads of its arguments.
    if (Found->IsCall &&
        (Site.Computes ||
         any_of(Near.feeding(Found->Tokens.drop_front()),
                [&](const SourceAccess *Argument) {
                  return mayGive(Argument->Moves, Stream.Kind) &&
                         (Stream.Kind != StreamKind::Indirect ||
                          Argument->Moves >= Motion::Indirect) &&
                         Argument->Tokens.begin() > Found->Tokens.begin();
                })))
      return std::nullopt;
    return Found;
  }

  /// Whether \p Stream loads the pointers `a[i]` for \p Access, `a[i][j]`.
  bool loadsRowPointers(const machine::Stream &Stream,
                        const Candidate &Access) const {
    return motionOf(Access) == Motion::Rows && !C.Dialect.isFortran() &&
           Stream.Kind == StreamKind::Unit && !Stream.Stores &&
           any_of(Matches, [](const StreamMatch &Other) {
             return Other.Stream->Kind == StreamKind::Indirect;
           });
  }

  void matchByPosition(StreamMatch &Match) {
    const machine::Stream &Stream = *Match.Stream;
    StringRef Variable = declaredName(Stream.ObjectName);
    auto IsVariable = [&](const Candidate &Access) {
      return startsWithName(Access, Variable);
    };
    for (const machine::AccessSite &Site : Stream.Sites) {
      Candidates Here = candidatesAt(Site);
      erase_if(Here, [&](const Candidate &Access) {
        return !mayGive(motionOf(Access), Stream.Kind);
      });
      bool Named = any_of(Here, IsVariable);
      prefer(Here, IsVariable);
      if (std::optional<Candidate> Exact = exactlyAt(Site, Stream);
          Exact && (!Named || IsVariable(*Exact))) {
        Match.Certain.push_back(
            Named ? *Exact : accessorCall(Site, *Exact).value_or(*Exact));
        continue;
      }
      if ((Site.Stores || Named) && areOneStream(Here)) {
        append_range(Match.Certain, Here);
        continue;
      }
      // Any plain variable may be the source of a load from a fixed address.
      if (Stream.Kind == StreamKind::Invariant && !Named)
        continue;
      // A call is taken for an access only where there is no other.
      prefer(Here, [&](const Candidate &Access) {
        return !Access->IsCall || Access->Moves == Motion::Even ||
               Access->Moves == Motion::Indirect;
      });
      append_range(Match.Possible, Here);
    }
  }

  /// How many streams are known to make the access.
  size_t copiesOf(const Candidate &Access) const {
    return count_if(Matches, [&](const StreamMatch &Match) {
      return any_of(Match.Certain, [&](const Candidate &Known) {
        return Known->Stream == Access->Stream;
      });
    });
  }

  /// Settles the streams that have one access left once those of other streams
  /// are taken out and, if \p ByKind, those that usually move in another way.
  bool eliminate(bool ByKind) {
    struct Claim {
      SmallVector<std::pair<StreamMatch *, Candidates>, 1> Claimants;
      /// How many streams the access may have, going by the others' copies.
      size_t MostCopies = 1;
      bool HasRivals = false;
    };
    std::map<std::string, Claim> Claims;
    for (StreamMatch &Match : Matches) {
      if (!Match.Certain.empty())
        continue;
      Candidates Left = Match.Possible;
      size_t Copies = 1;
      for (const Candidate &Access : Left)
        Copies = std::max(Copies, copiesOf(Access));
      if (ByKind)
        prefer(Left, [&](const Candidate &Access) {
          return usuallyGives(motionOf(Access), Match.Stream->Kind);
        });
      prefer(Left, [&](const Candidate &Access) { return !copiesOf(Access); });
      if (!areOneStream(Left))
        continue;
      Claim &Claimed = Claims[Left.front()->Stream];
      Claimed.MostCopies = std::max(Claimed.MostCopies, Copies);
      // Whole arrays have no subscripts in Fortran, and so are no candidates.
      Claimed.HasRivals |=
          Match.Stream->Kind == StreamKind::Unit
              ? Left.size() < Match.Possible.size() || C.Dialect.isFortran()
              : any_of(
                    Match.Possible,
                    [&](const auto &Other) {
                      return Other->Stream != Left[0]->Stream &&
                             usuallyGives(motionOf(Other), Match.Stream->Kind);
                    });
      Claimed.Claimants.emplace_back(&Match, std::move(Left));
    }
    bool Settled = false;
    for (Claim &Claimed : make_second_range(Claims)) {
      if (Claimed.HasRivals && Claimed.Claimants.size() > Claimed.MostCopies)
        continue;
      for (auto &[Match, Left] : Claimed.Claimants)
        Match->Certain = std::move(Left);
      Settled = true;
    }
    return Settled;
  }

  /// The one name for all of \p Accesses; empty if they have none.
  static std::string commonName(const Candidates &Accesses) {
    const Candidate &First = Accesses.front();
    auto AllShare = [&](auto Part) {
      return all_of(Accesses, [&](const Candidate &Other) {
        return Part(Other) == Part(First);
      });
    };
    if (areOneStream(Accesses)) {
      if (AllShare(
              [](const Candidate &Access) { return spell(Access->Tokens); }))
        return spell(First->Tokens);
      // The members of one element go by the element, and neighbours by the
      // shortest of them.
      Span Shortest =
          (*std::ranges::min_element(Accesses, {}, [](auto &Access) {
            return Access->Tokens.size();
          }))->Tokens;
      while (containsAny(Shortest, {"]", ")"}) && !Shortest.back().closes())
        Shortest = Shortest.drop_back();
      return spell(Shortest);
    }
    return AllShare([](const Candidate &Access) { return Access->Array; })
               ? First->Array
               : "";
  }

  /// The name of the array that other streams from the same pointer are in.
  std::string arrayOf(uint32_t Object) const {
    std::set<std::string> Arrays;
    for (const StreamMatch &Other : Matches)
      if (Object && Other.Stream->Object == Object)
        for (const Candidate &Access : Other.Certain)
          Arrays.insert(Access->Array);
    return Arrays.size() == 1 ? *Arrays.begin() : "";
  }

  NamedAccess nameOf(const StreamMatch &Match) const {
    const machine::Stream &Stream = *Match.Stream;
    NamedAccess Result{"", C.place(Stream.Where)};
    if (Match.Certain.empty()) {
      std::string Array = arrayOf(Stream.Object);
      if (!Match.Possible.empty() && !areOneStream(Match.Possible))
        Result.Name = commonName(Match.Possible);
      if (Result.Name.empty() && any_of(Match.Possible, [&](const auto &Other) {
            return Other->Array == Array;
          }))
        Result.Name = Array;
    } else {
      Candidates Shown = Match.Certain;
      Result.Name = commonName(Shown);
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
      if (loadsRowPointers(Stream, Shown[0]))
        Result.Name = Shown[0]->Array;
      const Token &First = Shown[0]->Tokens[0];
      Result.Where =
          C.place({Shown[0].File.str(), "", First.Line, First.Column});
      if (Result.Name.size() > LongestQuote)
        Result.Name = Shown[0]->Array;
    }
    if (Result.Name.empty())
      Result.Name = declaredName(Stream.ObjectName);
    return Result;
  }

  const RuleContext &C;
  SourceAccesses InLoop;
  /// Those of the functions that were inlined into the loop.
  std::map<const Excerpt *, SourceAccesses> Elsewhere;
  std::vector<StreamMatch> Matches;
  bool TrustsMotions = true;
};

/// A stream that the plugin saw has the position of one load or store.
machine::Stream asMachineStream(const Stream &Described) {
  machine::Stream Result;
  Result.Kind = Described.Kind;
  Result.Stores = Described.Stores;
  Result.Object = Described.Object;
  Result.ObjectName = Described.ObjectName;
  static_cast<facts::SourcePosition &>(Result.Where) = Described.Where;
  Result.Sites.push_back({Described.Where, Described.Stores});
  if (Described.Stores)
    Result.Sites.push_back({Described.Where});
  return Result;
}

} // namespace

std::vector<NamedAccess> nameStreams(const RuleContext &C,
                                     const Shape &Version) {
  if (!Version.Machine)
    return {};
  return StreamMatcher(C, Version.Machine->Streams).names();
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
    return StreamMatcher(C, Streams).names()[Found - Streams.begin()];
  };
  // Without the plugin, the source's streams are those of one of the versions.
  for (const Version &Version : C.Loop.Versions)
    if (!C.Loop.Described && Version.Code && Version.Code->Machine)
      if (std::optional<NamedAccess> Name =
              NameAmong(Version.Code->Machine->Streams))
        return *Name;
  std::vector<machine::Stream> Streams;
  transform(C.Code.Streams, std::back_inserter(Streams), asMachineStream);
  return NameAmong(Streams).value_or(NamedAccess{"", C.place(Wanted.Where)});
}

} // namespace loopreport::diagnose
