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
void writeRun(JsonWriter &Out, const report::Report &Of, llvm::StringRef Name);
void writeEnvironment(JsonWriter &Out, const report::Run &Of);
/// `summary` and `checks`.
void writeTotals(JsonWriter &Out, const report::Report &Of);
/// `threads` and `ranks`.
void writeWorkers(JsonWriter &Out, const report::Report &Of);
void writeLoop(JsonWriter &Out, const report::Loop &Of,
               const report::Report &In);
/// `roofline`, `differential` and `instances`.
void writeEvidence(JsonWriter &Out, const report::Loop &Of);
/// `calibrated` and `roofs`.
void writeRoofs(JsonWriter &Out, const report::Report &Of);
void writeFunction(JsonWriter &Out, const report::Function &Of,
                   const report::Report &In);
void writeFinding(JsonWriter &Out, const report::Finding &Of);
void writeRegions(JsonWriter &Out, llvm::ArrayRef<report::Region> All);
/// `stability`.
void writeSpread(JsonWriter &Out, const std::optional<stats::Spread> &Of);

/// Unless InFull, the `runs` of a row are indices into each report's lists.
void writeComparison(JsonWriter &Out, const compare::Comparison &Of,
                     const compare::Selection &Chosen, bool InFull);

void writeSweep(JsonWriter &Out, const sweep::Table &Of,
                const sweep::Summary &About);

Fields fieldsOf(const bench::Row &Of);
Fields fieldsOf(const bench::Judgement &Of);
void writeBench(JsonWriter &Out, const bench::Assessment &Of);

void withTrialFields(const tune::Trial &Of, const tune::TuneResult &In,
                     llvm::function_ref<void(const Fields &)> Use);
void writeTune(JsonWriter &Out, const tune::TuneResult &Of);

} // namespace loopreport::views

#endif // LOOPREPORT_TOOLS_VIEWS_JSON_OBJECTS_H
