//===- Influences.h - A sweep's summary in words ----------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_VIEWS_TEXT_INFLUENCES_H
#define LOOPREPORT_TOOLS_VIEWS_TEXT_INFLUENCES_H

#include "tools/sweep/Summary.h"
#include "tools/views/text/Layout.h"

namespace loopreport::views::text {

/// What ran, and the range of its results: pairs of a label and its text.
std::vector<std::pair<std::string, std::string>>
sweepFacts(const sweep::Table &Table, const sweep::Summary &About);

/// What explains the variation, or that nothing does; empty for a single point.
std::string sweepVerdict(const sweep::Summary &About);

/// Has no rows unless some parameter stands out from the noise.
Table influenceTable(const sweep::Summary &About);

} // namespace loopreport::views::text

#endif // LOOPREPORT_TOOLS_VIEWS_TEXT_INFLUENCES_H
