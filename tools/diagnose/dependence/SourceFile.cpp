//===- SourceFile.cpp - The functions and macros of a source file ---------===//

#include "tools/diagnose/dependence/SourceFile.h"

#include "tools/diagnose/Dialect.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::dependence {
namespace {

/// The index of the `(` of the parameters in what precedes a `{`, or the size
/// of \p Head if that is the head of no function.
size_t findParameters(Span Head) {
  size_t Found = Head.size();
  if (findOutside(Head, {"namespace"}) < Head.size())
    return Found;
  for (size_t At = 1; At < Head.size(); ++At) {
    if (Head[At].is("=") && !Head[At - 1].is("operator") &&
        !Head[0].is("template"))
      return Head.size();
    // Member initializers and a result type follow the parameters.
    if (Found < Head.size() && Head[At].isAny({":", "->"}))
      break;
    if (!Head[At].is("("))
      continue;
    if (!Head[At - 1].isAny({"__attribute__", "alignas", "noexcept", "throw"}))
      Found = At;
    At = partner(Head, At);
  }
  return Found;
}

/// The index of `subroutine`, `function` or `program` in a statement that
/// starts one; otherwise its size.
size_t findProcedureKeyword(Span Statement) {
  size_t At = findOutside(Statement, {"subroutine", "function", "program"});
  bool Starts = At + 1 < Statement.size() && Statement[At + 1].isName() &&
                !Statement[0].is("end");
  return Starts ? At : Statement.size();
}

} // namespace

const Function::Parsed &Function::parsed() const {
  if (Cache)
    return *Cache;
  Parsed &Result = Cache.emplace();
  if (File->Fortran) {
    for (Span Dummy : splitAtCommas(ParameterTokens))
      Result.Parameters.push_back({NodeKind::Declare, spell(Dummy)});
    Result.Body = parseFortran(BodyTokens);
    return Result;
  }
  SmallVector<const Macros *> Tables;
  for (const SourceFile *Header : File->Visible)
    Tables.push_back(&Header->Defined);
  Result.Expanded = expandMacros(ParameterTokens, Tables);
  size_t NumParameterTokens = Result.Expanded.size();
  append_range(Result.Expanded, expandMacros(BodyTokens, Tables));
  Span Expanded = Result.Expanded;
  Result.Parameters = parseParameters(Expanded.take_front(NumParameterTokens));
  Result.Body = parseC(Expanded.drop_front(NumParameterTokens));
  return Result;
}

SourceFile::SourceFile(StringRef Path, ArrayRef<StringRef> Lines)
    : Path(Path), Fortran(diagnose::isFortranFile(Path)) {
  if (Fortran) {
    Normalized = normalizeFortran(
        Lines, is_contained<StringRef>({".f", ".for", ".ftn", ".fpp", ".f77"},
                                       sys::path::extension(Path).lower()));
    Tokens = diagnose::tokenize(
        std::vector<StringRef>(Normalized.begin(), Normalized.end()), 1, true);
    scanFortran();
  } else {
    Tokens = diagnose::tokenize(Lines, 1, false);
    Defined = readMacros(Lines);
    scanC();
  }
  for (const Function &Caller : Functions) {
    ByName[Caller.Name].push_back(&Caller);
    Span Body = Caller.BodyTokens;
    for (size_t At = 0; At + 1 < Body.size(); ++At)
      if (Body[At].isName() && Body[At + 1].isAny({"(", "<"})) {
        std::vector<const Function *> &Callers = ByCallee[Body[At].Text];
        if (Callers.empty() || Callers.back() != &Caller)
          Callers.push_back(&Caller);
      }
  }
}

void SourceFile::addGlobals(std::vector<Node> Declarations) {
  for (Node &Declaration : Declarations) {
    bool Prototype =
        !Fortran && !Declaration.Tokens.empty() &&
        Declaration.Tokens.back().isAny({")", "const"}) &&
        findOutside(Declaration.Tokens, {"=", "[", "__attribute__"}) ==
            Declaration.Tokens.size();
    if (Prototype)
      continue;
    auto [Entry, Inserted] = Globals.try_emplace(Declaration.Text, Declaration);
    // Two classes may each have a member of that name.
    if (!Inserted) {
      Entry->second.Declared.Words += " " + Declaration.Declared.Words;
      Entry->second.Parts.clear();
    }
  }
}

void SourceFile::scanC() {
  Span All = Tokens;
  size_t First = 0;
  size_t ClassEnd = 0;
  StringRef Class;
  for (size_t At = 1; At + 3 < All.size(); ++At) {
    bool Address = All[At + 1].is("&");
    const Token &After = All[At + 2 + Address];
    if (All[At].is("=") && (Address || After.isAny({"+", "-", ";", ","})))
      Copies[{All[At - 1].Text, All[At + 1 + Address].Text}] |=
          !After.isAny({";", ","});
  }
  for (size_t At = 0; At < All.size(); ++At) {
    if (!All[At].isAny({";", "{", "}"}))
      continue;
    Span Head = All.slice(First, At - First);
    while (Head.size() > 1 && Head[1].is(":"))
      Head = Head.drop_front(2);
    size_t Open = findParameters(Head);
    if (All[At].is(";")) {
      std::vector<Node> Declarations = parseDeclaration(Head);
      for (const Node &Declaration : Declarations)
        if (At < ClassEnd && !Declaration.Declared.has({"static"}))
          DataMembers.insert(Declaration.Text);
      addGlobals(std::move(Declarations));
    } else if (All[At].is("{") && Open < Head.size() &&
               partner(Head, Open) < Head.size()) {
      Function &Definition = Functions.emplace_back(*this);
      bool CallOperator =
          Open > 2 && Head[Open - 3].is("operator") && Head[Open - 2].is("(");
      size_t NameAt = CallOperator ? Open - 3 : Open - 1;
      Definition.Name = CallOperator ? "()" : Head[NameAt].Text;
      Definition.Class = At < ClassEnd ? Class : "";
      Definition.ReturnsReference = NameAt && Head[NameAt - 1].is("&");
      Definition.ParameterTokens = enclosed(Head, Open);
      Definition.BodyTokens = enclosed(All, At);
      addLambdas(Definition.BodyTokens);
      At += Definition.BodyTokens.size() + 1;
    } else if (All[At].is("{") && !Head.empty() && Head.back().is("=")) {
      At = partner(All, At);
      continue;
    } else if (All[At].is("{") &&
               findOutside(Head, {"class", "struct"}) < Head.size()) {
      ClassEnd = std::max(ClassEnd, partner(All, At));
      for (size_t Word = 1; Word < Head.size(); ++Word)
        if (Head[Word - 1].isAny({"class", "struct"}))
          Class = Head[Word].Text;
      Classes.insert(Class);
    }
    First = At + 1;
  }
}

void SourceFile::addLambdas(Span Body) {
  for (size_t At = 1; At + 1 < Body.size(); ++At) {
    if (!Body[At].is("[") || !Body[At - 1].isAny({"=", "(", ",", "return"}))
      continue;
    size_t Open = partner(Body, At) + 1;
    if (Open >= Body.size())
      continue;
    Span Parameters = Body[Open].is("(") ? enclosed(Body, Open) : Span();
    Open += findOutside(Body.drop_front(Open), {"{", ";"});
    if (Open == Body.size() || !Body[Open].is("{"))
      continue;
    Function &Definition = Functions.emplace_back(*this);
    Definition.IsLambda = true;
    if (At > 1 && Body[At - 1].is("="))
      Definition.Name = Body[At - 2].Text;
    Definition.ParameterTokens = Parameters;
    Definition.BodyTokens = enclosed(Body, Open);
  }
}

void SourceFile::scanFortran() {
  Function *Current = nullptr;
  bool InInterface = false;
  for (Span Statement : splitFortranStatements(Tokens)) {
    if (Statement.size() <= 3 && containsAny(Statement, {"interface"}))
      InInterface = !Statement[0].is("end");
    size_t Keyword = findProcedureKeyword(Statement);
    bool Ends = Statement[0].isAny({"contains", "endsubroutine", "endfunction",
                                    "endprogram"}) ||
                (Statement[0].is("end") &&
                 (Statement.size() == 1 ||
                  Statement[1].isAny({"subroutine", "function", "program"})));
    if (Keyword < Statement.size()) {
      Function &Definition = Functions.emplace_back(*this);
      Definition.Name = Statement[Keyword + 1].Text;
      Definition.Result =
          findOutside(Statement, {"result"}) + 4 == Statement.size()
              ? Statement.end()[-2].Text
              : Definition.Name;
      Definition.Pure =
          findOutside(Statement, {"pure", "elemental"}) < Keyword &&
          findOutside(Statement, {"impure"}) > Keyword;
      if (size_t Open = Keyword + 2;
          Open < Statement.size() && Statement[Open].is("(") &&
          partner(Statement, Open) < Statement.size())
        Definition.ParameterTokens = enclosed(Statement, Open);
      if (InInterface)
        continue;
      Definition.BodyTokens = {
          std::min(Statement.end() + 1, Span(Tokens).end()),
          Span(Tokens).end()};
      Current = &Definition;
    } else if (Ends && Current && !InInterface) {
      Current->BodyTokens = {Current->BodyTokens.begin(), Statement.begin()};
      Current = nullptr;
    } else if (!Current) {
      for (Node &Declarations : parseFortran(Statement).Parts)
        if (Declarations.is(NodeKind::Block, "declarations"))
          addGlobals(std::move(Declarations.Parts));
    }
  }
}

const Function *SourceFile::functionAt(uint32_t Line) const {
  // A lambda is listed after the function that holds it, so search backwards.
  for (const Function &Candidate : reverse(Functions))
    if (Span Body = Candidate.BodyTokens;
        !Body.empty() && Body.front().Line <= Line &&
        Line <= Body.back().Line &&
        (!Candidate.IsLambda || any_of(Body, [&](const Token &Word) {
          return Word.Line == Line && Word.isAny({"for", "while", "do"});
        })))
      return &Candidate;
  return nullptr;
}

std::vector<const Function *> SourceFile::definitions(StringRef Name) const {
  std::vector<const Function *> Found;
  for (const SourceFile *Header : Visible)
    append_range(Found, Header->ByName.lookup(Name));
  return Found;
}

const Node *SourceFile::global(StringRef Name) const {
  for (const SourceFile *Header : Visible)
    if (auto Found = Header->Globals.find(Name); Found != Header->Globals.end())
      return &Found->second;
  return nullptr;
}

Type SourceFile::typeOfGlobal(StringRef Name) const {
  const Node *Declaration = global(Name);
  return Declaration ? resolved(Declaration->Declared) : Type();
}

bool SourceFile::pointsInto(StringRef Pointer, StringRef Array) const {
  auto Copy = Copies.find({Pointer, Array});
  const Node *Declaration = global(Array);
  return Copy != Copies.end() &&
         (Copy->second || (Declaration && Declaration->Declared.Array));
}

Type SourceFile::resolved(Type Declared) const {
  constexpr int MostAliases = 4;
  std::string Name = Declared.Words;
  for (int Step = 0; Step < MostAliases && !Fortran; ++Step) {
    const Node *Alias = global(StringRef(Name).substr(Name.rfind(' ') + 1));
    if (!Alias || !Alias->Declared.has({"typedef", "using"}))
      break;
    Name = Alias->Parts.empty() ? Alias->Declared.Words
                                : spell(Alias->Parts.front().Tokens);
    Declared.Words += " " + Name;
    Declared.Pointer |=
        Alias->Declared.Pointer || StringRef(Name).ends_with("*");
    Declared.Array |= Alias->Declared.Array && !Declared.Pointer;
  }
  return Declared;
}

bool SourceFile::namesClass(const Type &Declared) const {
  return any_of(Visible, [&](const SourceFile *Header) {
    return any_of(Header->Classes.keys(),
                  [&](StringRef Name) { return Declared.has({Name}); });
  });
}

bool SourceFile::isDataMember(StringRef Name) const {
  return any_of(Visible, [&](const SourceFile *Header) {
    return Header->DataMembers.contains(Name);
  });
}

} // namespace loopreport::dependence
