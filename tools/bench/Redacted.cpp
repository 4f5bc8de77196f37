//===- Redacted.cpp - An assessment that can be passed on -----------------===//

#include "tools/bench/Redacted.h"

#include "tools/support/Redaction.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace loopreport::bench {
namespace {

/// This run's, and those of every run of its baselines.
std::vector<Result *> allResults(Assessment &Judged) {
  std::vector<Result *> Results;
  auto Add = [&](Run &Saved) {
    append_range(Results, make_pointer_range(Saved.Results));
  };
  for (Row &Line : Judged.Rows)
    Results.push_back(&Line.Own);
  for (Baseline &Against : Judged.Baselines) {
    Add(Against.Latest);
    for_each(Against.History, Add);
  }
  return Results;
}

/// The program names Google Benchmark's cases, and may use a value for that.
/// Names that differ stay different, since they tie a row to its history.
void redactCaseNames(ArrayRef<Result *> Results, const Redactor &Secrets) {
  StringMap<std::string> Renamed;
  StringSet<> Taken;
  for (Result *Measured : Results) {
    auto [Entry, IsNew] = Renamed.try_emplace(Measured->Name);
    if (IsNew) {
      StringRef Name = Measured->Name;
      size_t Length = Measured->Benchmark.size();
      std::string Hidden =
          Name.take_front(Length).str() + Secrets.redact(Name.substr(Length));
      Entry->second = Hidden;
      for (unsigned Number = 2; !Taken.insert(Entry->second).second; ++Number)
        Entry->second = Hidden + " (" + utostr(Number) + ")";
    }
    Measured->Name = Entry->second;
  }
}

} // namespace

Assessment redacted(Assessment Judged) {
  std::vector<Result *> Results = allResults(Judged);
  Redactor Secrets;
  StringSet<> Commands;
  for (const Result *Measured : Results) {
    Secrets.addVariables(Measured->Variables);
    for (const auto &[Name, Value] : Measured->Variables)
      Secrets.addDefinitions(Value);
    if (Commands.insert(Measured->Command).second)
      Secrets.addDefinitions(Measured->Command);
  }
  redactCaseNames(Results, Secrets);

  // No view shows these, and there may be a hundred runs of them.
  for (Result *Saved : drop_begin(Results, Judged.Rows.size())) {
    Saved->Command = Saved->Output = Saved->Problem = "";
    Saved->Variables.clear();
  }
  auto Redact = [&](std::string &Text) { Text = Secrets.redact(Text); };
  for (Row &Line : Judged.Rows) {
    Result &Own = Line.Own;
    Own.Variables = Secrets.redactVariables(std::move(Own.Variables));
    for (std::string *Text : {&Own.Command, &Own.Output, &Own.Problem})
      Redact(*Text);
    if (Own.SkipMessage)
      Redact(*Own.SkipMessage);
    for (Judgement &Against : Line.By)
      for_each(Against.Causes, Redact);
  }
  for_each(Judged.Warnings, Redact);
  Redact(Judged.WhyBlind);
  return Judged;
}

} // namespace loopreport::bench
