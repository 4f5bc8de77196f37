//===- Values.cpp - Evaluating expressions on symbols ---------------------===//

#include "tools/diagnose/dependence/Interpreter.h"

using namespace llvm;

namespace loopreport::dependence {
namespace {

/// The analysis gives up on a function in which a pointer has more targets.
constexpr size_t MostPointees = 32;

std::string lastMember(const Element &Target) {
  for (const Selector &Step : reverse(Target.Path))
    if (!Step.Member.empty())
      return Step.Member;
  return "";
}

} // namespace

Value advanced(Value Pointer, const Polynomial &Offset) {
  Pointer.Number = Pointer.Number + Offset;
  for (Element &Pointee : Pointer.Pointees) {
    if (Pointee.Path.empty() || !Pointee.Path.back().Member.empty()) {
      if (Offset == 0)
        continue;
      Pointee.Path.emplace_back();
    }
    Pointee.Path.back().Subscript = Pointee.Path.back().Subscript + Offset;
  }
  return Pointer;
}

Polynomial Interpreter::newSymbol(Symbol NewSymbol) {
  Result.Symbols.push_back(std::move(NewSymbol));
  return Polynomial::symbol(Result.Symbols.size() - 1);
}

Polynomial Interpreter::symbolFor(StringRef Operation,
                                  const std::vector<Polynomial> &Operands,
                                  LoopId VariesIn) {
  auto [Entry, Inserted] =
      SymbolsByOperation.try_emplace({Operation.str(), Operands});
  if (!Inserted)
    return Entry->second;
  for (const Polynomial &Operand : Operands)
    for (SymbolId Id : Operand.symbols())
      VariesIn = std::max(VariesIn, Result.Symbols[Id].VariesIn);
  Entry->second = newSymbol({VariesIn});
  if (Operation == "min" || Operation == "max")
    for (const Polynomial &Operand : Operands)
      Result.Symbols.back().Facts.push_back((Operand - Entry->second) *
                                            (Operation == "min" ? 1 : -1));
  return Entry->second;
}

/// Forgets the number and the subscripts of \p Old, and keeps only which arrays
/// it may point into.
Value Interpreter::widened(Value Old) {
  Value New = unknown();
  std::set<Element> Distinct;
  for (Element &Pointee : Old.Pointees) {
    // A prefix of a path covers all that the path does, so a long one may be
    // cut.
    if (Pointee.Path.size() > 4)
      Pointee.Path.resize(4);
    for (Selector &Step : Pointee.Path)
      if (Step.Member.empty())
        Step.Subscript = New.Number;
    Distinct.insert(std::move(Pointee));
  }
  Result.Readable &= Distinct.size() <= MostPointees;
  New.Pointees.assign(Distinct.begin(), Distinct.end());
  return New;
}

VariableId Interpreter::lookUp(StringRef Name) {
  for (const StringMap<VariableId> &Scope : reverse(Frames.back().Scopes))
    if (auto Found = Scope.find(Name); Found != Scope.end())
      return Found->second;
  return lookUpGlobal(Name);
}

VariableId Interpreter::lookUpGlobal(StringRef Name) {
  auto [Entry, Inserted] = Globals.try_emplace(Name, Result.Variables.size());
  VariableId Id = Entry->second;
  if (Inserted)
    Result.Variables.push_back(
        {Name.str(), File.typeOfGlobal(Name), 0, false, true});
  return Id;
}

const Interpreter::Binding &Interpreter::bindingOf(VariableId Id) {
  if (Id < Bindings.size() && Bindings[Id])
    return *Bindings[Id];
  // A loop may change a global before this run has come to its name.
  Variable Var = Id < Result.Variables.size() ? Result.Variables[Id]
                                              : FirstRun->Variables[Id];
  Polynomial Number = symbolFor("variable", {Id}, Var.DeclaredIn);
  Result.Symbols[*Number.symbols().begin()].Name = Var.Name;
  bind(Id, {{Number, {{Id, {{}}}}}});
  return *Bindings[Id];
}

void Interpreter::bind(VariableId Id, Binding NewBinding) {
  if (Id >= Bindings.size())
    Bindings.resize(Id + 1);
  Bindings[Id] = std::make_shared<Binding>(std::move(NewBinding));
}

void Interpreter::noteGuarded(const Polynomial &Operand) {
  for (SymbolId Id : Operand.symbols())
    for (const std::set<SymbolId> &Guard : drop_begin(Guards, OuterGuards))
      Result.Loops[CurrentLoop].HasGuard |= Guard.contains(Id);
}

/// Whether \p Operator may take its operands in any order for the type of \p
/// Target. A class's own may not, as with a hash or a product of matrices.
bool Interpreter::mayReorder(const Element &Target, StringRef Operator) const {
  Type Declared = Result.Variables[Target.Root].Declared;
  bool IsElement = !Target.Path.empty() && Target.Path.back().Member.empty();
  if (std::string Member = lastMember(Target); !Member.empty())
    Declared = File.typeOfGlobal(Member);
  if (File.Fortran)
    return !Declared.has({"type", "class"});
  if (File.isC() || Declared.isArithmetic() || Declared.has({"complex"}) ||
      (Declared.Pointer && Target.Path.empty()) ||
      (IsElement && Declared.namesNumber()))
    return true;
  // That leaves classes, and names such as a template's `T`.
  return Operator != "*" && !Declared.has({"string"}) &&
         !File.namesClass(Declared);
}

void Interpreter::record(const Element &Target, const Node &Expression,
                         bool Writes) {
  Access Use;
  Use.Target = Target;
  Use.Loop = CurrentLoop;
  Use.Writes = Writes;
  if (StringRef Operator = Reductions.lookup(&Expression);
      !Operator.empty() && mayReorder(Target, Operator))
    Use.Reduction = Operator;
  Use.Conditional = isGuarded();
  Use.InTest = InTest;
  Use.Direct = Frames.size() == 1 &&
               Expression.Text == Result.Variables[Target.Root].Name;
  Use.Tokens = Expression.Tokens;
  if (Target.Path.empty())
    Use.LastWrite = bindingOf(Target.Root).LastWrite;
  if (Target.Path.empty() && !Writes)
    Use.Content = bindingOf(Target.Root).Current.Number;
  for (const Selector &Step : Target.Path)
    noteGuarded(Step.Subscript);
  Result.Accesses.push_back(std::move(Use));
  // Even a read can have an effect: `map[key]` inserts the key.
  const Type &Declared = Result.Variables[Target.Root].Declared;
  if (Declared.hasHiddenEffects() && (Writes || !Target.Path.empty()))
    addBarrier({.Arguments = {Target.Root}, .Tokens = Expression.Tokens});
}

Value Interpreter::valueOf(ArrayRef<Element> Elements) {
  if (Elements.size() == 1 && Elements[0].Path.empty())
    return bindingOf(Elements[0].Root).Current;
  if (Elements.empty())
    return unknown();
  Value Loaded{0, Elements, true};
  std::string Key = "load";
  std::vector<Polynomial> Operands;
  LoopId DeclaredIn = 0;
  for (Element &Source : Loaded.Pointees) {
    Operands.emplace_back(Source.Root);
    Operands.emplace_back(NumStores[{Source.Root, lastMember(Source)}]);
    Operands.emplace_back(bindingOf(Source.Root).LastWrite.value_or(-1));
    for (const Selector &Step : Source.Path) {
      Key += "." + Step.Member;
      Operands.push_back(Step.Subscript);
    }
    DeclaredIn = std::max(DeclaredIn, Result.Variables[Source.Root].DeclaredIn);
    Source.Path.emplace_back();
  }
  if (auto Stored = StoredPointers.find(Elements[0]);
      Stored != StoredPointers.end())
    append_range(Loaded.Pointees, Stored->second);
  Loaded.Number = symbolFor(Key, Operands, DeclaredIn);
  Result.Symbols[*Loaded.Number.symbols().begin()].Name =
      lastMember(Elements[0]);
  return Loaded;
}

Value Interpreter::read(ArrayRef<Element> Elements, const Node &Expression) {
  for (const Element &Source : Elements)
    record(Source, Expression, false);
  return valueOf(Elements);
}

void Interpreter::write(ArrayRef<Element> Elements, const Node &Expression,
                        const Value &Written) {
  if (Elements.empty())
    runUnknown(Expression);
  Result.Readable &= Elements.size() <= MostPointees;
  if (!Result.Readable)
    return;
  for (const Element &Target : Elements) {
    record(Target, Expression, true);
    if (!Target.Path.empty()) {
      Result.Accesses.back().Content = Written.Number;
      ++NumStores[{Target.Root, lastMember(Target)}];
      if (!File.Fortran && !Target.Path.back().Member.empty() &&
          !Written.Pointees.empty()) {
        std::vector<Element> &Stored = StoredPointers[Target];
        if (Guards.empty())
          Stored.clear();
        append_range(Stored, CurrentLoop ? widened(Written).Pointees
                                         : Written.Pointees);
        sort(Stored);
        Stored.erase(llvm::unique(Stored), Stored.end());
        Result.Readable &= Stored.size() <= MostPointees;
      }
      continue;
    }
    Access &Write = Result.Accesses.back();
    Binding Old = bindingOf(Target.Root);
    const Type &Declared = Result.Variables[Target.Root].Declared;
    Value New = Written;
    if (!Declared.isNarrow() || Declared.Pointer)
      Write.Increment = (New.Number - Old.Current.Number).constant();
    else if (!New.Number.constant())
      New.Number = symbolFor("narrow", {New.Number});
    Write.Recomputable = !Write.Increment && !New.Number.constant() &&
                         all_of(New.Number.symbols(), [&](SymbolId Id) {
                           const Symbol &Term = Result.Symbols[Id];
                           return Term.IsIndex || Term.VariesIn == 0;
                         });
    if (Elements.size() > 1 || (HasGoto && !CurrentLoop))
      New = widened(std::move(New));
    if (Declared.isArithmetic() && !Declared.Pointer)
      New.Pointees.clear();
    if (New.Pointees.empty() || Declared.Array)
      New.Pointees = {{Target.Root, {{}}}};
    bind(Target.Root,
         {std::move(New),
          Elements.size() > 1 ? Old.LastWrite : Result.Accesses.size() - 1});
  }
}

std::vector<Element> Interpreter::dereference(Value Pointer, bool Subscripted) {
  noteGuarded(Pointer.Number);
  // Rows are taken to be distinct, but two of the pointers in `nodes[i]->x`
  // may be equal.
  if (Pointer.Loaded && !Subscripted)
    for (Element &Pointee : Pointer.Pointees)
      for (Selector &Step : drop_end(Pointee.Path, !Pointee.Path.empty()))
        if (Step.Member.empty() && !Step.Subscript.constant())
          Step.Subscript = Pointer.Number;
  return std::move(Pointer.Pointees);
}

Value Interpreter::evaluatePointer(const Node &Expression) {
  if (is_contained({NodeKind::Index, NodeKind::Member, NodeKind::Name},
                   Expression.Kind))
    if (std::vector<Element> Holders = locate(Expression);
        !Holders.empty() && !Holders[0].Path.empty())
      return valueOf(Holders);
  return evaluate(Expression);
}

std::vector<Element> Interpreter::locate(const Node &Expression) {
  ArrayRef<Node> Parts = Expression.Parts;
  auto Select = [&](std::vector<Element> Objects) {
    for (Element &Object : Objects)
      Object.Path.push_back({Expression.Text, 0});
    return Objects;
  };
  switch (Expression.Kind) {
  case NodeKind::Name: {
    VariableId Id = lookUp(Expression.Text);
    if (!Frames.back().This.empty() && File.isDataMember(Expression.Text) &&
        lookUpGlobal(Expression.Text) == Id)
      return Select(Frames.back().This);
    const Binding &Bound = bindingOf(Id);
    return Bound.Referents.empty() ? std::vector<Element>{{Id}}
                                   : Bound.Referents;
  }
  case NodeKind::Member:
    if (Parts[0].is(NodeKind::Unary, "*") &&
        Parts[0].Parts[0].is(NodeKind::Name, "this"))
      return Frames.back().This.empty()
                 ? std::vector<Element>{{lookUpGlobal(Expression.Text)}}
                 : Select(Frames.back().This);
    if (std::vector<Element> Objects = locate(Parts[0]); !Objects.empty())
      return Select(std::move(Objects));
    return {};
  case NodeKind::Index: {
    Value Array = evaluatePointer(Parts[0]);
    return dereference(advanced(std::move(Array), evaluate(Parts[1]).Number),
                       true);
  }
  case NodeKind::Unary:
    if (Expression.Text == "*")
      return dereference(evaluate(Parts[0]), false);
    return {};
  case NodeKind::Call:
    return locateCall(Expression);
  default:
    return {};
  }
}

Value Interpreter::assign(const Node &Assignment) {
  const Node &Target = Assignment.Parts[0];
  StringRef Operator = Assignment.Text;
  std::vector<Element> Elements = locate(Target);
  bool IsPointer = Elements.size() == 1 && Elements[0].Path.empty() &&
                   Result.Variables[Elements[0].Root].Declared.Pointer;
  Value Written = IsPointer ? evaluatePointer(Assignment.Parts[1])
                            : evaluate(Assignment.Parts[1]);
  if (Operator == "=>") {
    // Each element of a Fortran pointer may be any element of its target.
    VariableId Id = lookUp(Target.Text);
    Value Associated = widened({0, locate(Assignment.Parts[1])});
    addBarrier({.Arguments = {Id}, .Tokens = Assignment.Tokens});
    // A branch or a loop would forget the association at its end.
    Result.Readable &= Guards.empty() && !CurrentLoop;
    bind(Id, {{}, {}, std::move(Associated.Pointees)});
    return Written;
  }
  Value Old;
  if (Operator != "=") {
    Old = read(Elements, Target);
    Written = Operator == "+="   ? advanced(Old, Written.Number)
              : Operator == "-=" ? advanced(Old, Written.Number * -1)
                                 : widened(Old);
    if (!Written.Number.isSmall())
      Written = widened(Old);
  }
  write(Elements, Target, Written);
  bool Postfix = !Assignment.Tokens.empty() &&
                 Assignment.Tokens.back().isAny({"++", "--"}) &&
                 Assignment.Parts[1].Tokens.empty();
  return Postfix ? Old : Written;
}

Value Interpreter::evaluateBinary(const Node &Expression) {
  StringRef Operator = Expression.Text;
  const Node &RightNode = Expression.Parts[1];
  Value Left = evaluate(Expression.Parts[0]);
  if (Operator == "&&" || Operator == "||") {
    Compared.merge(Left.Number.symbols());
    Guards.push_back(Compared);
    State Before = Bindings;
    Compared.merge(evaluate(RightNode).Number.symbols());
    Guards.pop_back();
    merge(Before, {Before, State(Bindings)});
    return unknown();
  }
  Value Right = evaluate(RightNode);
  std::optional<int64_t> Constant = Right.Number.constant();
  auto PointsSomewhere = [&](const Value &Operand) {
    return any_of(Operand.Pointees, [&](const Element &Pointee) {
      return Result.Variables[Pointee.Root].Declared.isAddress();
    });
  };
  if (Operator == "+" &&
      (Left.Pointees.empty() ||
       (!PointsSomewhere(Left) && !Right.Loaded && PointsSomewhere(Right))))
    std::swap(Left, Right);
  if (Operator == ",")
    return Right;
  if (Operator == "+" || Operator == "-")
    return advanced(std::move(Left), Right.Number * (Operator == "+" ? 1 : -1));
  if (Operator == "*")
    return {Left.Number * Right.Number};
  if (Operator == "<<" && Constant >= 0 && Constant < 24)
    return {Left.Number * (int64_t{1} << *Constant)};
  if (Operator == "/" || Operator == "%") {
    noteGuarded(Right.Number);
  } else if (Operator.contains('=') || Operator == "<" || Operator == ">") {
    Compared.merge(Left.Number.symbols());
    Compared.merge(Right.Number.symbols());
  }
  return {symbolFor(Operator, {Left.Number, Right.Number})};
}

Value Interpreter::evaluateChoice(const Node &Expression) {
  ArrayRef<Node> Parts = Expression.Parts;
  Polynomial Test = evaluate(Parts[0]).Number;
  State Before = Bindings;
  Guards.emplace_back();
  Value First = evaluate(Parts[1]);
  Value Second = evaluate(Parts[2]);
  Guards.pop_back();
  merge(Before, {Before, State(Bindings)});
  append_range(First.Pointees, Second.Pointees);
  StringRef Extremum = extremumFor(Parts[0], Parts[1], Parts[2]);
  Value Chosen = widened(First);
  Chosen.Number = Extremum.empty()
                      ? symbolFor("?", {Test, First.Number, Second.Number})
                      : symbolFor(Extremum, {First.Number, Second.Number});
  return Chosen;
}

Value Interpreter::evaluateCast(const Node &Expression) {
  Type Wanted{Expression.Text};
  if (!StringRef(Expression.Text).contains('*')) {
    Value Operand = evaluate(Expression.Parts[0]);
    if (Wanted.isNarrow())
      Operand.Number = symbolFor("narrow", {Operand.Number});
    return Operand;
  }
  Value Operand = evaluatePointer(Expression.Parts[0]);
  for (Element &Pointee : Operand.Pointees) {
    Pointee.Cast = Expression.Text;
    if (StringRef Words = Pointee.Cast; Words.consume_front("const "))
      Pointee.Cast = Words.str();
    if (!Pointee.Path.empty() && Pointee.Path.back().Subscript != 0)
      Pointee.Path.back().Subscript =
          symbolFor("cast", {Pointee.Path.back().Subscript});
  }
  return Operand;
}

Value Interpreter::evaluate(const Node &Expression) {
  constexpr size_t MostVisits = 50'000;
  Result.Readable &= ++NumVisits < MostVisits;
  if (!Result.Readable)
    return {};
  ArrayRef<Node> Parts = Expression.Parts;
  Value Evaluated;
  switch (Expression.Kind) {
  case NodeKind::Empty:
    return {};
  case NodeKind::Literal: {
    int32_t Number = 0;
    if (Expression.Text != "'\\0'" &&
        StringRef(Expression.Text)
            .rtrim("uUlL")
            .getAsInteger(File.Fortran ? 10 : 0, Number))
      return {symbolFor(Expression.Text, {})};
    Evaluated.Number = Number;
    break;
  }
  case NodeKind::Unary:
    if (Expression.Text == "&") {
      Evaluated = unknown();
      Evaluated.Pointees = locate(Parts[0]);
      // The variable can now be changed through a pointer.
      for (Element &Pointee : Evaluated.Pointees) {
        Result.Variables[Pointee.Root].Local &= !Pointee.Path.empty();
        // `&a[0][0]` is a way to index all the rows as one.
        if (Pointee.Path.size() > 1 &&
            all_of(ArrayRef(Pointee.Path).take_back(2),
                   [](const Selector &Step) { return Step == Selector(); }))
          Pointee.Cast = "flat";
      }
      return Evaluated;
    }
    if (Expression.Text != "*") {
      Polynomial Operand = evaluate(Parts[0]).Number;
      if (Expression.Text == "-")
        return {Operand * -1};
      Compared.merge(Operand.symbols());
      return {symbolFor(Expression.Text, {Operand})};
    }
    [[fallthrough]];
  case NodeKind::Name:
  case NodeKind::Member:
  case NodeKind::Index:
    if (std::vector<Element> Elements = locate(Expression); !Elements.empty())
      return read(Elements, Expression);
    // It may be a member of what a call returns.
    if (Expression.Kind == NodeKind::Member)
      evaluate(Parts[0]);
    else
      runUnknown(Expression);
    return unknown();
  case NodeKind::Binary:
    Evaluated = evaluateBinary(Expression);
    break;
  case NodeKind::Assign:
    return assign(Expression);
  case NodeKind::Choice:
    return evaluateChoice(Expression);
  case NodeKind::Cast:
    return evaluateCast(Expression);
  case NodeKind::Call:
    return call(Expression);
  case NodeKind::List:
    for (const Node &Part : Parts)
      append_range(Evaluated.Pointees, evaluate(Part).Pointees);
    return widened(std::move(Evaluated));
  default:
    runUnknown(Expression);
    return unknown();
  }
  return Evaluated.Number.isSmall() ? Evaluated : widened(std::move(Evaluated));
}

} // namespace loopreport::dependence
