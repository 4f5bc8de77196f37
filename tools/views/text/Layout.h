//===- Layout.h - Fitting text to 100 columns -------------------*- C++ -*-===//
//
// Tables and paragraphs. Whatever is given to these is made printable first.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_VIEWS_TEXT_LAYOUT_H
#define LOOPREPORT_TOOLS_VIEWS_TEXT_LAYOUT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

#include <string>
#include <vector>

namespace loopreport::views::text {

inline constexpr size_t PageWidth = 100;

enum class Style : uint8_t { Plain, Strong, Good, Warning };

/// Text must be printable already.
void paint(llvm::raw_ostream &Out, llvm::StringRef Text, Style As);

/// Wraps Text, with Label at its left and its further lines indented as far.
/// Prints nothing if Text is empty.
void paragraph(llvm::raw_ostream &Out, llvm::StringRef Label,
               llvm::StringRef Text, Style LabelStyle = Style::Plain,
               Style TextStyle = Style::Plain);

/// A paragraph of a loop's description, whose text starts at ItemIndent.
void item(llvm::raw_ostream &Out, llvm::StringRef Label, llvm::StringRef Text,
          Style As = Style::Plain);
inline constexpr size_t ItemIndent = 13;

/// Each cell names its column, so that a title stands beside its value. The
/// longest row gives the columns, and a shorter one leaves the last ones empty.
class Table {
public:
  /// Numbers align right. Names and paths are cut, at their end or start, when
  /// the table is too wide.
  enum class Kind : uint8_t { Number, Word, Name, Path };

  struct Cell {
    Cell(llvm::StringRef Title, llvm::StringRef Bytes,
         Kind Holds = Kind::Number, Style As = Style::Plain);

    /// For a column that is shown only in some tables.
    Cell onlyIf(bool Shown) const {
      return {Title, Shown ? Text : "", Holds, As};
    }
    Cell titled(llvm::StringRef Other) const {
      return {Other, Text, Holds, As};
    }
    /// Puts Lead before a path, where it stays when the path is cut.
    Cell after(const std::string &Lead) const {
      Cell Led(Title, Lead + Text, Holds, As);
      Led.LeadSize = Lead.size();
      return Led;
    }

    std::string Title;
    std::string Text;
    size_t LeadSize = 0;
    Kind Holds;
    Style As;
  };

  explicit Table(size_t Indent = 0) : Indent(Indent) {}
  /// A table of no rows, with a note that says why.
  static Table empty(std::string Why);

  void add(std::vector<Cell> Row);
  /// A paragraph to follow the rows.
  void note(std::string Text) { Notes.push_back(std::move(Text)); }
  /// Leaves out the columns in which every cell is empty.
  void print(llvm::raw_ostream &Out) const;

  llvm::ArrayRef<Cell> header() const { return Header; }
  llvm::ArrayRef<std::vector<Cell>> body() const { return Rows; }
  llvm::ArrayRef<std::string> notes() const { return Notes; }

private:
  std::vector<size_t> widths(size_t Room) const;

  size_t Indent;
  std::vector<Cell> Header;
  std::vector<std::vector<Cell>> Rows;
  std::vector<std::string> Notes;
};

inline std::string onlyIf(bool Shown, const std::string &Text) {
  return Shown ? Text : "";
}

} // namespace loopreport::views::text

#endif // LOOPREPORT_TOOLS_VIEWS_TEXT_LAYOUT_H
