//===- Reader.cpp - From a `do` loop to a Nest ----------------------------===//

#include "tools/rewrite/fortran/Reader.h"

#include "tools/rewrite/fortran/Evaluator.h"
#include "tools/rewrite/fortran/Liveness.h"

using namespace llvm;

namespace loopreport::rewrite::fortran {
namespace {

using dependence::NodeKind;
using Kind = SourceStatement::Kind;

/// An Assign, an If or a Loop, if the statement is one that can be read.
Syntax syntaxOf(const SourceStatement &Code) {
  if (size_t Open = findOutside(Code.Tokens, {"("});
      Code.Is == Kind::Else && Open < Code.Tokens.size())
    return {NodeKind::If,
            "",
            {dependence::parseExpression(enclosed(Code.Tokens, Open), true),
             Syntax{NodeKind::Block}}};
  return dependence::parseFortran(Code.Tokens).Parts.front();
}

class Reader {
public:
  Reader(const Source &File, SourceStatements Procedure,
         const SourceStatement &Outermost, const Declarations &Names)
      : File(File), Procedure(Procedure), Outermost(Outermost), Names(Names),
        Values(File, Names, Result.Loops) {}

  SourceNest read() {
    for (const SourceStatement &Code :
         SourceStatements(&Outermost, Outermost.End)) {
      Syntax Read = syntaxOf(Code);
      const Syntax &Action = Read.Kind == NodeKind::If ? Read.Parts[1] : Read;
      if (Action.Kind == NodeKind::Assign)
        Values.Written.insert(pathOf(Action.Parts[0]));
      else if (Code.Is == Kind::Do && Code.Tokens.size() > 1)
        Values.Counters[Code.Tokens[1].Text.str()];
    }
    Result.Loops.Tree = {readLoop(Outermost)};
    Values.refuseAliases();
    for (auto [Index, Scalar] : enumerate(Result.Loops.Arrays))
      if (const Entity *Found = Names.find(Scalar.Name);
          Scalar.IsWritten && Found && !Found->has("DIMENSION") &&
          !Flow.mayReadOldValue(Index) && whyLiveAfter(Scalar.Name).empty())
        makePrivate(Index);
    if (BoundTypes.size() > 1 ||
        !is_contained({"INTEGER 4", "INTEGER 8"}, *BoundTypes.begin()))
      Result.WhyNoNewBounds = "its counters and bounds are not all integers "
                              "of one kind, 4 or 8";
    for (StringRef Name : {"min", "max"})
      if (Names.find(Name) && !Names.isIntrinsic(Name))
        Result.WhyNoNewBounds = "the program has a `" + Name.str() +
                                "` of its own, which new bounds might need";
    return std::move(Result);
  }

private:
  [[noreturn]] void refuse(const SourceStatement &Code, StringRef Why) const {
    throw Refusal(File.quote(Code.Whole) + " " + Why.str());
  }

  std::string whyLiveAfter(const std::string &Name) const {
    const Entity &Variable = *Names.find(Name);
    if (!Variable.IsLocal ||
        Variable.has("DUMMY RESULT POINTER TARGET EQUIVALENCE IN-COMMON "
                     "INCOMMONBLOCK IN-NAMELIST INNAMELIST"))
      return "is not a plain local, so its last value may be used";
    // A recursive call may run the nest again, and so change a saved variable.
    bool IsSaved =
        Variable.has("SAVE IMPLICIT-SAVE EXPLICIT-SAVE DATA INDATASTMT") ||
        any_of(Procedure, [](const SourceStatement &Code) {
          return Code.Tokens.size() == 1 && Code.hasKeyword({"save"});
        });
    const SourceStatement *Use = findLaterUse(
        Procedure, Outermost, Name, !IsSaved && !Names.DefinesAssignment);
    return Use ? "may be used after it, at line " + utostr(Use->firstLine())
               : "";
  }

  /// Gives a scalar the counters of the loops around all its uses as
  /// subscripts, so that it ties no two of their iterations together.
  void makePrivate(size_t Index) {
    Storage &Scalar = Result.Loops.Arrays[Index];
    std::vector<SymbolId> &Common = Scalar.PrivateTo;
    std::vector<Access *> Uses;
    for (Statement &Code : Result.Loops.Statements)
      for (Access &Use : Code.Accesses)
        if (Use.Array == Index) {
          if (Uses.empty())
            Common = Code.Counters;
          Common.erase(std::ranges::mismatch(Common, Code.Counters).in1,
                       Common.end());
          Uses.push_back(&Use);
        }
    for (Access *Use : Uses)
      transform(Common, std::back_inserter(Use->Subscripts),
                Polynomial::symbol);
    Scalar.Address.clear();
    Scalar.IsLiveAfter = false;
  }

  /// Adds \p Bound plus \p Offset, or each argument if it calls \p Extreme.
  void addBounds(const Syntax &Bound, StringRef Extreme, int64_t Offset,
                 std::vector<Polynomial> &Bounds) {
    Value Read = Values.evaluate(Bound);
    if (Read.Linear)
      return Bounds.push_back(*Read.Linear + Offset);
    if (Bound.Kind != NodeKind::Call || pathOf(Bound) != Extreme ||
        !Names.isIntrinsic(Extreme))
      throw Refusal("the bound " + File.quote(Bound.Tokens) +
                    " is not an integer that is linear in the counters");
    for (const Syntax &Argument : drop_begin(Bound.Parts))
      addBounds(Argument, Extreme, Offset, Bounds);
  }

  Node readHeader(const SourceStatement &Code) {
    Syntax Header = syntaxOf(Code);
    if (Header.Parts[0].Kind != NodeKind::Assign)
      refuse(Code, "is not a loop with a counter");
    const Syntax &Counter = Header.Parts[0].Parts[0];
    Values.Current = nullptr;
    Values.Hazards.clear();
    Values.Types = {Values.variable(Counter).Type};
    if (!Values.Types.begin()->starts_with("INTEGER"))
      refuse(Code, "has a counter that is not an integer");
    if (std::string Why = whyLiveAfter(Counter.Text); !Why.empty())
      throw Refusal("its counter `" + Counter.Text + "` " + Why);
    const Syntax &StepSyntax = Header.Parts[2].Parts[1];
    Polynomial Step = StepSyntax.is(NodeKind::Literal, "1")
                          ? 1
                          : Values.evaluate(StepSyntax).Linear.value_or(0);
    if (Step != 1 && Step != -1)
      refuse(Code, "does not step by 1 or -1");
    Node Loop{.Is = Node::Kind::Loop, .Down = Step == -1};
    const Syntax &First = Header.Parts[0].Parts[1];
    const Syntax &Last = Header.Parts[1].Parts[1];
    addBounds(Loop.Down ? Last : First, "max", 0, Loop.Lower);
    addBounds(Loop.Down ? First : Last, "min", 1, Loop.Upper);
    BoundTypes.merge(Values.Types);
    // A bound that moves outwards is evaluated even if no loop runs.
    if (&Code == &Outermost)
      AlwaysEvaluated = Values.Hazards;
    for (const std::string &Hazard : Values.Hazards)
      if (!AlwaysEvaluated.contains(Hazard))
        refuse(Code, "needs `" + Hazard +
                         "`, which may be valid only if the outer loop runs");
    Loop.Counter = Result.Loops.Symbols.size();
    Result.Loops.Symbols.push_back({.Text = File.textOf(Counter.Tokens).str(),
                                    .Type = "",
                                    .IsCounter = true});
    return Loop;
  }

  Node readLoop(const SourceStatement &Header) {
    Node Loop = readHeader(Header);
    Result.Headers[Loop.Counter] = {&Header, Loop};
    std::optional<SymbolId> &Counter =
        Values.Counters[Header.Tokens[1].Text.str()];
    Counter = Loop.Counter;
    Around.push_back(Loop.Counter);
    Flow.follow(Header);
    for (const SourceStatement *Code = &Header + 1; Code != Header.End;) {
      const SourceStatement *Next = (Code->End ? Code->End : Code) + 1;
      Loop.Body.push_back(Code->Is == Kind::Do ? readLoop(*Code)
                                               : readLeaf({Code, Next}));
      Code = Next;
    }
    Flow.follow(*Header.End);
    Around.pop_back();
    Counter.reset();
    return Loop;
  }

  void readAction(const SourceStatement &Code, const Syntax &Action) {
    auto IsLogical = [](const Value &Read) {
      return Read.Is == Value::Category::Logical;
    };
    if (Action.Kind == NodeKind::If) {
      Values.evaluate(Action.Parts[0]);
      if (Code.Is == Kind::Other)
        readAction(Code, Action.Parts[1]);
      return;
    }
    if (!Action.is(NodeKind::Assign, "="))
      refuse(Code, Code.Is == Kind::Do ? "is a loop under an `if`"
                                       : "is not a plain assignment or `if`");
    bool HasLogicalValue = IsLogical(Values.evaluate(Action.Parts[1]));
    if (IsLogical(Values.access(Action.Parts[0], /*Writes=*/true)) !=
        HasLogicalValue)
      refuse(Code, "may be an assignment that the program defines");
  }

  Node readLeaf(SourceStatements Parts) {
    Statement Leaf;
    Leaf.Text = File.textOf(Parts.front(), Parts.back());
    Leaf.Line = Parts[0].firstLine();
    Leaf.Counters = Around;
    Values.Current = &Leaf;
    Values.CurrentOffset = File.offsetOf(Parts[0].Whole[0]);
    for (const SourceStatement &Code : Parts) {
      size_t Earlier = Leaf.Accesses.size();
      if (Code.Is != Kind::EndIf && !Code.isPlainElse())
        readAction(Code, syntaxOf(Code));
      Flow.follow(Code, ArrayRef(Leaf.Accesses).drop_front(Earlier));
    }
    Leaf.IsIf = syntaxOf(Parts[0]).Kind == NodeKind::If;
    if (!Leaf.IsIf)
      Leaf.Assigns = Leaf.Accesses.size() - 1;
    Result.Loops.Statements.push_back(std::move(Leaf));
    Result.Statements.push_back(Parts);
    return {.Statement = Result.Statements.size() - 1};
  }

  const Source &File;
  SourceStatements Procedure;
  const SourceStatement &Outermost;
  const Declarations &Names;
  SourceNest Result;
  Evaluator Values;
  AssignmentTracker Flow;
  std::vector<SymbolId> Around;
  std::set<std::string> AlwaysEvaluated;
  std::set<std::string> BoundTypes;
};

} // namespace

void checkSurroundings(const Source &File, SourceStatements Procedure,
                       const SourceStatement &Outermost) {
  for (const SourceStatement &Code :
       SourceStatements(&Outermost, Outermost.End + 1)) {
    if (Code.hasLabel())
      throw Refusal("it has a label at line " + utostr(Code.firstLine()));
    if (const auto *Mark =
            find_if(Code.Whole,
                    [](const Token &Word) { return Word.isAny({"$", "@"}); });
        Mark != Code.Whole.end())
      throw Refusal("it holds the directive " + File.quote(*Mark));
  }
  if (&Outermost == Procedure.begin() || Outermost.End == &Procedure.back() ||
      (&Outermost - 1)->lastLine() == Outermost.firstLine() ||
      Outermost.End[1].firstLine() == Outermost.End->lastLine())
    throw Refusal("it shares a line with another statement");
  // The directives before an outer loop reach this one only by some clauses.
  for (const SourceStatement &Loop : Procedure) {
    if (Loop.Is != Kind::Do || &Loop > &Outermost || Loop.End < &Outermost)
      continue;
    for (const SourceStatement &Before :
         reverse(SourceStatements(Procedure.begin(), &Loop))) {
      if (Before.Is != Kind::Directive && Before.Is != Kind::Conditional)
        break;
      bool Closes = any_of(Before.Tokens.take_front(4), [](const Token &Word) {
        return Word.Text.starts_with("end");
      });
      if (Before.Is == Kind::Directive && !Closes &&
          (&Loop == &Outermost ||
           containsAny(Before.Tokens, {"collapse", "ordered", "tile", "stripe",
                                       "interchange", "fuse"})))
        throw Refusal("it stands under " + File.quote(Before.Whole));
    }
  }
}

SourceNest readNest(const Source &File, SourceStatements Procedure,
                    const SourceStatement &Outermost,
                    const Declarations &Names) {
  return Reader(File, Procedure, Outermost, Names).read();
}

} // namespace loopreport::rewrite::fortran
