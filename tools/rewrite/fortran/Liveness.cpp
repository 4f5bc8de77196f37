//===- Liveness.cpp - Which values of scalars are read --------------------===//

#include "tools/rewrite/fortran/Liveness.h"

#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace loopreport::rewrite::fortran {
namespace {

using Kind = SourceStatement::Kind;

/// Whether \p Words name the variable, other than as the counter of an implied
/// `do` or in a `private` clause.
bool reads(Span Words, StringRef Name, bool IsDirective) {
  for (size_t At = 0; At < Words.size(); ++At) {
    if (Words[At].is(Name) && !(At && Words[At - 1].is("%")))
      return true;
    if (!At || !Words[At].is("("))
      continue;
    Span Inside = enclosed(Words, At);
    size_t Sign = findOutside(Inside, {"="});
    if (IsDirective && Words[At - 1].is("private"))
      At += Inside.size();
    else if (!Words[At - 1].isName() && Sign > 2 && Sign < Inside.size() &&
             Inside[Sign - 1].is(Name))
      At += Sign;
  }
  return false;
}

/// Whether control may come to \p Code, or a name may change its meaning there,
/// in a way that the nesting of `do` and `if` does not show.
bool startsAnew(const SourceStatement &Code) {
  StringRef First = Code.Tokens[0].Text;
  // An `exit` may leave an `if` that has a name.
  bool IsNamed = Code.Tokens.size() > (First == "end" ? 2 : 1);
  return Code.hasLabel() || Code.Is == Kind::Directive ||
         (Code.Is == Kind::EndIf && IsNamed) ||
         (Code.Is == Kind::Other &&
          (Code.hasKeyword(
               {"case", "type", "class", "rank", "entry", "contains"}) ||
           (First.starts_with("end") && Code.hasKeyword({First}))));
}

} // namespace

const SourceStatement *findLaterUse(SourceStatements Procedure,
                                    const SourceStatement &Outermost,
                                    StringRef Name, bool TrustsAssignments) {
  const SourceStatement *EndOfLoop = nullptr;
  AssignmentTracker Flow;
  for (const auto *Code = Procedure.begin(); Code != Procedure.end(); ++Code) {
    bool IsConditional = containsAny(Code->Tokens, {"@"});
    if (IsConditional)
      EndOfLoop = nullptr;
    if (IsConditional || startsAnew(*Code) ||
        (Code->Is == Kind::Do && Code <= &Outermost && &Outermost < Code->End))
      Flow.forget();
    if (Code == &Outermost) {
      Code = Code->End;
      continue;
    }
    Span Words = Code->Tokens;
    if (Code->Is == Kind::Do)
      Words = Words.drop_front().drop_while(
          [](const Token &Word) { return Word.isNumber() || Word.is(","); });
    bool Sets = Words.size() > 2 && Words[0].is(Name) && Words[1].is("=");
    if (Sets)
      Words = Words.drop_front(2);
    else if (Code->isTypeDeclaration())
      for (size_t At; (At = findOutside(Words, {Name})) < Words.size() &&
                      !reads(Words.take_front(At), Name, false);)
        Words = Words.drop_front(At + 1);
    std::vector<Access> Uses;
    if (!(EndOfLoop && Code <= EndOfLoop) &&
        reads(Words, Name, Code->Is == Kind::Directive))
      Uses.emplace_back();
    if (Sets && Code->Is == Kind::Do)
      EndOfLoop = Code->End;
    else if (Sets && TrustsAssignments && !IsConditional)
      Uses.push_back({.Subscripts = {}, .Reads = false, .Writes = true});
    Flow.follow(*Code, Uses);
    if (Flow.mayReadOldValue(0))
      return Code;
  }
  return nullptr;
}

void AssignmentTracker::forget() {
  Assigned.clear();
  for (Construct &Around : Open)
    Around.AssignedBefore.clear();
}

void AssignmentTracker::follow(const SourceStatement &Code,
                               ArrayRef<Access> Uses) {
  auto EndBranch = [&](Construct &Last) {
    set_intersect(Assigned, Last.AssignedInBranches.value_or(Assigned));
    Last.AssignedInBranches = Assigned;
    if (!std::exchange(Last.HasElse, Code.isPlainElse()))
      Assigned = Last.AssignedBefore;
  };
  if (Code.Is == Kind::Else && !Open.empty())
    EndBranch(Open.back());
  else if (Code.End)
    Open.push_back({Code.End, Assigned});
  bool IsOneLineIf = Code.Tokens[0].is("if") && Code.Tokens[1].is("(");
  for (const Access &Use : Uses)
    if (Use.Reads && !Assigned.contains(Use.Array))
      Exposed.insert(Use.Array);
    else if (Use.Writes && !IsOneLineIf)
      Assigned.insert(Use.Array);
  for (; !Open.empty() && Open.back().End == &Code; Open.pop_back())
    EndBranch(Open.back());
}

} // namespace loopreport::rewrite::fortran
