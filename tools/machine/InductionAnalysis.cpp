//===- InductionAnalysis.cpp - How values change in a loop ----------------===//

#include "tools/machine/InductionAnalysis.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

#include <numeric>

using namespace llvm;

namespace loopreport::machine {
namespace {

using enum Symbol::Kind;

constexpr Evolution IrregularEvolution = {0, false, true};
/// One counter may step by another, which may be a copy of a third.
constexpr unsigned Rounds = 3;
/// No address takes this many steps to compute.
constexpr unsigned MostDepth = 64;
constexpr size_t MostLeaves = 16;

} // namespace

InductionAnalysis::InductionAnalysis(const ControlFlow &Function,
                                     const Nest &Loops)
    : Loops(Loops), Traces(trace(Function, Loops, Unknowns)) {
  for (auto [Block, Loop] : zip(Function.Blocks, Loops.LoopOf))
    for (uint32_t Index : Block.instructions())
      if (Loop != NoLoop && Function.Code[Index].stores() &&
          !Traces[Index].Slot)
        Stores.insert({Traces[Index].Address, {Loop, Traces[Index].Result}});

  std::vector<std::vector<SymbolId>> ByLoop(Loops.Loops.size());
  for (SymbolId Id = 0; Id < Unknowns.size(); ++Id)
    if (Unknowns[Id].Type == Carried &&
        Loops.Loops[Unknowns[Id].Loop].Headers.size() == 1)
      ByLoop[Unknowns[Id].Loop].push_back(Id);
  // Inner loops come first, since an outer step may be their sum.
  for (std::vector<SymbolId> &Pending : reverse(ByLoop))
    for (unsigned Round = 0; Round < Rounds; ++Round) {
      size_t Before = Pending.size();
      erase_if(Pending, [&](SymbolId Id) { return resolve(Id); });
      if (Pending.size() == Before)
        break;
    }
}

/// The values that Expression may be, by the way that control went through In.
void InductionAnalysis::addLeaves(Value Expression, LoopId In,
                                  SmallVectorImpl<Value> &Leaves) {
  SmallVector<Value> Pending = {Expression};
  for (size_t Opened = 0; !Pending.empty();) {
    Value Next = expand(Pending.pop_back_val());
    std::optional<SymbolId> Id = Unknowns.only(Next);
    if (Id && Unknowns[*Id].Type == Merged &&
        Loops.holds(In, Unknowns[*Id].Loop) && ++Opened <= MostLeaves)
      for (Value Value : Unknowns[*Id].Inputs)
        Pending.push_back(Unknowns.add(Value, {0, Next.Constant}));
    else if (!is_contained(Leaves, Next))
      Leaves.push_back(Next);
  }
}

bool InductionAnalysis::resolve(SymbolId Id) {
  const Symbol &Phi = Unknowns[Id];
  LoopId In = Phi.Loop;
  if (isReloaded(Id, In))
    return false;
  Value Self = Unknowns.valueOf(Id);
  Value First = expand(Phi.Inputs.front());
  SmallVector<Value> Later;
  for (Value Value : drop_begin(Phi.Inputs))
    addLeaves(Value, In, Later);

  Value Meaning = First;
  if (!all_of(Later,
              [&](Value Value) { return Value == Self || Value == First; })) {
    // An inner loop that is skipped when it has no trips adds nothing to the
    // counter.
    if (Later.size() == 2 && is_contained(Later, Self) &&
        Unknowns.add(Later[0], Later[1], -1).Form &&
        In + 1 < Loops.Loops[In].End)
      erase(Later, Self);
    if (Later.size() != 1)
      return false;
    Value Step = Unknowns.add(Later.front(), Self, -1);
    if (!Step.Form) {
      Meaning =
          Unknowns.add(First, Unknowns.shared({Trips, In}), Step.Constant);
    } else if (evolution(Step, In).isInvariant()) {
      Meaning =
          Unknowns.add(First, Unknowns.shared({ScaledTrips, In, 0, {Step}}));
    } else {
      // This value is that of another counter, one trip earlier.
      Evolution Lagging = evolution(Later.front(), In);
      if (Lagging.Irregular || Lagging.isInvariant())
        return false;
      Meaning = Unknowns.add(Later.front(), {0, Lagging.Step}, -1);
    }
  }
  Resolved[Id] = Meaning;
  Expanded.clear();
  Known.clear();
  return true;
}

Value InductionAnalysis::expand(Value Expression) {
  auto Found = Expanded.find(Expression.Form);
  if (Found != Expanded.end())
    return Unknowns.add(Found->second, {0, Expression.Constant});
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MostDepth)
    return Expression;
  Value Sum;
  for (auto [Id, Times] : Unknowns.terms(Expression)) {
    Value Part = Unknowns.valueOf(Id);
    if (auto Meaning = Resolved.find(Id); Meaning != Resolved.end()) {
      Part = expand(Meaning->second);
    } else if (const Symbol &Symbol = Unknowns[Id]; Symbol.Type == Merged) {
      Value One = expand(Symbol.Inputs.front());
      if (all_of(drop_begin(Symbol.Inputs),
                 [&](Value Value) { return expand(Value) == One; }))
        Part = One;
    }
    Sum = Unknowns.add(Sum, Part, Times);
  }
  Expanded[Expression.Form] = Sum;
  return Unknowns.add(Sum, {0, Expression.Constant});
}

Evolution InductionAnalysis::evolution(Value Expression, LoopId In) {
  Evolution Sum;
  for (auto [Id, Times] : Unknowns.terms(expand(Expression))) {
    Evolution Part = evolutionOf(Id, In);
    if (Part.Irregular)
      return IrregularEvolution;
    Sum.Step = Unknowns.add({0, Sum.Step}, {0, Part.Step}, Times).Constant;
    Sum.AtRunTime |= Part.AtRunTime;
  }
  return Sum;
}

Evolution InductionAnalysis::evolutionOf(SymbolId Id, LoopId In) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  auto [Entry, New] = Known.try_emplace({Id, In}, IrregularEvolution);
  if (!New || Depth > MostDepth)
    return Entry->second;
  Evolution Derived = derive(Id, In);
  return Known[{Id, In}] = Derived;
}

Evolution InductionAnalysis::derive(SymbolId Id, LoopId In) {
  const Symbol &Symbol = Unknowns[Id];
  auto Input = [&](size_t Index) {
    return evolution(Symbol.Inputs[Index], In);
  };
  bool Inside = Loops.holds(In, Symbol.Loop);
  switch (Symbol.Type) {
  case Opaque:
    return Inside ? IrregularEvolution : Evolution();
  case Carried:
  case Merged:
    return Inside && !isReloaded(Id, In) ? IrregularEvolution : Evolution();
  case Loaded:
    return Inside ? ofLoad(Id, In) : Evolution();
  case Trips:
    return {Symbol.Loop == In};
  case ScaledTrips:
    return {0, Symbol.Loop == In || (Inside && !Input(0).isInvariant())};
  case Product: {
    Evolution A = Input(0);
    Evolution B = Input(1);
    if (A.Irregular || B.Irregular || (!A.isInvariant() && !B.isInvariant()))
      return IrregularEvolution;
    return {0, !A.isInvariant() || !B.isInvariant()};
  }
  case Shifted: {
    Evolution A = Input(0);
    if (countr_zero(static_cast<uint64_t>(A.Step)) < Symbol.Amount)
      return IrregularEvolution;
    A.Step >>= Symbol.Amount;
    return A;
  }
  case Computed:
    return all_of(
               Symbol.Inputs,
               [&](Value Value) { return evolution(Value, In).isInvariant(); })
               ? Evolution()
               : IrregularEvolution;
  }
  return IrregularEvolution;
}

/// Whether the symbol is a register that keeps a variable which In does not
/// change, and that is loaded again after each call or store that might.
bool InductionAnalysis::isReloaded(SymbolId Id, LoopId In) {
  SmallSetVector<SymbolId, 4> Sources;
  Sources.insert(Id);
  std::optional<SymbolId> Load;
  for (size_t Index = 0; Index < Sources.size(); ++Index) {
    const Symbol &Source = Unknowns[Sources[Index]];
    if (Source.Loop != In || Sources.size() > MostLeaves)
      return false;
    if (Source.Type == Loaded && !Load) {
      Load = Sources[Index];
      continue;
    }
    if (Source.Type != Carried && Source.Type != Merged)
      return false;
    for (Value Input : drop_begin(Source.Inputs, Source.Type == Carried)) {
      std::optional<SymbolId> Only = Unknowns.only(Input);
      if (!Only || Input.Constant)
        return false;
      Sources.insert(*Only);
    }
  }
  return Load && evolutionOf(*Load, In).isInvariant();
}

/// A variable in memory changes only where the loop stores to its address.
Evolution InductionAnalysis::ofLoad(SymbolId Id, LoopId In) {
  Value Address = Unknowns[Id].Inputs.front();
  if (!evolution(Address, In).isInvariant())
    return IrregularEvolution;
  Evolution Sum;
  for (auto [Loop, Stored] :
       make_second_range(make_range(Stores.equal_range(Address)))) {
    if (!Loops.holds(In, Loop))
      continue;
    Value Step = Unknowns.add(Stored, Unknowns.valueOf(Id), -1);
    if (Step.Form || Loop != In)
      return IrregularEvolution;
    Sum.Step = Step.Constant;
  }
  return Sum;
}

AddressParts InductionAnalysis::split(Value Address, LoopId In) {
  AddressParts Parts;
  for (auto [Id, Times] : Unknowns.terms(expand(Address))) {
    Symbol::Kind Type = Unknowns[Id].Type;
    if (Type == Trips || Type == ScaledTrips)
      continue;
    if ((Times != 1 && Times != -1) || Type == Product || Type == Shifted)
      Parts.IndexStartsAtZero = false;
    else if (Times == 1 && evolutionOf(Id, In).isInvariant())
      Parts.Pointer = Unknowns.add(Parts.Pointer, Unknowns.valueOf(Id));
    else
      Parts.PointerVaries = true;
  }
  return Parts;
}

std::optional<SymbolId> InductionAnalysis::pointerIn(Value Expression) {
  std::optional<SymbolId> Found;
  for (auto [Id, Times] : Unknowns.terms(expand(Expression))) {
    if ((Times != 1 && Times != -1) ||
        !is_contained({Opaque, Carried, Merged, Loaded, Computed},
                      Unknowns[Id].Type))
      continue;
    if (Found || Times == -1)
      return std::nullopt;
    Found = Id;
  }
  return Found;
}

std::vector<SymbolId> InductionAnalysis::pointersTo(Value Address) {
  std::optional<SymbolId> Pointer = pointerIn(Address);
  if (!Pointer)
    return {};
  if (Unknowns[*Pointer].Type == Loaded)
    if (std::optional<SymbolId> Owner =
            Unknowns.only(expand(Unknowns[*Pointer].Inputs.front())))
      return {*Pointer, *Owner};
  return {*Pointer};
}

uint64_t InductionAnalysis::slotOrConstant(Value Expression) {
  if (std::optional<SymbolId> Id =
          Unknowns.only(Expression = expand(Expression));
      Id && Unknowns[*Id].Type == Loaded)
    Expression = Unknowns[*Id].Inputs.front();
  return Expression.Form ? 0 : Expression.Constant;
}

int64_t InductionAnalysis::firstConstant(Value Expression) {
  for (unsigned Step = 0; Step < MostDepth; ++Step) {
    std::optional<SymbolId> Id = Unknowns.only(Expression = expand(Expression));
    if (!Id || (Unknowns[*Id].Type != Carried && Unknowns[*Id].Type != Merged))
      break;
    Expression =
        Unknowns.add(Unknowns[*Id].Inputs.front(), {0, Expression.Constant});
  }
  return Expression.Constant;
}

std::optional<uint64_t> InductionAnalysis::granule(Value Expression) {
  uint64_t Common = 0;
  for (auto [Id, Times] : Unknowns.terms(expand(Expression))) {
    if (Unknowns[Id].Type != Trips)
      return std::nullopt;
    Common =
        std::gcd(Common, Times < 0 ? -static_cast<uint64_t>(Times) : Times);
  }
  return Common;
}

} // namespace loopreport::machine
