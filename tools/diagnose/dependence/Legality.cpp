//===- Legality.cpp - Whether a loop's iterations are independent ---------===//

#include "tools/diagnose/dependence/Legality.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace loopreport::dependence {

std::string quoteAt(Span Tokens) {
  constexpr size_t LongestQuote = 48;
  if (Tokens.empty())
    return "a statement";
  std::string Text = spell(Tokens.drop_back(Tokens.back().is(";")));
  return (Text.size() <= LongestQuote ? "`" + Text + "`" : "the code") +
         " at line " + utostr(Tokens.front().Line);
}

std::vector<LoopId> findLoops(const Effects &Body, LoopId Outer,
                              const report::Location &Where) {
  std::vector<LoopId> Found;
  for (LoopId Id = Outer + 1; Id < Body.Loops[Outer].EndLoop; ++Id)
    if (Body.Loops[Id].File->Path == Where.File &&
        Body.Loops[Id].Keyword.Line == Where.Line)
      Found.push_back(Id);
  // Machine code may give a line of the body instead.
  if (Found.empty())
    for (const Access &Use : Body.accessesIn(Outer))
      if (Use.Loop != Outer && !Use.Tokens.empty() &&
          Use.Tokens.front().Line == Where.Line &&
          Body.Loops[Use.Loop].File->Path == Where.File &&
          !is_contained(Found, Use.Loop))
        Found.push_back(Use.Loop);
  // Of several loops on one line, it is the last that starts by that column.
  uint32_t Column = 0;
  for (LoopId Id : Found)
    if (Body.Loops[Id].Keyword.Column <= Where.Column)
      Column = std::max(Column, Body.Loops[Id].Keyword.Column);
  if (Column)
    erase_if(Found, [&](LoopId Id) {
      return Body.Loops[Id].Keyword.Column != Column;
    });
  return Found;
}

std::optional<LoopAnalysis> LoopAnalysis::at(Program &Sources,
                                             const report::Location &Where) {
  if (!Where.Line || facts::isSystemHeader(Where.File))
    return std::nullopt;
  // An OpenMP loop may be known by its directive, which has no tokens.
  Span Tokens = Sources.file(Where.File).Tokens;
  const Token *First = partition_point(
      Tokens, [&](const Token &Word) { return Word.Line < Where.Line; });
  if (First == Tokens.end())
    return std::nullopt;
  report::Location Start = Where;
  Start.Line = First->Line;
  const Effects *Body = Sources.effectsAt(Start);
  std::vector<LoopId> Found;
  if (Body)
    Found = findLoops(*Body, 0, Start);
  if (Found.size() != 1)
    return std::nullopt;
  return LoopAnalysis(*Body, Sources, Found.front());
}

LoopAnalysis::LoopAnalysis(const Effects &Body, Program &Sources, LoopId Id)
    : Body(Body), Sources(Sources), Id(Id) {
  for (const Access &Use : Body.accessesIn(Id)) {
    const Type &Declared = Body.Variables[Use.Target.Root].Declared;
    bool Fortran = Body.Owner->File->Fortran;
    // In C the name of an array, like a pointer, is only an address.
    if (Use.Target.Path.empty()
            ? Fortran && Declared.Array
            : Fortran || !Use.Target.Path.front().Member.empty() ||
                  Declared.isTemplate())
      Aggregates.insert(Use.Target.Root);
  }
  std::set<std::tuple<Element, LoopId, bool, StringRef, LoopId>> Seen;
  LoopId LatestLoop = 0;
  for (const Access &Use : Body.accessesIn(Id)) {
    LatestLoop = std::max(LatestLoop, Use.Loop);
    if (isScalar(Use) && Use.Writes)
      Scalars.insert(Use.Target.Root);
    // The name before a subscript is no read of the whole container.
    bool OnlyNamed = Use.Target.Path.empty() && !Use.Writes &&
                     Body.Variables[Use.Target.Root].Declared.isTemplate();
    if (!isScalar(Use) && !OnlyNamed &&
        Seen.emplace(Use.Target, Use.Loop, Use.Writes, Use.Reduction,
                     LatestLoop)
            .second)
      Elements.push_back(&Use);
  }
}

bool LoopAnalysis::isScalar(const Access &Use) const {
  return Use.Target.Path.empty() && !Aggregates.contains(Use.Target.Root);
}

bool LoopAnalysis::isPrivate(const Access &Use, LoopId Within) const {
  const Variable &Root = Body.Variables[Use.Target.Root];
  if (!Body.contains(Within, Root.DeclaredIn) || Root.Declared.Pointer)
    return false;
  // A subscript after a member may follow a pointer out of the variable.
  auto IsMember = [](const Selector &Step) { return !Step.Member.empty(); };
  ArrayRef<Selector> Path = Use.Target.Path;
  return all_of(Root.Declared.Array ? Path.drop_until(IsMember) : Path,
                IsMember);
}

const Overlap *LoopAnalysis::overlapOf(const Access &First,
                                       const Access &Second) const {
  // An overlap that is not in place comes first.
  for (const Overlap &Pair : Sources.overlapsIn(Body))
    if (Pair.isBetween(First.Target.Root, Second.Target.Root))
      return &Pair;
  return nullptr;
}

bool LoopAnalysis::conflict(const Access &First, const Access &Second,
                            const Directions &Wanted) const {
  if (!First.Writes && !Second.Writes)
    return false;
  if (First.Target.Root != Second.Target.Root) {
    const Overlap *Pair = overlapOf(First, Second);
    if (!Pair || !Pair->InPlace)
      return Pair;
  }
  for (auto [Carrier, Direction] : Wanted)
    if (Direction != Order::Same && isPrivate(First, Carrier))
      return false;
  return mayDepend(Body, First, Second, Id, Wanted);
}

std::string LoopAnalysis::describe(const Access &First,
                                   const Access &Second) const {
  if (First.Target.Root != Second.Target.Root)
    return formatv("the program makes `{0}` and `{1}` overlap",
                   Body.Variables[First.Target.Root].Name,
                   Body.Variables[Second.Target.Root].Name);
  if (First.Target == Second.Target)
    return "several iterations may write one element through " +
           quoteAt((First.Writes ? First : Second).Tokens);
  return formatv("{0} and {1} may be one element in different iterations",
                 quoteAt(First.Tokens), quoteAt(Second.Tokens));
}

bool LoopAnalysis::isCarried(VariableId Scalar, LoopId Within) const {
  return !Body.contains(Within, Body.Variables[Scalar].DeclaredIn) &&
         any_of(Body.accessesIn(Within), [&](const Access &Use) {
           return Use.Target.Root == Scalar && Use.Target.Path.empty() &&
                  !Use.Writes &&
                  (!Use.LastWrite ||
                   *Use.LastWrite < Body.Loops[Within].FirstAccess);
         });
}

bool LoopAnalysis::isReadAfterwards(VariableId Scalar) const {
  const Variable &Var = Body.Variables[Scalar];
  if (Body.contains(Id, Var.DeclaredIn))
    return false;
  if (!Var.Local)
    return true;
  for (auto [Index, Use] : enumerate(Body.Accesses)) {
    if (Use.Target.Root != Scalar || Use.Writes || Body.contains(Id, Use.Loop))
      continue;
    LoopId Shared = Use.Loop;
    while (!Body.contains(Shared, Id))
      Shared = Body.Loops[Shared].Parent;
    // A read before the loop still sees the value, in the next iteration of a
    // loop that encloses both.
    bool After = Index >= loop().EndAccess;
    if ((After || Shared) &&
        (!Use.LastWrite ||
         *Use.LastWrite <
             (After ? loop().EndAccess : Body.Loops[Shared].FirstAccess)))
      return true;
  }
  return false;
}

StringRef LoopAnalysis::reductionOf(VariableId Scalar, LoopId Within) const {
  std::set<StringRef> Operators;
  for (const Access &Use : Body.accessesIn(Within))
    if (Use.Target.Root == Scalar)
      Operators.insert(Use.Reduction);
  return Operators.size() == 1 && !Body.Variables[Scalar].Declared.Pointer
             ? *Operators.begin()
             : "";
}

Ruling LoopAnalysis::checkBarriers(LoopId Innermost) const {
  constexpr size_t MostElements = 300;
  for (const Barrier &Obstacle : Body.Barriers) {
    if (!Body.contains(Id, Obstacle.Loop))
      continue;
    if (Obstacle.Kind == Barrier::Cause::Call)
      return {formatv(
          "the call{0} at line {1} may rely on the order of the iterations",
          Obstacle.Callee.empty() ? "" : " of `" + Obstacle.Callee + "`",
          Obstacle.Tokens.front().Line)};
    if (Obstacle.Kind == Barrier::Cause::Unreadable)
      return {quoteAt(Obstacle.Tokens) +
              " may rely on the order of the iterations"};
    for (LoopId Exited = Innermost; Exited >= Id;
         Exited = Body.Loops[Exited].Parent)
      if (Exited >= Obstacle.Outermost && Body.contains(Exited, Obstacle.Loop))
        return {quoteAt(Obstacle.Tokens) + " leaves the loop"};
  }
  if (Elements.size() > MostElements)
    return {"the loop has too many accesses to check", true};
  return {};
}

void LoopAnalysis::checkScalars(Ruling &Result, bool StepsAllowed) const {
  for (VariableId Scalar : Scalars) {
    const Variable &Var = Body.Variables[Scalar];
    if (Body.contains(Id, Var.DeclaredIn))
      continue;
    bool Always = false;
    bool Steps = true;
    bool Direct =
        all_of(Body.accessesTo(Scalar, Id), std::mem_fn(&Access::Direct));
    for (const Access &Use : Body.accessesTo(Scalar, Id))
      if (Use.Writes) {
        Always |= Use.Loop == Id && !Use.Conditional;
        Steps &= Use.Loop == Id && !Use.Conditional && Var.Local &&
                 (Use.Increment || Use.Reduction == "+");
      }
    StringRef Operator = reductionOf(Scalar, Id);
    bool Carried = isCarried(Scalar, Id);
    if (!Direct)
      Result.Objection = formatv(
          "all iterations share `{0}` through a function or a reference",
          Var.Name);
    else if (Carried && !Operator.empty() &&
             (Var.Declared.isArithmetic() ||
              (StepsAllowed && !Var.Declared.isTemplate())))
      Result.Reductions[Operator.str()].push_back(Var.Name);
    else if (!Carried && !isReadAfterwards(Scalar))
      Result.Private.push_back(Var.Name);
    else if (!Carried && Always)
      Result.LastPrivate.push_back(Var.Name);
    // The vectorizer works out an index or a pointer for each lane.
    else if (!Carried || !StepsAllowed || !Steps ||
             !(Var.Declared.isInteger() || Var.Declared.Pointer))
      Result.Objection = formatv(
          "`{0}` keeps its value from one iteration to the next", Var.Name);
  }
}

/// Whether every iteration only adds to that element, and no other access of
/// the loop touches it.
bool LoopAnalysis::isSeparateSum(const Access &Sum) const {
  for (const Selector &Step : Sum.Target.Path)
    for (SymbolId Factor : Step.Subscript.symbols())
      if (Body.contains(Id, Body.Symbols[Factor].VariesIn))
        return false;
  return !Sum.Reduction.empty() && all_of(Elements, [&](const Access *Other) {
    return Other->Target == Sum.Target ? Other->Reduction == Sum.Reduction
                                       : !conflict(Sum, *Other, {});
  });
}

void LoopAnalysis::checkArrays(Ruling &Result) const {
  for (const Access *Write : Elements) {
    if (!Write->Writes || !Result.Objection.empty())
      continue;
    if (!isPrivate(*Write, Id) && isSeparateSum(*Write)) {
      if (!is_contained(Result.SumsInMemory, spell(Write->Tokens)))
        Result.SumsInMemory.push_back(spell(Write->Tokens));
      continue;
    }
    for (const Access *Other : Elements)
      if (conflict(*Write, *Other, {{Id, Order::Earlier}}) ||
          conflict(*Write, *Other, {{Id, Order::Later}})) {
        Result.Objection = describe(*Write, *Other);
        break;
      }
  }
}

Ruling LoopAnalysis::checkIndependence(bool StepsAllowed) const {
  Ruling Result = checkBarriers(Id);
  if (Result.Objection.empty())
    checkArrays(Result);
  if (Result.Objection.empty())
    checkScalars(Result, StepsAllowed);
  return Result;
}

Ruling LoopAnalysis::vectorize(bool WithClauses) const {
  Ruling Result = checkIndependence(/*StepsAllowed=*/true);
  // Without an OpenMP clause, all lanes share a non-local variable in memory.
  for (VariableId Scalar : Scalars)
    if (const Variable &Var = Body.Variables[Scalar];
        !WithClauses && Result.Objection.empty() && !Var.Local &&
        !Body.contains(Id, Var.DeclaredIn)) {
      if (reductionOf(Scalar, Id).empty())
        Result.Objection =
            formatv("every iteration writes `{0}`, which is no local variable",
                    Var.Name);
      else
        Result.SumsInMemory.push_back(Var.Name);
    }
  return Result;
}

bool LoopAnalysis::carriesOnlyReductions() const {
  Ruling Result;
  checkScalars(Result, true);
  return Result.isLegal();
}

Ruling LoopAnalysis::parallelize() const {
  Ruling Result = checkIndependence(/*StepsAllowed=*/false);
  if (Result.Objection.empty() && !Result.SumsInMemory.empty())
    Result.Objection =
        "every iteration adds to `" + Result.SumsInMemory.front() + "`";
  if (Result.Objection.empty() && !(loop().Canonical && loop().Counter))
    Result.Objection = "it does not count up or down to a fixed bound";
  return Result;
}

std::string LoopAnalysis::sharedScratch() const {
  if (!loop().Counter || checkBarriers(Id).Unread)
    return "";
  auto UsesIndex = [&](const Access *Use) {
    return any_of(Use->Target.Path, [&](const Selector &Step) {
      return Step.Subscript.symbols().contains(loop().Index);
    });
  };
  std::set<VariableId> Scratch;
  std::set<VariableId> Others;
  for (const Access *Use : Elements)
    if (!Others.contains(Use->Target.Root))
      (Scratch.contains(Use->Target.Root) ||
               (Use->Writes && Use->Loop != Id && !Use->Conditional)
           ? Scratch
           : Others)
          .insert(Use->Target.Root);
  for (const Access *Use : Elements)
    if (UsesIndex(Use) && Scratch.erase(Use->Target.Root))
      Others.insert(Use->Target.Root);
  for (const Barrier &Obstacle : Body.Barriers)
    if (Body.contains(Id, Obstacle.Loop) &&
        (Obstacle.Kind != Barrier::Cause::Call ||
         any_of(Elements, [&](const Access *Use) {
           return UsesIndex(Use) &&
                  Obstacle.Arguments.contains(Use->Target.Root);
         })))
      return "";
  for (const Access *First : Elements)
    for (const Access *Second : Elements)
      if (Others.contains(First->Target.Root) &&
          conflict(*First, *Second, {{Id, Order::Earlier}}))
        return "";
  if (Scratch.empty() ||
      any_of(Scalars, [&](VariableId Scalar) { return isCarried(Scalar, Id); }))
    return "";
  return Body.Variables[*Scratch.begin()].Name;
}

bool LoopAnalysis::feedsLaterIterations() const {
  return !checkBarriers(Id).Objection.empty() ||
         any_of(Elements, [&](const Access *Write) {
           return Write->Writes && any_of(Elements, [&](const Access *Read) {
                    return !Read->Writes &&
                           conflict(*Write, *Read, {{Id, Order::Earlier}});
                  });
         });
}

bool LoopAnalysis::mayKeepInLocal(StringRef Spelling) const {
  return checkBarriers(Id).Objection.empty() &&
         any_of(Elements, [&](const Access *Sum) {
           return Sum->Writes &&
                  StringRef(spell(Sum->Tokens)).equals_insensitive(Spelling) &&
                  isSeparateSum(*Sum);
         });
}

bool mayRestrict(Program &Sources, const Effects &Body, StringRef Parameter) {
  ArrayRef<Node> Parameters = Body.Owner->parameters();
  const Node *Found = find_if(Parameters, [&](const Node &Declaration) {
    return Declaration.Text == Parameter;
  });
  if (Found == Parameters.end() || !Found->Declared.Pointer)
    return false;
  VariableId ParameterId = Found - Parameters.begin();
  auto IsUsed = [&](VariableId Other) {
    return Body.Variables[Other].Declared.Pointer ||
           any_of(Body.Accesses, [&](const Access &Use) {
             return Use.Target.Root == Other && !Use.Target.Path.empty();
           });
  };
  // The function may point the parameter at another array, or another at it.
  auto IsRedirected = [&](const Access &Use) {
    return Use.Writes && Use.Target.Path.empty() && Use.Reduction.empty() &&
           !Use.Increment && Use.Target.Root < Parameters.size() &&
           Parameters[Use.Target.Root].Declared.Pointer;
  };
  return none_of(Body.Accesses, IsRedirected) &&
         none_of(Sources.overlapsIn(Body), [&](const Overlap &Pair) {
           return (Pair.First == ParameterId && IsUsed(Pair.Second)) ||
                  (Pair.Second == ParameterId && IsUsed(Pair.First));
         });
}

bool LoopAnalysis::worksInPlace() const {
  auto RootOf = [](const Access *Use) { return Use->Target.Root; };
  return all_equal(map_range(Elements, RootOf)) ||
         any_of(Elements, [&](const Access *First) {
           return any_of(Elements, [&](const Access *Second) {
             return overlapOf(*First, *Second);
           });
         });
}

bool LoopAnalysis::changesItsBound() const {
  for (const Access &Bound : Body.accessesIn(Id)) {
    if (!Bound.InTest || Bound.Loop != Id)
      continue;
    VariableId Root = Bound.Target.Root;
    if (isScalar(Bound) ? Scalars.contains(Root)
                        : any_of(Elements, [&](const Access *Other) {
                            return Other->Writes &&
                                   !Bound.Target.Path.empty() &&
                                   conflict(Bound, *Other, {});
                          }))
      return true;
    for (const Barrier &Obstacle : Body.Barriers)
      if (Obstacle.Kind != Barrier::Cause::Jump &&
          Body.contains(Id, Obstacle.Loop) &&
          (!Body.Variables[Root].Local ||
           (!Bound.Target.Path.empty() && Obstacle.Arguments.contains(Root))))
        return true;
  }
  return !loop().Counter;
}

bool LoopAnalysis::mayChange(StringRef Name) const {
  bool Calls = Body.hasUnknownEffects(Id);
  return any_of(Body.accessesIn(Id), [&](const Access &Use) {
    const Variable &Var = Body.Variables[Use.Target.Root];
    return Name.equals_insensitive(Var.Name) &&
           (Use.Writes || (Calls && !Var.Local && !Var.Declared.isConstant()));
  });
}

bool LoopAnalysis::isBoundedSearch() const {
  return loop().Counter && none_of(Elements, std::mem_fn(&Access::Writes)) &&
         !Body.hasUnknownEffects(Id);
}

} // namespace loopreport::dependence
