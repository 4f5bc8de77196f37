//===- Sharing.h - Results as they may be passed on -------------*- C++ -*-===//
//
// Each function hides the values of variables and macros in one kind of result,
// before a view makes a page, Markdown or SARIF of it.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_CLI_SHARING_H
#define LOOPREPORT_TOOLS_CLI_SHARING_H

#include "tools/pipeline/Study.h"
#include "tools/support/Redaction.h"
#include "tools/sweep/Table.h"
#include "tools/tune/Trial.h"

namespace loopreport::cli {

void redact(pipeline::Study &Runs);
/// Secrets knows the values that the builds and the command were given.
tune::TuneResult redacted(tune::TuneResult Result, const Redactor &Secrets);
/// Keeps the macros that the sweep varies.
sweep::Table redacted(sweep::Table Results);

} // namespace loopreport::cli

#endif // LOOPREPORT_TOOLS_CLI_SHARING_H
