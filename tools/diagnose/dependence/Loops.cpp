//===- Loops.cpp - Running one iteration of a loop on symbols -------------===//
//
// A body is run once, for an arbitrary iteration. In `for (i = a; i < n; ++i)`,
// `i` becomes the loop's index symbol, with the facts `i - a >= 0` and
// `n - 1 - i >= 0`.
//
//===----------------------------------------------------------------------===//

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
  /// The operator and the limit of each test, read as `counter < limit`.
  std::vector<std::pair<std::string, const Node *>> Limits = {};

  // Set by startCounter().
  std::vector<Element> Storage = {};
  Value Start = {};
  Polynomial Step = {};

  bool descends() const {
    return Step.constant() ? Step.constant() < 0 : Subtracts;
  }
};

void Interpreter::runLoop(const Node &Statement) {
  Frames.back().Scopes.emplace_back();
  bool OverRange = Statement.Kind == NodeKind::RangeLoop;
  Value Range;
  std::optional<Induction> Counter;
  if (OverRange) {
    Range = evaluatePointer(Statement.Parts[1]);
  } else {
    run(Statement.Parts[0]);
    Counter = findInduction(Statement);
  }
  if (Counter)
    startCounter(*Counter);

  State Before = Bindings;
  enterLoop(Statement);
  SaveAndRestore EnclosingGuards(OuterGuards, Guards.size());
  SaveAndRestore Breaks(InSwitch, false);
  if (OverRange)
    runRangeIteration(Statement, Range);
  else
    runIteration(Statement, Counter);

  Loop &Finished = Result.Loops[CurrentLoop];
  Finished.EndLoop = Result.Loops.size();
  Finished.EndAccess = Result.Accesses.size();
  CurrentLoop = Finished.Parent;
  Guards.resize(OuterGuards);
  State After = std::exchange(Bindings, Before);
  merge(Before, {Before, After});
  Frames.back().Scopes.pop_back();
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
    Induction Counter{&Step->Parts[0], Step, &Step->Parts[1]};
    auto IsCounter = [&](const Node &Operand) {
      return Operand.is(NodeKind::Name, Counter.Name->Text);
    };
    std::string Operator = Step->Text;
    if (Operator == "=" && Counter.Amount->Kind == NodeKind::Binary &&
        IsCounter(Counter.Amount->Parts[0])) {
      Operator = Counter.Amount->Text + "=";
      Counter.Amount = &Counter.Amount->Parts[1];
    }
    Counter.Subtracts = Operator == "-=";
    for (const Node *Test : Tests) {
      if (Test->Kind != NodeKind::Binary ||
          !is_contained<StringRef>({"<", "<=", ">", ">=", "!=", "to"},
                                   Test->Text))
        continue;
      std::string Mirrored = Test->Text;
      if (Mirrored != "!=")
        Mirrored[0] = Mirrored[0] == '<' ? '>' : '<';
      if (IsCounter(Test->Parts[0]))
        Counter.Limits.emplace_back(Test->Text, &Test->Parts[1]);
      else if (IsCounter(Test->Parts[1]))
        Counter.Limits.emplace_back(Mirrored, &Test->Parts[0]);
    }
    if ((Counter.Subtracts || Operator == "+=") &&
        Counter.Limits.size() == Tests.size())
      return Counter;
  }
  return std::nullopt;
}

void Interpreter::startCounter(Induction &Counter) {
  Counter.Storage = locate(*Counter.Name);
  Counter.Start = read(Counter.Storage, *Counter.Name);
  Counter.Step =
      evaluate(*Counter.Amount).Number * (Counter.Subtracts ? -1 : 1);
  write(Counter.Storage, *Counter.Name, widened(Counter.Start));
  Result.Accesses.back().Recomputable = true;
}

void Interpreter::enterLoop(const Node &Statement) {
  Loop &Entered = Result.Loops.emplace_back();
  Entered.Parent = std::exchange(CurrentLoop, Result.Loops.size() - 1);
  Entered.Conditional = isGuarded();
  Entered.FirstAccess = Result.Accesses.size();
  Entered.File = Frames.back().Callee->File;
  Entered.Keyword = Statement.Tokens.front();
  Entered.Index = Result.Symbols.size();
  Result.Symbols.push_back({CurrentLoop, true});
  // A call in an earlier iteration may have changed non-local variables.
  if (FirstRun && CurrentLoop < FirstRun->Loops.size() &&
      FirstRun->hasUnknownEffects(CurrentLoop))
    forgetNonLocals();
}

void Interpreter::runIteration(const Node &Statement,
                               const std::optional<Induction> &Counter) {
  ArrayRef<Node> Parts = Statement.Parts;
  const Node *CountingStep = nullptr;
  if (Counter && isCounted(*Counter)) {
    CountingStep = Counter->Stepping;
    bindCounter(*Counter);
    addBounds(*Counter);
  } else {
    bindUncounted();
    if (Counter && !Counter->Storage.empty()) {
      VariableId Id = Counter->Storage[0].Root;
      bind(Id, {widened(Counter->Start), bindingOf(Id).LastWrite});
    }
    SaveAndRestore Testing(InTest, true);
    if (Parts[1].Kind == NodeKind::Declare)
      declare(Parts[1]);
    else
      evaluate(Parts[1]);
  }
  run(Parts[3]);
  std::vector<const Node *> Steps;
  flatten(Parts[2], ",", Steps);
  for (const Node *Step : Steps)
    if (Step != CountingStep)
      run(*Step);
  Result.Loops[CurrentLoop].Canonical &=
      Steps.size() == 1 &&
      (Parts[0].Kind == NodeKind::Assign || Parts[0].Kind == NodeKind::Declare);
}

void Interpreter::runRangeIteration(const Node &Statement, const Value &Range) {
  const Node &Declaration = Statement.Parts[0];
  Result.Loops[CurrentLoop].Canonical = true;
  std::vector<Element> Visited =
      dereference(advanced(Range, bindUncounted()), true);
  if (Declaration.Kind != NodeKind::Declare || Visited.empty()) {
    runUnknown(Statement.Parts[1]);
  } else if (Declaration.Declared.Reference) {
    bind(addVariable(Declaration), {{}, {}, Visited});
  } else {
    Value Copy = read(Visited, Statement.Parts[1]);
    write({{addVariable(Declaration)}}, Declaration, Copy);
  }
  run(Statement.Parts[2]);
}

/// Whether the counter is a plain variable that moves in one known direction.
/// It is not if the body changes the counter or its step. In Fortran, a step
/// that is no constant may have either sign.
bool Interpreter::isCounted(const Induction &Counter) const {
  auto ChangesHeader = [&](const Access &Write) {
    return Write.Writes && Write.Target.Path.empty() &&
           (Write.Target == Counter.Storage.front() ||
            any_of(Counter.Amount->Tokens, [&](const Token &Word) {
              return Word.Text == FirstRun->Variables[Write.Target.Root].Name;
            }));
  };
  return Counter.Storage.size() == 1 && Counter.Storage[0].Path.empty() &&
         Counter.Step != 0 && (Counter.Step.constant() || !File.Fortran) &&
         !(FirstRun && CurrentLoop < FirstRun->Loops.size() &&
           any_of(FirstRun->accessesIn(CurrentLoop), ChangesHeader));
}

/// Expresses the counter, and the variables that step with it, by the loop's
/// index.
void Interpreter::bindCounter(const Induction &Counter) {
  Loop &Counted = Result.Loops[CurrentLoop];
  Polynomial Index = Polynomial::symbol(Counted.Index);
  std::optional<int64_t> Constant = Counter.Step.constant();
  Counted.Normalized = Constant && std::abs(*Constant) != 1;
  Polynomial Sign = Counter.descends() ? -1 : 1;
  Polynomial Iteration =
      Counted.Normalized ? Index : Index - Counter.Start.Number * Sign;
  Result.Symbols[Counted.Index].Facts.push_back(Iteration);
  Counted.BoundSymbols = Counter.Start.Number.symbols();
  Counted.BoundSymbols.merge(Counter.Step.symbols());
  VariableId Id = lookUp(Counter.Name->Text);
  Counted.Counter = Id;
  bind(Id, {advanced(Counter.Start,
                     Iteration * (Counted.Normalized ? Counter.Step : Sign)),
            bindingOf(Id).LastWrite});
  bindLoopVariants(Constant ? std::optional(Iteration) : std::nullopt);
}

/// Adds the loop's tests to the facts of its index, unless a limit varies.
void Interpreter::addBounds(const Induction &Counter) {
  bool Descends = Counter.descends();
  Polynomial Position = bindingOf(lookUp(Counter.Name->Text)).Current.Number;
  bool Fixed = true;
  LoopId Bounded = CurrentLoop;
  for (const auto &[Comparison, Expression] : Counter.Limits) {
    // Fortran reads the bound once, before the loop.
    SaveAndRestore Testing(InTest, !File.Fortran);
    SaveAndRestore ReadIn(CurrentLoop, File.Fortran
                                           ? Result.Loops[CurrentLoop].Parent
                                           : CurrentLoop);
    Polynomial Limit = evaluate(*Expression).Number;
    Loop &Counted = Result.Loops[Bounded];
    Fixed &= none_of(Limit.symbols(), [&](SymbolId Id) {
      return Result.Symbols[Id].VariesIn >= Bounded;
    });
    Fixed &= !StringRef(Comparison).starts_with(Descends ? "<" : ">");
    Counted.BoundSymbols.merge(Limit.symbols());
    bool Strict = Comparison.size() == 1 || Comparison == "!=";
    Result.Symbols[Counted.Index].Facts.push_back(
        (Descends ? Position - Limit : Limit - Position) - (Strict ? 1 : 0));
  }
  Loop &Counted = Result.Loops[CurrentLoop];
  // An iterator that is tested with `!=` may be a list's.
  const Type &Declared = Result.Variables[*Counted.Counter].Declared;
  Counted.Canonical =
      Fixed && Counter.Limits.size() == 1 &&
      (Declared.Pointer || Declared.isInteger() ||
       (!Declared.isArithmetic() && Counter.Limits.front().first != "!="));
  if (!Fixed) {
    Counted.Counter.reset();
    Result.Symbols[Counted.Index].Facts.resize(1);
  }
}

/// For a loop without a counter, returns an index that counts from 0.
Polynomial Interpreter::bindUncounted() {
  SymbolId Id = Result.Loops[CurrentLoop].Index;
  Polynomial Index = Polynomial::symbol(Id);
  Result.Symbols[Id].Facts.push_back(Index);
  bindLoopVariants(Index);
  return Index;
}

/// Gives each variable that the current loop changes its value in an iteration.
void Interpreter::bindLoopVariants(const std::optional<Polynomial> &Iteration) {
  if (!FirstRun || CurrentLoop >= FirstRun->Loops.size())
    return;
  std::map<VariableId, std::optional<int64_t>> Increments;
  for (const Access &Write : FirstRun->accessesIn(CurrentLoop))
    if (Write.Writes && Write.Target.Path.empty() &&
        !Increments
             .try_emplace(Write.Target.Root,
                          Write.Loop == CurrentLoop && !Write.Conditional
                              ? Write.Increment
                              : std::nullopt)
             .second)
      Increments[Write.Target.Root].reset();
  for (auto [Id, Increment] : Increments) {
    if (FirstRun->Variables[Id].DeclaredIn >= CurrentLoop)
      continue;
    Binding Varied = bindingOf(Id);
    Varied.Current = Increment && Iteration
                         ? advanced(Varied.Current, *Iteration * *Increment)
                         : widened(Varied.Current);
    bind(Id, std::move(Varied));
  }
}

} // namespace loopreport::dependence
