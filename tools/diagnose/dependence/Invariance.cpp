//===- Invariance.cpp - What a loop does not change -----------------------===//

#include "tools/diagnose/dependence/Legality.h"

#include "tools/support/Strings.h"

using namespace llvm;

namespace loopreport::dependence {

bool readsStrings(StringRef Name) {
  return isOneOf(Name, "strlen strnlen wcslen atoi atol atof");
}

/// Whether the statement is a jump, or a call that is known to write nothing.
static bool writesNothing(const Barrier &Obstacle) {
  return Obstacle.Kind == Barrier::Cause::Jump ||
         readsStrings(Obstacle.Callee) ||
         isOneOf(Obstacle.Callee,
                 "toupper tolower isalpha isalnum isdigit isxdigit isspace "
                 "isupper islower ispunct isprint strcmp strncmp strchr memcmp "
                 "memchr c_str");
}

bool LoopAnalysis::mayWriteUnseen() const {
  return any_of(Body.Barriers, [&](const Barrier &Obstacle) {
    return Body.contains(Id, Obstacle.Loop) && !writesNothing(Obstacle);
  });
}

bool LoopAnalysis::varies(const Polynomial &Expression) const {
  return any_of(Expression.symbols(), [&](SymbolId Factor) {
    return Body.contains(Id, Body.Symbols[Factor].VariesIn);
  });
}

bool LoopAnalysis::isOverwritten(const Access &Read) const {
  const Type &Declared = Body.Variables[Read.Target.Root].Declared;
  bool IsAddress = Read.Target.Path.empty() && Declared.isAddress() &&
                   !Body.Owner->File->Fortran;
  return any_of(Body.accessesIn(Id), [&](const Access &Write) {
    if (!Write.Writes)
      return false;
    if (Read.Target.Path.empty() || Write.Target.Path.empty())
      return Write.Target.Root == Read.Target.Root &&
             (!IsAddress || Write.Target.Path.empty());
    return conflict(Read, Write, {});
  });
}

bool LoopAnalysis::isInvariant(const Access &Read) const {
  const Variable &Root = Body.Variables[Read.Target.Root];
  // A callee's own loops may step through an array.
  auto StepsWithLoop = [&](const Selector &Step) {
    return any_of(Step.Subscript.symbols(), [&](SymbolId Factor) {
      return Body.Symbols[Factor].VariesIn == Id;
    });
  };
  if (Read.Writes || Root.Declared.hasHiddenEffects() || varies(Read.Content) ||
      any_of(Read.Target.Path, StepsWithLoop))
    return false;
  if (!isOverwritten(Read))
    return true;
  // A variable may be set anew in each iteration, from invariants alone. A
  // value that was loaded looks invariant even if the loop stores there later.
  return isScalar(Read) && !mayWriteUnseen() && Read.LastWrite &&
         *Read.LastWrite >= loop().FirstAccess &&
         none_of(Elements, [&](const Access *Load) {
           return !Load->Writes && none_of(Load->Target.Path, StepsWithLoop) &&
                  isOverwritten(*Load);
         });
}

/// Whether the loop at most replaces the characters of a string in place.
bool LoopAnalysis::keepsString(const Invocation &Call,
                               VariableId String) const {
  // Unseen code cannot be shown to leave the string alone.
  if (mayWriteUnseen())
    return false;
  return all_of(Elements, [&](const Access *Write) {
    if (!Write->Writes || Write->Target.Root != String)
      return true;
    return StringRef(Call.Callee).ends_with("len") && Write->Content != 0 &&
           any_of(Elements, [&](const Access *Read) {
             return !Read->Writes && Read->Target == Write->Target;
           });
  });
}

bool LoopAnalysis::isInvariant(const Invocation &Call) const {
  for (const Barrier &Obstacle : ArrayRef(Body.Barriers)
                                     .take_front(Call.EndBarrier)
                                     .drop_front(Call.FirstBarrier))
    if (Obstacle.Kind != Barrier::Cause::Jump &&
        !((readsStrings(Obstacle.Callee) || Obstacle.Callee == "c_str") &&
          all_of(Obstacle.Arguments,
                 [&](VariableId String) { return keepsString(Call, String); })))
      return false;
  bool Unseen = mayWriteUnseen();
  return all_of(ArrayRef(Body.Accesses)
                    .take_front(Call.EndAccess)
                    .drop_front(Call.FirstAccess),
                [&](const Access &Use) {
                  const Variable &Root = Body.Variables[Use.Target.Root];
                  if (Use.Target.Root >= Call.FirstVariable && Root.Local &&
                      (Use.Target.Path.empty() || !Root.Declared.Pointer))
                    return true;
                  bool OutOfReach =
                      Use.Target.Path.empty() &&
                      (Root.Local || (Root.Declared.isConstant() &&
                                      !Root.Declared.Reference));
                  return (OutOfReach || !Unseen) && isInvariant(Use);
                });
}

} // namespace loopreport::dependence
