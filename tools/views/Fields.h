//===- Fields.h - The names of a Report's figures ---------------*- C++ -*-===//
//
// One list of names and values for each kind of row, so that JSON and CSV
// cannot disagree. Metrics.h has the figures of loops, versions and functions.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_VIEWS_FIELDS_H
#define LOOPREPORT_TOOLS_VIEWS_FIELDS_H

#include "tools/compare/Comparison.h"

#include <variant>

namespace loopreport::views {

struct Field {
  /// Strings point into the Report.
  using Value =
      std::variant<std::monostate, bool, uint64_t, double, llvm::StringRef>;

  llvm::StringRef Name;
  Value Held;
};

using Fields = std::vector<Field>;

inline Field::Value known(report::Figure Value) {
  return Value ? *Value : Field::Value();
}

inline Field::Value fieldValue(bool Known) { return Known; }
inline Field::Value fieldValue(uint32_t Known) { return uint64_t{Known}; }
inline Field::Value fieldValue(uint64_t Known) { return Known; }
inline Field::Value fieldValue(double Known) { return Known; }
/// An empty text is unknown.
inline Field::Value fieldValue(llvm::StringRef Text) {
  return Text.empty() ? Field::Value() : Text;
}
template <typename T> Field::Value fieldValue(const std::optional<T> &Maybe) {
  return Maybe ? fieldValue(*Maybe) : Field::Value();
}

Fields fieldsOf(const report::Run &Run);
Fields fieldsOf(const report::Summary &Summary, const report::Report &Report);
Fields fieldsOf(const std::optional<report::Projection> &TheProjection);
Fields fieldsOf(const report::Location &Location);
Fields fieldsOf(const report::Loop &Loop, const report::Report &Report);
Fields fieldsOf(const report::Version &Version);
Fields fieldsOf(const report::Function &Function, const report::Report &Report);
Fields fieldsOf(const report::Finding &Finding, llvm::StringRef Advice);
Fields fieldsOf(const report::Worker &Worker, bool IsRank,
                const report::Report &Report);
Fields categoryFields(const report::Worker &Worker);
Fields fieldsOf(const report::AssemblyLine &AssemblyLine);
Fields fieldsOf(const report::TreeNode &Node, const report::Loop &Loop);
/// The rest of a row. CSV puts these last, so that its columns keep their
/// places.
Fields strideFields(const std::optional<report::Shape> &Shape);
Fields mixFields(const std::optional<report::Shape> &Shape);
Fields speedupFields(const std::optional<report::Shape> &Shape);
/// With the model of its main version.
Fields cycleFields(const report::Loop &Loop);
Fields fieldsOf(const std::optional<stats::Spread> &TheSpread);
Fields fieldsOf(const std::optional<report::Placement> &ThePlacement);
Fields fieldsOf(const report::Differential *TheDifferential);
Fields fieldsOf(const compare::Cell &Cell);
/// One for each of the run's events, and for each ratio of them.
Fields eventFields(const report::EventCounts &EventCounts,
                   const report::Run &Ran);
Fields ratioFields(const report::EventCounts &EventCounts,
                   const report::Run &Ran);

} // namespace loopreport::views

#endif // LOOPREPORT_TOOLS_VIEWS_FIELDS_H
