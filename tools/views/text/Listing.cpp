//===- Listing.cpp - A loop's source lines --------------------------------===//
//
// A line that a remark names is marked:
//
//      12 | for (int i = 0; i < n; ++i)
//    > 13 |   sum += a[i] * b[i];
//
//===----------------------------------------------------------------------===//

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

bool isNamed(const Loop &Of, uint32_t Line) {
  return Line != Of.Where.Line && any_of(Of.Remarks, [&](const Remark &Said) {
           return Said.Where.Line == Line && Said.Where.File == Of.Where.File;
         });
}

} // namespace

void printSource(raw_ostream &Out, const Loop &Of, bool InFull) {
  if (Of.Source.Lines.empty()) {
    if (!Of.Source.WhyAbsent.empty())
      paragraph(Out, "   Source    ", "not shown: " + Of.Source.WhyAbsent);
    return;
  }
  std::vector<SourceLine> Shown;
  size_t Margin = std::string::npos;
  for (auto [Index, Line] : enumerate(Of.Source.Lines))
    if (InFull || Of.Source.Lines.size() <= LongestWholeLoop ||
        Index < LinesOfLongLoop || isNamed(Of, Line.Number)) {
      Shown.push_back({Line.Number, expandTabs(Line.Text)});
      Margin = std::min(Margin, Shown.back().Text.find_first_not_of(' '));
    }

  constexpr StringLiteral Mark = "   > ";
  constexpr StringRef Rule = " | ";
  size_t Digits =
      std::max<size_t>(utostr(Of.Source.Lines.back().Number).size(), 5);
  uint32_t Next = Shown.front().Number;
  auto SkipTo = [&](uint32_t Number) {
    if (Number > Next)
      Out.indent(Mark.size() + Digits)
          << Rule << "... " << counted(Number - Next, "line", "lines") << '\n';
    Next = Number + 1;
  };
  for (const SourceLine &Line : Shown) {
    SkipTo(Line.Number);
    if (isNamed(Of, Line.Number))
      paint(Out, Mark, Style::Warning);
    else
      Out.indent(Mark.size());
    std::string Text = elideEnd(StringRef(Line.Text).substr(Margin),
                                PageWidth - Mark.size() - Digits - Rule.size());
    Out << format_decimal(Line.Number, Digits)
        << (Text.empty() ? Rule.rtrim() : Rule) << Text << '\n';
  }
  SkipTo(Of.Source.Lines.back().Number + 1);
}

} // namespace loopreport::views::text
