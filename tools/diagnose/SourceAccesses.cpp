//===- SourceAccesses.cpp - The accesses that source lines write ----------===//

#include "tools/diagnose/SourceAccesses.h"

#include "tools/diagnose/dependence/Effects.h"
#include "tools/diagnose/dependence/Syntax.h"

using namespace llvm;
using loopreport::dependence::splitAtCommas;

namespace loopreport::diagnose {
namespace {

/// How many variables are followed back to their values.
constexpr unsigned MostDefinitions = 5;

bool liesIn(const Token *Word, Span Tokens) {
  return Tokens.begin() <= Word && Word < Tokens.end();
}

bool isStatementWord(const Token &Word) {
  return Word.isAny({"if", "for", "while", "switch", "return", "sizeof",
                     "elseif", "where", "forall", "case", "concurrent",
                     "assert", "constexpr", "alignof", "decltype"});
}

bool isAtomicMethod(const Token &Word) {
  return Word.Text.starts_with("fetch_") ||
         Word.Text.starts_with("compare_exchange") ||
         Word.isAny({"load", "store", "exchange", "test_and_set"});
}

bool isIntrinsic(StringRef Name) {
  return Name.starts_with("_mm") || Name.starts_with("__") ||
         Name.starts_with("atomic_") || Name.starts_with("vld") ||
         Name.starts_with("vst") || Name == "memcpy";
}

bool intrinsicLoads(StringRef Name) {
  return Name.starts_with("vld") || Name.contains("load") ||
         Name.contains("lddqu") || Name.contains("gather") ||
         Name.contains("fetch") || Name.contains("exchange") ||
         Name.contains("_broadcast_s");
}

bool intrinsicStores(StringRef Name) {
  return Name.starts_with("vst") || Name.contains("store") ||
         Name.contains("scatter") || Name.contains("fetch_") ||
         Name.ends_with("_fetch") || Name.contains("exchange") ||
         (Name.contains("_stream_") && !Name.contains("load"));
}

/// `(const float *)(a + i)` gives `a + i`, and `&a[i]` gives `a[i]`.
Span withoutCasts(Span Pointer) {
  while (Pointer.size() > 1) {
    size_t Open = Pointer[0].Text.ends_with("_cast")
                      ? dependence::skipTemplateArguments(Pointer, 1)
                      : 0;
    if (Pointer[0].is("&") || Open)
      Pointer = Pointer.drop_front(std::max<size_t>(Open, 1));
    else if (!Pointer[0].is("(") || partner(Pointer, 0) == Pointer.size())
      break;
    else if (partner(Pointer, 0) + 1 == Pointer.size())
      Pointer = enclosed(Pointer, 0);
    else if (Pointer[partner(Pointer, 0) - 1].is("*"))
      Pointer = Pointer.drop_front(partner(Pointer, 0) + 1);
    else if (Pointer[partner(Pointer, 0) + 1].isAny({"+", "-"}))
      return withoutCasts(enclosed(Pointer, 0));
    else
      break;
  }
  return Pointer;
}

/// The indexes of the brackets of \p Access that are in no other.
SmallVector<size_t> bracketsOf(Span Access) {
  SmallVector<size_t> Opens;
  for (size_t At = 0; At < Access.size(); ++At)
    if (Access[At].opens()) {
      Opens.push_back(At);
      At = partner(Access, At);
    }
  return Opens;
}

/// The subscript of \p Access that steps from one element to the next.
Span fastestSubscript(Span Access, bool Fortran) {
  SmallVector<size_t> Opens = bracketsOf(Access);
  if (Opens.empty())
    return {};
  Span Inside = enclosed(Access, Opens.back());
  return Fortran ? takeUntil(Inside, {","}) : Inside;
}

/// Leaves out spaces, the members of an element, and constants that are added
/// to the fastest subscript.
std::string streamOf(Span Access, bool Fortran) {
  SmallVector<size_t> Opens = bracketsOf(Access);
  if (!Opens.empty())
    Access = Access.take_front(partner(Access, Opens.back()) + 1);
  Span Fastest = fastestSubscript(Access, Fortran);
  Span Offset;
  if (Fastest.size() > 2 && Fastest.back().isNumber() &&
      Fastest.drop_back().back().isAny({"+", "-"}))
    Offset = Fastest.take_back(2);
  else if (Fastest.size() > 2 && Fastest[0].isNumber() && Fastest[1].is("+"))
    Offset = Fastest.take_front(2);
  std::string Spelling;
  for (const Token &Word : Access)
    if (!liesIn(&Word, Offset))
      Spelling += Fortran ? Word.Text.lower() : Word.Text.str();
  return Spelling;
}

} // namespace

SourceAccesses::SourceAccesses(const Excerpt &Text, bool IsLoop)
    : Text(Text), Fortran(Text.isFortran()),
      IsLoop(IsLoop && !Text.statements().empty() &&
             Text.statements().front().Whole[0].isAny({"for", "while", "do"})) {
  for (auto [Index, Statement] : enumerate(Text.statements()))
    addChanges(Statement, this->IsLoop && Index == 0);
  for (const Excerpt::Statement &Statement : Text.statements())
    addAccesses(Statement);
}

bool SourceAccesses::sameName(StringRef Left, StringRef Right) const {
  return Fortran ? Left.equals_insensitive(Right) : Left == Right;
}

/// Whether \p Word is a name, and not that of a member.
bool SourceAccesses::isVariableAt(const Token &Word) const {
  return Word.isName() &&
         (&Word == Text.tokens().begin() || !Text.joins((&Word)[-1]));
}

void SourceAccesses::addChanges(const Excerpt::Statement &Statement,
                                bool IsHeader) {
  Span Tokens = Statement.Whole;
  bool IsFor = Tokens[0].is("for") && Tokens.size() > 2;
  if (Fortran && Tokens.size() > 3 && Tokens[0].is("do") && Tokens[2].is("=")) {
    Changes.push_back({Tokens[1].Text, "do", Tokens.drop_front(3), IsHeader});
    return;
  }
  if (IsFor)
    Tokens = enclosed(Tokens, 1);
  // The loop's first values are set before it runs.
  if (IsFor && IsHeader && containsAny(Tokens, {";"}))
    std::ignore = takeUntil(Tokens, {";"});
  for (size_t At = 0; At < Tokens.size(); ++At) {
    if (!isVariableAt(Tokens[At]))
      continue;
    Span Rest = Tokens.drop_front(At + 1);
    bool Whole = Rest.empty() || !(Rest[0].opens() || Text.joins(Rest[0]));
    bool Dereferenced = At == 1 && Tokens[0].is("*");
    Change Found{Tokens[At].Text, "", {}, IsHeader};
    if ((!Rest.empty() && Rest[0].isAny({"++", "--"})) ||
        (At && Whole && Tokens[At - 1].isAny({"++", "--"}))) {
      Found.Operator = "++";
    } else if (!Rest.empty() && !Dereferenced &&
               (isAssignment(Rest[0]) || (IsFor && Rest[0].is(":")))) {
      Found.Operator = Rest[0].Text;
      Rest = Rest.drop_front();
      Found.Value = takeUntil(Rest, {";", ",", ")"});
    } else if (At > 1 && Whole && Tokens[At - 1].is("&") &&
               Tokens[At - 2].isAny({"(", ","})) {
      Found.Operator = "&";
    } else {
      continue;
    }
    Changes.push_back(Found);
  }
}

SourceAccess &SourceAccesses::add(Span Tokens,
                                  const Excerpt::Statement &Statement) {
  SourceAccess &Added = Accesses.emplace_back();
  Added.Tokens = Added.Extent = Tokens;
  Added.Statement = &Statement;
  Added.Stream = streamOf(Tokens, Fortran);
  SmallVector<size_t> Opens = bracketsOf(Tokens);
  while (Opens.size() > 1 && Tokens[Opens.back() - 1].closes())
    Opens.pop_back();
  Span Array = Opens.empty() ? Tokens : Tokens.take_front(Opens.back());
  Added.Array = spell(Array.drop_while(std::not_fn(&Token::isName)));
  Added.Moves = ofAddress(Tokens, 0);
  const Token *Next = Tokens.end();
  if (Next < Statement.Whole.end() && isAssignment(*Next)) {
    Added.Writes = true;
    Added.Reads = !Next->is("=");
  } else {
    Added.Writes =
        (Next < Statement.Whole.end() && Next->isAny({"++", "--"})) ||
        (Tokens.begin() > Statement.Whole.begin() &&
         Tokens.begin()[-1].isAny({"++", "--"}));
  }
  return Added;
}

/// Adds the access that the intrinsic \p Call makes through \p Pointer.
void SourceAccesses::addPointer(Span Pointer, Span Call,
                                const Excerpt::Statement &Statement,
                                bool Writes) {
  Span Address = withoutCasts(Pointer);
  Span Base = Address.take_front(findOutside(Address, {"+", "-"}));
  if (Base.empty() || !Base[0].isName())
    return;
  SourceAccess &Added = add(Base, Statement);
  Added.Extent = Call.take_front(1);
  Added.Writes = Writes;
  Added.Reads = !Writes || intrinsicLoads(Call[0].Text);
  if (Call[0].Text.contains("gather") || Call[0].Text.contains("scatter"))
    Added.Moves = Motion::Indirect;
  else if (Pointer.end() > Base.end())
    Added.Moves =
        std::max(Added.Moves, ofValue(Span(Base.end(), Pointer.end()), 0));
  if (Added.Moves != Motion::None && Added.Moves < Motion::Unknown)
    Added.Moves = Motion::Even;
}

void SourceAccesses::addAccesses(const Excerpt::Statement &Statement) {
  Span Whole = Statement.Whole;
  for (size_t At = 0; At < Whole.size(); ++At) {
    const Token &Word = Whole[At];
    if (!isVariableAt(Word) || isStatementWord(Word) ||
        (At && Whole[At - 1].is("call")) ||
        any_of(Accesses, [&](const SourceAccess &Known) {
          return Known.Tokens.begin() == &Word;
        }))
      continue;
    Span Access = Text.accessAround(&Word - Text.tokens().begin());
    if (Access.empty() || Access.end() > Whole.end())
      continue;
    SmallVector<size_t> Opens = bracketsOf(Access);
    bool IsCall = !Opens.empty() && Access.back().is(")");
    const Token &Callee = IsCall ? Access[Opens.back() - 1] : Word;
    bool IsMethod = IsCall && Opens.back() > 1 &&
                    Access[Opens.back() - 2].isAny({".", "->"});

    if (IsCall && !Fortran && isIntrinsic(Callee.Text)) {
      std::vector<Span> Arguments =
          splitAtCommas(enclosed(Access, Opens.back()));
      Span Call = Access.drop_front(Opens.back() - 1);
      bool Copies = Callee.Text.ends_with("memcpy") && Arguments.size() > 1;
      bool Stores = Copies || intrinsicStores(Callee.Text);
      // A masked load, and a gather of AVX-512, take their pointer later.
      bool PointerFirst = !Callee.Text.contains("_mask_") &&
                          !Callee.Text.contains("_maskz_") &&
                          !Callee.Text.starts_with("_mm512_i");
      if (!Arguments.empty() &&
          (Stores || (PointerFirst && intrinsicLoads(Callee.Text))))
        addPointer(Arguments[0], Call, Statement, Stores);
      if (Copies)
        addPointer(Arguments[1], Call, Statement, /*Writes=*/false);
    } else if (IsMethod && isAtomicMethod(Callee)) {
      SourceAccess &Added = add(Access.take_front(Opens.back() - 2), Statement);
      Added.Extent = Access;
      Added.Writes = !Callee.is("load");
    } else if (IsCall) {
      if (dependence::isPureFunction(
              Fortran ? Callee.Text.lower() : Callee.Text.str(), Fortran) ||
          (IsMethod && dependence::isSizeQuery(Callee.Text)))
        continue;
      // The accesses in a macro's arguments are named in its place.
      if (!Fortran && Callee.Text == Callee.Text.upper() &&
          containsAny(Access.drop_front(Opens.back()), {"[", "->"}))
        continue;
      add(Access, Statement).IsCall = !Fortran;
    } else if (!Fortran && At && Whole[At - 1].is("*") && Opens.empty() &&
               (At == 1 ||
                !(Whole[At - 2].isName() || Whole[At - 2].closes() ||
                  Whole[At - 2].isNumber()) ||
                Whole[At - 2].is("return"))) {
      bool Steps =
          Access.end() < Whole.end() && Access.end()->isAny({"++", "--"});
      add(Span(&Word - 1, Access.end() + Steps), Statement);
    } else if (Whole[0].is("for") && At && Whole[At - 1].is(":")) {
      // The elements of a range-based `for` are loaded at its colon.
      SourceAccess &Added = add(Access, Statement);
      Added.Extent = Span(&Word - 1, Access.end());
      Added.Moves = Motion::Unknown;
    } else if (!Opens.empty() || containsAny(Access, {".", "->", "%"})) {
      add(Access, Statement);
    }
  }
}

Motion SourceAccesses::ofVariable(StringRef Name, unsigned Depth) const {
  if (!IsLoop || Depth > MostDefinitions)
    return Motion::Unknown;
  const Change *Only = nullptr;
  for (const Change &Candidate : Changes)
    if (sameName(Candidate.Name, Name) && std::exchange(Only, &Candidate))
      return Motion::Unknown;
  if (!Only)
    return Motion::None;
  if (Only->Operator == "=")
    return ofValue(Only->Value, Depth + 1);
  // A step in the body may be taken in some iterations only.
  if (!Only->InHeader)
    return Motion::Unknown;
  if (Only->Operator == "do")
    return splitAtCommas(Only->Value).size() == 2 ? Motion::Unit : Motion::Even;
  if (Only->Operator == "++")
    return Motion::Unit;
  return Only->Operator == "+=" || Only->Operator == "-=" ? Motion::Even
                                                          : Motion::Unknown;
}

Motion SourceAccesses::ofValue(Span Expression, unsigned Depth) const {
  Motion Sum = Motion::None;
  bool Linear = true;
  int Nesting = 0;
  for (size_t At = 0; At < Expression.size(); ++At) {
    const Token &Word = Expression[At];
    Nesting += Word.opens() - Word.closes();
    Linear &= !Word.isAny({"%", "/", ">>", "^", "|", "?"}) &&
              !(At && Word.is("&") && !Expression[At - 1].is(")"));
    if (Word.is(":") && Fortran)
      return Motion::Unknown;
    if (!isVariableAt(Word))
      continue;
    Span Access = Text.accessAround(&Word - Text.tokens().begin());
    Motion Term = Motion::Unknown;
    if (Access.size() == 1) {
      Term = ofVariable(Word.Text, Depth);
      bool Multiplied =
          Nesting || (At && Expression[At - 1].is("*")) ||
          (At + 1 < Expression.size() && Expression[At + 1].isAny({"*", "<<"}));
      if (Multiplied && (Term == Motion::Unit || Term == Motion::Even))
        Term = Motion::Scaled;
    } else if (!Access.empty()) {
      Term = ofAddress(Access, Depth);
      bool IsLoaded = !Access.back().is(")") &&
                      !(At && Expression[At - 1].is("&")) &&
                      Term != Motion::Rows;
      if (Term != Motion::None)
        Term = IsLoaded && Term != Motion::Unknown ? Motion::Indirect
                                                   : Motion::Unknown;
      else if (any_of(Text.statements(), [&](const auto &Statement) {
                 return spelledAlike(Statement.Target, Access);
               }))
        Term = Motion::Unknown;
      At += Access.size() - 1;
    }
    Sum = std::max(Sum, Term);
  }
  return Linear || Sum == Motion::None || Sum == Motion::Indirect
             ? Sum
             : Motion::Unknown;
}

Motion SourceAccesses::ofAddress(Span Access, unsigned Depth) const {
  Access = Access.drop_while(std::not_fn(&Token::isName));
  Motion Sum = ofVariable(Access[0].Text, Depth);
  // A pointer that the loop sets may be a row of an array, and not loaded.
  if (Sum != Motion::None)
    Sum = Sum == Motion::Unit ? Motion::Even : Motion::Unknown;
  Span Fastest = fastestSubscript(Access, Fortran);
  for (size_t Open : bracketsOf(Access))
    for (Span Subscript : splitAtCommas(enclosed(Access, Open))) {
      Motion Term = ofValue(Subscript, Depth);
      if (Term == Motion::None || Term >= Motion::Unknown)
        Sum = std::max(Sum, Term);
      else if (!Fortran && Access[Open].is("("))
        Sum = std::max(Sum, Motion::Even);
      else if (Subscript.begin() != Fastest.begin())
        Sum = std::max(Sum, Motion::Rows);
      else
        Sum = std::max(Sum, Access.back().closes() ? Term : Motion::Even);
    }
  return Sum;
}

const SourceAccess *SourceAccesses::at(uint32_t Line, uint32_t Column) const {
  const Token *Word = Text.tokenAt(Line, Column);
  const SourceAccess *Innermost = nullptr;
  for (const SourceAccess &Access : Accesses) {
    if (!liesIn(Word, Access.Extent) && !liesIn(Word, Access.Tokens))
      continue;
    // The arithmetic in a subscript or an argument is not the access.
    bool InBrackets = any_of(bracketsOf(Access.Tokens), [&](size_t Open) {
      return liesIn(Word, enclosed(Access.Tokens, Open));
    });
    Innermost = InBrackets ? nullptr : &Access;
  }
  return Innermost;
}

void SourceAccesses::addFeeding(
    Span Expression, std::vector<const Change *> &Followed,
    std::vector<const SourceAccess *> &Found) const {
  for (const SourceAccess &Access : Accesses)
    if (liesIn(Access.Tokens.begin(), Expression) &&
        !is_contained(Found, &Access))
      Found.push_back(&Access);
  for (const Token &Word : Expression)
    for (const Change &Earlier : Changes)
      if (sameName(Earlier.Name, Word.Text) && isVariableAt(Word) &&
          !Earlier.Value.empty() && Earlier.Value.end() <= &Word &&
          Earlier.Operator != "do" && !is_contained(Followed, &Earlier)) {
        Followed.push_back(&Earlier);
        addFeeding(Earlier.Value, Followed, Found);
      }
}

std::vector<const SourceAccess *>
SourceAccesses::feeding(Span Expression) const {
  std::vector<const Change *> Followed;
  std::vector<const SourceAccess *> Found;
  addFeeding(Expression, Followed, Found);
  return Found;
}

std::vector<const SourceAccess *>
SourceAccesses::feeding(uint32_t Line, uint32_t Column) const {
  // Fortran's columns only show where a statement ends.
  const Token *Word = Fortran ? nullptr : Text.tokenAt(Line, Column);
  const Token *First = nullptr;
  const Token *End = nullptr;
  for (const Excerpt::Statement &Statement : Text.statements()) {
    Span Whole = Statement.Whole;
    if (liesIn(Word, Whole))
      return feeding(Whole);
    if (Whole.front().Line <= Line && Line <= Whole.back().Line) {
      First = First ? First : Whole.begin();
      End = Whole.end();
    }
  }
  return feeding(Span(First, End));
}

bool SourceAccesses::isLink(const SourceAccess &Access) const {
  return any_of(Changes, [&](const Change &Candidate) {
    return Candidate.Name == Access.Tokens[0].Text &&
           Candidate.Value.begin() == Access.Tokens.begin();
  });
}

} // namespace loopreport::diagnose
