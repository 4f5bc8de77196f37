//===- StreamMatcher.cpp - Which access makes which stream ----------------===//

#include "tools/diagnose/StreamMatcher.h"

#include "tools/diagnose/RuleContext.h"

using namespace llvm;
using namespace loopreport::report;
using loopreport::facts::StreamKind;

namespace loopreport::diagnose {
namespace {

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

const Token &rootOf(const Candidate &Access) {
  return *find_if(Access->Tokens, std::mem_fn(&Token::isName));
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
    for (StreamMatch &Match : Matches)
      Match.LoadsRowPointers =
          !Match.Certain.empty() &&
          loadsRowPointers(*Match.Stream, Match.Certain[0]);
  }

  ArrayRef<StreamMatch> matches() const { return Matches; }

private:
  bool isInLoop(const facts::SourcePosition &Where) const {
    return InLoop.isLoop() && Where.File == C.Loop.Where.File &&
           C.Text.holds(Where.Line);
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

  /// Adds those of \p Accesses that load or store as \p Site does.
  static void addCandidates(ArrayRef<const SourceAccess *> Accesses,
                            const SourceAccesses &Among, StringRef File,
                            const machine::AccessSite &Site, Candidates &To) {
    for (const SourceAccess *Access : Accesses)
      if (Site.Stores ? Access->Writes : Access->Reads)
        To.push_back({Access, &Among, File});
  }

  Candidates candidatesInLoop(const machine::AccessSite &Site) const {
    Candidates Found;
    if (InLoop.isLoop())
      addCandidates(InLoop.feeding(C.Text.tokens()), InLoop, C.Loop.Where.File,
                    Site, Found);
    return Found;
  }

  /// GCC leaves an instruction that has no position under that of the one
  /// before it, which may even be outside the loop.
  bool hasOwnPosition(const machine::AccessSite &Site) const {
    return Site.Line && (!InLoop.isLoop() || isInLoop(Site) ||
                         !Site.Calls.empty() || C.Loop.Described);
  }

  /// The accesses that may be the instruction at \p Site: those of its
  /// statement, and of the statements that it was inlined into.
  Candidates candidatesAt(const machine::AccessSite &Site) {
    Candidates Found;
    auto AddAt = [&](const facts::SourcePosition &Where) {
      const SourceAccesses &Near = accessesNear(Where);
      std::vector<const SourceAccess *> Feeding =
          Near.feeding(Where.Line, Where.Column);
      erase_if(Feeding, [&](const SourceAccess *Access) {
        return Site.Stores && Access->Statement->Whole.back().Line < Where.Line;
      });
      addCandidates(Feeding, Near, Where.File, Site, Found);
    };
    if (hasOwnPosition(Site))
      AddAt(Site);
    for (const facts::SourcePosition &Call : Site.Calls) {
      size_t Known = Found.size();
      AddAt(Call);
      // A store within `make` is not that of `a[i] = make()`.
      const Token *Callee = C.around(Call).tokenAt(Call.Line, Call.Column);
      auto IsAssigned = [&](const Candidate &Access) {
        const Token &Last = Access->Extent.back();
        return Site.Stores && Callee && Callee->isName() &&
               std::tie(Last.Line, Last.Column) <
                   std::tie(Call.Line, Call.Column);
      };
      Found.erase(
          std::remove_if(Found.begin() + Known, Found.end(), IsAssigned),
          Found.end());
    }
    return Found;
  }

  /// Whether \p Access goes through one of the variables of \p Stream.
  bool usesPointerOf(const machine::Stream &Stream,
                     const Candidate &Access) const {
    const Token &Root = rootOf(Access);
    auto IsPointer = [&](StringRef Name) {
      return any_of(Stream.Variables, [&](StringRef Variable) {
        return C.Dialect.isFortran() ? Name.equals_insensitive(Variable)
                                     : Name == Variable;
      });
    };
    if (IsPointer(Root.Text))
      return true;
    // The compiler may have kept only the `a` of `row = a + i * n`.
    if (Stream.Variables.empty() || !C.source())
      return false;
    const dependence::Effects &Body = C.source()->effects();
    return any_of(Body.accessesIn(C.source()->id()), [&](const auto &Use) {
      return !Use.Tokens.empty() && !Use.Target.Path.empty() &&
             Use.Tokens[0].Text.data() == Root.Text.data() &&
             IsPointer(Body.Variables[Use.Target.Root].Name);
    });
  }

  /// Whether \p Stream stays put in the loop around, where \p Access moves.
  bool differsInOuterLoop(const machine::Stream &Stream,
                          const Candidate &Access) const {
    const Loop *Outer = C.parentOf(C.Loop);
    if (!TrustsMotions || !Outer || Access.Among != &InLoop ||
        Stream.OuterSteps.empty() || Stream.OuterSteps.front().Bytes != 0U ||
        Outer->offset() != Stream.OuterSteps.front().Loop)
      return false;
    return is_contained(map_range(Access->Tokens, std::mem_fn(&Token::Text)),
                        C.around(Outer->Where).counter());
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
    if (!Found.Access || C.Dialect.isFortran() || !hasOwnPosition(Site) ||
        !(Site.Stores ? Found->Writes : Found->Reads) ||
        !mayGive(motionOf(Found), Stream.Kind) ||
        (Found->IsCall && Stream.Kind == StreamKind::Invariant && !Site.Stores))
      return std::nullopt;
    // GCC may give the load of an argument the position of its use.
    if (!C.Loop.Described && !Site.Stores && !Site.Calls.empty() &&
        Stream.Kind != StreamKind::Indirect &&
        any_of(candidatesAt(Site), [&](const Candidate &Other) {
          return Other.Among == &InLoop && !Other->IsCall &&
                 mayGive(motionOf(Other), Stream.Kind);
        }))
      return std::nullopt;
    // A macro gives its own position to the loads of its arguments.
    if (Found->IsCall &&
        (Site.Computes ||
         any_of(Near.feeding(Found->Tokens.drop_front()),
                [&](const SourceAccess *Argument) {
                  return mayGive(Argument->Moves, Stream.Kind) &&
                         (Stream.Kind != StreamKind::Indirect ||
                          Argument->Moves >= Motion::Unknown) &&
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

  /// The accesses that \p Site may be, by their statement and their motion.
  Candidates fittingAt(const machine::AccessSite &Site,
                       const machine::Stream &Stream) {
    Candidates Found = candidatesAt(Site);
    if (Found.empty() && Site.Calls.empty())
      Found = candidatesInLoop(Site);
    erase_if(Found, [&](const Candidate &Access) {
      return !mayGive(motionOf(Access), Stream.Kind) ||
             differsInOuterLoop(Stream, Access);
    });
    return Found;
  }

  void matchByPosition(StreamMatch &Match) {
    const machine::Stream &Stream = *Match.Stream;
    StringRef Global = declaredName(Stream.ObjectName);
    auto IsVariable = [&](const Candidate &Access) {
      return rootOf(Access).Text.equals_insensitive(Global) ||
             usesPointerOf(Stream, Access);
    };
    // Several members may be reached from one variable.
    auto MayBeVariable = [&](const Candidate &Access) {
      return IsVariable(Access) ||
             (Global.empty() && StringRef(Access->Array).contains("->"));
    };
    Candidates OnePerSite;
    for (const machine::AccessSite &Site : Stream.Sites) {
      Candidates Here = fittingAt(Site, Stream);
      // A variable is better evidence than one of gfortran's lines.
      if (C.Dialect.isFortran() && none_of(Here, IsVariable))
        if (Candidates Others = candidatesInLoop(Site);
            any_of(Others, IsVariable))
          Here = std::move(Others);
      bool Named = any_of(Here, IsVariable);
      if (Named)
        prefer(Here, MayBeVariable);
      if (std::optional<Candidate> Exact = exactlyAt(Site, Stream);
          Exact && (!Named || MayBeVariable(*Exact))) {
        Match.Certain.push_back(
            Global.empty() ? accessorCall(Site, *Exact).value_or(*Exact)
                           : *Exact);
        continue;
      }
      if ((Site.Stores || Named) && areOneStream(Here)) {
        append_range(Match.Certain, Here);
        continue;
      }
      ++Match.OpenSites;
      // Any plain variable may be the source of a load from a fixed address.
      if (Stream.Kind == StreamKind::Invariant && !Named)
        continue;
      // A call is taken for an access only where there is no other.
      prefer(Here, [&](const Candidate &Access) {
        return !Access->IsCall || Access->Moves == Motion::Even ||
               Access->Moves == Motion::Indirect;
      });
      // A table may be hidden in a macro, or in a function that was not read.
      erase_if(Here, [&](const Candidate &Access) {
        return !Named && Stream.Kind == StreamKind::Indirect &&
               (!usuallyGives(motionOf(Access), Stream.Kind) ||
                (!Global.empty() &&
                 (Access->IsCall || Access->Moves != Motion::Indirect)));
      });
      append_range(Match.Possible, Here);
      if (Here.size() == 1)
        OnePerSite.push_back(Here.front());
    }
    if (Match.Certain.empty() && OnePerSite.size() == Stream.Sites.size() &&
        !OnePerSite.empty() && !areOneStream(OnePerSite))
      Match.Certain = std::move(OnePerSite);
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
      uint32_t Object = Claimed.Claimants.front().first->Stream->Object;
      bool AreCopies =
          Object && all_of(Matches, [&](const StreamMatch &Other) {
            return (Other.Stream->Object == Object) ==
                   is_contained(make_first_range(Claimed.Claimants), &Other);
          });
      if (Claimed.HasRivals && !AreCopies &&
          Claimed.Claimants.size() > Claimed.MostCopies)
        continue;
      for (auto &[Match, Left] : Claimed.Claimants)
        Match->Certain = std::move(Left);
      Settled = true;
    }
    return Settled;
  }

  const RuleContext &C;
  SourceAccesses InLoop;
  /// Those of the functions that were inlined into the loop.
  std::map<const Excerpt *, SourceAccesses> Elsewhere;
  std::vector<StreamMatch> Matches;
  bool TrustsMotions = true;
};

} // namespace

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

bool areOneStream(const Candidates &Accesses) {
  return !Accesses.empty() && all_of(Accesses, [&](const Candidate &Other) {
    return Other->Stream == Accesses.front()->Stream;
  });
}

void matchStreams(const RuleContext &C, ArrayRef<machine::Stream> Streams,
                  function_ref<void(ArrayRef<StreamMatch>)> Use) {
  Use(StreamMatcher(C, Streams).matches());
}

} // namespace loopreport::diagnose
