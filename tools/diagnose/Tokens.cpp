//===- Tokens.cpp - The words and signs of source lines -------------------===//

#include "tools/diagnose/Tokens.h"

using namespace llvm;

namespace loopreport::diagnose {
namespace {

size_t numberLength(StringRef Rest) {
  size_t Length = 1;
  while (Length < Rest.size() &&
         (isAlnum(Rest[Length]) || StringRef("._'").contains(Rest[Length]) ||
          (StringRef("+-").contains(Rest[Length]) &&
           StringRef("eEdD").contains(Rest[Length - 1]))))
    ++Length;
  return Length;
}

size_t tokenLength(StringRef Rest) {
  char First = Rest.front();
  if (isDigit(First) || (First == '.' && Rest.size() > 1 && isDigit(Rest[1])))
    return numberLength(Rest);
  auto InName = [](char C) { return isAlnum(C) || C == '_' || !isASCII(C); };
  if (InName(First))
    return Rest.take_while(InName).size();
  if (First == '"' || First == '\'') {
    size_t Length = 1;
    while (Length < Rest.size() && Rest[Length] != First)
      Length += Rest[Length] == '\\' ? 2 : 1;
    return std::min(Length + 1, Rest.size());
  }
  char Second = Rest.size() > 1 ? Rest[1] : ' ';
  if (Rest.starts_with("<<=") || Rest.starts_with(">>="))
    return 3;
  bool Pair = (Second == '=' && StringRef("+-*/%&|^=!<>").contains(First)) ||
              (Second == First && StringRef(":+-&|<>").contains(First)) ||
              Rest.starts_with("->");
  return Pair ? 2 : 1;
}

/// Many times faster than StringRef::ltrim().
StringRef skipSpace(StringRef Text) {
  while (!Text.empty() && isSpace(Text.front()))
    Text = Text.drop_front();
  return Text;
}

/// \p Span from the last token of its first C statement; empty if that is cut
/// off.
Span endOfStatement(Span Span) {
  // Headers only lead to the statement that they govern.
  while (Span.size() > 2 && Span[0].isAny({"for", "while", "if", "switch"}) &&
         Span[1].opens())
    Span = Span.drop_front(std::min(partner(Span, 1) + 1, Span.size()));
  int Depth = 0;
  for (size_t At = 0; At < Span.size(); ++At) {
    Depth += (Span[At].is("{") || Span[At].opens()) -
             (Span[At].is("}") || Span[At].closes());
    if (Depth == 0 && Span[At].isAny({";", "}"}) &&
        !(At + 1 < Span.size() && Span[At + 1].is("else")))
      return Span.drop_front(At);
  }
  return {};
}

} // namespace

std::vector<Token> tokenize(ArrayRef<StringRef> Lines, uint32_t FirstLine,
                            bool Fortran) {
  constexpr size_t UsualPerLine = 16;
  std::vector<Token> Tokens;
  Tokens.reserve(UsualPerLine * Lines.size());
  bool InComment = false;
  bool InDirective = false;
  for (auto [Index, Whole] : enumerate(Lines)) {
    uint32_t Line = FirstLine + Index;
    StringRef Rest = skipSpace(Whole);
    InDirective = InDirective || (!InComment && Rest.starts_with("#"));
    if (std::exchange(InDirective, InDirective && Rest.rtrim().ends_with("\\")))
      continue;
    for (; !Rest.empty(); Rest = skipSpace(Rest)) {
      if (InComment || (!Fortran && Rest.consume_front("/*"))) {
        InComment = !Rest.contains("*/");
        Rest = Rest.split("*/").second;
        continue;
      }
      if (Rest.starts_with(Fortran ? "!" : "//"))
        break;
      auto Column = static_cast<uint32_t>(Whole.size() - Rest.size() + 1);
      Tokens.push_back({Rest.take_front(tokenLength(Rest)), Line, Column});
      Rest = Rest.drop_front(Tokens.back().Text.size());
    }
    if (!Fortran || Tokens.empty())
      continue;
    if (Tokens.back().is("&"))
      Tokens.pop_back();
    else
      Tokens.push_back({";", Line, static_cast<uint32_t>(Whole.size() + 1)});
  }
  return Tokens;
}

size_t partner(Span Span, size_t Index) {
  bool IsBrace = Span[Index].Text == "{";
  bool Forward = IsBrace || Span[Index].opens();
  int Depth = 0;
  for (size_t At = Index; At < Span.size(); Forward ? ++At : --At) {
    Depth += IsBrace ? (Span[At].Text == "{") - (Span[At].Text == "}")
                     : Span[At].opens() - Span[At].closes();
    if (Depth == 0)
      return At;
  }
  return Span.size();
}

Span enclosed(Span Span, size_t Open) {
  return Span.slice(Open + 1, partner(Span, Open) - Open - 1);
}

size_t findOutside(Span Span, std::initializer_list<StringRef> Words) {
  for (size_t At = 0; At < Span.size(); ++At) {
    if (Span[At].isAny(Words))
      return At;
    if (Span[At].opens() || Span[At].is("{"))
      At = partner(Span, At);
  }
  return Span.size();
}

Span takeUntil(Span &Rest, std::initializer_list<StringRef> Separators) {
  Span Taken = Rest.take_front(findOutside(Rest, Separators));
  Rest = Rest.drop_front(std::min(Taken.size() + 1, Rest.size()));
  return Taken;
}

bool containsAny(Span Span, std::initializer_list<StringRef> Words) {
  return any_of(Span, [&](const Token &Word) { return Word.isAny(Words); });
}

bool spelledAlike(Span Left, Span Right) {
  return std::ranges::equal(Left, Right, {}, &Token::Text, &Token::Text);
}

uint32_t lastLineOfLoop(Span In, bool Fortran) {
  if (In.empty() || !(Fortran ? In[0].is("do") : In[0].isAny({"for", "while"})))
    return 0;
  if (!Fortran) {
    Span End = endOfStatement(In);
    return End.empty() ? 0 : End.front().Line;
  }
  int Depth = 1;
  for (size_t At = 1; At < In.size(); ++At) {
    if (In[At].is("enddo") || (In[At].is("do") && In[At - 1].is("end")))
      --Depth;
    else if (In[At].is("do"))
      ++Depth;
    if (Depth == 0)
      return In[At].Line;
  }
  return 0;
}

std::string spell(Span Span) {
  std::string Text;
  const Token *Before = nullptr;
  for (const Token &Token : Span) {
    if (Before && Before->Text.end() != Token.Text.begin())
      Text += ' ';
    Text += Token.Text;
    Before = &Token;
  }
  return Text;
}

} // namespace loopreport::diagnose
