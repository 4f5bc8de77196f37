//===- ReloadedBound.cpp - Reloaded bounds and pointers -------------------===//

#include "tools/diagnose/ReloadedBound.h"

#include "tools/diagnose/IndexWraps.h"
#include "tools/diagnose/Rules.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

using dependence::Access;
using dependence::LoopAnalysis;
using machine::Reload;

void addName(std::vector<std::string> &Names, std::string Name) {
  if (!Name.empty() && !is_contained(Names, Name))
    Names.push_back(std::move(Name));
}

/// Whether \p Read is of a member, an element or a variable that is not local.
bool readsFixedMemory(const LoopAnalysis &Source, const Access &Read) {
  const dependence::Variable &Root =
      Source.effects().Variables[Read.Target.Root];
  // The name of a macro or an enumerator has no declaration.
  bool IsMacro =
      Root.Declared.Words.empty() && Root.Name == StringRef(Root.Name).upper();
  bool IsConstant =
      Read.Target.Path.empty() && !Root.Declared.Reference &&
      (IsMacro || Root.Declared.isConstant() || Root.Declared.Array);
  return Read.Loop == Source.id() && !IsConstant &&
         (!Read.Target.Path.empty() || !Root.Local) && Source.isInvariant(Read);
}

std::vector<std::string> boundsOf(const RuleContext &C) {
  const LoopAnalysis &Source = *C.source();
  std::vector<std::string> Names;
  for (const Access &Read : Source.effects().accessesIn(Source.id())) {
    if (!Read.InTest || Read.Loop != Source.id())
      continue;
    if (readsFixedMemory(Source, Read))
      addName(Names, spell(Read.Tokens));
    else if (!Read.Target.Path.empty())
      return {};
  }
  // The source may hold a local copy that `#if` leaves out of this build.
  bool InMemory =
      !Names.empty() || any_of(C.Machine.Reloads, [](const Reload &Load) {
        return Load.For == Reload::Use::Bound;
      });
  if (InMemory && !C.Text.bound().empty() && Source.loop().Counter)
    return {C.Text.bound()};
  return Names;
}

/// The `s->w` of `s->w[i]`, or the `v.data()` of `v[i]`. Empty if that pointer
/// is a local variable, changes, or is no more than an array's address.
std::string pointerOf(const LoopAnalysis &Source, const Access &Use) {
  ArrayRef<dependence::Selector> Path = Use.Target.Path;
  if (Path.empty() || Use.Tokens.empty() || !Use.Tokens.back().is("]"))
    return "";
  Span Base = Use.Tokens.take_front(partner(Use.Tokens, Use.Tokens.size() - 1));
  const dependence::Variable &Root =
      Source.effects().Variables[Use.Target.Root];
  Access Holder = Use;
  Holder.Writes = false;
  Holder.Target.Path.pop_back();
  dependence::Type Declared = Root.Declared;
  for (const dependence::Selector &Step : Path)
    if (!Step.Member.empty())
      Declared = Source.effects().Owner->File->typeOfGlobal(Step.Member);
  if (Base.empty() || Declared.Array || Declared.has({"array"}) ||
      (Base.size() == 1 &&
       (Base[0].Text != Root.Name || (Root.Local && Declared.Pointer))))
    return "";
  bool IsContainer = Declared.has({"vector", "string", "span"}) &&
                     (!Declared.Pointer || Base.back().closes());
  // A store to an element does not change the pointer that leads to it.
  bool Changes = any_of(Holder.Target.Path,
                        [&](const dependence::Selector &Step) {
                          return Source.varies(Step.Subscript);
                        }) ||
                 any_of(Source.effects().accessesIn(Source.id()),
                        [&](const Access &Write) {
                          return Write.Writes && Write.Target == Holder.Target;
                        });
  if (Changes)
    return "";
  return spell(Base) + (IsContainer                    ? ".data()"
                        : Declared.has({"unique_ptr"}) ? ".get()"
                                                       : "");
}

bool isInSubscriptOf(const Access &Term, const Access &Use) {
  if (Term.Tokens.empty() || Use.Target.Path.empty())
    return false;
  const Token *Open =
      find_if(Use.Tokens, [](const Token &Word) { return Word.is("["); });
  return Open < Term.Tokens.begin() && Term.Tokens.end() < Use.Tokens.end();
}

std::vector<std::string> addressPartsOf(const LoopAnalysis &Source,
                                        bool Pointers, bool Terms) {
  constexpr size_t MostAccesses = 400;
  ArrayRef<Access> Accesses =
      Source.effects().accessesIn(Source.id()).take_front(MostAccesses);
  std::vector<std::string> Names;
  for (const Access &Use : Accesses) {
    if (Pointers && !Use.InTest)
      addName(Names, pointerOf(Source, Use));
    if (Terms && !Use.Writes &&
        any_of(
            Accesses,
            [&](const Access &Outer) { return isInSubscriptOf(Use, Outer); }) &&
        readsFixedMemory(Source, Use))
      addName(Names, spell(Use.Tokens));
  }
  return Names;
}

/// "the store to `a[i]` at line 12" or "the call of `pow` at line 12"
std::string clobberOf(const RuleContext &C) {
  if (!C.Machine.IntegerStore && !C.Machine.Calls.empty()) {
    const machine::Call &Call = C.Machine.Calls.front();
    return "the call of `" + calleeName(Call.Callee) + "`" + C.at(Call.At);
  }
  Location Where = C.Machine.IntegerStore
                       ? *C.Machine.IntegerStore
                       : C.first(machine::InstructionClass::Store);
  if (C.source())
    for (const Access &Write :
         C.source()->effects().accessesIn(C.source()->id()))
      if (Write.Writes && !Write.Target.Path.empty() && !Write.Tokens.empty() &&
          Write.Tokens.front().Line == Where.Line)
        return "the store to " + dependence::quoteAt(Write.Tokens);
  return "the store" + C.at(Where);
}

} // namespace

std::vector<std::string> ReloadedValues::all() const {
  std::vector<std::string> Names = Bounds;
  for (const std::string &Name : AddressParts)
    addName(Names, Name);
  return Names;
}

std::optional<ReloadedValues> findReloads(const RuleContext &C,
                                          bool Uncountable) {
  bool Bound = Uncountable;
  bool Pointers = false;
  bool Terms = false;
  for (const Reload &Load : C.Machine.Reloads) {
    Bound |= Load.For == Reload::Use::Bound;
    Terms |= Load.For == Reload::Use::Address;
    Pointers |= Load.For == Reload::Use::Address && Load.Bytes == 8;
  }
  bool MayClobber = C.count(machine::InstructionClass::Store) >
                        C.count(machine::InstructionClass::StackStore) ||
                    !C.Machine.Calls.empty();
  if (!(Bound || Terms) || !MayClobber || C.Dialect.isFortran())
    return std::nullopt;
  if (!C.source())
    return C.Machine.Reloads.empty() ? std::nullopt
                                     : std::optional(ReloadedValues());
  ReloadedValues Found;
  if (Bound)
    Found.Bounds = boundsOf(C);
  Found.AddressParts = addressPartsOf(*C.source(), Pointers, Terms);
  return Found.all().empty() ? std::nullopt : std::optional(Found);
}

Advice localCopyAdvice(const ReloadedValues &Reloaded) {
  std::vector<std::string> Names = Reloaded.all();
  std::string Words =
      Names.empty()
          ? "copy its bound and the pointers of its arrays to local variables "
            "before the loop, and use those in it"
      : Names.size() == 1
          ? "copy " + listed(Names) +
                " to a local variable before the loop, and use that in it"
          : "copy `" + join(drop_end(Names), "`, `") + "` and `" +
                Names.back() +
                "` to local variables before the loop, and use those in it";
  bool OnlyBound = Names.size() == 1 && Reloaded.AddressParts.empty();
  return Advice(byHand(Words, {OnlyBound ? "copy-bound" : "copy-locals",
                               join(Names, ", ")})) +
         assuming("the loop does not change what is copied");
}

RuleResult reloadedBound(const RuleContext &C) {
  const std::optional<ReloadedValues> &Reloaded = C.Blocked.Reloaded;
  // Unseen code may really change them.
  if (!Reloaded || isBelowO2(C) || C.Blocked.Dependence || C.Blocked.Exit ||
      C.Blocked.Call > CalleeKind::OtherMath ||
      (C.source() && C.source()->mayWriteUnseen()))
    return std::nullopt;
  std::vector<std::string> Names = Reloaded->all();
  Diagnosis Found{
      C.Loop.Where,
      formatv("it loads {0} again in every iteration, since the compiler "
              "cannot rule out that {1} changes {2}",
              Names.empty() ? "its bound or a pointer" : listed(Names),
              clobberOf(C), Names.size() > 1 ? "them" : "it"),
      localCopyAdvice(*Reloaded)};
  if (!C.Blocked.WrappingIndices.empty())
    Found.Fixes += ", and " + wideningAdvice(C);
  if (C.source())
    claimVectorGain(C, Found);
  return Found;
}

} // namespace loopreport::diagnose
