//===- Bodies.cpp - Findings on a function with no loop -------------------===//

#include "tools/diagnose/Rules.h"
#include "tools/support/Strings.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// What the source says of the memory that a function writes.
struct Writes {
  /// The pointer parameters that it writes through, less those with `restrict`.
  std::vector<std::string> Parameters;
  /// Whether it writes through anything else but its own variables.
  bool Others = false;
};

bool isRestricted(const dependence::Function &Owner, size_t Parameter) {
  std::vector<Span> Declarations =
      dependence::splitAtCommas(Owner.ParameterTokens);
  return Parameter < Declarations.size() &&
         any_of(
             Declarations[Parameter],
             [](const Token &Word) {
               return Word.Text.trim('_').equals_insensitive("restrict");
             });
}

/// `restrict` on `g` says nothing of `g->f[i]` or `g[i][j]` if those load a
/// further pointer.
bool mayLoadPointer(const dependence::Element &Target,
                    const dependence::Type &Declared) {
  auto IsSubscript = [](const dependence::Selector &Step) {
    return Step.Member.empty();
  };
  ArrayRef<dependence::Selector> Path = Target.Path;
  return any_of(Declared.Pointer ? Path.drop_front(!Path.empty())
                                 : Path.drop_while(IsSubscript),
                IsSubscript);
}

Writes writesOf(const dependence::Effects &Body) {
  Writes Found;
  for (const dependence::Access &Use : Body.Accesses) {
    const dependence::Variable &Root = Body.Variables[Use.Target.Root];
    if (!Use.Writes ||
        (Use.Target.Path.empty() && !Root.Declared.Reference && !Root.Global))
      continue;
    if (Use.Target.Root >= Body.Owner->parameters().size() ||
        !Root.Declared.isAddress())
      Found.Others |=
          Root.Global || Root.Declared.Pointer || Root.Declared.Reference;
    else if (mayLoadPointer(Use.Target, Root.Declared))
      Found.Others = true;
    else if (!isRestricted(*Body.Owner, Use.Target.Root) &&
             !is_contained(Found.Parameters, Root.Name))
      Found.Parameters.push_back(Root.Name);
  }
  return Found;
}

/// GCC gives a function the line of its name, which comes before its
/// statements.
const dependence::Effects *sourceOf(const RuleContext &C) {
  constexpr uint32_t LongestSignature = 12;
  for (Location At = C.Loop.Where;
       At.Line && At.Line <= C.Loop.Where.Line + LongestSignature; ++At.Line)
    if (const dependence::Effects *Found = C.Program.effectsAt(At))
      return StringRef(C.Loop.Function).contains(Found->Owner->Name) ? Found
                                                                     : nullptr;
  return nullptr;
}

std::string evidence(const RuleContext &C) {
  std::vector<std::string> Parts;
  if (const machine::Tally &Again = C.Machine.LoadedAgain; Again.Count)
    Parts.push_back(formatv("{0} of its {1} loads read again after a store "
                            "what it had already (first{2})",
                            Again.Count, C.Machine.MainLoads,
                            C.at(Again.First)));
  if (const machine::Tally &Singly = C.Machine.StoredSingly; Singly.Count)
    Parts.push_back(
        formatv("{0} adjacent elements are computed and stored one by one",
                Singly.Count));
  return join(Parts, ", and ");
}

} // namespace

RuleResult mayAliasInBody(const RuleContext &C) {
  constexpr double LeastGain = 1.2;
  const machine::Figures &Code = C.Machine;
  Figure Gain = C.gain(machine::Change::NoOverlap);
  if (!(Gain >= LeastGain) || C.unoptimized() || C.Dialect.isFortran())
    return std::nullopt;
  const dependence::Effects *Source = sourceOf(C);
  Writes Written = Source ? writesOf(*Source) : Writes();
  // A compiler also loads again to spare a register, so the source must agree.
  if (Written.Parameters.empty() && !Written.Others)
    return std::nullopt;
  // Where a caller passes one array for two, the compiler is right.
  if (!C.Program.overlapsIn(*Source).empty())
    return std::nullopt;

  Diagnosis Found{
      Code.LoadedAgain.Count ? Code.LoadedAgain.First : Code.StoredSingly.First,
      formatv("the compiler cannot tell whether {0} what it reads, so {1}",
              Written.Parameters.empty() ? "what it writes overlaps"
              : Written.Parameters.size() == 1
                  ? listed(Written.Parameters) + " overlaps"
                  : listed(Written.Parameters) + " overlap",
              evidence(C)),
      Advice(byHand("if no store is meant to change what is read later, "
                    "compute all results in local variables, and store them "
                    "at the end",
                    {"store-last"})) +
          assumingNoOverlap(),
      Gain};
  if (!Written.Parameters.empty() && !Written.Others &&
      all_of(Written.Parameters, [&](StringRef Name) {
        return dependence::mayRestrict(C.Program, *Source, Name);
      }))
    Found.Fixes =
        restrictAdvice(C, Written.Parameters).orElse("; or ", Found.Fixes);
  return Found;
}

} // namespace loopreport::diagnose
