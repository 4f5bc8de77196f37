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
//   TranslationUnit.h  parses a file, and finds the loops at a line
//   Reader.h           a loop to a Nest, with Evaluator.h and Subscripts.h
//   Recipes.h          what to try, of Transforms.h and Buffers.h
//   Proof.h            whether a changed nest computes the same
//   Guard.h            the run-time test for what the proof takes as given
//   Printer.h          a Nest to source
//
//===----------------------------------------------------------------------===//

#include "tools/rewrite/Recipes.h"
#include "tools/rewrite/TranslationUnit.h"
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

json::Object describe(const TranslationUnit &Unit, StringRef File,
                      unsigned Line, const Settings &With, Offers &Known) {
  json::Array Rewrites;
  std::string Reason;
  for (const std::variant<Nest, Refusal> &Read : Unit.nestsAt(File, Line)) {
    const Nest *Loops = std::get_if<Nest>(&Read);
    if (!Loops) {
      Reason = std::get<Refusal>(Read).what();
      continue;
    }
    auto [Entry, IsNew] =
        Known.try_emplace({File, Loops->Offset, Loops->Text.size(),
                           Loops->HasTests, Loops->Instance});
    if (IsNew)
      Entry->second = offerFor(*Loops, With);
    if (!Entry->second.Objection.empty())
      Reason = Entry->second.Objection;
    for (const Rewrite &Found : Entry->second.Rewrites)
      Rewrites.push_back(json::Object{{"offset", Loops->Offset},
                                      {"length", Loops->Text.size()},
                                      {"first_line", Loops->FirstLine},
                                      {"last_line", Loops->LastLine},
                                      {"text", Found.Text},
                                      {"description", Found.Description},
                                      {"safety", safetyOf(Found)},
                                      {"remedies", json::Array(Found.Remedies)},
                                      {"promise", Found.Promise}});
  }
  json::Value Why = nullptr;
  if (Rewrites.empty())
    Why = jsonText(Reason.empty()
                       ? "no other order of its iterations promises a gain"
                       : Reason);
  return json::Object{{"file", jsonText(File)},
                      {"line", Line},
                      {"reason", Why},
                      {"rewrites", std::move(Rewrites)}};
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
  std::vector<std::pair<StringRef, unsigned>> Sites;
  for (StringRef Word : ArrayRef(Words).drop_back(Command.size())) {
    auto [File, Number] = Word.rsplit(':');
    unsigned Line = 0;
    if (Word == "--unproved")
      With.ChecksOrder = false;
    else if (to_integer(Number, Line))
      Sites.emplace_back(File, Line);
    else if (!readSize(Word, With))
      return fail("loopreport-rewrite takes FILE:LINE, not '" + Word + "'");
  }
  if (Sites.empty() || Command.size() < 2)
    return fail("usage: loopreport-rewrite FILE:LINE... -- COMPILER ARG...");
  Expected<TranslationUnit> Unit =
      TranslationUnit::parse(Command.drop_front(), Sites[0].first);
  if (!Unit)
    return fail(toString(Unit.takeError()));
  json::Array Loops;
  Offers Known;
  for (auto [File, Line] : Sites)
    Loops.push_back(describe(*Unit, File, Line, With, Known));
  outs() << json::Value(json::Object{{"loops", std::move(Loops)}}) << '\n';
}
