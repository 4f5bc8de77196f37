//===- Statements.cpp - Running statements on symbols ---------------------===//

#include "tools/diagnose/dependence/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace loopreport::dependence {

Effects effectsOf(const Function &Owner) {
  Effects FirstRun = Interpreter(Owner, nullptr).take();
  return FirstRun.Readable ? Interpreter(Owner, &FirstRun).take()
                           : std::move(FirstRun);
}

Interpreter::Interpreter(const Function &Owner, const Effects *FirstRun)
    : File(*Owner.File), FirstRun(FirstRun) {
  Result.Owner = &Owner;
  Result.Loops.emplace_back();
  Frames.push_back({&Owner, 0, {{}}});
  HasGoto = containsAny(Owner.BodyTokens, {"goto"}) ||
            (File.Fortran && containsAny(Owner.BodyTokens, {"go"}));
  Result.Readable =
      !File.Fortran || !containsAny(Owner.BodyTokens, {"equivalence"});
  for (const Node &Parameter : Owner.parameters())
    Result.Variables[addVariable(Parameter)].Local &=
        !File.Fortran && !Parameter.Declared.Reference;
  for (const Node &Statement : Owner.body().Parts)
    run(Statement);
  Result.Loops[0].EndLoop = Result.Loops.size();
  Result.Loops[0].EndAccess = Result.Accesses.size();
}

void Interpreter::run(const Node &Statement) {
  if (!Result.Readable)
    return;
  markReduction(Statement, File.Fortran, Reductions);
  ArrayRef<Node> Parts = Statement.Parts;
  switch (Statement.Kind) {
  case NodeKind::Block: {
    bool Scoped = Statement.Text != "declarations";
    if (Scoped)
      Frames.back().Scopes.emplace_back();
    for (const Node &Part : Parts)
      run(Part);
    if (Scoped)
      Frames.back().Scopes.pop_back();
    return;
  }
  case NodeKind::If:
    return runBranches(Parts[0], Parts.drop_front(), true);
  case NodeKind::Switch: {
    SaveAndRestore Breaks(InSwitch, InSwitch || !File.Fortran);
    return runBranches(Parts[0], Parts.drop_front(), false);
  }
  case NodeKind::Loop:
  case NodeKind::RangeLoop:
    return runLoop(Statement);
  case NodeKind::Declare:
    return declare(Statement);
  case NodeKind::Jump:
    return runJump(Statement);
  case NodeKind::Binary:
    // With its value unused, as in `out << x`, the operator has an effect.
    if (Statement.Text == "<<") {
      evaluate(Statement);
      return addBarrier({.Tokens = Statement.Tokens});
    }
    if (Statement.Text != ",")
      return runUnknown(Statement);
    run(Parts[0]);
    return run(Parts[1]);
  default:
    evaluate(Statement);
  }
}

void Interpreter::runBranches(const Node &Test, ArrayRef<Node> Branches,
                              bool Exhaustive) {
  Compared.clear();
  if (Test.Kind == NodeKind::Declare)
    declare(Test);
  else
    Compared.merge(evaluate(Test).Number.symbols());
  Guards.push_back(Compared);
  size_t NumGuards = Guards.size();
  size_t JumpsBefore = NumJumps;
  State Before = Bindings;
  std::vector<State> Outcomes;
  for (const Node &Branch : Branches) {
    run(Branch);
    Outcomes.push_back(std::exchange(Bindings, Before));
    // A case may fall through to the next.
    if (!Exhaustive)
      merge(Before, {Before, Outcomes.back()});
  }
  if (!Exhaustive)
    Outcomes.push_back(Before);
  merge(Before, Outcomes);
  // After a jump, the test also decides whether the rest runs.
  if (NumJumps == JumpsBefore)
    Guards.resize(NumGuards - 1);
}

void Interpreter::merge(const State &Before, ArrayRef<State> Outcomes) {
  for (VariableId Id = 0; Id < Result.Variables.size(); ++Id) {
    auto BindingIn = [&](const State &Values) {
      return Id < Values.size() ? Values[Id].get() : nullptr;
    };
    const Binding *Old = BindingIn(Before);
    auto IsWritten = [&](const State &Outcome) {
      const Binding *New = BindingIn(Outcome);
      return New && New->LastWrite &&
             (!Old || New->LastWrite != Old->LastWrite);
    };
    if (none_of(Outcomes, IsWritten))
      continue;
    Binding Merged;
    for (const State &Outcome : Outcomes)
      if (const Binding *New = BindingIn(Outcome))
        append_range(Merged.Current.Pointees, New->Current.Pointees);
      else
        Merged.Current.Pointees.push_back({Id, {{}}});
    Merged.Current = widened(Merged.Current);
    if (all_of(Outcomes, IsWritten))
      Merged.LastWrite = BindingIn(Outcomes.front())->LastWrite;
    else if (Old)
      Merged.LastWrite = Old->LastWrite;
    bind(Id, std::move(Merged));
  }
}

/// Gives a new symbol to each written variable that unknown code could change.
void Interpreter::forgetNonLocals() {
  std::set<VariableId> Counters;
  for (LoopId Id = CurrentLoop; Id; Id = Result.Loops[Id].Parent)
    if (Result.Loops[Id].Counter)
      Counters.insert(*Result.Loops[Id].Counter);
  for (VariableId Id = 0; Id < Bindings.size(); ++Id)
    if (Bindings[Id] && Bindings[Id]->LastWrite &&
        !Result.Variables[Id].Local && !Counters.contains(Id)) {
      Binding Forgotten = *Bindings[Id];
      Forgotten.Current.Number = newSymbol({CurrentLoop});
      bind(Id, std::move(Forgotten));
    }
}

VariableId Interpreter::addVariable(const Node &Declaration) {
  const Type &Declared = Declaration.Declared;
  bool IsStatic = Declared.has({"static", "extern", "save"});
  VariableId Id = Result.Variables.size();
  bool Escapes = FirstRun && Id < FirstRun->Variables.size() &&
                 !FirstRun->Variables[Id].Local;
  Result.Variables.push_back(
      {Declaration.Text, File.resolved(Declared), IsStatic ? 0 : CurrentLoop,
       !IsStatic && !Escapes &&
           Declaration.Text != Frames.back().Callee->Result});
  Frames.back().Scopes.back()[Declaration.Text] = Id;
  return Id;
}

void Interpreter::declare(const Node &Declaration) {
  const Type &Declared = Declaration.Declared;
  // Fortran gives the type of an argument, or its shape, in a later statement.
  StringMap<VariableId> &Scope = Frames.back().Scopes.back();
  if (auto Known = Scope.find(Declaration.Text);
      File.Fortran && Known != Scope.end()) {
    Type &Earlier = Result.Variables[Known->second].Declared;
    Earlier.Words += " " + Declared.Words;
    Earlier.Array |= Declared.Array;
    return;
  }
  if (Declaration.Parts.empty() ||
      (Declared.has({"static"}) && !Declared.has({"const", "constexpr"}))) {
    addVariable(Declaration);
    return;
  }
  const Node &Initial = Declaration.Parts.front();
  // The pointers in an array cannot be followed.
  if (Declared.Pointer && Declared.Array)
    runUnknown(Initial);
  if (Declared.Reference)
    if (std::vector<Element> Referents = locate(Initial); !Referents.empty())
      return bind(addVariable(Declaration), {{}, {}, std::move(Referents)});
  Value First = Declared.Pointer ? evaluatePointer(Initial) : evaluate(Initial);
  Node Name{NodeKind::Name, Declaration.Text, {}, Declaration.Tokens};
  std::set<VariableId> Viewed = viewedArrays(Declaration);
  VariableId Id = addVariable(Declaration);
  for (VariableId Array : Viewed)
    Result.Views.emplace_back(Id, Array);
  write({{Id}}, Name, First);
}

/// The arrays that a new object may refer to: the pointers that it is made
/// from, and for a view such as `std::span` also the containers.
std::set<VariableId> Interpreter::viewedArrays(const Node &Declaration) {
  Type Declared = File.resolved(Declaration.Declared);
  if (File.Fortran || Declared.Pointer || Declared.isArithmetic() ||
      Declared.has({"vector", "array", "string", "valarray", "deque"}))
    return {};
  auto NamesView = [](StringRef Name) {
    return is_contained<StringRef>({"row", "col", "block", "segment"}, Name) ||
           Name.contains("Map") || Name.contains("Ref") ||
           any_of(std::array{"span", "view", "slice"}, [&](StringRef Part) {
             return Name.contains_insensitive(Part);
           });
  };
  Span Words = Declaration.Tokens;
  bool IsView = NamesView(Declared.Words);
  for (size_t At = 1; At + 1 < Words.size(); ++At)
    IsView |= Words[At + 1].isAny({"(", "<"}) && NamesView(Words[At].Text);
  std::set<VariableId> Arrays;
  for (size_t At = 1; At < Words.size(); ++At) {
    if (!Words[At].isName() || Words[At - 1].isAny({".", "->", "::"}))
      continue;
    VariableId Id = lookUp(Words[At].Text);
    Type Source = Result.Variables[Id].Declared;
    bool Selects = At + 1 < Words.size() && Words[At + 1].isAny({"[", "->"});
    bool GivesAddress =
        Words[At - 1].is("&") || (Source.isAddress() && !Selects) ||
        (At + 2 < Words.size() && Words[At + 2].isAny({"data", "begin"}));
    bool IsContainer = Source.isAddress() || !Source.isArithmetic();
    if (!Source.Words.empty() && IsContainer && (IsView || GivesAddress)) {
      const Binding &Bound = bindingOf(Id);
      for (const Element &Array :
           concat<const Element>(Bound.Current.Pointees, Bound.Referents))
        Arrays.insert(Array.Root);
    }
  }
  return Arrays;
}

void Interpreter::runJump(const Node &Statement) {
  if (Statement.Text == "break" && InSwitch)
    return;
  ++NumJumps;
  if (Statement.Text == "return") {
    Value Returned = Frames.back().WantsAddress
                         ? Value{0, locate(Statement.Parts.front())}
                         : evaluate(Statement.Parts.front());
    Frames.back().Returned.push_back(std::move(Returned));
  }
  if (Statement.Text != "continue")
    addBarrier({.Kind = Barrier::Cause::Jump,
                .Outermost = Statement.Text == "break"
                                 ? CurrentLoop
                                 : Frames.back().CalledIn + 1,
                .Tokens = Statement.Tokens});
}

void Interpreter::runUnknown(const Node &Statement) {
  Barrier NewBarrier{.Tokens = Statement.Tokens};
  for (const Token &Word : Statement.Tokens) {
    if (!Word.isName())
      continue;
    VariableId Id = lookUp(Word.Text);
    NewBarrier.Arguments.insert(Id);
    // It may change the variable, or keep its address as a lambda does.
    if (!Result.Variables[Id].Declared.isConstant())
      Result.Variables[Id].Local = false;
  }
  addBarrier(std::move(NewBarrier));
}

} // namespace loopreport::dependence
