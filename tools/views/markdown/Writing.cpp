//===- Writing.cpp - GitHub's Markdown ------------------------------------===//

#include "tools/views/markdown/Writing.h"

#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using loopreport::views::text::Table;

namespace loopreport::views::markdown {
namespace {

/// GitHub makes links of @name and #12 even when they are escaped, unless a
/// character of no width parts them.
std::string unlinked(StringRef Safe) {
  std::string Text;
  for (auto [Index, Char] : enumerate(Safe)) {
    Text += Char;
    char Next = Index + 1 < Safe.size() ? Safe[Index + 1] : ' ';
    if ((Char == '@' && isAlnum(Next)) ||
        (Char == '#' && isDigit(Next) && !Text.ends_with("&#")))
      Text += "&#8288;";
  }
  return Text;
}

/// For code, which GitHub does not link and the reader may paste.
std::string literal(StringRef Bytes) {
  std::string Text = printable(Bytes);
  std::string Safe;
  for (auto [Index, Char] : enumerate(Text)) {
    StringRef Before = StringRef(Text).take_front(Index);
    StringRef After = StringRef(Text).drop_front(Index + 1);
    bool Marks = StringRef("\\`*_[]|~$#").contains(Char) ||
                 (Char == ':' && After.starts_with("/")) ||
                 (Char == '.' && Before.ends_with_insensitive("www")) ||
                 (StringRef("+-=.)").contains(Char) &&
                  all_of(Before.ltrim(' '), isDigit) &&
                  (After.empty() || !isDigit(After.front())));
    if (Char == '<' || Char == '>' || Char == '&')
      Safe += inHtml(StringRef(&Char, 1));
    else
      Safe += (Marks ? "\\" : "") + std::string(1, Char);
  }
  return Safe;
}

} // namespace

std::string inHtml(StringRef Text) {
  std::string Safe;
  raw_string_ostream Out(Safe);
  printHTMLEscaped(Text, Out);
  return Safe;
}

std::string escaped(StringRef Bytes) { return unlinked(literal(Bytes)); }

std::string prose(StringRef Text) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, '`');
  if (Parts.size() % 2 == 0)
    return escaped(Text);
  std::string Safe;
  for (auto [Index, Part] : enumerate(Parts))
    Safe += Index % 2 ? "<code>" + literal(Part) + "</code>" : escaped(Part);
  return Safe;
}

void printTable(raw_ostream &Out, const Table &Rows) {
  std::vector<size_t> Shown;
  for (size_t Column = 0; Column < Rows.header().size(); ++Column)
    if (any_of(Rows.body(), [&](const std::vector<Table::Cell> &Row) {
          return Column < Row.size() && !Row[Column].Text.empty();
        }))
      Shown.push_back(Column);
  auto Line = [&](function_ref<std::string(size_t)> CellAt) {
    Out << "| " << join(map_range(Shown, CellAt), " | ") << " |\n";
  };
  if (!Shown.empty()) {
    Line([&](size_t Column) { return escaped(Rows.header()[Column].Title); });
    Line([&](size_t Column) {
      return Rows.header()[Column].Holds == Table::Kind::Number ? "--:" : "---";
    });
    for (const std::vector<Table::Cell> &Row : Rows.body())
      Line([&](size_t Column) {
        StringRef Cell = Column < Row.size() ? Row[Column].Text : StringRef();
        StringRef Bare = Cell.ltrim(' ');
        std::string Text;
        for (size_t Indent = Cell.size(); Indent > Bare.size(); --Indent)
          Text += "&ensp;";
        return Text + escaped(elideEnd(Bare, LongestCell));
      });
    Out << '\n';
  }
  for (const std::string &Note : Rows.notes())
    Out << prose(Note) << "\n\n";
}

void printNote(raw_ostream &Out, StringRef Kind, StringRef Safe) {
  Out << "> **" << Kind << ":** " << Safe << "\n\n";
}

void printDetails(raw_ostream &Out, size_t Number,
                  function_ref<std::string(size_t)> TitleOf,
                  function_ref<void(raw_ostream &, size_t)> PrintBody) {
  for (size_t Place = 0; Place < Number; ++Place) {
    std::string Part;
    raw_string_ostream Body(Part);
    Body << "<details><summary>" << unlinked(inHtml(printable(TitleOf(Place))))
         << "</summary>\n\n";
    PrintBody(Body, Place);
    Body << "</details>\n\n";
    if (Out.tell() + Part.size() > MostBytes) {
      Out << "The details of " << Number - Place
          << " more are left out, to fit a comment.\n\n";
      return;
    }
    Out << Part;
  }
}

} // namespace loopreport::views::markdown
