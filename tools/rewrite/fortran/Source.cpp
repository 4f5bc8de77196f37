//===- Source.cpp - The statements of a free-form file --------------------===//

#include "tools/rewrite/fortran/Source.h"

#include "tools/diagnose/dependence/Syntax.h"
#include "tools/rewrite/Nest.h"
#include "tools/support/Strings.h"

using namespace llvm;

namespace loopreport::rewrite::fortran {
namespace {

using Kind = SourceStatement::Kind;

/// The lines without comments, and with backquotes for strings. A directive
/// starts with `$`, and a conditional line with `@`. Columns stay.
std::vector<std::string> codeOf(ArrayRef<StringRef> Lines) {
  std::vector<std::string> Result;
  char Quote = 0;
  bool IsContinued = false;
  for (StringRef Line : Lines) {
    std::string &Code = Result.emplace_back(Line.rtrim());
    StringRef Start = Line.ltrim();
    bool IsMarked = Start.starts_with("#") ||
                    (Start.starts_with("!") &&
                     Start.drop_front().drop_while(isAlpha).starts_with("$"));
    if (Start.starts_with("#"))
      Code = "@";
    else if (IsMarked)
      Code[Line.size() - Start.size()] =
          Start.take_until(isSpace).rtrim('&') == "!$" ? '@' : '$';
    else if (Start.starts_with("!"))
      Code.clear();
    for (size_t At = 0; At < Code.size(); ++At) {
      char Next = Code[At];
      if (!Quote && Next == '!') {
        Code.resize(StringRef(Code).take_front(At).rtrim().size());
      } else if (Quote ? Next != '&' || At + 1 < Code.size()
                       : Next == '"' || Next == '\'') {
        Quote = !Quote ? Next : Next == Quote ? '\0' : Quote;
        Code[At] = '`';
      }
    }
    if (IsMarked && IsContinued && !Code.ends_with('&'))
      Code += " &";
    if (!IsMarked && !Code.empty())
      IsContinued = Code.ends_with('&');
    if (!Code.empty() && !Code.ends_with('&'))
      Quote = 0;
  }
  return Result;
}

/// Whether it is `end WORD` or `endWORD`, for one of \p Words.
bool ends(const SourceStatement &Code, StringRef Words) {
  StringRef Word = Code.Tokens[0].Text;
  if (!Code.hasKeyword({Word}) || !Word.consume_front("end"))
    return false;
  if (Word.empty() && Code.Tokens.size() > 1)
    Word = Code.Tokens[1].Text;
  return !Word.empty() && isOneOf(Word, Words);
}

bool endsProcedure(const SourceStatement &Code) {
  return (Code.Tokens.size() == 1 && Code.Tokens[0].is("end")) ||
         ends(Code, "subroutine function program procedure module submodule");
}

Kind kindOf(const SourceStatement &Code) {
  Span Words = Code.Tokens;
  if (Words[0].isAny({"$", "@"}))
    return Words[0].is("$") ? Kind::Directive : Kind::Conditional;
  if (Words[0].is("do") &&
      (Words.size() == 1 || !Words[1].isAny({"=", "(", "%", "["})))
    return Kind::Do;
  if (Code.hasKeyword({"if"}) && Words.back().is("then") &&
      Words.end()[-2].closes())
    return Kind::If;
  if (Code.hasKeyword({"else", "elseif"}) &&
      (Words.size() == 1 || !Words[1].is("where")))
    return Kind::Else;
  return ends(Code, "do")   ? Kind::EndDo
         : ends(Code, "if") ? Kind::EndIf
                            : Kind::Other;
}

/// Sets each SourceStatement::End.
void matchConstructs(MutableArrayRef<SourceStatement> Procedure) {
  std::vector<SourceStatement *> Open;
  auto Close = [&](const SourceStatement &Last) {
    Open.back()->End = &Last;
    Open.pop_back();
  };
  bool IsMatched = true;
  for (SourceStatement &Code : Procedure) {
    size_t Depth = Open.size();
    while (Code.hasLabel() && !Open.empty() && Open.back()->Tokens.size() > 1 &&
           Open.back()->Tokens[1].Text.ltrim('0') ==
               Code.Whole[0].Text.ltrim('0'))
      Close(Code);
    if (Code.Is == Kind::Do || Code.Is == Kind::If) {
      Open.push_back(&Code);
    } else if ((Code.Is == Kind::EndDo || Code.Is == Kind::EndIf) &&
               Open.size() == Depth) {
      IsMatched &=
          Depth && (Open.back()->Is == Kind::Do) == (Code.Is == Kind::EndDo);
      if (Depth)
        Close(Code);
    }
  }
  if (!IsMatched || !Open.empty())
    throw Refusal("the `do` and `if` statements of its procedure do not pair "
                  "with their ends");
}

} // namespace

bool SourceStatement::hasKeyword(std::initializer_list<StringRef> Words) const {
  return Tokens[0].isAny(Words) && findOutside(Tokens, {"="}) == Tokens.size();
}

bool SourceStatement::isTypeDeclaration() const {
  return Tokens[0].isAny({"integer", "real", "double", "doubleprecision",
                          "complex", "logical", "character"}) &&
         findOutside(Tokens, {"::"}) <= findOutside(Tokens, {"="});
}

Source::Source(std::string Contents) : Text(std::move(Contents)) {
  for (StringRef Line : split(Text, '\n'))
    Lines.push_back(Line.rtrim('\r'));
  std::vector<std::string> Code = codeOf(Lines);
  Normalized = dependence::normalizeFortran(
      std::vector<StringRef>(Code.begin(), Code.end()), /*FixedForm=*/false);
  Tokens = diagnose::tokenize(
      std::vector<StringRef>(Normalized.begin(), Normalized.end()), 1, true);
  // A file may be cut off in the middle of a statement.
  while (!Tokens.empty() && !Tokens.back().is(";"))
    Tokens.pop_back();
  for (Span Whole : dependence::splitFortranStatements(Tokens)) {
    Span Rest = Whole.drop_front(Whole.size() > 1 && Whole[0].isNumber());
    if (Rest.size() > 2 && Rest[1].is(":"))
      Rest = Rest.drop_front(2);
    Statements.push_back({Rest, Whole});
    Statements.back().Is = kindOf(Statements.back());
  }
}

SourceStatements Source::procedureAt(unsigned Line) {
  size_t First = 0;
  size_t Last = Statements.size();
  int Interfaces = 0;
  bool HasContains = false;
  for (auto [Index, Code] : enumerate(Statements)) {
    Interfaces +=
        Code.hasKeyword({"interface", "abstract"}) - ends(Code, "interface");
    // The `contains` of a type comes before bindings.
    bool Contains = Code.hasKeyword({"contains"}) &&
                    Index + 1 < Statements.size() &&
                    !Statements[Index + 1].hasKeyword(
                        {"procedure", "generic", "final", "private"});
    if (Interfaces > 0 || !(Contains || endsProcedure(Code)))
      continue;
    if (Code.lastLine() < Line) {
      First = Index + 1;
    } else if (Contains) {
      HasContains = true;
    } else if (!HasContains || endsProcedure(Statements[Index - 1])) {
      Last = Index + 1;
      break;
    }
  }
  auto Procedure = MutableArrayRef(Statements).slice(First, Last - First);
  refuseHiddenCode(Procedure);
  matchConstructs(Procedure);
  return Procedure;
}

void Source::refuseHiddenCode(SourceStatements Procedure) const {
  auto Refuse = [](StringRef What, unsigned Line) {
    throw Refusal("its procedure has " + What.str() + " at line " +
                  utostr(Line));
  };
  // Lines of the preprocessor may come before its first statement.
  Procedure = Procedure.drop_while(
      [](const SourceStatement &Code) { return Code.Is == Kind::Conditional; });
  for (const SourceStatement &Code : Procedure) {
    if (Span Words = Code.Tokens;
        Words.back().is("`") && containsAny(Words.take_front(3), {"include"}))
      Refuse("an `include`", Code.firstLine());
    for (auto [Word, Next] : zip(Code.Whole, Code.Whole.drop_front()))
      if (StringRef Both = textOf({&Word, 2});
          isIdentifierCharacter(Word.Text.back()) &&
          isIdentifierCharacter(Next.Text[0]) && Both.contains('\n') &&
          Both[Word.Text.size()] == '&' &&
          Both.drop_back(Next.Text.size()).ends_with("&"))
        Refuse("a word that is split over two lines", Word.Line);
  }
  if (Procedure.empty())
    return;
  for (unsigned Number = Procedure.front().firstLine();
       Number <= Procedure.back().lastLine(); ++Number) {
    StringRef Line = line(Number).trim();
    if (Line.ends_with("\\") || Line.contains("/*") ||
        (Line.consume_front("#") &&
         startsAsOneOf(Line.ltrim(), "include define undef")))
      Refuse("text for the preprocessor", Number);
  }
}

size_t Source::offsetOf(const Token &Word) const {
  return line(Word.Line).data() - Text.data() + Word.Column - 1;
}

StringRef Source::textOf(Span Words) const {
  return StringRef(Text).slice(offsetOf(Words.front()),
                               offsetOf(Words.back()) +
                                   Words.back().Text.size());
}

StringRef Source::textOf(const SourceStatement &First,
                         const SourceStatement &Last) const {
  return StringRef(Text)
      .slice(offsetOf(First.Whole[0]), offsetOf(*Last.Whole.end()))
      .rtrim();
}

std::string Source::quote(Span Words) const {
  constexpr size_t Longest = 60;
  StringRef Whole =
      Words[0].isAny({"$", "@"}) ? line(Words[0].Line).ltrim() : textOf(Words);
  return "`" + elideEnd(printable(Whole.split('\n').first.rtrim()), Longest) +
         "` at line " + utostr(Words[0].Line);
}

} // namespace loopreport::rewrite::fortran
