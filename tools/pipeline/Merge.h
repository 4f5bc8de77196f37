//===- Merge.h - Adding an analysis's result to its Report ------*- C++ -*-===//
//
// An analysis reads a Report and returns a result of its own. Views read only
// the Report, so the pipeline moves each result into the one that it came from.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_PIPELINE_MERGE_H
#define LOOPREPORT_TOOLS_PIPELINE_MERGE_H

#include "tools/diagnose/Diagnose.h"
#include "tools/report/Repeats.h"
#include "tools/roofline/Place.h"

namespace loopreport::pipeline {

void merge(report::Report &Whole, roofline::RooflineResult Result);
void merge(report::Report &Whole, diagnose::DiagnosisResult Result);
void merge(report::Report &Whole, report::RepeatsResult Result);

} // namespace loopreport::pipeline

#endif // LOOPREPORT_TOOLS_PIPELINE_MERGE_H
