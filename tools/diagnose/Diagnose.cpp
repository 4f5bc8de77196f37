//===- Diagnose.cpp - What holds each loop back ---------------------------===//

#include "tools/diagnose/Diagnose.h"

namespace loopreport::diagnose {

void run(report::Report &Into, report::Sources &, const Settings &) {
  Into.Leads.clear();
}

} // namespace loopreport::diagnose
