//===- IndexWraps.cpp - Unsigned indices that might wrap ------------------===//

#include "tools/diagnose/IndexWraps.h"

#include "tools/diagnose/Rules.h"
#include "tools/support/Strings.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// Whether the declaration says so in plain words. The name of a `typedef` or
/// a macro may have another meaning in each build, so there the machine code
/// decides.
bool isPlainly(const dependence::Type &Declared, StringRef Words) {
  return !Declared.Words.empty() &&
         all_of(split(Declared.Words, ' '), [&](StringRef Word) {
           return isOneOf(Word, Words) ||
                  isOneOf(Word, "const static register std :: std::");
         });
}

bool isSignedInt(const dependence::Type &Declared) {
  return isPlainly(Declared, "int signed int32_t");
}

bool mayBeNarrowUnsigned(const dependence::Type &Declared) {
  return !Declared.Words.empty() && !Declared.isAddress() &&
         !Declared.isTemplate() && !isSignedInt(Declared) &&
         !Declared.has({"float", "double"}) &&
         !(Declared.has({"long"}) &&
           isPlainly(Declared, "long int unsigned")) &&
         !isPlainly(Declared, "size_t std::size_t ptrdiff_t ssize_t int64_t "
                              "uint64_t short char signed int int16_t int8_t");
}

dependence::Type typeOf(const dependence::Effects &Body,
                        const dependence::Element &Target) {
  if (Target.Path.empty())
    return Body.Variables[Target.Root].Declared;
  const std::string &Member = Target.Path.back().Member;
  return Member.empty() ? dependence::Type()
                        : Body.Owner->File->typeOfGlobal(Member);
}

/// The first element whose subscript steps, and has a narrow unsigned term.
const dependence::Access *wrappingAccess(const RuleContext &C) {
  constexpr size_t MostAccesses = 400;
  const dependence::LoopAnalysis &Source = *C.source();
  ArrayRef<dependence::Access> Accesses =
      Source.effects().accessesIn(Source.id()).take_front(MostAccesses);
  const dependence::Access *Found = nullptr;
  for (const dependence::Access &Use : Accesses) {
    auto IsUnsignedTerm = [&](const dependence::Access &Term) {
      return !Term.Tokens.empty() && Use.Tokens.begin() < Term.Tokens.begin() &&
             Term.Tokens.end() < Use.Tokens.end() &&
             mayBeNarrowUnsigned(typeOf(Source.effects(), Term.Target));
    };
    if (none_of(Use.Target.Path,
                [&](const dependence::Selector &Step) {
                  return Step.Subscript.symbols().contains(Source.loop().Index);
                }) ||
        none_of(Accesses, IsUnsignedTerm))
      continue;
    // A subscript that is more than a name has the arithmetic that may wrap.
    if (!Found || (!containsAny(Found->Tokens, {"+", "-", "*"}) &&
                   containsAny(Use.Tokens, {"+", "-", "*"})))
      Found = &Use;
  }
  return Found;
}

/// The integers that change in the loop, and that its subscripts are made of.
std::set<dependence::VariableId> indexVariables(const RuleContext &C) {
  const dependence::LoopAnalysis &Source = *C.source();
  const dependence::Effects &Body = Source.effects();
  ArrayRef<dependence::Access> Accesses = Body.accessesIn(Source.id());
  std::set<dependence::SymbolId> Moving;
  for (const dependence::Access &Use : Accesses)
    for (const dependence::Selector &Step : Use.Target.Path)
      Moving.merge(Step.Subscript.symbols());
  std::erase_if(Moving, [&](dependence::SymbolId Factor) {
    return !Source.varies(dependence::Polynomial::symbol(Factor));
  });
  std::set<dependence::VariableId> Found;
  if (Source.loop().Counter)
    Found.insert(*Source.loop().Counter);
  for (const dependence::Access &Use : Accesses)
    if (!Use.Writes &&
        any_of(Use.Content.symbols(), [&](dependence::SymbolId Factor) {
          return Moving.contains(Factor);
        }))
      Found.insert(Use.Target.Root);
  std::erase_if(Found, [&](dependence::VariableId Id) {
    const dependence::Type &Declared = Body.Variables[Id].Declared;
    return Declared.isAddress() ||
           (!mayBeNarrowUnsigned(Declared) && !isSignedInt(Declared));
  });
  return Found;
}

} // namespace

std::vector<std::string> findWrappingIndices(const RuleContext &C) {
  if (!C.Machine.NarrowlyIndexed || !C.source() || !wrappingAccess(C))
    return {};
  std::vector<std::string> Names;
  for (dependence::VariableId Id : indexVariables(C)) {
    const dependence::Variable &Index = C.source()->effects().Variables[Id];
    // One of 8 or 16 bits, other than the counter, may be meant to wrap.
    if (Index.Declared.isNarrow() && Id != C.source()->loop().Counter)
      return {};
    if (!is_contained(Names, Index.Name))
      Names.push_back(Index.Name);
  }
  return Names;
}

Advice wideningAdvice(const RuleContext &C) {
  const std::vector<std::string> &Names = C.Blocked.WrappingIndices;
  // A signed counter may be compared with 0.
  bool Signed = any_of(indexVariables(C), [&](dependence::VariableId Id) {
    return isSignedInt(C.source()->effects().Variables[Id].Declared);
  });
  return Advice(byHand(formatv("declare {0} as `{1}`, so that the subscripts "
                               "are worked out in 64 bits",
                               listed(Names), Signed ? "long" : "size_t"),
                       {"widen-index", join(Names, ", ")})) +
         assuming("no subscript is meant to wrap around");
}

RuleResult indexWraps(const RuleContext &C) {
  if (C.Blocked.WrappingIndices.empty() || C.Blocked.anyHard() ||
      isBelowO2(C) || !mayPromiseIndependence(C).Objection.empty())
    return std::nullopt;
  Span Element = wrappingAccess(C)->Tokens;
  Diagnosis Found{
      {C.Loop.Where.File, "", Element.front().Line, Element.front().Column},
      formatv("the subscript of {0} is unsigned, and the machine code works it "
              "out in 32 bits or fewer; it might wrap around, so the compiler "
              "cannot take the elements to be consecutive",
              dependence::quoteAt(Element)),
      wideningAdvice(C)};
  if (!C.Blocked.Reloaded && C.Machine.Reloads.empty())
    claimVectorGain(C, Found);
  return Found;
}

} // namespace loopreport::diagnose
