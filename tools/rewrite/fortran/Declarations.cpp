//===- Declarations.cpp - What the names in a nest stand for --------------===//

#include "tools/rewrite/fortran/Declarations.h"

#include "tools/rewrite/Nest.h"

using namespace llvm;

namespace loopreport::rewrite::fortran {
namespace {

StringRef between(StringRef Text, StringRef Before, StringRef After) {
  return Text.split(Before).second.split(After).first;
}

size_t indentOf(StringRef Line) { return Line.size() - Line.ltrim().size(); }

SmallVector<StringRef> wordsOf(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " ,:()%");
  return Words;
}

/// From a line of Flang's, split at its first `: `.
Entity flangEntity(StringRef Head, StringRef Details) {
  SmallVector<StringRef> Words = wordsOf(Head.split(" size=").first);
  Entity Result{Words[0].str()};
  Result.Attributes = StringRef(join(drop_begin(Words), " ")).upper();
  if (!Details.starts_with("ObjectEntity"))
    return Result;
  Result.Attributes += " VARIABLE";
  for (auto [Word, Attribute] :
       {std::pair(" dummy ", " DUMMY"), std::pair(" funcResult ", " RESULT"),
        std::pair(" shape:", " DIMENSION"), std::pair(" init:", " SAVE"),
        std::pair(" coshape:", " CODIMENSION")})
    if (Details.contains(Word))
      Result.Attributes += Attribute;
  auto [Category, Kind] = between(Details, " type: ", ")").split('(');
  Result.Type =
      ((isOneOf(Category, "TYPE CLASS") ? "DERIVED" : Category) + " " + Kind)
          .str();
  return Result;
}

} // namespace

std::vector<Declarations::Scope> Declarations::readGfortran(StringRef Dump) {
  std::vector<Scope> Open;
  Entity Unused;
  Entity *Current = &Unused;
  Scope *Components = nullptr;
  bool InCode = false;
  for (StringRef Whole : split(Dump, '\n')) {
    StringRef Line = Whole.trim();
    if (Line == "code:" && !Open.empty() && Open.back().contains(ScopeMarker))
      return Open;
    InCode = Line == "code:" || (InCode && !Line.starts_with("Namespace:"));
    if (Line.starts_with("Namespace:")) {
      Open.resize(indentOf(Whole) / 2);
      Open.emplace_back();
    } else if (InCode || Open.empty()) {
      continue;
    } else if (Line.starts_with("symtree:")) {
      Current = Line.contains(" from namespace ")
                    ? &Unused
                    : &Open.back()[between(Line, "'", "'").str()];
      *Current = {between(Line, "symbol: '", "'").str()};
      Components = nullptr;
    } else if (Line.starts_with("type spec")) {
      Current->Type = join(
          ArrayRef<StringRef>(wordsOf(between(Line, "(", ")"))).take_front(2),
          " ");
    } else if (Line.consume_front("attributes:")) {
      Current->Attributes = join(wordsOf(Line), " ");
    } else if (Line.starts_with("Generic interfaces")) {
      Current->Attributes += " GENERIC";
    } else if (Line.starts_with("components:")) {
      Components = &Types.emplace(Current->Name, Scope())->second;
    } else if (Components && Line.consume_front("(")) {
      StringRef Name = Line.split(' ').first;
      StringRef Attributes = between(Line, ")", "(").trim();
      bool IsCoarray = Line.contains(" [") && !Line.contains(" [0]");
      (*Components)[Name.str()] = {
          Name.str(), between(Line, "(", ")").str(),
          ("VARIABLE " + Attributes + (IsCoarray ? " CODIMENSION" : "")).str()};
    }
  }
  return {};
}

std::vector<Declarations::Scope> Declarations::readFlang(StringRef Dump) {
  std::multimap<std::string, Scope, std::less<>> Others;
  std::map<const Entity *, std::string> UsedFrom;
  std::vector<Scope *> Open;
  std::vector<Scope *> Marked;
  bool InProcedure = false;
  for (StringRef Line : split(Dump, '\n')) {
    auto [Head, Details] = Line.trim().split(": ");
    if (Head.empty() || !isAlpha(Head[0]) || indentOf(Line) / 2 > Open.size())
      continue;
    Open.resize(indentOf(Line) / 2);
    if (Head.consume_back(" scope")) {
      // Only modules and types are looked up by their names.
      StringRef Name = Details.split(' ').first;
      auto &Table = Head == "DerivedType" ? Types : Others;
      bool IsNamed = isOneOf(Head, "Module DerivedType");
      Open.push_back(&Table.emplace(IsNamed ? Name : "", Scope())->second);
      InProcedure = isOneOf(Head, "Subprogram MainProgram");
      continue;
    }
    Entity Read = flangEntity(Head, Details);
    if (Read.Name == ScopeMarker && InProcedure)
      Marked = Open;
    if (Open.empty() ||
        (Details.starts_with("HostAssoc") &&
         !Read.has("VOLATILE ASYNCHRONOUS")) ||
        Details.starts_with("CommonBlock"))
      continue;
    Entity &Added = (*Open.back())[Read.Name] = Read;
    if (Details.consume_front("Use from ")) {
      Added.Name = Details.split(' ').first;
      UsedFrom[&Added] = between(Details, " in ", " ");
      // If it is a type, its new name must not be taken for another's.
      if (Added.Name != Read.Name)
        Types.emplace(Read.Name, Scope());
    }
  }
  std::vector<Scope> Result;
  for (Scope *Around : Marked) {
    Scope &Resolved = Result.emplace_back(*Around);
    for (auto &[Name, Local] : Resolved)
      for (const Entity *Link = &Around->at(Name);
           UsedFrom.contains(Link) && Others.count(UsedFrom[Link]) == 1;) {
        Link = &Others.find(UsedFrom[Link])->second[Link->Name];
        Local = {Link->Name, Link->Type,
                 Local.Attributes + " USE-ASSOC " + Link->Attributes};
      }
  }
  return Result;
}

Declarations::Declarations(StringRef Dump, bool IsFlang)
    : DefinesAssignment(Dump.contains("assignment(=)") ||
                        Dump.contains("interfaces for =:") ||
                        Dump.contains(":: = =>")) {
  std::vector<Scope> Scopes = IsFlang ? readFlang(Dump) : readGfortran(Dump);
  if (Scopes.empty())
    throw Refusal(Dump.contains(ScopeMarker)
                      ? "it is in a construct that has names of its own, such "
                        "as `associate` or `block`"
                      : "the compiler's table of symbols does not show it");
  for (Entity &Own : make_second_range(Scopes.back()))
    Own.IsLocal = !Own.has("USE-ASSOC");
  for (Scope &Around : reverse(Scopes))
    Visible.merge(Around);
  // Neither compiler has an attribute for this.
  for (StringRef Line : split(Dump, '\n'))
    if (Line.ltrim().starts_with("Equivalence"))
      for (Entity &Variable : make_second_range(Visible))
        if (is_contained(wordsOf(Line), Variable.Name))
          Variable.Attributes += " EQUIVALENCE";
}

const Entity *Declarations::find(StringRef Name) const {
  auto Found = Visible.find(Name);
  return Found == Visible.end() ? nullptr : &Found->second;
}

bool Declarations::isIntrinsic(StringRef Name) const {
  const Entity *Function = find(Name);
  return Function && Function->Name == Name &&
         Function->has("INTRINSIC INTRINSIC-PROC") && !Function->has("GENERIC");
}

const Entity *Declarations::component(const Entity &Object,
                                      StringRef Name) const {
  auto [Category, Type] = StringRef(Object.Type).split(' ');
  // gfortran wraps a polymorphic object in a type of its own. Other endings of
  // its name stand for attributes that the object then does not show.
  bool IsWrapped = Category == "CLASS" && Type.ends_with("_t");
  if (Category != "DERIVED" && !IsWrapped)
    return nullptr;
  const Entity *Found = nullptr;
  for (const auto &[_, Components] : make_range(Types.equal_range(Type))) {
    auto Next = Components.find(IsWrapped ? "_data" : Name);
    if (Next == Components.end() || (Found && *Found != Next->second))
      return nullptr;
    Found = &Next->second;
  }
  return Found && IsWrapped ? component(*Found, Name) : Found;
}

} // namespace loopreport::rewrite::fortran
