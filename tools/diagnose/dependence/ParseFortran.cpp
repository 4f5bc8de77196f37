//===- ParseFortran.cpp - Statements and declarations of Fortran ----------===//
//
// They become the nodes that C has. `do i = 1, n, 2` is a Loop with the start
// `i = 1`, the test `i to n` and the step `i += 2`; `exit` is a `break`.
//
//===----------------------------------------------------------------------===//

#include "tools/diagnose/dependence/Syntax.h"

using namespace llvm;

namespace loopreport::dependence {
namespace {

Node fortranExpression(Span Tokens) { return parseExpression(Tokens, true); }

/// What is in the parentheses at \p Open, and what follows them.
std::pair<Span, Span> splitParentheses(Span Tokens, size_t Open) {
  Span Rest = Tokens.drop_front(std::min(Open, Tokens.size()));
  if (Rest.empty() || !Rest[0].is("(") || partner(Rest, 0) == Rest.size())
    return {{}, Rest};
  return {enclosed(Rest, 0), Rest.drop_front(partner(Rest, 0) + 1)};
}

/// Whether a statement is like `a(i)%x = ...`, whatever the name.
bool isAssignment(Span Tokens) {
  size_t At = 1;
  while (At < Tokens.size() && Tokens[At].isAny({"(", "%"}))
    At = Tokens[At].is("%") ? At + 2 : partner(Tokens, At) + 1;
  return At + 1 < Tokens.size() && Tokens[At].is("=");
}

Node fortranDeclarations(Span Tokens) {
  size_t Colons = findOutside(Tokens, {"::"});
  size_t End = Colons;
  if (Colons == Tokens.size()) {
    End = Tokens[0].is("double") ? 2 : 1;
    if (End + 1 < Tokens.size() && Tokens[End].is("*"))
      End += 2;
    End = Tokens.size() - splitParentheses(Tokens, End).second.size();
  }
  Type Common{spell(Tokens.take_front(End))};
  Node Result{NodeKind::Block, "declarations"};
  for (Span Entity : splitAtCommas(
           Tokens.drop_front(End + (Colons < Tokens.size() ? 1 : 0)))) {
    if (Entity.empty())
      continue;
    Node Declared{NodeKind::Declare, Entity[0].Text.str(), {}, Entity, Common};
    Declared.Declared.Array =
        Common.has({"dimension"}) || (Entity.size() > 1 && Entity[1].is("("));
    Declared.Declared.Pointer = Common.has({"pointer"});
    // A variable with an initial value keeps its value between calls.
    if (size_t Sign = findOutside(Entity, {"="}); Sign < Entity.size()) {
      if (Common.has({"parameter"}))
        Declared.Parts = {fortranExpression(Entity.drop_front(Sign + 1))};
      else
        Declared.Declared.Words += " save";
    }
    Result.Parts.push_back(std::move(Declared));
  }
  return Result;
}

/// Parses the `name => target` of an `associate` as a reference to the target.
Node association(Span Tokens) {
  if (Tokens.size() < 4)
    return {NodeKind::Unknown};
  return {NodeKind::Declare,
          Tokens[0].Text.str(),
          {fortranExpression(Tokens.drop_front(3))},
          Tokens,
          {.Words = "associate", .Reference = true}};
}

class FortranParser {
public:
  explicit FortranParser(Span Tokens) {
    for (Span Line : splitFortranStatements(Tokens)) {
      StringRef Label;
      if (Line[0].isNumber()) {
        Label = Line[0].Text;
        Line = Line.drop_front();
      }
      if (Line.size() > 2 && Line[1].is(":"))
        Line = Line.drop_front(2);
      if (!Line.empty())
        Statements.push_back({Label, Line});
    }
  }

  Node all() {
    Node Result{NodeKind::Block};
    while (Next < Statements.size())
      Result.Parts.push_back(statement(Statements[Next++].Tokens));
    return Result;
  }

private:
  struct Statement {
    StringRef Label;
    Span Tokens;
  };

  /// The statement that ends the current block; empty if there is none yet.
  Span terminator() const {
    if (Next == Statements.size())
      return {};
    Span Tokens = Statements[Next].Tokens;
    bool Ends = Tokens[0].Text.starts_with("end") ||
                Tokens[0].isAny({"else", "elseif", "elsewhere", "case"});
    return Ends && !isAssignment(Tokens) ? Tokens : Span();
  }

  /// The statements up to a terminator, or up to the one with \p LastLabel.
  Node block(StringRef LastLabel = "") {
    Node Result{NodeKind::Block};
    while (Next < Statements.size() && terminator().empty()) {
      Result.Parts.push_back(statement(Statements[Next++].Tokens));
      if (!LastLabel.empty() && Statements[Next - 1].Label == LastLabel)
        return Result;
    }
    return Result;
  }

  void passEnd() { Next += !terminator().empty(); }

  Node statement(Span Tokens) {
    Node Result{NodeKind::Unknown};
    if (++Depth < MostNesting)
      Result = anyStatement(Tokens);
    --Depth;
    Result.Tokens = Tokens;
    return Result;
  }

  Node anyStatement(Span Tokens) {
    const Token &First = Tokens[0];
    if (isAssignment(Tokens)) {
      size_t Sign = findOutside(Tokens, {"="});
      if (!Tokens[Sign + 1].is(">"))
        return fortranExpression(Tokens);
      return {NodeKind::Assign,
              "=>",
              {fortranExpression(Tokens.take_front(1)),
               fortranExpression(Tokens.drop_front(Sign + 2))}};
    }
    if (First.is("do"))
      return doLoop(Tokens.drop_front());
    if (First.is("if"))
      return ifStatement(Tokens);
    if (First.isAny({"select", "associate", "block", "where", "forall"}))
      return construct(Tokens);
    if (First.is("call") && Tokens.size() > 1) {
      Node Call = fortranExpression(Tokens.drop_front());
      if (Call.Kind != NodeKind::Call)
        return {NodeKind::Unknown};
      Call.Text = "call";
      return Call;
    }
    if (First.isAny({"exit", "cycle"}) && Tokens.size() == 1)
      return {NodeKind::Jump, First.is("exit") ? "break" : "continue"};
    if (First.isAny({"exit", "cycle", "goto", "go", "return", "stop", "error"}))
      return {NodeKind::Jump, "goto"};
    if (First.isAny({"integer", "real", "double", "complex", "logical",
                     "character", "dimension", "external", "procedure"}) ||
        (First.isAny({"type", "class"}) && Tokens.size() > 1 &&
         Tokens[1].is("(")))
      return fortranDeclarations(Tokens);
    if (First.isAny({"continue", "use", "implicit", "format", "intrinsic"}))
      return {};
    return {NodeKind::Unknown};
  }

  Node doLoop(Span Control) {
    StringRef Label;
    if (!Control.empty() && Control[0].isNumber()) {
      Label = Control[0].Text;
      Control =
          Control.drop_front(Control.size() > 1 && Control[1].is(",") ? 2 : 1);
    }
    Node Result{NodeKind::Loop, "", {{}, {}, {}}};
    std::vector<Span> Limits = splitAtCommas(Control);
    if (Limits.size() > 1 && Limits[0].size() > 2 && Limits[0][1].is("=")) {
      Node Counter = fortranExpression(Control.take_front(1));
      Node Step = Limits.size() > 2 ? fortranExpression(Limits[2])
                                    : Node{NodeKind::Literal, "1"};
      Result.Parts = {
          fortranExpression(Limits[0]),
          {NodeKind::Binary, "to", {Counter, fortranExpression(Limits[1])}},
          {NodeKind::Assign, "+=", {Counter, Step}}};
    } else if (!Control.empty()) {
      Result.Parts[1] = Control[0].is("while")
                            ? fortranExpression(Control.drop_front())
                            : Node{NodeKind::Unknown, "", {}, Control};
    }
    Result.Parts.push_back(block(Label));
    if (Label.empty() || Statements[Next - 1].Label != Label)
      passEnd();
    return Result;
  }

  Node ifStatement(Span Tokens) {
    auto [Test, Action] = splitParentheses(Tokens, 1);
    if (Test.empty() || Action.empty())
      return {NodeKind::Unknown};
    Node Result{NodeKind::If, "", {fortranExpression(Test), {}, {}}};
    if (!Action[0].is("then") || isAssignment(Action)) {
      Result.Parts[1] = statement(Action);
      return Result;
    }
    Result.Parts[1] = block();
    Span End = terminator();
    passEnd();
    if (End.size() > 1 && End[0].is("else") && End[1].is("if"))
      End = End.drop_front();
    if (End.empty())
      return Result;
    if (End[0].isAny({"if", "elseif"})) {
      Result.Parts[2] =
          ++Depth < MostNesting ? ifStatement(End) : Node{NodeKind::Unknown};
      --Depth;
    } else if (End[0].is("else")) {
      Result.Parts[2] = block();
      passEnd();
    }
    return Result;
  }

  Node construct(Span Tokens) {
    auto [Inside, Action] =
        splitParentheses(Tokens, findOutside(Tokens, {"("}));
    if (!Action.empty())
      return {NodeKind::Unknown};
    Node Result{NodeKind::Block};
    if (Tokens[0].is("associate"))
      transform(splitAtCommas(Inside), std::back_inserter(Result.Parts),
                association);
    else if (Tokens.size() > 1 && Tokens[1].is("case"))
      Result = {NodeKind::Switch, "select", {fortranExpression(Inside)}};
    else if (!Tokens[0].is("block"))
      Result.Parts.push_back({NodeKind::Unknown, "", {}, Tokens});
    Span End;
    do {
      Result.Parts.push_back(block());
      End = terminator();
      passEnd();
    } while (!End.empty() && !End[0].Text.starts_with("end"));
    return Result;
  }

  std::vector<Statement> Statements;
  size_t Next = 0;
  unsigned Depth = 0;
};

} // namespace

std::vector<std::string> normalizeFortran(ArrayRef<StringRef> Lines,
                                          bool FixedForm) {
  // Each replacement keeps the columns.
  constexpr std::pair<StringLiteral, StringLiteral> Operators[] = {
      {".and.", " &&  "},   {".or.", " || "},      {".not.", "  ~  "},
      {".eq.", " == "},     {".ne.", " /= "},      {".lt.", " <  "},
      {".le.", " <= "},     {".gt.", " >  "},      {".ge.", " >= "},
      {".eqv.", " ==  "},   {".neqv.", "  /=  "},  {"**", "^ "},
      {".true.", "  1   "}, {".false.", "   0   "}};
  constexpr size_t MarkColumn = 5;
  std::vector<std::string> Result;
  std::optional<size_t> LastCode;
  for (StringRef Line : Lines) {
    std::string Text = Line.lower();
    if (Line.find_first_of("\"'") > Line.find('!'))
      Text.resize(Line.find('!'));
    if ((FixedForm && Text.find_first_of("cd*") == 0) ||
        StringRef(Text).trim().empty() || Line.starts_with("#")) {
      // A comment or a blank line becomes a directive, which the tokenizer
      // skips without ending a continued statement.
      Result.emplace_back("#");
      continue;
    }
    size_t First = Text.find_first_not_of(" \t");
    if (FixedForm && LastCode && First == MarkColumn && Text[First] != '0' &&
        !Line.starts_with("\t")) {
      Result[*LastCode] += " &";
      Text[First] = ' ';
    } else if (Text[First] == '&') {
      Text[First] = ' ';
    }
    for (auto [Dotted, Plain] : Operators)
      for (size_t At; (At = Text.find(Dotted)) != std::string::npos;)
        Text.replace(At, Dotted.size(), Plain);
    LastCode = Result.size();
    Result.push_back(std::move(Text));
  }
  return Result;
}

std::vector<Span> splitFortranStatements(Span Tokens) {
  std::vector<Span> Statements;
  while (!Tokens.empty()) {
    Span Statement =
        Tokens.take_until([](const Token &Word) { return Word.is(";"); });
    if (!Statement.empty())
      Statements.push_back(Statement);
    Tokens = Tokens.drop_front(std::min(Statement.size() + 1, Tokens.size()));
  }
  return Statements;
}

Node parseFortran(Span Tokens) { return FortranParser(Tokens).all(); }

} // namespace loopreport::dependence
