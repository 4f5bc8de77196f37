//===- Fields.h - The names of a Report's figures ---------------*- C++ -*-===//
//
// One list of names and values for each kind of row, so that JSON and CSV
// cannot disagree. Metrics.h has the measured figures; these lists add what
// identifies a row.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_VIEWS_FIELDS_H
#define LOOPREPORT_TOOLS_VIEWS_FIELDS_H

#include "tools/compare/Comparison.h"

#include <variant>

namespace loopreport::views {

struct Field {
  struct Value
      : std::variant<std::monostate, bool, uint64_t, double, std::string> {
    /// Unknown: JSON's null, and an empty cell of CSV.
    Value() = default;
    Value(bool Flag) : variant(Flag) {}
    Value(uint32_t Number) : variant(uint64_t{Number}) {}
    Value(uint64_t Number) : variant(Number) {}
    Value(double Number) : variant(Number) {}
    Value(std::string Text) : variant(std::move(Text)) {}
    Value(llvm::StringRef Text) : variant(Text.str()) {}
    Value(const char *Text) : variant(std::string(Text)) {}
    template <typename T>
    Value(const std::optional<T> &Maybe)
        : Value(Maybe ? Value(*Maybe) : Value()) {}
  };

  llvm::StringRef Name;
  Value Held;
};

using Fields = std::vector<Field>;

/// For the members in which an empty text, or 0, means unknown.
inline Field::Value unlessEmpty(llvm::StringRef Text) {
  return Text.empty() ? Field::Value() : Text;
}
inline Field::Value unlessZero(uint32_t Number) {
  return Number ? Number : Field::Value();
}

/// All, with each value made unknown unless \p Known.
Fields nullUnless(bool Known, Fields All);
Fields concatenate(std::initializer_list<Fields> Parts);

Fields fieldsOf(const report::Run &Run);
Fields fieldsOf(const report::Location &Location);
Fields fieldsOf(const report::Loop &Loop, const report::Report &Report);
Fields fieldsOf(const report::Version &Version);
Fields fieldsOf(const report::Function &Function, const report::Report &Report);
Fields fieldsOf(const report::Caller &Call);
Fields fieldsOf(const report::Finding &Finding);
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
Fields fieldsOf(const report::Differential *Replay);
Fields fieldsOf(const compare::Cell &Cell);
/// One for each of the run's events, and for each ratio of them.
Fields eventFields(const report::EventCounts &EventCounts,
                   const report::Run &Ran);
Fields ratioFields(const report::EventCounts &EventCounts,
                   const report::Run &Ran);

} // namespace loopreport::views

#endif // LOOPREPORT_TOOLS_VIEWS_FIELDS_H
