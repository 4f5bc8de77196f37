//===- Macros.cpp - Expanding the macros of C and C++ ---------------------===//

#include "tools/diagnose/dependence/Macros.h"

using namespace llvm;

namespace loopreport::dependence {
namespace {

/// \p Words start with the macro's name.
Macro parseMacro(Span Words) {
  Macro Result;
  size_t First = 1;
  if (Words.size() > 2 && Words[1].is("(") &&
      Words[0].Text.end() == Words[1].Text.begin()) {
    Result.TakesArguments = true;
    for (First = 2; First < Words.size() && !Words[First].is(")"); ++First)
      if (!Words[First].is(","))
        Result.Parameters.push_back(Words[First].Text);
    First = std::min(First + 1, Words.size());
  }
  Result.Body = Words.drop_front(First).vec();
  return Result;
}

class MacroExpander {
public:
  explicit MacroExpander(ArrayRef<const Macros *> Tables) : Tables(Tables) {}

  void expand(Span Tokens, std::vector<Token> &Output) {
    for (size_t At = 0; At < Tokens.size(); ++At) {
      const Token &Use = Tokens[At];
      std::vector<const Macro *> Definitions = definitionsOf(Use);
      if (Definitions.empty() || is_contained(Active, Use.Text) ||
          staysAName(Definitions)) {
        Output.push_back(Use);
        continue;
      }
      std::vector<std::vector<Token>> Arguments;
      if (Definitions.front()->TakesArguments) {
        size_t Close = At + 1 < Tokens.size() && Tokens[At + 1].is("(")
                           ? partner(Tokens, At + 1)
                           : Tokens.size();
        if (Close == Tokens.size() || Depth >= MostNesting) {
          Output.push_back(Use);
          continue;
        }
        ++Depth;
        for (Span Argument :
             splitAtCommas(Tokens.slice(At + 2, Close - At - 2)))
          expand(Argument, Arguments.emplace_back());
        --Depth;
        At = Close;
      }
      Active.push_back(Use.Text);
      expand(replacement(Use, Definitions, Arguments), Output);
      Active.pop_back();
    }
  }

private:
  std::vector<const Macro *> definitionsOf(const Token &Use) const {
    std::vector<const Macro *> Found;
    if (Use.isName())
      for (const Macros *Table : Tables)
        if (auto Entry = Table->find(Use.Text); Entry != Table->end())
          append_range(Found, make_pointer_range(Entry->second));
    return Found;
  }

  /// Whether the macro is left unexpanded, because its value is not known: it
  /// is a constant or a type that the build may choose, or it is defined
  /// through a macro of a header that was not read.
  bool staysAName(ArrayRef<const Macro *> Definitions) const {
    auto IsConstant = [&](const Macro *Definition) {
      return !Definition->TakesArguments &&
             all_of(Definition->Body, [&](const Token &Word) {
               return Word.isName()
                          ? Word.Text == Word.Text.upper() ||
                                Type{Word.Text.str()}.isArithmetic()
                          : !Word.isAny({"[", "=", "++", "--", "->", "."});
             });
    };
    const Macro &First = *Definitions.front();
    if (Definitions.size() > 1 || First.Conditional)
      if (all_of(Definitions, IsConstant))
        return !First.Body.empty();
    return !First.TakesArguments && First.Body.size() > 3 &&
           First.Body[0].isName() && First.Body[1].is("(") &&
           First.Body[0].Text == First.Body[0].Text.upper() &&
           definitionsOf(First.Body[0]).empty();
  }

  std::vector<Token> replacement(const Token &Use,
                                 ArrayRef<const Macro *> Definitions,
                                 ArrayRef<std::vector<Token>> Arguments) {
    std::vector<Token> Result;
    auto Add = [&](StringRef Text) {
      Result.push_back({Text, Use.Line, Use.Column});
    };
    // No parser reads this token, so the statement becomes Unknown.
    if (Produced > MostProduced || Active.size() > MostNesting) {
      Add("#");
      return Result;
    }
    // A name that may expand to nothing is an attribute or a qualifier.
    if (any_of(Definitions, [](const Macro *Definition) {
          return !Definition->TakesArguments && Definition->Body.empty();
        }))
      return Result;
    bool Several = Definitions.size() > 1;
    if (Several)
      Add(EitherMacro);
    for (const Macro *Definition : Definitions) {
      if (Several)
        Add(Definition == Definitions.front() ? "(" : ",");
      Span Body = Definition->Body;
      for (size_t At = 0; At < Body.size(); ++At) {
        // A suffix that is pasted to a number leaves it a number.
        if (At + 2 < Body.size() && Body[At].is("#") && Body[At + 1].is("#") &&
            !Result.empty() && Result.back().isNumber()) {
          At += 2;
          continue;
        }
        size_t Number = find(Definition->Parameters, Body[At].Text) -
                        Definition->Parameters.begin();
        if (Number < std::min(Definition->Parameters.size(), Arguments.size()))
          append_range(Result, Arguments[Number]);
        else
          Add(Body[At].Text);
      }
    }
    if (Several)
      Add(")");
    Produced += Result.size();
    return Result;
  }

  static constexpr size_t MostProduced = 200'000;
  ArrayRef<const Macros *> Tables;
  std::vector<StringRef> Active;
  size_t Produced = 0;
  unsigned Depth = 0;
};

} // namespace

Macros readMacros(ArrayRef<StringRef> Lines) {
  Macros Result;
  int Conditions = 0;
  bool First = true;
  for (size_t At = 0; At < Lines.size(); ++At) {
    StringRef Directive = Lines[At].ltrim();
    if (!Directive.consume_front("#"))
      continue;
    Directive = Directive.ltrim();
    if (Directive.starts_with("if"))
      ++Conditions;
    else if (Directive.starts_with("endif"))
      Conditions = std::max(Conditions - 1, 0);
    if (!Directive.consume_front("define"))
      continue;
    std::vector<StringRef> Continued = {Directive};
    while (Lines[At].rtrim().ends_with("\\") && At + 1 < Lines.size())
      Continued.push_back(Lines[++At]);
    std::vector<Token> Words = diagnose::tokenize(Continued, 1, false);
    erase_if(Words, [](const Token &Word) { return Word.is("\\"); });
    if (Words.empty())
      continue;
    Macro Definition = parseMacro(Words);
    // A header's guard is its first definition, and has no body.
    if (std::exchange(First, false) && Conditions == 1 && Words.size() == 1)
      Conditions = 0;
    Definition.Conditional = Conditions > 0;
    Result[Words[0].Text].push_back(std::move(Definition));
  }
  return Result;
}

std::vector<Token> expandMacros(Span Tokens, ArrayRef<const Macros *> Tables) {
  std::vector<Token> Output;
  MacroExpander(Tables).expand(Tokens, Output);
  return Output;
}

} // namespace loopreport::dependence
