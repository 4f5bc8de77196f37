//===- Statements.cpp - Running statements on symbols ---------------------===//

#include "tools/diagnose/dependence/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace loopreport::dependence {
namespace {

/// The operands of `a, b, c` or of `a && b && c`.
void flatten(const Node &Expression, StringRef Operator,
             std::vector<const Node *> &Operands) {
  if (!Expression.is(NodeKind::Binary, Operator)) {
    Operands.push_back(&Expression);
    return;
  }
  for (const Node &Part : Expression.Parts)
    flatten(Part, Operator, Operands);
}

} // namespace

/// A counter, as a loop's header steps and tests it.
struct Interpreter::Induction {
  const Node *Name = nullptr;
  const Node *Stepping = nullptr;
  const Node *Amount = nullptr;
  bool Subtracts = false;
  /// As in `counter < limit`.
  std::vector<std::pair<std::string, const Node *>> Limits = {};
};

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
  for (const Token &Word : Owner.BodyTokens) {
    HasGoto |= Word.is("goto") || (File.Fortran && Word.is("go"));
    Result.Readable &= !File.Fortran || !Word.is("equivalence");
  }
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
    return runLoop(Statement);
  case NodeKind::RangeLoop:
    return runRangeLoop(Statement);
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
    // A case may run on into the next.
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
    auto In = [&](const State &Values) {
      return Id < Values.size() ? Values[Id].get() : nullptr;
    };
    const Binding *Old = In(Before);
    auto IsWritten = [&](const State &Outcome) {
      const Binding *New = In(Outcome);
      return New && New->LastWrite &&
             (!Old || New->LastWrite != Old->LastWrite);
    };
    if (none_of(Outcomes, IsWritten))
      continue;
    Binding Merged;
    for (const State &Outcome : Outcomes)
      if (const Binding *New = In(Outcome))
        append_range(Merged.Current.Pointees, New->Current.Pointees);
      else
        Merged.Current.Pointees.push_back({Id, {{}}});
    Merged.Current = blurred(Merged.Current);
    if (all_of(Outcomes, IsWritten))
      Merged.LastWrite = In(Outcomes.front())->LastWrite;
    else if (Old)
      Merged.LastWrite = Old->LastWrite;
    bind(Id, std::move(Merged));
  }
}

void Interpreter::forgetNonLocals() {
  std::set<VariableId> Counters;
  for (LoopId Id = Current; Id; Id = Result.Loops[Id].Parent)
    if (Result.Loops[Id].Counter)
      Counters.insert(*Result.Loops[Id].Counter);
  for (VariableId Id = 0; Id < Bindings.size(); ++Id)
    if (Bindings[Id] && Bindings[Id]->LastWrite &&
        !Result.Variables[Id].Local && !Counters.contains(Id)) {
      Binding Forgotten = *Bindings[Id];
      Forgotten.Current.Number = newSymbol({Current});
      bind(Id, std::move(Forgotten));
    }
}

VariableId Interpreter::addVariable(const Node &Declaration) {
  const Type &Declared = Declaration.Declared;
  bool Lasts = Declared.has({"static", "extern", "save"});
  VariableId Id = Result.Variables.size();
  bool Escapes = FirstRun && Id < FirstRun->Variables.size() &&
                 !FirstRun->Variables[Id].Local;
  Result.Variables.push_back(
      {Declaration.Text, File.resolved(Declared), Lasts ? 0 : Current,
       !Lasts && !Escapes && Declaration.Text != Frames.back().Callee->Result});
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
  Value First = Declared.Pointer ? pointer(Initial) : evaluate(Initial);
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
        Words[At - 1].is("&") ||
        ((Source.Pointer || Source.Array) && !Selects) ||
        (At + 2 < Words.size() && Words[At + 2].isAny({"data", "begin"}));
    bool IsContainer = Source.Pointer || Source.Array || !Source.isArithmetic();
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
    Value Returned = Frames.back().Locating
                         ? Value{0, locate(Statement.Parts.front())}
                         : evaluate(Statement.Parts.front());
    Frames.back().Returned.push_back(std::move(Returned));
  }
  if (Statement.Text != "continue")
    addBarrier({.Kind = Barrier::Cause::Jump,
                .Outermost = Statement.Text == "break"
                                 ? Current
                                 : Frames.back().CalledIn + 1,
                .Tokens = Statement.Tokens});
}

void Interpreter::runUnknown(const Node &Statement) {
  Barrier Added{.Tokens = Statement.Tokens};
  for (const Token &Word : Statement.Tokens) {
    if (!Word.isName())
      continue;
    VariableId Id = lookUp(Word.Text);
    Added.Arguments.insert(Id);
    // It may change the variable, or keep its address as a lambda does.
    if (!Result.Variables[Id].Declared.has({"const", "constexpr", "parameter"}))
      Result.Variables[Id].Local = false;
  }
  addBarrier(std::move(Added));
}

std::optional<Interpreter::Induction>
Interpreter::findInduction(const Node &Statement) {
  std::vector<const Node *> Steps;
  std::vector<const Node *> Tests;
  flatten(Statement.Parts[2], ",", Steps);
  flatten(Statement.Parts[1], "&&", Tests);
  for (const Node *Step : Steps) {
    if (Step->Kind != NodeKind::Assign || Step->Parts[0].Kind != NodeKind::Name)
      continue;
    Induction Found{&Step->Parts[0], Step, &Step->Parts[1]};
    auto IsCounter = [&](const Node &Operand) {
      return Operand.is(NodeKind::Name, Found.Name->Text);
    };
    std::string Operator = Step->Text;
    if (Operator == "=" && Found.Amount->Kind == NodeKind::Binary &&
        IsCounter(Found.Amount->Parts[0])) {
      Operator = Found.Amount->Text + "=";
      Found.Amount = &Found.Amount->Parts[1];
    }
    Found.Subtracts = Operator == "-=";
    for (const Node *Test : Tests) {
      if (Test->Kind != NodeKind::Binary ||
          !is_contained<StringRef>({"<", "<=", ">", ">=", "!=", "to"},
                                   Test->Text))
        continue;
      std::string Mirrored = Test->Text;
      if (Mirrored != "!=")
        Mirrored[0] = Mirrored[0] == '<' ? '>' : '<';
      if (IsCounter(Test->Parts[0]))
        Found.Limits.emplace_back(Test->Text, &Test->Parts[1]);
      else if (IsCounter(Test->Parts[1]))
        Found.Limits.emplace_back(Mirrored, &Test->Parts[0]);
    }
    if ((Found.Subtracts || Operator == "+=") &&
        Found.Limits.size() == Tests.size())
      return Found;
  }
  return std::nullopt;
}

LoopId Interpreter::enterLoop(const Node &Statement) {
  Loop Added;
  Added.Parent = Current;
  Added.Conditional = Guards.size() > OuterGuards;
  Added.FirstAccess = Result.Accesses.size();
  Added.File = Frames.back().Callee->File;
  Added.Keyword = Statement.Tokens.front();
  Added.Index = Result.Symbols.size();
  Current = Result.Loops.size();
  Result.Symbols.push_back({Current, true});
  Result.Loops.push_back(std::move(Added));
  // A call in an earlier iteration may have changed them.
  if (FirstRun && Current < FirstRun->Loops.size() &&
      any_of(
          FirstRun->Barriers,
          [&](const Barrier &Call) {
            return Call.Kind != Barrier::Cause::Jump &&
                   FirstRun->contains(Current, Call.Loop);
          }))
    forgetNonLocals();
  return Current;
}

void Interpreter::leaveLoop(const State &Before, size_t NumGuards) {
  Loop &Left = Result.Loops[Current];
  Left.EndLoop = Result.Loops.size();
  Left.EndAccess = Result.Accesses.size();
  Current = Left.Parent;
  Guards.resize(NumGuards);
  State After = std::exchange(Bindings, Before);
  merge(Before, {Before, After});
}

/// Binds the counter, and returns the number of the iteration if it is linear.
std::optional<Polynomial> Interpreter::count(const Induction &Found,
                                             const Value &First,
                                             const Polynomial &Step) {
  Loop &Counted = Result.Loops[Current];
  Polynomial Index = Polynomial::symbol(Counted.Index);
  std::optional<int64_t> Constant = Step.constant();
  bool Descends = Constant ? *Constant < 0 : Found.Subtracts;
  Counted.Normalized = Constant && std::abs(*Constant) != 1;
  Polynomial Sign = Descends ? -1 : 1;
  Polynomial Iteration =
      Counted.Normalized ? Index : Index - First.Number * Sign;
  Result.Symbols[Counted.Index].Facts.push_back(Iteration);
  Counted.BoundSymbols = First.Number.symbols();
  Counted.BoundSymbols.merge(Step.symbols());
  VariableId Id = lookUp(Found.Name->Text);
  Counted.Counter = Id;
  bind(Id, {advanced(First, Iteration * (Counted.Normalized ? Step : Sign)),
            bindingOf(Id).LastWrite});
  return Constant ? std::optional(Iteration) : std::nullopt;
}

void Interpreter::bound(const Induction &Found, const Polynomial &Step) {
  bool Descends = Step.constant() ? *Step.constant() < 0 : Found.Subtracts;
  Polynomial Counter = bindingOf(lookUp(Found.Name->Text)).Current.Number;
  bool Fixed = true;
  LoopId Own = Current;
  for (const auto &[Comparison, Expression] : Found.Limits) {
    // Fortran reads the bound once, before the loop.
    SaveAndRestore Testing(InTest, !File.Fortran);
    SaveAndRestore ReadIn(Current, File.Fortran ? Result.Loops[Current].Parent
                                                : Current);
    Polynomial Limit = evaluate(*Expression).Number;
    Loop &Counted = Result.Loops[Own];
    Fixed &= none_of(Limit.symbols(), [&](SymbolId Id) {
      return Result.Symbols[Id].VariesIn >= Own;
    });
    Fixed &= !StringRef(Comparison).starts_with(Descends ? "<" : ">");
    Counted.BoundSymbols.merge(Limit.symbols());
    bool Strict = Comparison.size() == 1 || Comparison == "!=";
    Result.Symbols[Counted.Index].Facts.push_back(
        (Descends ? Counter - Limit : Limit - Counter) - (Strict ? 1 : 0));
  }
  Loop &Counted = Result.Loops[Current];
  // An iterator that is tested with `!=` may be a list's.
  const Type &Declared = Result.Variables[*Counted.Counter].Declared;
  Counted.Canonical =
      Fixed && Found.Limits.size() == 1 &&
      (Declared.Pointer || Declared.isInteger() ||
       (!Declared.isArithmetic() && Found.Limits.front().first != "!="));
  if (!Fixed) {
    Counted.Counter.reset();
    Result.Symbols[Counted.Index].Facts.resize(1);
  }
}

/// Gives each variable that the current loop changes its value in an iteration.
void Interpreter::varyChanged(const std::optional<Polynomial> &Iteration) {
  if (!FirstRun || Current >= FirstRun->Loops.size())
    return;
  std::map<VariableId, std::optional<int64_t>> Increments;
  for (const Access &Write : FirstRun->accessesIn(Current))
    if (Write.Writes && Write.Target.Path.empty() &&
        !Increments
             .try_emplace(Write.Target.Root,
                          Write.Loop == Current && !Write.Conditional
                              ? Write.Increment
                              : std::nullopt)
             .second)
      Increments[Write.Target.Root].reset();
  for (auto [Id, Increment] : Increments) {
    if (FirstRun->Variables[Id].DeclaredIn >= Current)
      continue;
    Binding Varied = bindingOf(Id);
    Varied.Current = Increment && Iteration
                         ? advanced(Varied.Current, *Iteration * *Increment)
                         : blurred(Varied.Current);
    bind(Id, std::move(Varied));
  }
}

void Interpreter::runLoop(const Node &Statement) {
  Frames.back().Scopes.emplace_back();
  ArrayRef<Node> Parts = Statement.Parts;
  run(Parts[0]);
  std::optional<Induction> Found = findInduction(Statement);
  Value First;
  Polynomial Step;
  std::vector<Element> Counter;
  if (Found) {
    Counter = locate(*Found->Name);
    First = read(Counter, *Found->Name);
    Step = evaluate(*Found->Amount).Number * (Found->Subtracts ? -1 : 1);
    write(Counter, *Found->Name, blurred(First));
    Result.Accesses.back().Recomputable = true;
  }
  State Before = Bindings;
  size_t NumGuards = Guards.size();
  LoopId Id = enterLoop(Statement);
  SaveAndRestore Outside(OuterGuards, NumGuards);
  SaveAndRestore Breaks(InSwitch, false);

  // The body may change the counter or its step, and Fortran's step may have
  // either sign.
  auto ChangesHeader = [&](const Access &Write) {
    return Write.Writes && Write.Target.Path.empty() &&
           (Write.Target == Counter.front() ||
            any_of(Found->Amount->Tokens, [&](const Token &Word) {
              return Word.Text == FirstRun->Variables[Write.Target.Root].Name;
            }));
  };
  bool Counts = Found && Counter.size() == 1 && Counter[0].Path.empty() &&
                Step != 0 && (Step.constant() || !File.Fortran) &&
                !(FirstRun && Id < FirstRun->Loops.size() &&
                  any_of(FirstRun->accessesIn(Id), ChangesHeader));
  if (Counts) {
    varyChanged(count(*Found, First, Step));
    bound(*Found, Step);
  } else {
    Polynomial Index = Polynomial::symbol(Result.Loops[Id].Index);
    Result.Symbols[Result.Loops[Id].Index].Facts.push_back(Index);
    varyChanged(Index);
    if (Found && !Counter.empty())
      bind(Counter[0].Root,
           {blurred(First), bindingOf(Counter[0].Root).LastWrite});
    SaveAndRestore Testing(InTest, true);
    if (Parts[1].Kind == NodeKind::Declare)
      declare(Parts[1]);
    else
      evaluate(Parts[1]);
  }
  run(Parts[3]);
  std::vector<const Node *> Steps;
  flatten(Parts[2], ",", Steps);
  for (const Node *Other : Steps)
    if (!Counts || Other != Found->Stepping)
      run(*Other);
  Result.Loops[Id].Canonical &=
      Steps.size() == 1 &&
      (Parts[0].Kind == NodeKind::Assign || Parts[0].Kind == NodeKind::Declare);
  leaveLoop(Before, NumGuards);
  Frames.back().Scopes.pop_back();
}

void Interpreter::runRangeLoop(const Node &Statement) {
  const Node &Declaration = Statement.Parts[0];
  Value Range = pointer(Statement.Parts[1]);
  State Before = Bindings;
  size_t NumGuards = Guards.size();
  Frames.back().Scopes.emplace_back();
  Loop &Entered = Result.Loops[enterLoop(Statement)];
  SaveAndRestore Outside(OuterGuards, NumGuards);
  SaveAndRestore Breaks(InSwitch, false);
  Polynomial Index = Polynomial::symbol(Entered.Index);
  Entered.Canonical = true;
  Result.Symbols[Entered.Index].Facts.push_back(Index);
  varyChanged(Index);
  std::vector<Element> Visited = dereference(advanced(Range, Index), true);
  if (Declaration.Kind != NodeKind::Declare || Visited.empty()) {
    runUnknown(Statement.Parts[1]);
  } else if (Declaration.Declared.Reference) {
    bind(addVariable(Declaration), {{}, {}, Visited});
  } else {
    Value Copy = read(Visited, Statement.Parts[1]);
    write({{addVariable(Declaration)}}, Declaration, Copy);
  }
  run(Statement.Parts[2]);
  leaveLoop(Before, NumGuards);
  Frames.back().Scopes.pop_back();
}

} // namespace loopreport::dependence
