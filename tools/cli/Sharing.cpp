//===- Sharing.cpp - Results as they may be passed on ---------------------===//

#include "tools/cli/Sharing.h"

#include "tools/sweep/Points.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::cli {

void redact(pipeline::Study &Runs) {
  // A config can put the value of a variable in its command.
  Redactor Secrets;
  for (const std::unique_ptr<pipeline::AnalysedRun> &Run : Runs.Runs)
    Secrets.addVariables(Run->Profile.Record.Set);
  for (const std::unique_ptr<pipeline::AnalysedRun> &Run : Runs.Runs) {
    report::Run &Ran = Run->Result.Ran;
    Ran.Command = Secrets.redactWords(Ran.Command);
    if (Ran.Environment)
      Ran.Environment = Secrets.redactVariables(*Ran.Environment);
    for (binary::Build &Build : Ran.Builds) {
      Build.Compiler = Secrets.redact(Build.Compiler);
      Build.Flags = Secrets.redact(Build.Flags);
    }
  }
}

tune::TuneResult redacted(tune::TuneResult Result, const Redactor &Secrets) {
  auto Redact = [&](std::string &Text) { Text = Secrets.redact(Text); };
  Redact(Result.Build);
  Redact(Result.Checked);
  Result.Command = Secrets.redactWords(Result.Command);
  for_each(Result.Warnings, Redact);
  // One entry of a list of flags may hold several.
  auto RedactFlags = [&](tune::Words &Flags) {
    if (!Flags.empty())
      Flags = {Secrets.redact(join(Flags, " "))};
  };
  for (tune::Trial &Trial : Result.Trials) {
    Redact(Trial.What.Compiler);
    RedactFlags(Trial.What.Flags);
    for_each(Trial.What.Assumes, Redact);
    Redact(Trial.Note);
  }
  if (Result.Best) {
    Redact(Result.Best->Compiler);
    RedactFlags(Result.Best->Flags);
  }
  return Result;
}

sweep::Table redacted(sweep::Table Results) {
  Redactor Secrets = sweep::redactorFor(Results);
  for (sweep::Column &Column : Results.Columns)
    for (sweep::Cell &Cell : Column.Values)
      if (Cell.Holds == sweep::Cell::Kind::Text &&
          (Column.Purpose != sweep::Role::Parameter ||
           sweep::isCompilerColumn(Column)))
        Cell.Text = Secrets.redact(Cell.Text);
  return Results;
}

} // namespace loopreport::cli
