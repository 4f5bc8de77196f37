//===- Expressions.cpp - Parsing expressions by precedence ----------------===//

#include "tools/diagnose/dependence/Syntax.h"

using namespace llvm;

namespace loopreport::dependence {
namespace {

constexpr int AssignmentLevel = 2;
constexpr int UnaryLevel = 13;

/// The binary operators of C, from the loosest at level 1 to the tightest.
constexpr std::array<StringRef, 4> OperatorsByLevel[] = {
    {","},        {"?"},        {"||"},
    {"&&"},       {"|"},        {"^"},
    {"&"},        {"==", "!="}, {"<", "<=", ">", ">="},
    {"<<", ">>"}, {"+", "-"},   {"*", "/", "%"}};

/// 0 for a token that is no binary operator.
int precedenceOf(StringRef Operator, bool Fortran) {
  if (Operator.empty())
    return 0;
  if (Fortran && Operator == "/=")
    Operator = "!=";
  if (Fortran && Operator == "^")
    return UnaryLevel;
  for (auto [Index, Operators] : enumerate(OperatorsByLevel))
    if (is_contained(Operators, Operator))
      return Index + 1;
  return Operator.ends_with("=") ? AssignmentLevel : 0;
}

class ExpressionParser {
public:
  ExpressionParser(Span Tokens, bool Fortran, unsigned Depth)
      : Tokens(Tokens), Fortran(Fortran), Depth(Depth) {}

  Node parse() {
    constexpr size_t MostTokens = 2000;
    if (Tokens.empty())
      return {};
    Failed = Tokens.size() > MostTokens;
    Node Whole = binary(1);
    if (Failed || Next != Tokens.size())
      return {NodeKind::Unknown, "", {}, Tokens};
    return Whole;
  }

private:
  StringRef peek() const {
    return Next < Tokens.size() && !Failed ? Tokens[Next].Text : "";
  }

  Node fail() {
    Failed = true;
    return {};
  }

  template <typename... Nodes>
  Node make(NodeKind Kind, StringRef Text, size_t First, Nodes... Parts) const {
    Node Result{Kind, Text.str(), {}, Tokens.slice(First, Next - First)};
    (Result.Parts.push_back(std::move(Parts)), ...);
    return Result;
  }

  Node nested(Span Inside) const {
    return ExpressionParser(Inside, Fortran, Depth + 1).parse();
  }

  /// Passes the bracket that comes next, and returns what is in it.
  Span bracketed() {
    Span Inside = enclosed(Tokens, Next);
    if (Inside.end() == Tokens.end()) {
      Failed = true;
      return {};
    }
    Next += Inside.size() + 2;
    return Inside;
  }

  Node argument(Span Inside) const {
    if (Fortran && Inside.size() > 2 && Inside[1].is("="))
      Inside = Inside.drop_front(2);
    if (!Fortran || findOutside(Inside, {":", "::"}) == Inside.size())
      return nested(Inside);
    Node Section{NodeKind::List, "", {}, Inside};
    while (!Inside.empty())
      Section.Parts.push_back(nested(takeUntil(Inside, {":", "::"})));
    return Section;
  }

  Node withArguments(Node Result, size_t First) {
    for (Span Argument : splitAtCommas(bracketed()))
      Result.Parts.push_back(argument(Argument));
    Result.Tokens = Tokens.slice(First, Next - First);
    return Result;
  }

  Node binary(int LeastLevel) {
    if (Failed || Depth >= MostNesting)
      return fail();
    ++Depth;
    size_t First = Next;
    Node Left = unary();
    while (precedenceOf(peek(), Fortran) >= LeastLevel) {
      StringRef Operator = Tokens[Next++].Text;
      int Level = precedenceOf(Operator, Fortran);
      bool Assigns = Level == AssignmentLevel;
      Node Right = binary(Assigns ? Level : Level + 1);
      if (Operator != "?") {
        Left = make(Assigns ? NodeKind::Assign : NodeKind::Binary, Operator,
                    First, std::move(Left), std::move(Right));
        continue;
      }
      if (peek() != ":")
        return fail();
      ++Next;
      Node Otherwise = binary(Level);
      Left = make(NodeKind::Choice, "", First, std::move(Left),
                  std::move(Right), std::move(Otherwise));
    }
    --Depth;
    return Left;
  }

  Node increment(StringRef Operator, size_t First, Node Target) const {
    return make(NodeKind::Assign, Operator == "++" ? "+=" : "-=", First,
                std::move(Target), Node{NodeKind::Literal, "1"});
  }

  /// Whether the parenthesis that comes next holds a type.
  bool startsCast() const {
    size_t Close = partner(Tokens, Next);
    if (Fortran || Close + 1 >= Tokens.size() || !Tokens[Next + 1].isName())
      return false;
    Span Inside = enclosed(Tokens, Next);
    const Token &After = Tokens[Close + 1];
    if (Inside.back().is("*") || After.isName() || After.isNumber() ||
        StringRef(spell(Inside)).contains("(*)"))
      return true;
    return all_of(Inside, std::mem_fn(&Token::isName)) &&
           (After.is("(") || Type{spell(Inside)}.isArithmetic());
  }

  Node unary() {
    size_t First = Next;
    StringRef Operator = peek();
    if (is_contained<StringRef>({"-", "+", "!", "~", "*", "&", "++", "--"},
                                Operator)) {
      ++Next;
      Node Operand = binary(UnaryLevel);
      return Operator.size() == 2
                 ? increment(Operator, First, std::move(Operand))
                 : make(NodeKind::Unary, Operator, First, std::move(Operand));
    }
    if (Operator == "(" && startsCast()) {
      std::string Words = spell(bracketed());
      Node Operand = binary(UnaryLevel);
      return make(NodeKind::Cast, Words, First, std::move(Operand));
    }
    return postfix(primary(), First);
  }

  Node postfix(Node Operand, size_t First) {
    while (true) {
      StringRef Operator = peek();
      if (Operator == "(") {
        Operand = withArguments(
            make(NodeKind::Call, "", First, std::move(Operand)), First);
      } else if (Operator == "[") {
        Node Subscript = nested(bracketed());
        Operand = make(NodeKind::Index, "", First, std::move(Operand),
                       std::move(Subscript));
      } else if (Operator == "++" || Operator == "--") {
        ++Next;
        Operand = increment(Operator, First, std::move(Operand));
      } else if (Fortran ? Operator == "%"
                         : Operator == "." || Operator == "->") {
        if (Next + 1 == Tokens.size() || !Tokens[Next + 1].isName())
          return fail();
        if (Operator == "->")
          Operand = make(NodeKind::Unary, "*", First, std::move(Operand));
        Next += 2;
        Operand = make(NodeKind::Member, Tokens[Next - 1].Text, First,
                       std::move(Operand));
      } else {
        return Operand;
      }
    }
  }

  Node primary() {
    size_t First = Next;
    if (peek() == "(")
      return nested(bracketed());
    if (peek() == "{" || (Fortran && peek() == "["))
      return withArguments({NodeKind::List}, First);
    Next += peek() == "::";
    if (peek().empty())
      return fail();
    const Token &Word = Tokens[Next++];
    if (Word.isNumber() || Word.Text.find_first_of("\"'") == 0)
      return make(NodeKind::Literal, Word.Text, First);
    if (!Word.isName() || (!Fortran && Word.isAny({"new", "delete"})))
      return fail();
    if (Word.is("sizeof") && peek() == "(") {
      std::string Measured = spell(bracketed());
      return make(NodeKind::Literal, "sizeof " + Measured, First);
    }
    return name(Word.Text, First);
  }

  Node name(StringRef Text, size_t First) {
    while (!Fortran) {
      size_t End = skipTemplateArguments(Tokens, Next);
      if (End > Next && End < Tokens.size() && Tokens[End].isAny({"(", "::"})) {
        Span Arguments = Tokens.slice(Next + 1, End - Next - 2);
        Next = End;
        if (Text.ends_with("_cast") && peek() == "(") {
          Node Operand = nested(bracketed());
          return make(NodeKind::Cast, spell(Arguments), First,
                      std::move(Operand));
        }
      }
      if (peek() != "::" || Next + 1 == Tokens.size())
        break;
      Text = Tokens[Next + 1].Text;
      Next += 2;
    }
    return make(NodeKind::Name, Text, First);
  }

  Span Tokens;
  bool Fortran;
  unsigned Depth;
  size_t Next = 0;
  bool Failed = false;
};

} // namespace

bool Type::has(std::initializer_list<StringRef> Names) const {
  SmallVector<StringRef> Parts;
  SplitString(Words, Parts, " <>:,*&()=");
  return any_of(Parts,
                [&](StringRef Part) { return is_contained(Names, Part); });
}

bool Type::isInteger() const {
  return !has({"double"}) &&
         (isNarrow() || has({"int", "long", "unsigned", "signed", "integer",
                             "size_t", "ssize_t", "ptrdiff_t", "int32_t",
                             "uint32_t", "int64_t", "uint64_t"}));
}

bool Type::namesNumber() const {
  return isInteger() || has({"float", "double", "real"});
}

bool Type::isArithmetic() const { return !isTemplate() && namesNumber(); }

bool Type::isNarrow() const {
  return has(
      {"bool", "char", "short", "int8_t", "uint8_t", "int16_t", "uint16_t"});
}

bool Type::hasHiddenEffects() const {
  return has({"volatile", "atomic", "_Atomic", "map", "unordered_map", "bitset",
              "thread_local", "_Thread_local", "__thread", "union"}) ||
         (has({"vector"}) && has({"bool"}));
}

Node parseExpression(Span Tokens, bool Fortran) {
  return ExpressionParser(Tokens, Fortran, 0).parse();
}

std::vector<Span> splitAtCommas(Span Tokens) {
  std::vector<Span> Parts;
  while (!Tokens.empty())
    Parts.push_back(takeUntil(Tokens, {","}));
  return Parts;
}

size_t skipTemplateArguments(Span Tokens, size_t Open) {
  if (Open >= Tokens.size() || !Tokens[Open].is("<"))
    return Open;
  int Depth = 0;
  for (size_t At = Open; At < Tokens.size(); ++At) {
    const Token &Word = Tokens[At];
    if (!Word.isName() && !Word.isNumber() &&
        !Word.isAny({"<", ">", ">>", "::", ",", "*", "&"}))
      break;
    Depth += Word.is("<") - Word.is(">") - 2 * Word.is(">>");
    if (Depth <= 0)
      return Depth == 0 ? At + 1 : Open;
  }
  return Open;
}

} // namespace loopreport::dependence
