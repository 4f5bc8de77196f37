//===- Layout.cpp - Fitting text to 100 columns ---------------------------===//
//
// A table that is too wide takes the room from its names, and then its paths.
//
//===----------------------------------------------------------------------===//

#include "tools/views/text/Layout.h"

#include "tools/support/Strings.h"

#include "llvm/ADT/STLExtras.h"

#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;

namespace loopreport::views::text {
namespace {

constexpr size_t Gap = 2;
constexpr size_t NarrowestPage = 60;
constexpr size_t ShortestName = 8;
constexpr size_t ShortestPath = 28;
constexpr size_t ShortestAfterLead = 16;

size_t tableWidth(const raw_ostream &Out) {
  winsize Size = {};
  return Out.is_displayed() && !ioctl(STDOUT_FILENO, TIOCGWINSZ, &Size) &&
                 Size.ws_col
             ? Size.ws_col
             : PageWidth;
}

} // namespace

void paint(raw_ostream &Out, StringRef Text, Style As) {
  if (As == Style::Plain || Text.empty()) {
    Out << Text;
    return;
  }
  if (As == Style::Strong)
    Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
  else
    Out.changeColor(As == Style::Good ? raw_ostream::GREEN
                                      : raw_ostream::YELLOW);
  Out << Text;
  Out.resetColor();
}

void paragraph(raw_ostream &Out, StringRef Label, StringRef Text,
               Style LabelStyle, Style TextStyle) {
  for (auto [Index, Line] :
       enumerate(wrap(printable(Text),
                      std::clamp(tableWidth(Out), NarrowestPage, PageWidth) -
                          Label.size()))) {
    if (Index == 0)
      paint(Out, Label, LabelStyle);
    else
      Out.indent(Label.size());
    paint(Out, Line, TextStyle);
    Out << '\n';
  }
}

void item(raw_ostream &Out, StringRef Label, StringRef Text, Style As) {
  std::string Margin = "   " + Label.str();
  Margin.resize(ItemIndent, ' ');
  paragraph(Out, Margin, Text, Style::Plain, As);
}

Table::Cell::Cell(StringRef Title, StringRef Bytes, Kind Holds, Style As)
    : Title(Title), Text(printable(Bytes)), Holds(Holds), As(As) {}

Table Table::empty(std::string Why) {
  Table Empty;
  Empty.note(std::move(Why));
  return Empty;
}

void Table::add(std::vector<Cell> Row) {
  while (Header.size() < Row.size()) {
    const Cell &First = Row[Header.size()];
    Header.emplace_back(First.Title, First.Title, First.Holds, Style::Strong);
  }
  Rows.push_back(std::move(Row));
}

std::vector<size_t> Table::widths(size_t Room) const {
  std::vector<size_t> Widths(Header.size());
  std::vector<size_t> Floors(Header.size());
  for (const std::vector<Cell> &Row : Rows)
    for (auto [Width, Floor, Cell] : zip(Widths, Floors, Row)) {
      Width = std::max(Width, columns(Cell.Text));
      Floor = std::max({Floor, columns(Cell.Title),
                        Cell.LeadSize ? Cell.LeadSize + ShortestAfterLead : 0});
    }
  size_t Used = Indent;
  for (auto [Width, Title] : zip(Widths, Header))
    if (Width) {
      Width = std::max(Width, columns(Title.Text));
      Used += Width + Gap;
    }
  // A user must type a path to name a loop, so it is cut last, and little.
  for (auto [Cut, Least] : {std::pair(Kind::Name, ShortestName),
                            std::pair(Kind::Path, ShortestPath)})
    for (; Used > Room + Gap; --Used) {
      size_t *Widest = nullptr;
      for (auto [Width, Floor, Column] : zip(Widths, Floors, Header))
        if (Column.Holds == Cut && Width > std::max(Least, Floor) &&
            (!Widest || Width > *Widest))
          Widest = &Width;
      if (!Widest)
        break;
      --*Widest;
    }
  return Widths;
}

void Table::print(raw_ostream &Out) const {
  std::vector<size_t> Widths = widths(tableWidth(Out));
  auto PrintRow = [&](ArrayRef<Cell> Row) {
    // Spaces are owed until some text follows, so that no line ends in them.
    size_t Owed = Indent;
    for (auto [Cell, Width, Column] : zip(Row, Widths, Header)) {
      if (!Width)
        continue;
      std::string Text = Column.Holds == Kind::Path
                             ? Cell.Text.substr(0, Cell.LeadSize) +
                                   elideStart(Cell.Text.substr(Cell.LeadSize),
                                              Width - Cell.LeadSize)
                             : elideEnd(Cell.Text, Width);
      size_t Padding = Width - columns(Text);
      if (Column.Holds == Kind::Number)
        Owed += std::exchange(Padding, 0);
      if (!Text.empty()) {
        Out.indent(std::exchange(Owed, 0));
        paint(Out, Text, Cell.As);
      }
      Owed += Padding + Gap;
    }
    Out << '\n';
  };
  if (!Rows.empty())
    PrintRow(Header);
  for_each(Rows, PrintRow);
  for (const std::string &Text : Notes)
    paragraph(Out, "", Text);
}

} // namespace loopreport::views::text
