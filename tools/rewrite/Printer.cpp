//===- Printer.cpp - From a nest to source --------------------------------===//

#include "tools/rewrite/Printer.h"

#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::rewrite {
namespace {

constexpr size_t CommentColumns = 80;

/// `i + 4 <= n` for `n - i - 4`, with no subtraction that might wrap around.
std::string spellTest(const Nest &Loops, const Polynomial &AtLeastZero) {
  Polynomial Less;
  for (const auto &[Factors, Coefficient] : AtLeastZero.terms())
    if (Coefficient < 0)
      Less = Less - productOf(Factors) * Coefficient;
  bool IsStrict = Less.terms().contains({}) && Less.terms().at({}) == 1;
  return spell(Loops, Less - IsStrict) + (IsStrict ? " < " : " <= ") +
         spell(Loops, AtLeastZero + Less);
}

class Printer {
public:
  explicit Printer(const Nest &Loops) : Loops(Loops) {}

  std::string print(const Guard &Test, StringRef Description,
                    StringRef Source) {
    std::string Comment;
    for (char Next : Description)
      // The user's code in it must not end the comment.
      if (Next == '/' && Comment.ends_with('*'))
        Comment += " /";
      else if (Next == '*' && Comment.ends_with('/'))
        Comment += " *";
      else if (Next != '`')
        Comment += Comment.empty() ? toUpper(Next) : Next;
    std::vector<std::string> Words =
        wrap(Comment + ".",
             CommentColumns - std::min<size_t>(Loops.Indent.size(), 30) - 6);
    for (auto [Index, Part] : enumerate(Words))
      line((Index ? "   " : "/* ") + Part +
           (Index + 1 == Words.size() ? " */" : ""));
    if (Loops.Instance.empty()) {
      printGuarded(Test, Source, /*HasOwnBlock=*/false);
    } else {
      if (Loops.NeedsBraces)
        open("");
      open("if constexpr (" + Loops.Instance + ")");
      printGuarded(Test, Source, /*HasOwnBlock=*/true);
      otherwise();
      lines(Loops.Text, Loops.Indent);
      close();
      if (Loops.NeedsBraces)
        close();
    }
    std::string Text =
        join(Lines, StringRef(Loops.Text).contains('\r') ? "\r\n" : "\n");
    return Text.substr(Loops.Indent.size());
  }

private:
  void printGuarded(const Guard &Test, StringRef Source, bool HasOwnBlock) {
    bool HasBraces =
        !Test.Declarations.empty() ||
        (Loops.NeedsBraces && (!Test.isEmpty() || needsBraces(Loops.Tree))) ||
        (Test.isEmpty() && (declares(Loops.Tree) || !Source.empty()));
    std::vector<std::string> Unused;
    if (Test.isEmpty() && Source.empty() && !HasOwnBlock)
      Unused = variablesLeftUnused();
    HasBraces = (HasBraces || !Unused.empty()) && !HasOwnBlock;
    if (HasBraces)
      open("");
    for (const std::string &Name : Unused)
      line("(void)" + Name + ";");
    for (const std::string &Declaration : Test.Declarations)
      line(Declaration);
    if (!Test.isEmpty()) {
      for (const std::string &Part : Test.conjunction("if (", ") {"))
        line(Part);
      ++Depth;
    }
    if (Source.empty())
      printAll(Loops.Tree, {}, /*IsOutermost=*/true);
    else
      lines(Source, Loops.Indent);
    if (!Test.isEmpty() && !Test.OnlySkips) {
      otherwise();
      line("/* Any other input takes the original loops. */");
      lines(Loops.Text, Loops.Indent);
    }
    if (!Test.isEmpty())
      close();
    if (HasBraces)
      close();
  }

  /// Those declared before the nest, of which a compiler would now warn.
  std::vector<std::string> variablesLeftUnused() const {
    std::set<std::string> Unused = Loops.OuterLocals;
    walk(Loops.Tree, [&](const Node &Tree) {
      if (Tree.isLoop() && !declaresCounter(Tree) &&
          (Tree.Role != Node::Level::Single ||
           Loops.Symbols[Tree.Counter].IsNamed))
        Unused.erase(Loops.Symbols[Tree.Counter].Text);
      if (Tree.isLeaf())
        for (auto [Number, Use] : enumerate(Loops.accessesOf(Tree)))
          if (!Tree.Redirected.contains(Number))
            Unused.erase(Loops.Arrays[Use.Array].Name);
    });
    return {Unused.begin(), Unused.end()};
  }

  void line(const Twine &Text) {
    std::string Indent = Loops.Indent;
    for (unsigned Level = 0; Level < Depth; ++Level)
      Indent += Loops.IndentStep;
    Lines.push_back(StringRef(Indent + Text.str()).rtrim().str());
  }
  /// Text whose later lines start with \p OldIndent.
  void lines(StringRef Text, StringRef OldIndent) {
    for (StringRef Line : split(Text, '\n')) {
      Line.consume_front(OldIndent);
      line(Line);
    }
  }
  void open(const std::string &Header) {
    line(Header.empty() ? "{" : Header + " {");
    ++Depth;
  }
  void otherwise() {
    --Depth;
    open("} else");
  }
  void close() {
    --Depth;
    line("}");
  }

  std::string spell(const Polynomial &Value) const {
    return rewrite::spell(Loops, Value);
  }

  static bool declares(const Nodes &Trees) {
    return any_of(Trees, [](const Node &Tree) {
      return Tree.Lower.size() > 1 || Tree.Upper.size() > 1;
    });
  }

  bool needsBraces(const Nodes &Body,
                   const std::set<size_t> &Visible = {}) const {
    if (Body.size() != 1 || declares(Body))
      return true;
    const Node &Only = Body[0];
    if (!Only.isLeaf())
      return !Only.isLoop() || Only.Role == Node::Level::Single ||
             needsBraces(Only.Body, Visible);
    const Statement &Code = Loops.Statements[Only.Statement];
    return !Only.Comments.empty() || Code.IsIf ||
           (Only.Is == Node::Kind::Statement && Only.Redirected.empty() &&
            Code.Assigns && Code.Accesses[0].TypeLength) ||
           !std::ranges::includes(Visible, needsOf(Only));
  }

  std::set<size_t> needsOf(const Node &Leaf) const {
    const Statement &Code = Loops.Statements[Leaf.Statement];
    if (Leaf.Is != Node::Kind::Statement)
      return Code.Accesses[Leaf.Redirected.begin()->first].Needs;
    std::set<size_t> Needs = Code.Needs;
    for (auto [Number, Use] : enumerate(Code.Accesses))
      if (!Leaf.Redirected.contains(Number))
        Needs.insert(Use.Needs.begin(), Use.Needs.end());
    return Needs;
  }

  void define(const std::set<size_t> &Needs, std::set<size_t> &Visible) {
    for (size_t Index : Needs)
      if (Visible.insert(Index).second) {
        define(Loops.Definitions[Index].Needs, Visible);
        line(Loops.Definitions[Index].Text);
      }
  }

  /// The greatest or the least of \p Bounds, through a variable if they are
  /// several.
  std::string extremeOf(const Node &Loop, ArrayRef<Polynomial> Bounds,
                        bool IsLower) {
    if (Bounds.size() == 1)
      return spell(Bounds[0]);
    const Symbol &Counter = Loops.Symbols[Loop.Counter];
    std::string Name =
        Loops.freshName(Counter.Text + (IsLower ? "_begin" : "_end"));
    if (size_t Earlier = BoundNames.back()[Name]++)
      Name = Loops.freshName(Name + utostr(Earlier + 1));
    StringRef Beyond = IsLower ? " > " : " < ";
    std::string First = spell(Bounds[0]);
    std::string Second = spell(Bounds[1]);
    line((Bounds.size() == 2 ? "const " : "") + Counter.Type + " " + Name +
         " = " + First + Beyond + Second + " ? " + First + " : " + Second +
         ";");
    for (const Polynomial &Bound : Bounds.drop_front(2))
      line(Name + " = " + Name + Beyond + spell(Bound) + " ? " + Name + " : " +
           spell(Bound) + ";");
    return Name;
  }

  /// Each thread needs counters of its own.
  bool declaresCounter(const Node &Loop) const {
    return Loops.Symbols[Loop.Counter].DeclaredInLoop ||
           !Loops.Directive.empty();
  }

  std::string headerOf(const Node &Loop) {
    const Symbol &Counter = Loops.Symbols[Loop.Counter];
    bool Declares = declaresCounter(Loop);
    if (auto Known = Loops.Headers.find(Loop.Counter);
        Known != Loops.Headers.end() && Declares == Counter.DeclaredInLoop &&
        Known->second.first.Step == Loop.Step &&
        Known->second.first.Lower == Loop.Lower &&
        Known->second.first.Upper == Loop.Upper)
      return Known->second.second;
    std::string Lower = extremeOf(Loop, Loop.Lower, true);
    std::string Upper = extremeOf(Loop, Loop.Upper, false);
    std::string Test = " < " + Upper;
    if (Loop.Down) {
      Test = " >= " + Lower;
      Lower =
          Loop.Upper.size() == 1 ? spell(Loop.Upper[0] - 1) : Upper + " - 1";
    } else if (Loop.Role == Node::Level::Points && Loop.Upper.size() == 1 &&
               Counter.IsUnsigned) {
      // With `<`, the compiler must allow for a bound that has wrapped around.
      Test = " != " + Upper;
    } else if (Loop.Upper.size() == 1 && !Loop.Upper[0].constant() &&
               !Counter.TestIsUnsigned &&
               is_contained(
                   Loop.Upper[0].terms(),
                   std::pair<const Polynomial::Monomial, int64_t>({}, 1))) {
      Test = " <= " + spell(Loop.Upper[0] - 1);
    }
    return "for (" + (Declares ? Counter.Type + " " : "") + Counter.Text +
           " = " + Lower + "; " + Counter.Text + Test + "; " +
           (Loop.Role == Node::Level::Blocks
                ? Counter.Text + " += " + itostr(Loop.Step)
                : Counter.Increment) +
           ")";
  }

  std::string slotOf(size_t Index) const {
    const Buffer &Local = Loops.Buffers[Index];
    std::string Text = Local.Name;
    for (const Buffer::Dimension &Dimension : Local.Dimensions)
      Text += "[" +
              spell(Polynomial::symbol(Dimension.Counter) - Dimension.Start) +
              "]";
    return Text;
  }

  void printLeaf(const Node &Leaf) {
    Statement Code = Loops.Statements[Leaf.Statement];
    if (Leaf.Is == Node::Kind::Statement) {
      for (auto [Number, Buffer] : Leaf.Redirected)
        Code.respell(Code.Accesses[Number], slotOf(Buffer));
      return lines(Code.Text, Code.Indent);
    }
    auto [Number, Buffer] = *Leaf.Redirected.begin();
    std::string Element = Code.Accesses[Number].Text;
    std::string Type = Loops.Buffers[Buffer].Dimensions.empty()
                           ? Loops.Buffers[Buffer].Type + " "
                           : "";
    line(Leaf.Is == Node::Kind::Load
             ? Type + slotOf(Buffer) + " = " + Element + ";"
             : Element + " = " + slotOf(Buffer) + ";");
  }

  /// The counter is declared anew, so its scope must be the node's own.
  void printSingle(const Node &Loop, const std::set<size_t> &Visible,
                   bool IsAlone) {
    const Symbol &Counter = Loops.Symbols[Loop.Counter];
    std::string Value = spell(Loop.Lower[0]);
    bool IsNeeded = Value != Counter.Text && Counter.IsNamed;
    bool HasBraces =
        !IsAlone && (IsNeeded || declaresLocals(Loop.Body, Visible));
    if (HasBraces)
      open("");
    if (IsNeeded)
      line((declaresCounter(Loop) ? "const " + Counter.Type + " " : "") +
           Counter.Text + " = " + Value + ";");
    printAll(Loop.Body, Visible);
    if (HasBraces)
      close();
  }

  bool declaresLocals(const Nodes &Trees,
                      const std::set<size_t> &Visible) const {
    return declares(Trees) || any_of(Trees, [&](const Node &Tree) {
             return Tree.isLeaf() && needsBraces({Tree}, Visible);
           });
  }

  void printLoop(const Node &Loop, const std::set<size_t> &Visible,
                 bool IsOutermost) {
    std::string Header = headerOf(Loop);
    if (IsOutermost && !Loops.Directive.empty())
      line(directive());
    bool HasBraces = needsBraces(Loop.Body, Visible);
    line(HasBraces ? Header + " {" : Header);
    ++Depth;
    printAll(Loop.Body, Visible);
    --Depth;
    if (HasBraces)
      line("}");
  }

  /// The nest's OpenMP directive, for its outermost loop alone.
  std::string directive() const {
    auto [Before, After] = StringRef(Loops.Directive).split("collapse");
    return (Before.rtrim() + After.split(')').second).str();
  }

  void printScope(const Node &Scope, const std::set<size_t> &Visible,
                  bool IsAlone) {
    if (!IsAlone)
      open("");
    for (size_t Index : Scope.Buffers) {
      const Buffer &Local = Loops.Buffers[Index];
      std::string Sizes;
      for (const Buffer::Dimension &Dimension : Local.Dimensions)
        Sizes += "[" + itostr(Dimension.Size) + "]";
      // A single value is declared where it is loaded.
      if (Local.Dimensions.empty() &&
          Loops.Arrays[Local.Array].PrivateTo.empty())
        continue;
      line(Local.Type + " " + Local.Name + Sizes +
           Loops.Arrays[Local.Array].Extents +
           (Local.Total.empty() ? ";" : " = {0};"));
    }
    printAll(Scope.Body, Visible);
    for (size_t Index : Scope.Buffers)
      if (const Buffer &Local = Loops.Buffers[Index]; !Local.Total.empty()) {
        std::string Lane = Loops.freshName("lane");
        line("for (int " + Lane + " = 0; " + Lane + " < " +
             Twine(Local.Dimensions[0].Size) + "; ++" + Lane + ")");
        line(Loops.IndentStep + Local.Total + " += " + Local.Name + "[" + Lane +
             "];");
      }
    if (!IsAlone)
      close();
  }

  void printAll(const Nodes &Trees, std::set<size_t> Visible,
                bool IsOutermost = false) {
    BoundNames.emplace_back();
    for (const Node &Tree : Trees) {
      if (!Tree.Comments.empty() && Printed.insert(Tree.Comments).second)
        lines(StringRef(Tree.Comments).rtrim(), "");
      if (Tree.isLeaf()) {
        define(needsOf(Tree), Visible);
        printLeaf(Tree);
      } else if (Tree.Role == Node::Level::Single) {
        printSingle(Tree, Visible, Trees.size() == 1);
      } else if (Tree.isLoop()) {
        printLoop(Tree, Visible, IsOutermost);
      } else if (Tree.Is == Node::Kind::Scope) {
        printScope(Tree, Visible, Trees.size() == 1 && !IsOutermost);
      } else {
        open("if (" +
             join(map_range(Tree.Conditions,
                            [&](const Polynomial &Test) {
                              return spellTest(Loops, Test);
                            }),
                  " && ") +
             ")");
        printAll(Tree.Body, Visible);
        if (!Tree.Else.empty())
          otherwise();
        printAll(Tree.Else, Visible);
        close();
      }
    }
    BoundNames.pop_back();
  }

  const Nest &Loops;
  std::vector<std::string> Lines;
  unsigned Depth = 0;
  /// The comments that stand already, with an earlier copy of their statement.
  std::set<std::string> Printed;
  /// For each open block, how often it has declared each name for a bound.
  std::vector<std::map<std::string, size_t>> BoundNames;
};

} // namespace

std::string spell(const Nest &Loops, const Polynomial &Value, StringRef Widen) {
  std::vector<std::pair<Polynomial::Monomial, int64_t>> Terms(
      Value.terms().begin(), Value.terms().end());
  // Added terms first, of those counters first, and a number last.
  std::ranges::sort(Terms, {}, [&](const auto &Term) {
    return std::tuple(Term.second < 0, Term.first.empty(),
                      Term.first.empty() ||
                          !Loops.Symbols[Term.first[0]].IsCounter,
                      Term.first);
  });
  std::string Text;
  for (const auto &[Factors, Coefficient] : Terms) {
    std::vector<std::string> Parts;
    if (std::abs(Coefficient) != 1 || Factors.empty())
      Parts.push_back(itostr(std::abs(Coefficient)));
    for (SymbolId Factor : Factors)
      Parts.push_back(Loops.Symbols[Factor].Text);
    if (Coefficient < 0 || !Text.empty())
      Text += Text.empty() ? "-" : Coefficient < 0 ? " - " : " + ";
    bool Widens = Parts.size() > 1 ||
                  (!Factors.empty() && Terms.size() + (Coefficient < 0) > 1 &&
                   Loops.Symbols[Factors[0]].Greatest == UINT32_MAX);
    Text += (Widens ? Widen.str() : "") + join(Parts, " * ");
  }
  return Text.empty() ? "0" : Text;
}

std::vector<std::string> Guard::conjunction(StringRef Before,
                                            StringRef After) const {
  std::vector<std::string> Lines;
  Lines.reserve(Conditions.size());
  for (StringRef Condition : Conditions)
    Lines.push_back(
        (Lines.empty() ? Before.str() : "    ") +
        (Conditions.size() > 1 && Condition.contains("||")
             ? "(" + Condition.str() + ")"
             : Condition.str()) +
        (Lines.size() + 1 == Conditions.size() ? After : " &&").str());
  if (Lines.empty())
    Lines.push_back((Before + "1" + After).str());
  return Lines;
}

std::string print(const Nest &Changed, const Guard &Test, StringRef Description,
                  StringRef Source) {
  Nest Printed = Changed;
  // A buffer takes the place of such a declaration.
  eraseLeaves(Printed.Tree, [&](const Node &Leaf) {
    return Changed.Statements[Leaf.Statement].OnlyDeclares &&
           !Leaf.Redirected.empty();
  });
  return Printer(Printed).print(Test, Description, Source);
}

} // namespace loopreport::rewrite
