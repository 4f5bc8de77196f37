//===- Listing.cpp - A loop's source lines --------------------------------===//
//
// A line that a remark names is marked:
//
//      12 | for (int i = 0; i < n; ++i)
//    > 13 |   sum += a[i] * b[i];
//
//===----------------------------------------------------------------------===//

#include "tools/diagnose/Dialect.h"
#include "tools/support/Strings.h"
#include "tools/views/text/Layout.h"
#include "tools/views/text/Numbers.h"
#include "tools/views/text/Sections.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views::text {
namespace {

constexpr size_t LongestWholeLoop = 12;
constexpr size_t LinesOfLongLoop = 8;
constexpr size_t TabStop = 8;

std::string expandTabs(StringRef Line) {
  std::string Text;
  bool AfterTab = false;
  for (StringRef Piece : split(Line.rtrim(), '\t')) {
    if (std::exchange(AfterTab, true))
      Text.append(TabStop - columns(Text) % TabStop, ' ');
    Text += printable(Piece);
  }
  return Text;
}

/// A block comment's inner lines are known by their `*`.
bool hasCode(StringRef Line, StringRef File) {
  Line = Line.trim();
  if (diagnose::isFortranFile(File))
    return !Line.empty() && (!Line.starts_with("!") || Line.starts_with("!$"));
  return !Line.empty() && Line != "*" && !startsAsOneOf(Line, "// */") &&
         !Line.starts_with("* ") &&
         !(Line.starts_with("/*") && Line.split("*/").second.empty());
}

bool isNamed(const Loop &Loop, uint32_t Line) {
  return Line != Loop.Where.Line &&
         any_of(Loop.Remarks, [&](const Remark &Remark) {
           return Remark.Where.Line == Line &&
                  Remark.Where.File == Loop.Where.File;
         });
}

} // namespace

void printSource(raw_ostream &Out, const Loop &Loop, bool InFull) {
  if (Loop.Source.Lines.empty()) {
    if (!Loop.Source.WhyAbsent.empty())
      paragraph(Out, "   Source    ", "not shown: " + Loop.Source.WhyAbsent);
    return;
  }
  std::vector<SourceLine> Shown;
  size_t Margin = std::string::npos;
  size_t LinesOfCode = 0;
  for (const SourceLine &Line : Loop.Source.Lines)
    if (InFull || Loop.Source.Lines.size() <= LongestWholeLoop ||
        ((Shown.empty() || hasCode(Line.Text, Loop.Where.File)) &&
         ++LinesOfCode <= LinesOfLongLoop) ||
        isNamed(Loop, Line.Number)) {
      Shown.push_back({Line.Number, expandTabs(Line.Text)});
      Margin = std::min(Margin, Shown.back().Text.find_first_not_of(' '));
    }

  constexpr StringLiteral Mark = "   > ";
  constexpr StringRef Separator = " | ";
  size_t Digits =
      std::max<size_t>(utostr(Loop.Source.Lines.back().Number).size(), 5);
  uint32_t Next = Shown.front().Number;
  auto SkipTo = [&](uint32_t Number) {
    if (Number > Next)
      Out.indent(Mark.size() + Digits)
          << Separator << "... " << counted(Number - Next, "line", "lines")
          << '\n';
    Next = Number + 1;
  };
  for (const SourceLine &Line : Shown) {
    SkipTo(Line.Number);
    if (isNamed(Loop, Line.Number))
      paint(Out, Mark, Style::Warning);
    else
      Out.indent(Mark.size());
    std::string Text =
        elideEnd(StringRef(Line.Text).substr(Margin),
                 PageWidth - Mark.size() - Digits - Separator.size());
    Out << format_decimal(Line.Number, Digits)
        << (Text.empty() ? Separator.rtrim() : Separator) << Text << '\n';
  }
  SkipTo(Loop.Source.Lines.back().Number + 1);
}

} // namespace loopreport::views::text
