//===- Calls.cpp - What a call does ---------------------------------------===//
//
// A call is an element of an array, a function of the standard libraries that
// has no effects, a function whose body is visible, or else a Barrier.
//
//===----------------------------------------------------------------------===//

#include "tools/diagnose/dependence/Interpreter.h"

#include "tools/support/Strings.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace loopreport::dependence {
namespace {

/// Whether a Fortran function looks at the shape of an array, not its elements.
bool isInquiry(StringRef Name) {
  return isOneOf(Name, "size lbound ubound len kind epsilon huge tiny present "
                       "allocated shape");
}

/// Whether an accessor may give one element for different subscripts, as one
/// that clamps, wraps or mirrors them does.
bool foldsSubscripts(const Function *Accessor) {
  return containsAny(Accessor->BodyTokens, {"%", "/", ">>", "&", "?", "min",
                                            "max", "clamp", "abs", "swap"});
}

} // namespace

bool isSizeQuery(StringRef Name) {
  return isOneOf(Name, "size length empty end cend rows cols");
}

bool isPureFunction(StringRef Name, bool Fortran) {
  constexpr StringLiteral Math =
      "sqrt cbrt exp exp2 exp10 expm1 log log2 log10 log1p pow sin cos tan "
      "asin acos atan atan2 sinh cosh tanh erf erfc tgamma hypot abs fabs labs "
      "floor ceil trunc round lround rint lrint nearbyint fmod fma fmin fmax "
      "min max copysign ldexp isnan isinf isfinite signbit conj norm real imag "
      "creal cimag cabs cexp clamp";
  if (Fortran)
    return isOneOf(Name, Math) || isInquiry(Name) ||
           (Name.starts_with("d") && isOneOf(Name.drop_front(), Math)) ||
           isOneOf(Name, "mod modulo int nint ceiling dble float cmplx dcmplx "
                         "conjg dconjg aimag dimag sign dsign merge sum "
                         "product dot_product maxval minval norm2 any all iand "
                         "ior ieor ishft btest iabs min0 max0 amin1 amax1 "
                         "dmin1 dmax1 alog");
  Name.consume_front("__builtin_");
  return isOneOf(Name, Math) ||
         ((Name.ends_with("f") || Name.ends_with("l")) &&
          isOneOf(Name.drop_back(), Math)) ||
         isOneOf(Name, "assert expect likely unlikely popcount popcountll clz "
                       "ctz prefetch MIN MAX") ||
         Name == EitherMacro;
}

/// Whether a C++ class is an array with `()` for subscripts: because that
/// operator only returns an element, or else by its name. Absent if neither
/// tells.
std::optional<bool> Interpreter::isArrayClass(const Type &Declared) const {
  std::optional<bool> ReturnsElement;
  for (const Function *Operator : File.definitions("()"))
    if (Span Body = Operator->BodyTokens; Declared.has({Operator->Class}))
      ReturnsElement = ReturnsElement.value_or(true) && Body.size() > 2 &&
                       Body.end()[-2].is("]") && !foldsSubscripts(Operator) &&
                       !containsAny(Body, {"=", "+=", "-=", "++", "--"});
  StringRef Name = StringRef(Declared.Words).split('<').first;
  if (!ReturnsElement &&
      any_of(
          split("matrix array view tensor grid field span image vector", ' '),
          [&](StringRef Part) { return Name.contains_insensitive(Part); }))
    return true;
  return ReturnsElement;
}

bool Interpreter::isElement(const Node &Call, bool Written) {
  const Node &Callee = Call.Parts[0];
  if (Call.Text == "call" || Call.Parts.size() == 1)
    return false;
  if (Callee.Kind == NodeKind::Member && File.Fortran)
    return true;
  if (Callee.Kind == NodeKind::Member &&
      isOneOf(Callee.Text, "at coeff coeffRef"))
    return none_of(File.definitions(Callee.Text), foldsSubscripts);
  if (Callee.Kind == NodeKind::Member) {
    const Node *Member = File.global(Callee.Text);
    return Member && isArrayClass(Member->Declared).value_or(false);
  }
  if (Callee.Kind != NodeKind::Name)
    return false;
  Type Declared = Result.Variables[lookUp(Callee.Text)].Declared;
  if (Declared.Array || (File.Fortran && Declared.Reference))
    return true;
  if (!File.definitions(Callee.Text).empty() ||
      isPureFunction(Callee.Text, File.Fortran))
    return false;
  // Another module's array has no declaration here.
  if (File.Fortran)
    return Declared.Words.empty();
  return isArrayClass(Declared).value_or(Written && !Declared.Words.empty());
}

std::vector<Element> Interpreter::locateElement(const Node &Call) {
  const Node &Callee = Call.Parts[0];
  bool Accessor = !File.Fortran && Callee.Kind == NodeKind::Member &&
                  isOneOf(Callee.Text, "at coeff coeffRef");
  std::vector<Element> Elements = locate(Accessor ? Callee.Parts[0] : Callee);
  // An `associate` name for a section renumbers its elements, so the subscripts
  // are unknown.
  bool Section = any_of(Elements, [&](const Element &Array) {
    return File.Fortran && Callee.Kind == NodeKind::Name &&
           !Array.Path.empty() && Array.Path.back().Member.empty();
  });
  for (const Node &Argument : drop_begin(Call.Parts)) {
    Polynomial Subscript = evaluate(Argument).Number;
    for (Element &Array : Elements)
      Array.Path.push_back({"", Subscript});
  }
  return Section ? widened({0, std::move(Elements)}).Pointees : Elements;
}

std::vector<Element> Interpreter::locateCall(const Node &Call) {
  if (isElement(Call, true))
    return locateElement(Call);
  std::vector<const Function *> Overloads = overloadsOf(Call);
  if (Overloads.empty() ||
      !all_of(Overloads, std::mem_fn(&Function::ReturnsReference)))
    return {};
  return callOverloads(Overloads, Call, true).Pointees;
}

Value Interpreter::callOverloads(ArrayRef<const Function *> Overloads,
                                 const Node &Call, bool WantsAddress) {
  if (Overloads.size() == 1)
    return callInPlace(*Overloads.front(), Call, WantsAddress);
  State Before = Bindings;
  Value AnyResult;
  Guards.emplace_back();
  for (const Function *Overload : Overloads)
    append_range(AnyResult.Pointees,
                 callInPlace(*Overload, Call, WantsAddress).Pointees);
  Guards.pop_back();
  merge(Before, {Before, State(Bindings)});
  return widened(std::move(AnyResult));
}

std::vector<const Function *> Interpreter::overloadsOf(const Node &Call) {
  constexpr size_t MostOverloads = 4;
  constexpr size_t MostFrames = 4;
  constexpr size_t MostTokens = 600;
  std::vector<const Function *> Overloads;
  const Node &Callee = Call.Parts[0];
  bool OnThis = Callee.is(NodeKind::Unary, "*") &&
                Callee.Parts[0].is(NodeKind::Name, "this");
  if (File.Fortran || (!OnThis && Callee.Kind != NodeKind::Name &&
                       Callee.Kind != NodeKind::Member))
    return {};
  // A variable hides a function of its name, and may hold a lambda.
  bool NamesVariable =
      Callee.Kind == NodeKind::Name &&
      !Result.Variables[lookUp(Callee.Text)].Declared.Words.empty();
  const Function &Caller = *Frames.back().Callee;
  for (const Function *Definition :
       File.definitions(OnThis ? "()" : Callee.Text)) {
    Span Body = Definition->BodyTokens;
    if (Definition->parameters().size() + 1 != Call.Parts.size() ||
        Definition->IsLambda != NamesVariable ||
        (OnThis && Definition->Class != Caller.Class) ||
        (NamesVariable && (Definition->File != Caller.File ||
                           Body.begin() < Caller.BodyTokens.begin() ||
                           Body.end() > Caller.BodyTokens.end())))
      continue;
    if (Overloads.size() == MostOverloads || Frames.size() == MostFrames ||
        Body.size() > MostTokens || any_of(Frames, [&](const Frame &Active) {
          return Active.Callee == Definition;
        }))
      return {};
    if (Overloads.empty() || !spelledAlike(Overloads.back()->BodyTokens, Body))
      Overloads.push_back(Definition);
  }
  return Overloads;
}

void Interpreter::addBarrier(Barrier NewBarrier) {
  NewBarrier.Loop = CurrentLoop;
  if (NewBarrier.Kind != Barrier::Cause::Jump) {
    Result.Loops[CurrentLoop].HasGuard |= isGuarded();
    forgetNonLocals();
  }
  Result.Barriers.push_back(std::move(NewBarrier));
}

void Interpreter::noteCall(StringRef Name, ArrayRef<Value> Arguments) {
  if (Frames.size() > 1)
    return;
  CallSite &Site = Result.Calls.emplace_back();
  Site.Callee = Name;
  for (const Value &Argument : Arguments)
    Site.Arguments.push_back(Argument.Pointees);
}

Value Interpreter::callPure(StringRef Name, ArrayRef<Node> Arguments) {
  if (File.Fortran && isInquiry(Name) && !Arguments.empty())
    return {symbolFor(
        Name.str() + spell(Arguments.front().Tokens) + "," +
            spell(Arguments.back().Tokens),
        {}, Arguments.front().Kind == NodeKind::Name ? 0 : CurrentLoop)};
  std::vector<Polynomial> Operands;
  for (const Node &Argument : Arguments)
    Operands.push_back(evaluate(Argument).Number);
  return {symbolFor(Name.lower(), Operands)};
}

/// A pure Fortran function may read the variables of its host or its modules.
void Interpreter::readGlobalsOf(const Function &Callee, const Node &Call) {
  Result.KnownCallees.insert(Callee.Name);
  StringSet<> SeenNames;
  for (const Node &Statement : Callee.body().Parts)
    if (Statement.is(NodeKind::Block, "declarations"))
      for (const Node &Declaration : Statement.Parts)
        SeenNames.insert(Declaration.Text);
  for (const Token &Word : Callee.BodyTokens)
    if (Word.isName() && SeenNames.insert(Word.Text).second)
      record({lookUp(Word.Text)}, Call, false);
}

Value Interpreter::callInPlace(const Function &Callee, const Node &Call,
                               bool WantsAddress) {
  Result.KnownCallees.insert(Callee.Name);
  Frame Entered{&Callee, CurrentLoop, {{}}, Frames.back().This};
  Entered.WantsAddress = WantsAddress;
  if (Callee.IsLambda)
    Entered.Scopes.insert(Entered.Scopes.begin(), Frames.back().Scopes.begin(),
                          Frames.back().Scopes.end());
  if (Call.Parts[0].Kind == NodeKind::Member)
    Entered.This = locate(Call.Parts[0].Parts[0]);
  std::vector<Value> Arguments;
  std::vector<std::vector<Element>> Referents;
  for (auto [Parameter, Argument] :
       zip(Callee.parameters(), drop_begin(Call.Parts))) {
    Referents.push_back(
        Parameter.Declared.Reference &&
                (Argument.Kind != NodeKind::Call || isElement(Argument, false))
            ? locate(Argument)
            : std::vector<Element>());
    Arguments.push_back(!Referents.back().empty()    ? valueOf(Referents.back())
                        : Parameter.Declared.Pointer ? evaluatePointer(Argument)
                                                     : evaluate(Argument));
  }
  noteCall(Callee.Name, Arguments);
  Frames.push_back(std::move(Entered));
  for (auto [Parameter, Argument, Referent] :
       zip(Callee.parameters(), Arguments, Referents))
    if (Referent.empty())
      write({{addVariable(Parameter)}}, Parameter, Argument);
    else
      bind(addVariable(Parameter), {{}, {}, Referent});
  size_t NumGuards = Guards.size();
  SaveAndRestore Jumps(NumJumps);
  State Before = Bindings;
  run(Callee.body());
  std::vector<Value> Returned = std::move(Frames.back().Returned);
  Frames.pop_back();
  bool ReturnsAtEnd = Guards.size() == NumGuards;
  Guards.resize(NumGuards);
  if (ReturnsAtEnd && Returned.size() == 1)
    return Returned.front();
  merge(Before, {Before, State(Bindings)});
  Value AnyResult;
  for (const Value &Possible : Returned)
    append_range(AnyResult.Pointees, Possible.Pointees);
  return widened(std::move(AnyResult));
}

Value Interpreter::callUnknown(StringRef Name, const Node &Call) {
  Barrier NewBarrier{.Kind = Barrier::Cause::Call,
                     .Callee = Name.str(),
                     .Tokens = Call.Tokens};
  const Node &Callee = Call.Parts[0];
  std::vector<Value> Arguments;
  for (const Node &Argument : drop_begin(Call.Parts)) {
    Value Passed = evaluate(Argument);
    // Fortran passes an element or a section by its address.
    if (File.Fortran && Passed.Loaded)
      for (Element &Pointee : Passed.Pointees)
        Pointee.Path.pop_back();
    for (const Element &Pointee : Passed.Pointees)
      NewBarrier.Arguments.insert(Pointee.Root);
    Arguments.push_back(std::move(Passed));
    // C++ and Fortran may pass a variable by reference.
    if (Argument.Kind == NodeKind::Name && !File.isC() &&
        !Name.ends_with("printf")) {
      Variable &Var = Result.Variables[lookUp(Argument.Text)];
      Var.Local &= Var.Declared.isAddress() || Var.Declared.isConstant();
    }
  }
  if (Callee.Kind != NodeKind::Name)
    for (const Element &Object :
         evaluate(Callee.Kind == NodeKind::Member ? Callee.Parts[0] : Callee)
             .Pointees)
      NewBarrier.Arguments.insert(Object.Root);
  noteCall(Name, Arguments);
  addBarrier(std::move(NewBarrier));
  // A macro of an unseen header, such as `ARRAY(a)`, stands for its argument.
  if (Arguments.size() == 1 && Name == Name.upper())
    return widened(Arguments.front());
  return unknown();
}

Value Interpreter::call(const Node &Call) {
  if (isElement(Call, false))
    return read(locateElement(Call), Call);
  Invocation Invoked{.Callee = Call.Parts[0].Text,
                     .Loop = CurrentLoop,
                     .Conditional = isGuarded(),
                     .FirstAccess = Result.Accesses.size(),
                     .FirstBarrier = Result.Barriers.size(),
                     .FirstVariable =
                         static_cast<VariableId>(Result.Variables.size()),
                     .Tokens = Call.Tokens};
  Value Returned = callFunction(Call);
  Invoked.EndAccess = Result.Accesses.size();
  Invoked.EndBarrier = Result.Barriers.size();
  if (CurrentLoop && !Invoked.Tokens.empty())
    Result.Invocations.push_back(std::move(Invoked));
  return Returned;
}

Value Interpreter::callFunction(const Node &Call) {
  const Node &Callee = Call.Parts[0];
  ArrayRef<Node> Arguments = ArrayRef(Call.Parts).drop_front();
  StringRef Name = Callee.Text;
  bool Method = Callee.Kind == NodeKind::Member;
  std::vector<const Function *> Definitions = File.definitions(Name);
  if (File.Fortran) {
    bool Pure = Definitions.empty() ? isPureFunction(Name, true)
                                    : Definitions.front()->Pure;
    if (!Pure || Call.Text == "call")
      return callUnknown(Name, Call);
    if (!Definitions.empty())
      readGlobalsOf(*Definitions.front(), Call);
    return callPure(Name, Arguments);
  }
  if (Method && Arguments.empty() && isOneOf(Name, "data begin cbegin"))
    return evaluatePointer(Callee.Parts[0]);
  if (Method && Arguments.empty() &&
      (isSizeQuery(Name) || isOneOf(Name, "real imag"))) {
    std::vector<Element> Sizes = locate(Callee.Parts[0]);
    for (Element &Object : Sizes)
      Object.Path.push_back({Name.str(), 0});
    return {read(Sizes, Call).Number};
  }
  if (std::vector<const Function *> Overloads = overloadsOf(Call);
      !Overloads.empty())
    return callOverloads(Overloads, Call, false);
  if (!Method && Callee.Kind != NodeKind::Name)
    return callUnknown("", Call);
  if (Type TargetType = File.resolved({Name.str()});
      !Method && Arguments.size() == 1 && TargetType.isArithmetic()) {
    Polynomial Converted = evaluate(Arguments.front()).Number;
    return {TargetType.isNarrow() ? symbolFor("narrow", {Converted})
                                  : Converted};
  }
  if (Method || !Definitions.empty() ||
      !Result.Variables[lookUp(Name)].Declared.Words.empty())
    return callUnknown(Name, Call);
  if (Name == "swap" && Arguments.size() == 2) {
    std::vector<Element> Left = locate(Arguments[0]);
    std::vector<Element> Right = locate(Arguments[1]);
    Value Saved = read(Left, Arguments[0]);
    write(Left, Arguments[0], read(Right, Arguments[1]));
    write(Right, Arguments[1], Saved);
    return {};
  }
  if (Name == "__builtin_assume_aligned" && !Arguments.empty())
    return evaluatePointer(Arguments.front());
  // `T(0.5)` is a conversion to a type that is not visible.
  bool Converts = Arguments.size() == 1 && isUpper(Name[0]) &&
                  Arguments[0].Kind == NodeKind::Literal;
  return Converts || isPureFunction(Name, false) ? callPure(Name, Arguments)
                                                 : callUnknown(Name, Call);
}

} // namespace loopreport::dependence
