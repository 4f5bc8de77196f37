//===- Table.h - A sweep's points and their results -------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SWEEP_TABLE_H
#define LOOPREPORT_TOOLS_SWEEP_TABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/JSON.h"

#include <optional>
#include <string>
#include <vector>

namespace loopreport::sweep {

/// A number keeps the digits that it came with, so that 2.0 stays a float.
struct Cell {
  enum class Kind : uint8_t { Empty, Number, Text, Numbers };

  /// Empty unless it is finite.
  static Cell number(std::optional<double> Value);
  /// A measured number, rounded to 9 digits unless it is whole.
  static Cell measured(std::optional<double> Value);
  static Cell numbers(llvm::ArrayRef<double> Values);
  static Cell text(llvm::StringRef Bytes) { return {Kind::Text, Bytes.str()}; }
  static Cell fromJson(const llvm::json::Value &Value);

  std::optional<double> asNumber() const;
  std::vector<double> asNumbers() const;
  llvm::json::Value toJson() const;

  bool operator==(const Cell &) const = default;
  /// Numbers by value, then text; empty cells last.
  bool operator<(const Cell &Other) const;

  Kind Holds = Kind::Empty;
  /// Numbers have spaces between them.
  std::string Text;
};

/// By column, in order.
using Cells = std::vector<std::pair<std::string, Cell>>;

enum class Role : uint8_t {
  Parameter,
  /// Follows from the parameters, and so is known before anything runs.
  Implied,
  /// A figure to plot against those.
  Result,
  Detail,
};

struct Column {
  std::string Name;
  Role Purpose = Role::Detail;
  /// One for each point.
  std::vector<Cell> Values;
  /// Whether CSV has it.
  bool Shown = true;
};

struct Table {
  std::string Name;
  std::string Description;
  size_t Points = 0;
  std::vector<Column> Columns;

  const Column *find(llvm::StringRef Title) const;
  /// Finds the column, or adds it with empty cells. Adding one invalidates
  /// references to the others.
  Column &column(llvm::StringRef Title, Role Role);
  std::vector<llvm::StringRef> titles() const;

  /// Adds the points of More, with a column `kernel` to tell them apart.
  void append(Table More);
  /// Keeps the order of points that are equal in those columns.
  void sortBy(llvm::ArrayRef<std::string> Titles);
};

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_TABLE_H
