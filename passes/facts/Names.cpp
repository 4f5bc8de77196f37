//===- Names.cpp - Symbols as the source spells them ----------------------===//

#include "passes/facts/Names.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace loopreport::facts {
namespace {

/// Flang puts a capital before each name, all of which are in lower case: M for
/// a module, S a submodule, F a host, and P the procedure.
std::string ofFlang(StringRef Symbol) {
  StringRef Rest = Symbol.drop_front(2);
  SmallVector<StringRef, 3> Names;
  char Kind = 0;
  while (!Rest.empty() && StringRef("MSFP").contains(Rest.front())) {
    Kind = Rest.front();
    StringRef Name = Rest.drop_front().take_until(isUpper);
    Rest = Rest.drop_front(1 + Name.size());
    if (Kind == 'M' || Kind == 'P')
      Names.push_back(Name);
  }
  return Kind == 'P' && Rest.empty() ? join(Names, "::") : Symbol.str();
}

} // namespace

std::string sourceName(StringRef Symbol) {
  if (Symbol.starts_with("_Q"))
    return ofFlang(Symbol);
  if (auto [Module, Name] = Symbol.split("_MOD_");
      !Name.empty() && Module.consume_front("__"))
    return (Module + "::" + Name).str();
  return demangle(Symbol);
}

std::string fortranName(StringRef Symbol, StringRef Declared) {
  std::string Name = sourceName(Symbol);
  return Name != Symbol || Declared.empty() ? Name : Declared.lower();
}

StringRef withoutOutlining(StringRef Symbol) {
  size_t At = StringRef::npos;
  for (StringRef Mark :
       {".omp_outlined", "..omp_par", "._omp_fn.", ".extracted", ".DIR.OMP"})
    At = std::min(At, Symbol.find(Mark, 1));
  return Symbol.take_front(At);
}

} // namespace loopreport::facts
