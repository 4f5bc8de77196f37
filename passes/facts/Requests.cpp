//===- Requests.cpp - What a command line asks of one loop ----------------===//

#include "passes/facts/Requests.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <tuple>

using namespace llvm;

namespace loopreport::facts {
namespace {

struct NumberClause {
  StringLiteral Name;
  uint32_t Hint::*Member;
  /// LLVM ignores a greater one, and for vectors one that is no power of 2.
  uint32_t Most;
};

constexpr NumberClause Numbers[] = {{"vectorize_width", &Hint::Width, 64},
                                    {"interleave_count", &Hint::Interleave, 16},
                                    {"unroll_count", &Hint::Unroll, 1024}};

std::vector<std::pair<StringRef, std::string>> listOf(const Hint &Given) {
  std::vector<std::pair<StringRef, std::string>> All;
  if (Given.Vectorize != Hint::Vectors::AsTheyAre)
    All.emplace_back("vectorize", Given.Vectorize == Hint::Vectors::Enable
                                      ? "enable"
                                      : "assume_safety");
  for (const NumberClause &Clause : Numbers)
    if (Given.*Clause.Member)
      All.emplace_back(Clause.Name, utostr(Given.*Clause.Member));
  if (Given.Distribute)
    All.emplace_back("distribute", "enable");
  return All;
}

Error addClause(StringRef Name, StringRef Value, Hint &To) {
  for (const NumberClause &Clause : Numbers) {
    if (Name != Clause.Name)
      continue;
    uint32_t &Number = To.*Clause.Member;
    bool IsAny = Clause.Member == &Hint::Unroll;
    if (to_integer(Value, Number, 10) && Number >= 1 && Number <= Clause.Most &&
        (IsAny || isPowerOf2_32(Number)))
      return Error::success();
    return createStringError(
        Name + " takes a " + (IsAny ? "whole number" : "power of 2") +
        " from 1 to " + Twine(Clause.Most) + ", not '" + Value + "'");
  }
  if (Name == "vectorize" && Value == "enable")
    To.Vectorize = Hint::Vectors::Enable;
  else if (Name == "vectorize" && Value == "assume_safety")
    To.Vectorize = Hint::Vectors::AssumeSafety;
  else if (Name == "distribute" && Value == "enable")
    To.Distribute = true;
  else
    return createStringError(
        "unknown hint '" + Name + "(" + Value +
        ")'; there are vectorize(enable), vectorize(assume_safety), "
        "vectorize_width(N), interleave_count(N), unroll_count(N) and "
        "distribute(enable)");
  return Error::success();
}

} // namespace

std::string clausesOf(const Hint &Given) {
  std::vector<std::string> Clauses;
  for (const auto &[Name, Value] : listOf(Given))
    Clauses.push_back((Name + "(" + Value + ")").str());
  return join(Clauses, " ");
}

Expected<Hint> parseHint(StringRef Clauses) {
  SmallVector<StringRef> Words;
  SplitString(Clauses, Words, " (),:");
  Words.resize(std::max<size_t>(2, alignTo(Words.size(), 2)));
  Hint Read;
  for (size_t At = 0; At < Words.size(); At += 2)
    if (Error Failure = addClause(Words[At], Words[At + 1], Read))
      return Failure;
  if ((Read.Unroll || Read.Distribute) && listOf(Read).size() > 1)
    return createStringError("unroll_count and distribute take no other hint");
  return Read;
}

std::array<std::string, 2> keysOf(StringRef Request, StringRef Id,
                                  StringRef File) {
  std::string Key = (Request + Id).str();
  return {Key, Key + "-" + utohexstr(Lo_32(xxh3_64bits(File)))};
}

std::vector<std::string> optionsFor(StringRef Request, StringRef Id,
                                    StringRef File, const Hint &Given) {
  std::vector<std::string> Clauses;
  for (const auto &[Name, Value] : listOf(Given))
    Clauses.push_back((Name + ":" + Value).str());
  // A report adds a suffix where two files give their loops one id.
  return {"-Xclang=-default-function-attr",
          "-Xclang=" +
              keysOf(Request, Id.split('-').first, File)[Id.contains('-')] +
              "=" + join(Clauses, ",")};
}

} // namespace loopreport::facts
