//===- Objects.h - The objects of our JSON ----------------------*- C++ -*-===//
//
// Each function writes attributes into an object that is open.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_VIEWS_JSON_OBJECTS_H
#define LOOPREPORT_TOOLS_VIEWS_JSON_OBJECTS_H

#include "tools/bench/Assessment.h"
#include "tools/compare/Query.h"
#include "tools/sweep/Summary.h"
#include "tools/tune/Trial.h"
#include "tools/views/json/Writer.h"

namespace loopreport::views {

/// Its variables aside.
void writeRun(JsonWriter &Out, const report::Report &Report,
              llvm::StringRef Name);
void writeEnvironment(JsonWriter &Out, const report::Run &Run);
/// `summary` and `checks`.
void writeTotals(JsonWriter &Out, const report::Report &Report);
/// `threads` and `ranks`.
void writeWorkers(JsonWriter &Out, const report::Report &Report);
void writeLoop(JsonWriter &Out, const report::Loop &Loop,
               const report::Report &Report);
/// `roofline`, `differential` and `instances`.
void writeEvidence(JsonWriter &Out, const report::Loop &Loop);
/// `calibrated` and `roofs`.
void writeRoofs(JsonWriter &Out, const report::Report &Report);
void writeFunction(JsonWriter &Out, const report::Function &Function,
                   const report::Report &Report);
void writeFinding(JsonWriter &Out, const report::Finding &Finding);
void writeCallers(JsonWriter &Out, llvm::ArrayRef<report::Caller> Callers,
                  bool IsTimed);
void writeRegions(JsonWriter &Out, llvm::ArrayRef<report::Region> All);
/// `stability`.
void writeSpread(JsonWriter &Out, const std::optional<stats::Spread> &Spread);

/// Unless InFull, the `runs` of a row are indices into each report's lists.
void writeComparison(JsonWriter &Out, const compare::Comparison &Comparison,
                     const compare::Selection &Chosen, bool InFull);

void writeSweep(JsonWriter &Out, const sweep::Table &Table,
                const sweep::Summary &About);

Fields fieldsOf(const bench::Row &Row);
Fields fieldsOf(const bench::Judgement &Judgement);
void writeBench(JsonWriter &Out, const bench::Assessment &Assessment);

Fields fieldsOf(const tune::Trial &Trial, const tune::TuneResult &TuneResult);
void writeTune(JsonWriter &Out, const tune::TuneResult &TuneResult);

} // namespace loopreport::views

#endif // LOOPREPORT_TOOLS_VIEWS_JSON_OBJECTS_H
