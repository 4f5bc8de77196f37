//===- Markdown.cpp - A report or comparison for a pull request -----------===//
//
// GitHub's dialect. The summary comes first, and each loop is folded away:
//
//   ### `./app 512`
//   | # | Loop | Function | Self | ...
//   <details><summary>dot.c:12 in dot: 61.0% of the CPU time</summary>
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/Views.h"
#include "tools/views/text/Differences.h"
#include "tools/views/text/Sections.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::report;
using namespace loopreport::views::text;

namespace loopreport::views {
namespace {

/// Folded parts are left out once the output would pass this size, so that it
/// fits the 65,536 characters of a comment on GitHub.
constexpr size_t MostBytes = 60'000;
constexpr size_t LongestCell = 120;

/// Between HTML's tags, where Markdown means nothing.
std::string inHtml(StringRef Text) {
  std::string Safe;
  raw_string_ostream Out(Safe);
  printHTMLEscaped(Text, Out);
  return Safe;
}

/// GitHub makes links of @name and #12 even when they are escaped, unless a
/// character of no width parts them.
std::string unlinked(StringRef Safe) {
  std::string Text;
  for (auto [Index, Each] : enumerate(Safe)) {
    Text += Each;
    char Next = Index + 1 < Safe.size() ? Safe[Index + 1] : ' ';
    if ((Each == '@' && isAlnum(Next)) ||
        (Each == '#' && isDigit(Next) && !Text.ends_with("&#")))
      Text += "&#8288;";
  }
  return Text;
}

/// For code, which GitHub does not link and the reader may paste.
std::string literal(StringRef Bytes) {
  std::string Text = printable(Bytes);
  std::string Safe;
  for (auto [Index, Each] : enumerate(Text)) {
    StringRef Before = StringRef(Text).take_front(Index);
    StringRef After = StringRef(Text).drop_front(Index + 1);
    bool Marks = StringRef("\\`*_[]|~$#").contains(Each) ||
                 (Each == ':' && After.starts_with("/")) ||
                 (Each == '.' && Before.ends_with_insensitive("www")) ||
                 (StringRef("+-=.)").contains(Each) &&
                  all_of(Before.ltrim(' '), isDigit) &&
                  (After.empty() || !isDigit(After.front())));
    if (Each == '<' || Each == '>' || Each == '&')
      Safe += inHtml(StringRef(&Each, 1));
    else
      Safe += (Marks ? "\\" : "") + std::string(1, Each);
  }
  return Safe;
}

std::string escaped(StringRef Bytes) { return unlinked(literal(Bytes)); }

/// Our own sentences quote code between backticks.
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
          return !Row[Column].Text.empty();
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
        const Table::Cell &Each = Row[Column];
        StringRef Bare = StringRef(Each.Text).ltrim(' ');
        std::string Text;
        for (size_t Indent = Each.Text.size(); Indent > Bare.size(); --Indent)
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

} // namespace

void printMarkdown(raw_ostream &Out, const Report &Report,
                   const Selection &Chosen) {
  const Run &Ran = Report.Ran;
  if (Ran.Measured) {
    Out << "### "
        << escaped(elideEnd(printable(commandLine(Ran.Command)), LongestCell))
        << escaped(runPhrase(Ran)) << "\n\n";
    for (const std::string &Line : totalsPhrases(Report))
      Out << escaped(Line) << "\n\n";
  } else {
    Out << "### " << escaped(binaryPhrase(Report)) << "\n\n";
  }
  for (const Check &Each : Report.Checks)
    if (!Each.Passed)
      printNote(Out, "Note", prose(Each.Message));

  if (!Chosen.Leads.empty())
    Out << "#### What would save most time\n\n";
  for (auto [Place, Each] : enumerate(Chosen.Leads)) {
    const Loop &In = Report.Loops[Each.Loop];
    const Finding &Found = In.Findings[Each.Finding];
    Out << "- **" << static_cast<char>('A' + Place) << ". "
        << escaped(placeOf(In) + ", " + headingOf(Found)) << "**<br>"
        << prose(Found.Message) << "<br>Fix: " << prose(Found.Advice) << "\n\n";
  }
  printTable(Out, mainTable(Report, Chosen));
  if (Ran.Stability && Chosen.Shown == View::Loops)
    printTable(Out, stabilityTable(Report, Chosen));
  printDetails(
      Out, Chosen.Described,
      [&](size_t Place) {
        return headingOf(Report.Loops[Chosen.Loops[Place]]);
      },
      [&](raw_ostream &Body, size_t Place) {
        std::string Text;
        raw_string_ostream Plain(Text);
        printLoop(Plain, Report, Chosen, Place);
        Body << "<pre>\n" << inHtml(Text) << "</pre>\n\n";
      });
}

void printScalingMarkdown(raw_ostream &Out, const compare::Comparison &Of,
                          const compare::Selection &Chosen) {
  for (const std::string &Each : Of.Warnings)
    printNote(Out, "Warning", escaped(Each));
  printTable(Out, runTable(Of));
  for (const Table &Each : overviewTables(Of, Chosen))
    printTable(Out, Each);
}

void printComparisonMarkdown(raw_ostream &Out, const compare::Comparison &Of,
                             const compare::Selection &Chosen) {
  for (size_t Run = 0; Run < Of.Runs.size(); ++Run) {
    if (Run == Of.Reference)
      continue;
    Out << "#### " << escaped(answerPhrase(Of, Run)) << "\n\n";
    for (const auto &[Amount, Text] : causeItems(Of, Run))
      Out << "- **" << escaped(Amount) << "** " << escaped(Text) << '\n';
    Out << '\n';
  }
  printScalingMarkdown(Out, Of, Chosen);
  std::vector<Detail> Details = detailsOf(Of, Chosen);
  printDetails(
      Out, Details.size(), [&](size_t Place) { return Details[Place].Title; },
      [&](raw_ostream &Body, size_t Place) {
        printTable(Body, Details[Place].Figures);
        StringRef Label;
        for (const Item &Each : Details[Place].Items) {
          Label = Each.first.empty() ? Label : Each.first;
          Body << "- **" << Label << "** " << escaped(Each.second) << '\n';
        }
        Body << '\n';
      });
  Out << "<sub>" << prose(methodPhrase(Of)) << "</sub>\n";
}

} // namespace loopreport::views
