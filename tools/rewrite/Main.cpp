//===- Main.cpp - loopreport-rewrite --------------------------------------===//
//
// The program that `tune` runs to rewrite nests. It stands apart so that no
// other command loads Clang's libraries.
//
//     loopreport-rewrite [OPTION...] FILE:LINE... -- COMPILER ARG...
//
// It prints JSON with the rewrites of the nests around each line, or a reason.
// --vector-bits=N, --vector-registers=N, --l1-bytes=N and --l2-bytes=N describe
// the machine.
// --unproved leaves out the check of dependences, for the tests of that check.
//
//     loopreport-rewrite --pragmas FILE:LINE:COLUMN... -- COMPILER ARG...
//
// This prints where each of those loops takes a pragma, or a reason.
//
//   TranslationUnit.h  parses a file, and finds the loops at a line
//   PragmaPlace.h      where a loop takes a pragma
//   Templates.h        the test for one instance of a template
//   Reader.h           a loop to a Nest, with Evaluator.h and Subscripts.h
//   Recipes.h          what to try, guided by Work.h, of:
//     Transforms.h       fission, interchange, jamming, tiling and skewing
//     Buffers.h          elements in local arrays, and InPlace.h the reverse
//     RegisterBlocks.h   both, for nests like a matrix product
//     Fusion.h           merged loops, and tiles of time steps
//     Hoisting.h         calls and loads in locals
//   Proof.h            whether a changed nest computes the same, with Model.h
//   Guard.h            the run-time test for what the proof takes as given,
//                      with Sizes.h and Extents.h
//   Printer.h          a Nest to source
//   fortran/           a reader and a writer for Fortran
//
//===----------------------------------------------------------------------===//

#include "tools/diagnose/Dialect.h"
#include "tools/rewrite/PragmaPlace.h"
#include "tools/rewrite/Recipes.h"
#include "tools/rewrite/TranslationUnit.h"
#include "tools/rewrite/fortran/Interchange.h"
#include "tools/support/Files.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace loopreport;
using namespace loopreport::rewrite;

namespace {

/// By a nest's file, range and reading, since hot loops often share one.
using Offers =
    std::map<std::tuple<StringRef, size_t, size_t, bool, std::string>, Offer>;

Offer offerFor(const Nest &Loops, const Settings &With) {
  // JSON could not carry other bytes.
  if (!json::isUTF8(Loops.Text))
    return {{}, "its text is not UTF-8"};
  try {
    return rewritesOf(Loops, With);
  } catch (const std::exception &Failure) {
    return {{}, Failure.what()};
  }
}

StringRef safetyOf(const Rewrite &Found) {
  if (Found.Rounds)
    return "rounding";
  return Found.IsGuarded ? "guarded" : "proved";
}

Answer rewritesAt(const TranslationUnit &Unit, StringRef File, unsigned Line,
                  const Settings &With, Offers &Known) {
  Answer Result;
  for (const std::variant<Nest, Refusal> &Read : Unit.nestsAt(File, Line)) {
    const Nest *Loops = std::get_if<Nest>(&Read);
    if (!Loops) {
      Result.Reason = std::get<Refusal>(Read).what();
      continue;
    }
    auto [Entry, IsNew] =
        Known.try_emplace({File, Loops->Offset, Loops->Text.size(),
                           Loops->HasTests, Loops->Instance});
    if (IsNew)
      Entry->second = offerFor(*Loops, With);
    if (!Entry->second.Objection.empty())
      Result.Reason = Entry->second.Objection;
    for (const Rewrite &Found : Entry->second.Rewrites)
      Result.Rewrites.push_back({Loops->Offset, Loops->Text.size(),
                                 Loops->FirstLine, Loops->LastLine, Found});
  }
  return Result;
}

struct Site {
  StringRef File;
  unsigned Line = 0;
  unsigned Column = 0;
};

json::Object describe(const Answer &Found, const Site &Loop) {
  json::Array Rewrites;
  for (const PlacedRewrite &Placed : Found.Rewrites)
    Rewrites.push_back(
        json::Object{{"offset", Placed.Offset},
                     {"length", Placed.Length},
                     {"first_line", Placed.FirstLine},
                     {"last_line", Placed.LastLine},
                     {"text", Placed.Change.Text},
                     {"description", Placed.Change.Description},
                     {"safety", safetyOf(Placed.Change)},
                     {"remedies", json::Array(Placed.Change.Remedies)},
                     {"promise", Placed.Change.Promise}});
  json::Value Why = nullptr;
  if (Rewrites.empty())
    Why = jsonText(Found.Reason.empty()
                       ? "no other order of its iterations promises a gain"
                       : Found.Reason);
  return json::Object{{"file", jsonText(Loop.File)},
                      {"line", Loop.Line},
                      {"reason", Why},
                      {"rewrites", std::move(Rewrites)}};
}

json::Object describePragma(const TranslationUnit &Unit, const Site &Loop) {
  json::Object Entry{{"file", jsonText(Loop.File)},
                     {"line", Loop.Line},
                     {"column", Loop.Column},
                     {"reason", nullptr},
                     {"pragma", nullptr}};
  try {
    PragmaPlace Place =
        pragmaPlaceAt(Unit.ast(), Loop.File, Loop.Line, Loop.Column);
    Entry["pragma"] = json::Object{{"offset", Place.Offset},
                                   {"length", Place.Length},
                                   {"before", Place.Before},
                                   {"after", Place.After}};
  } catch (const Refusal &Why) {
    Entry["reason"] = jsonText(Why.what());
  }
  return Entry;
}

std::optional<Site> readSite(StringRef Word, bool HasColumn) {
  auto TakeNumber = [&](unsigned &Number) {
    auto [Rest, Digits] = Word.rsplit(':');
    Word = Rest;
    return to_integer(Digits, Number);
  };
  Site Read;
  if ((HasColumn && !TakeNumber(Read.Column)) || !TakeNumber(Read.Line))
    return std::nullopt;
  Read.File = Word;
  return Read;
}

/// Whether \p Word gives one of the machine's sizes, which cannot be 0.
bool readSize(StringRef Word, Settings &With) {
  auto [Name, Value] = Word.split('=');
  auto Read = [&](StringRef Option, auto &Size) {
    return Name == Option && to_integer(Value, Size) && Size > 0;
  };
  return Read("--vector-bits", With.VectorBits) ||
         Read("--vector-registers", With.VectorRegisters) ||
         Read("--l1-bytes", With.L1Bytes) || Read("--l2-bytes", With.L2Bytes);
}

int fail(const Twine &Message) {
  errs() << Message << '\n';
  return 2;
}

} // namespace

int main(int argc, char **argv) {
  std::vector<std::string> Words(argv + 1, argv + argc);
  ArrayRef<std::string> Command =
      ArrayRef(Words).drop_until([](StringRef Word) { return Word == "--"; });
  Settings With;
  ArrayRef<std::string> Options = ArrayRef(Words).drop_back(Command.size());
  bool ForPragmas = !Options.empty() && Options.front() == "--pragmas";
  std::vector<Site> Sites;
  for (StringRef Word : Options.drop_front(ForPragmas)) {
    if (Word == "--unproved")
      With.ChecksOrder = false;
    else if (std::optional<Site> Loop = readSite(Word, ForPragmas))
      Sites.push_back(*Loop);
    else if (!readSize(Word, With))
      return fail("loopreport-rewrite takes FILE:LINE" +
                  Twine(ForPragmas ? ":COLUMN" : "") + ", not '" + Word + "'");
  }
  if (Sites.empty() || Command.size() < 2)
    return fail("usage: loopreport-rewrite FILE:LINE... -- COMPILER ARG...");
  Command = Command.drop_front();
  json::Array Loops;
  if (!ForPragmas && diagnose::isFortranFile(Sites[0].File)) {
    for (const Site &Loop : Sites)
      Loops.push_back(describe(
          fortran::interchangesAt(Command, Loop.File, Loop.Line, With), Loop));
  } else {
    using enum TranslationUnit::Purpose;
    Expected<TranslationUnit> Unit = TranslationUnit::parse(
        Command, Sites[0].File, ForPragmas ? Pragmas : Rewrites);
    if (!Unit)
      return fail(toString(Unit.takeError()));
    Offers Known;
    for (const Site &Loop : Sites)
      Loops.push_back(ForPragmas ? describePragma(*Unit, Loop)
                                 : describe(rewritesAt(*Unit, Loop.File,
                                                       Loop.Line, With, Known),
                                            Loop));
  }
  outs() << json::Value(json::Object{{"loops", std::move(Loops)}}) << '\n';
}
