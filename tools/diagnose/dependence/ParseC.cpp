//===- ParseC.cpp - Statements and declarations of C and C++ --------------===//

#include "tools/diagnose/dependence/Syntax.h"

using namespace llvm;

namespace loopreport::dependence {
namespace {

bool isQualifier(const Token &Word) {
  return is_contained<StringRef>(
      {"const", "restrict", "__restrict", "__restrict__"}, Word.Text);
}

/// Removes the brackets or braces that \p Rest starts with, and returns what
/// they enclose.
Span takeEnclosed(Span &Rest) {
  Span Inside = enclosed(Rest, 0);
  Rest = Rest.drop_front(std::min(Inside.size() + 2, Rest.size()));
  return Inside;
}

/// The index after an `__attribute__((...))` or the like at \p At.
size_t skipAttributes(Span Tokens, size_t At) {
  while (At + 1 < Tokens.size() && Tokens[At + 1].is("(") &&
         Tokens[At].isAny({"__attribute__", "alignas", "_alignas"}))
    At = std::min(partner(Tokens, At + 1) + 1, Tokens.size());
  return At;
}

/// Whether `(*name)[` or `(&name)[` starts at \p At.
bool startsRowPointer(Span Tokens, size_t At) {
  if (At + 1 >= Tokens.size() || !Tokens[At].is("(") ||
      !Tokens[At + 1].isAny({"*", "&"}))
    return false;
  size_t Close = partner(Tokens, At);
  return Close + 1 < Tokens.size() && Tokens[Close + 1].is("[");
}

/// Where the first declarator starts; 0 if \p Tokens declare nothing.
size_t endOfType(Span Tokens) {
  size_t LastName = 0;
  size_t At = skipAttributes(Tokens, 0);
  while (At < Tokens.size() && Tokens[At].isName()) {
    LastName = At;
    At = skipTemplateArguments(Tokens, At + 1);
    while (At + 1 < Tokens.size() && Tokens[At].is("::"))
      At = skipTemplateArguments(Tokens, At + 2);
    At = skipAttributes(Tokens, At);
  }
  if (At < Tokens.size() &&
      (Tokens[At].isAny({"*", "&", "&&"}) || startsRowPointer(Tokens, At)))
    return At;
  return LastName;
}

/// Reads `*name[n] = value`; Empty if \p Tokens are no declarator.
Node parseDeclarator(Span Tokens, Type Declared) {
  Span Whole = Tokens;
  Span Rest = Tokens;
  bool RowPointer = startsRowPointer(Tokens, 0);
  if (RowPointer)
    Tokens = takeEnclosed(Rest);
  for (; !Tokens.empty() &&
         (Tokens[0].isAny({"*", "&", "&&"}) || isQualifier(Tokens[0]) ||
          (Tokens.size() > 1 && Tokens[0].isName() && Tokens[1].isName() &&
           skipAttributes(Tokens, 1) == 1));
       Tokens = Tokens.drop_front()) {
    Declared.Pointer |= Tokens[0].is("*");
    Declared.Reference |= Tokens[0].isAny({"&", "&&"});
    if (Tokens[0].is("volatile"))
      Declared.Words += " volatile";
  }
  if (Tokens.empty() || !Tokens[0].isName())
    return {};
  if (!RowPointer)
    Rest = Tokens.drop_front();
  while (!Rest.empty() && Rest[0].is("[")) {
    Declared.Array = !RowPointer;
    std::ignore = takeEnclosed(Rest);
  }
  Rest = Rest.drop_front(skipAttributes(Rest, 0));
  Node Result{NodeKind::Declare, Tokens[0].Text.str(), {}, Whole, Declared};
  if (Rest.empty())
    return Result;
  if (Rest[0].is("=")) {
    Result.Parts.push_back(parseExpression(Rest.drop_front()));
    return Result;
  }
  if (Rest.size() < 2 || !Rest[0].isAny({"(", "{"}))
    return {};
  // What remains is `name(...)` or `name{...}`. For a class that calls a
  // constructor, which may do anything.
  bool Plain =
      Declared.isArithmetic() || Declared.Pointer || Declared.Reference;
  Result.Parts.push_back(Plain ? parseExpression(Rest.drop_front().drop_back())
                               : Node{NodeKind::Unknown, "", {}, Whole});
  return Result;
}

Node parseSimpleStatement(Span Tokens) {
  std::vector<Node> Declared = parseDeclaration(Tokens);
  if (Declared.empty())
    return parseExpression(Tokens);
  if (Declared.size() == 1)
    return std::move(Declared.front());
  return {NodeKind::Block, "declarations", std::move(Declared), Tokens};
}

class StatementParser {
public:
  StatementParser(Span Tokens, unsigned Depth) : Rest(Tokens), Depth(Depth) {}

  Node block() {
    Node Result{NodeKind::Block, "", {}, Rest};
    while (!Rest.empty())
      Result.Parts.push_back(statement());
    return Result;
  }

private:
  bool startsWith(StringRef Word) const {
    return !Rest.empty() && Rest[0].Text == Word;
  }

  bool consume(StringRef Word) {
    if (!startsWith(Word))
      return false;
    Rest = Rest.drop_front();
    return true;
  }

  Span header() { return startsWith("(") ? takeEnclosed(Rest) : Span(); }

  Node statement() {
    Span Start = Rest;
    Node Result{NodeKind::Unknown};
    if (++Depth < MostNesting)
      Result = anyStatement();
    else
      Rest = Rest.drop_front(Rest.size());
    --Depth;
    if (Result.Tokens.empty())
      Result.Tokens = Start.drop_back(Rest.size());
    return Result;
  }

  Node anyStatement() {
    if (Rest.empty())
      return {};
    if (startsWith("{"))
      return StatementParser(takeEnclosed(Rest), Depth).block();
    if (consume("_Pragma")) {
      std::ignore = header();
      return statement();
    }
    if (consume("if")) {
      consume("constexpr");
      Node Result{NodeKind::If, "", {parseSimpleStatement(header())}};
      Result.Parts.push_back(statement());
      Result.Parts.push_back(consume("else") ? statement() : Node());
      return Result;
    }
    if (consume("for"))
      return forLoop();
    if (consume("while")) {
      Node Result{NodeKind::Loop, "", {{}, parseSimpleStatement(header()), {}}};
      Result.Parts.push_back(statement());
      return Result;
    }
    if (consume("do")) {
      // The test comes after the body, as a step does.
      Node Result{NodeKind::Loop, "", {{}, {}, {}}};
      Result.Parts.push_back(statement());
      consume("while");
      Result.Parts[2] = {NodeKind::If, "", {parseExpression(header()), {}, {}}};
      consume(";");
      return Result;
    }
    if (consume("switch"))
      return switchStatement();
    // Control may come to a label from anywhere.
    if (Rest.size() > 1 && Rest[0].isName() && Rest[1].is(":"))
      return {NodeKind::Unknown, "", {}, takeUntil(Rest, {":"})};
    if (consume("try") || (consume("catch") && !header().empty()))
      return {NodeKind::If, "", {{}, statement(), {}}};
    return simpleStatement(takeUntil(Rest, {";"}));
  }

  static Node simpleStatement(Span Tokens) {
    StringRef First = Tokens.empty() ? "" : Tokens[0].Text;
    if (First == "return")
      return {NodeKind::Jump, "return", {parseExpression(Tokens.drop_front())}};
    if (is_contained<StringRef>({"break", "continue", "goto"}, First))
      return {NodeKind::Jump, First.str()};
    if (is_contained<StringRef>({"using", "typedef", "static_assert"}, First))
      return {};
    if (is_contained<StringRef>({"throw", "delete", "asm", "__asm__", "else",
                                 "case", "co_await", "co_yield", "co_return"},
                                First))
      return {NodeKind::Unknown};
    return parseSimpleStatement(Tokens);
  }

  Node forLoop() {
    Span Header = header();
    Node Result{NodeKind::Loop};
    if (findOutside(Header, {";"}) == Header.size()) {
      Result.Kind = NodeKind::RangeLoop;
      Result.Parts.push_back(parseSimpleStatement(takeUntil(Header, {":"})));
    } else {
      Result.Parts.push_back(parseSimpleStatement(takeUntil(Header, {";"})));
      Result.Parts.push_back(parseExpression(takeUntil(Header, {";"})));
    }
    Result.Parts.push_back(parseExpression(Header));
    Result.Parts.push_back(statement());
    return Result;
  }

  Node switchStatement() {
    Node Result{NodeKind::Switch, "", {parseExpression(header())}};
    if (!startsWith("{"))
      return {NodeKind::Unknown};
    StatementParser Cases(takeEnclosed(Rest), Depth);
    Result.Parts.push_back({NodeKind::Block});
    while (!Cases.Rest.empty()) {
      if (Cases.startsWith("case") || Cases.startsWith("default")) {
        std::ignore = takeUntil(Cases.Rest, {":"});
        Result.Parts.push_back({NodeKind::Block});
      } else {
        Result.Parts.back().Parts.push_back(Cases.statement());
      }
    }
    return Result;
  }

  Span Rest;
  unsigned Depth;
};

} // namespace

Node parseC(Span Tokens) { return StatementParser(Tokens, 0).block(); }

std::vector<Node> parseDeclaration(Span Tokens) {
  size_t End = endOfType(Tokens);
  std::vector<Node> Declared;
  if (End == 0)
    return Declared;
  Type Common{spell(Tokens.take_front(End))};
  for (Span Declarator : splitAtCommas(Tokens.drop_front(End))) {
    Declared.push_back(parseDeclarator(Declarator, Common));
    if (Declared.back().Kind == NodeKind::Empty)
      return {};
  }
  return Declared;
}

std::vector<Node> parseParameters(Span Tokens) {
  std::vector<Node> Parameters;
  while (!Tokens.empty() && !(Tokens.size() == 1 && Tokens[0].is("void"))) {
    // Template arguments may hold commas.
    size_t End = endOfType(Tokens);
    End += findOutside(Tokens.drop_front(End), {","});
    Span Parameter = Tokens.take_front(End);
    Tokens = Tokens.drop_front(std::min(End + 1, Tokens.size()));
    std::vector<Node> Declared = parseDeclaration(Parameter);
    Node &Declaration = Parameters.emplace_back(
        Declared.empty() ? Node{NodeKind::Declare} : Declared.front());
    // A macro such as `float MATRIX(a, n, n)` declares its first argument.
    if (!Declaration.Parts.empty() && Declaration.Tokens.size() > 3 &&
        Declaration.Tokens[1].is("(")) {
      Declaration.Text = Declaration.Tokens[2].Text;
      Declaration.Declared.Array = true;
    }
    Declaration.Parts.clear();
    Declaration.Declared.Pointer |=
        std::exchange(Declaration.Declared.Array, false);
  }
  return Parameters;
}

} // namespace loopreport::dependence
