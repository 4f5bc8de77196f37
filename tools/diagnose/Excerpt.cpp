//===- Excerpt.cpp - What the text of a loop says -------------------------===//
//
// A header, such as `if (x > 0)`, is a statement apart from what it governs.
//
//===----------------------------------------------------------------------===//

#include "tools/diagnose/Excerpt.h"

#include <map>

using namespace llvm;

namespace loopreport::diagnose {
namespace {

std::string quotable(Span Span) {
  std::string Text = spell(Span);
  return Text.size() <= LongestQuote ? Text : "";
}

/// Without the parentheses round all of it.
Span bare(Span Span) {
  while (Span.size() > 1 && Span[0].is("(") &&
         partner(Span, 0) == Span.size() - 1)
    Span = Span.drop_front().drop_back();
  return Span;
}

unsigned occurrences(Span Needle, Span In) {
  unsigned Count = 0;
  for (size_t At = 0; At + Needle.size() <= In.size(); ++At)
    Count += In[At].Text == Needle.front().Text &&
             spelledAlike(In.slice(At, Needle.size()), Needle) &&
             (At == 0 || !In[At - 1].isAny({".", "->"}));
  return Count;
}

bool isHeader(const Token &First) {
  return First.isAny({"for", "if", "while", "switch"});
}

size_t findAssignment(Span Span) {
  return findOutside(Span, {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
                            "<<=", ">>="});
}

/// The operator of `Target = Value`, if Value is Target with something added,
/// multiplied or compared.
StringRef foldOf(Span Target, Span Value) {
  if (occurrences(Target, Value) != 1 || Value.size() <= Target.size() + 1 ||
      findOutside(Value, {"?", "<<", ">>", "&", "|", "^", "%"}) < Value.size())
    return "";
  if (Value.size() > 2 && Value[1].is("::"))
    Value = Value.drop_front(2);
  if (Value.size() > 2 && Value[1].opens() &&
      partner(Value, 1) == Value.size() - 1) {
    if (Value[0].isAny({"max", "fmax", "fmaxf"}))
      return "max";
    return Value[0].isAny({"min", "fmin", "fminf"}) ? "min" : "";
  }
  if (Value.size() <= Target.size() + 1)
    return "";
  if (spelledAlike(Value.take_back(Target.size()), Target) &&
      Value.drop_back(Target.size()).back().is("+"))
    return "+";
  if (!spelledAlike(Value.take_front(Target.size()), Target))
    return "";
  Span Rest = Value.drop_front(Target.size());
  if (Rest.front().isAny({"+", "-"}))
    return "+";
  bool Product =
      Rest.front().is("*") && findOutside(Rest, {"+", "-"}) == Rest.size();
  return Product ? "*" : "";
}

/// "max" or "min", if that is what taking \p Value for \p Target when \p Test
/// holds comes to.
StringRef extremumOf(Span Test, Span Target, Span Value) {
  Test = bare(Test);
  size_t Sign = findOutside(Test, {"<", "<=", ">", ">="});
  if (Sign == Test.size())
    return "";
  Span Greater = bare(Test.take_front(Sign));
  Span Less = bare(Test.drop_front(Sign + 1));
  Value = bare(Value);
  if (Test[Sign].Text.starts_with("<"))
    std::swap(Greater, Less);
  if (spelledAlike(Greater, Value) && spelledAlike(Less, Target))
    return "max";
  return spelledAlike(Less, Value) && spelledAlike(Greater, Target) ? "min"
                                                                    : "";
}

/// The same for `Target = Test ? A : B`.
StringRef choiceOf(Span Target, Span Value) {
  size_t Ask = findOutside(Value, {"?"});
  size_t Else = findOutside(Value, {":"});
  if (Ask >= Else || Else == Value.size())
    return "";
  Span Test = Value.take_front(Ask);
  Span A = Value.slice(Ask + 1, Else - Ask - 1);
  Span B = Value.drop_front(Else + 1);
  if (spelledAlike(B, Target))
    return extremumOf(Test, Target, A);
  return spelledAlike(A, Target) ? extremumOf(Test, B, Target) : "";
}

void addOnce(std::vector<std::string> &To, StringRef Name) {
  if (!is_contained(To, Name))
    To.push_back(Name.str());
}

} // namespace

bool isAssignment(const Token &Sign) { return findAssignment(Sign) == 0; }

Excerpt::Excerpt(ArrayRef<StringRef> File, uint32_t First, uint32_t Last,
                 bool Fortran)
    : Fortran(Fortran) {
  if (First == 0 || First > Last || Last > File.size())
    return;
  Tokens = tokenize(File.slice(First - 1, Last - First + 1), First, Fortran);
  for (Span Rest = Tokens; !Rest.empty();) {
    if (Rest[0].isAny({";", "{", "}", "else"}) ||
        (!Fortran && Rest[0].is("do"))) {
      Rest = Rest.drop_front();
      continue;
    }
    if (!Fortran && Rest[0].isAny({"case", "default"})) {
      std::ignore = takeUntil(Rest, {":"});
      continue;
    }
    size_t End = isHeader(Rest[0]) && Rest.size() > 1 && Rest[1].opens()
                     ? partner(Rest, 1) + 1
                     : findOutside(Rest, {";", "{", "}"});
    // The last may go on past these lines.
    if (End > Rest.size() || (End == Rest.size() && !isHeader(Rest[0])))
      break;
    addStatement(Rest.take_front(End));
    Rest = Rest.drop_front(End);
  }
}

void Excerpt::addStatement(Span Whole) {
  Statement &Added = Statements.emplace_back();
  Added.Whole = Whole;
  if (size_t Sign = findAssignment(Whole); Sign && Sign < Whole.size()) {
    Added.Target = Whole.take_front(Sign);
    Added.Value = Whole.drop_front(Sign + 1);
    Added.Assigns = Whole[Sign].Text;
  } else if (Whole.size() > 1 && (Whole.front().isAny({"++", "--"}) ||
                                  Whole.back().isAny({"++", "--"}))) {
    Added.Target =
        Whole.front().isName() ? Whole.drop_back() : Whole.drop_front();
    Added.Assigns = "+=";
  }
}

bool Excerpt::isRangeFor() const {
  return !Statements.empty() && Statements.front().Whole.front().is("for") &&
         !containsAny(Statements.front().Whole, {";"});
}

bool Excerpt::mentions(StringRef Prefix) const {
  return any_of(Tokens,
                [&](const Token &T) { return T.Text.starts_with(Prefix); });
}

std::string Excerpt::statementAt(uint32_t Line, uint32_t Column) const {
  auto Quote = [](const Statement &Statement) {
    std::string Whole = quotable(Statement.Whole);
    std::string Target = quotable(Statement.Target);
    return Whole.empty() && !Target.empty()
               ? Target + " " + Statement.Assigns.str() + " ..."
               : Whole;
  };
  SmallVector<const Statement *, 2> OnLine;
  for (const Statement &Statement : Statements) {
    const Token &First = Statement.Whole.front();
    const Token &Last = Statement.Whole.back();
    if (First.Line > Line || Last.Line < Line)
      continue;
    if (std::pair(First.Line, First.Column) <= std::pair(Line, Column) &&
        std::pair(Line, Column) <= std::pair(Last.Line, Last.Column))
      return Quote(Statement);
    OnLine.push_back(&Statement);
  }
  return OnLine.size() == 1 ? Quote(*OnLine.front()) : "";
}

bool Excerpt::opensSubscript(const Token &T) const {
  return T.Text == (Fortran ? "(" : "[");
}

bool Excerpt::joins(const Token &Sign) const {
  return Fortran ? Sign.is("%") : Sign.isAny({".", "->", "::"});
}

Span Excerpt::accessAround(size_t Name) const {
  auto Joins = [&](size_t At) { return joins(Tokens[At]); };
  size_t First = Name;
  while (First > 1 && Joins(First - 1)) {
    size_t At = First - 2;
    while (At < Tokens.size() && Tokens[At].closes())
      At = partner(Tokens, At) == Tokens.size() ? Tokens.size()
                                                : partner(Tokens, At) - 1;
    if (At >= Tokens.size() || !Tokens[At].isName() || isHeader(Tokens[At]))
      return {};
    First = At;
  }
  size_t End = Name + 1;
  while (End + 1 < Tokens.size() && (Tokens[End].opens() || Joins(End)))
    End = Joins(End) ? End + 2 : partner(Tokens, End) + 1;
  return End > Tokens.size() ? Span() : Span(Tokens).slice(First, End - First);
}

const Token *Excerpt::tokenAt(uint32_t Line, uint32_t Column) const {
  auto Found = find_if(Tokens, [&](const Token &T) {
    return T.Line == Line && T.Column <= Column &&
           Column < T.Column + T.Text.size();
  });
  return Found == Tokens.end() ? nullptr : &*Found;
}

std::string Excerpt::accessAt(uint32_t Line, uint32_t Column) const {
  const Token *Found = tokenAt(Line, Column);
  if (!Found)
    return "";
  size_t At = Found - Tokens.data();
  // A store stands at its `=`. GCC puts a load at its last bracket or dot.
  if (isAssignment(*Found) || Found->isAny({"++", "--", "[", "."}) ||
      Found->is("->")) {
    for (--At; At < Tokens.size() && Tokens[At].closes(); --At)
      if ((At = partner(Tokens, At)) == Tokens.size())
        return "";
  }
  if (At >= Tokens.size() || !Tokens[At].isName() || isHeader(Tokens[At]))
    return "";
  Span Access = accessAround(At);
  return Access.size() > 1 ? quotable(Access) : "";
}

Span Excerpt::condition() const {
  if (Statements.empty() || !Statements[0].Whole[0].is("for") ||
      Statements[0].Whole.size() < 3)
    return {};
  Span Inside = Statements[0].Whole.drop_front(2).drop_back();
  std::ignore = takeUntil(Inside, {";"});
  Span Test = takeUntil(Inside, {";"});
  bool Counted = Test.size() > 2 && Test[0].isName() &&
                 Test[1].isAny({"<", "<=", ">", ">=", "!="}) &&
                 findOutside(Test, {"&&", "||"}) == Test.size() &&
                 occurrences(Test[0], Inside);
  return Counted ? Test : Span();
}

std::string Excerpt::counter() const {
  if (Fortran && Tokens.size() > 2 && Tokens[0].is("do") && Tokens[2].is("="))
    return Tokens[1].Text.str();
  return spell(condition().take_front(1));
}

std::string Excerpt::bound() const {
  Span Test = condition();
  return Test.empty() ? "" : quotable(Test.drop_front(2));
}

const Token *Excerpt::firstJump(bool WithAsserts) const {
  auto Found = find_if(Tokens, [&](const Token &T) {
    return T.isAny({"break", "return", "goto", "exit", "throw", "abort"}) ||
           (WithAsserts && T.is("assert")) || (Fortran && T.is("stop"));
  });
  return Found == Tokens.end() ? nullptr : &*Found;
}

bool Excerpt::changes(StringRef Name) const {
  for (size_t At = 0; At + 1 < Tokens.size(); ++At)
    if (Tokens[At].Text == Name &&
        (isAssignment(Tokens[At + 1]) ||
         Tokens[At + 1].isAny({"++", "--", ":"}) ||
         (At && Tokens[At - 1].isAny({"++", "--", "&"}))))
      return true;
  return false;
}

/// \p Uses is how often the statement names its target.
std::optional<Accumulation> Excerpt::accumulation(size_t Index,
                                                  unsigned &Uses) const {
  auto [Whole, Target, Value, Assigns] = Statements[Index];
  StringRef Operator;
  Uses = 1;
  if (Assigns == "+=" || Assigns == "-=" || Assigns == "*=") {
    Operator = Assigns == "*=" ? "*" : "+";
  } else if (Assigns == "=") {
    Operator = foldOf(Target, Value);
    Uses = Operator.empty() ? 3 : 2;
    if (Operator.empty())
      Operator = choiceOf(Target, Value);
  }
  if (Span Test = Index ? Statements[Index - 1].Whole : Span();
      Operator.empty() && Assigns == "=" && !Test.empty() && Test[0].is("if")) {
    // With more under the test, it also finds where the extremum is.
    bool Alone = Test.end() == Whole.begin();
    if (!Alone && !Fortran && Whole.end() + 1 < Span(Tokens).end() &&
        Whole.end()[1].is("}"))
      Whole = Span(Whole.begin(), Whole.end() + 2);
    else if (!Alone)
      return std::nullopt;
    Operator = extremumOf(Test.drop_front(), Target, Value);
    Whole = Span(Test.begin(), Whole.end());
    Uses = 2;
  }
  if (Operator.empty())
    return std::nullopt;
  return Accumulation{spell(Target), Operator, quotable(Whole),
                      Whole.front().Line, Target.size() == 1};
}

std::vector<Accumulation> Excerpt::reductions() const {
  std::vector<Accumulation> Found;
  std::map<std::string, int> OtherUses;
  for (auto [Index, Statement] : enumerate(Statements)) {
    unsigned Uses = 0;
    std::optional<Accumulation> Folded = accumulation(Index, Uses);
    // `y[i] += x` has a new target in each iteration.
    auto Moves = [&](const Token &T) { return T.isName() && changes(T.Text); };
    if (!Folded || any_of(Statement.Target.drop_back(), Moves))
      continue;
    auto [Left, Fresh] = OtherUses.try_emplace(Folded->Target);
    if (Fresh) {
      Left->second = occurrences(Statement.Target, Tokens);
      Found.push_back(*Folded);
    }
    if (find_if(Found, [&](const Accumulation &Known) {
          return Known.Target == Folded->Target;
        })->Operator == Folded->Operator)
      Left->second -= Uses;
  }
  erase_if(Found, [&](const Accumulation &Accumulation) {
    return OtherUses[Accumulation.Target];
  });
  return Found;
}

Arrays Excerpt::arrays() const {
  Arrays Found;
  for (const Statement &Statement : Statements) {
    Span Target = Statement.Target;
    if (Target.size() == 2 && Target[0].is("*"))
      addOnce(Found.Written, Target[1].Text);
    const auto *Open =
        find_if(Target, [&](const Token &T) { return opensSubscript(T); });
    if (Open == Target.end() || Open == Target.begin() || !Open[-1].isName())
      continue;
    addOnce(Found.Written, Open[-1].Text);
    Found.Plain &=
        Open == Target.begin() + 1 &&
        findOutside(Target.drop_front(partner(Target, 1)), {"[", "->"}) ==
            Target.size() - partner(Target, 1);
  }
  for (size_t At = 0; At + 1 < Tokens.size(); ++At)
    if (!Fortran && Tokens[At].isName() && opensSubscript(Tokens[At + 1]) &&
        !is_contained(Found.Written, Tokens[At].Text))
      addOnce(Found.OnlyRead, Tokens[At].Text);
  return Found;
}

std::string Excerpt::invariantDivisor(uint32_t Line) const {
  for (size_t At = 0; At + 2 < Tokens.size(); ++At) {
    const Token &By = Tokens[At + 1];
    if (Tokens[At].Line != Line || !Tokens[At].isAny({"/", "/="}))
      continue;
    const Token &Next = Tokens[At + 2];
    if (By.isNumber() || (By.isName() && !changes(By.Text) && !Next.opens() &&
                          !Next.isAny({".", "->", "::", "%"})))
      return By.Text.str();
  }
  return "";
}

std::vector<std::string> Excerpt::doubles(uint32_t Line) const {
  std::vector<std::string> Found;
  for (auto [At, Token] : enumerate(Tokens)) {
    if (Fortran || Token.Line != Line)
      continue;
    StringRef Text = Token.Text;
    bool Constant = Token.isNumber() && !Text.starts_with_insensitive("0x") &&
                    Text.find_first_of(".eE") != StringRef::npos &&
                    !isAlpha(Text.back());
    bool Function =
        Token.isAny({"sqrt", "exp", "log", "pow", "sin", "cos", "tan", "tanh",
                     "erf", "fabs", "floor", "ceil"}) &&
        At && !Tokens[At - 1].is("::");
    if (Constant || Function)
      addOnce(Found, Text);
  }
  return Found;
}

} // namespace loopreport::diagnose
