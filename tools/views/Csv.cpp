//===- Csv.cpp - The report for spreadsheets ------------------------------===//
//
// One table, of the view that was asked for, with JSON's names as its header
// and an empty cell for what is unknown:
//
//   id,parent,file,line,column,function,...
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/Fields.h"
#include "tools/views/Views.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace {

std::string cell(std::monostate) { return ""; }
std::string cell(bool Held) { return Held ? "true" : "false"; }
std::string cell(uint64_t Held) { return utostr(Held); }
std::string cell(double Held) { return exactDigits(Held); }

std::string cell(StringRef Held) {
  std::string Text = printable(Held);
  // A spreadsheet would run such a cell as a formula.
  if (StringRef(Text).ltrim(' ').find_first_of("=+-@") == 0)
    Text.insert(0, "'");
  if (Text.find_first_of(",;\"") == std::string::npos)
    return Text;
  return '"' + join(split(Text, '"'), "\"\"") + '"';
}

/// A line of the table: its names, or its values.
class Line {
public:
  Line(raw_ostream &Out, bool IsHeader) : Out(Out), IsHeader(IsHeader) {}
  ~Line() { Out << '\n'; }

  void add(const Fields &All, StringRef Prefix = "") {
    for (const Field &Each : All) {
      Out << Comma;
      if (IsHeader)
        Out << cell(StringRef((Prefix + Each.Name).str()));
      else
        Out << std::visit([](auto Held) { return cell(Held); }, Each.Held);
    }
  }

private:
  raw_ostream &Out;
  bool IsHeader;
  ListSeparator Comma{","};
};

void addRow(Line &&To, const Loop &Of, const Report &In) {
  To.add(fieldsOf(Of, In));
  To.add(strideFields(Of.Code), "strides_");
  auto Messages = map_range(
      Of.Remarks, [](const Remark &Each) { return StringRef(Each.Message); });
  To.add({{"remarks", join(Messages, " | ")}});
  auto Ids = map_range(Of.Findings,
                       [](const Finding &Each) { return StringRef(Each.Id); });
  To.add({{"findings", join(Ids, " | ")}});
  To.add(cycleFields(Of));
  To.add(speedupFields(Of.Code), "speedups_");
  To.add(mixFields(Of.Code), "mix_");
  if (In.Ran.Events.empty())
    return;
  To.add(eventFields(Of.Events, In.Ran), "counters_");
  To.add(ratioFields(Of.Events, In.Ran), "counter_ratios_");
  To.add({{"counters_mixed",
           Of.EventsMixed ? Field::Value(*Of.EventsMixed) : Field::Value()}});
}

void addRow(Line &&To, const Function &Of, const Report &In) {
  To.add(fieldsOf(Of, In));
  To.add({{"called_as", join(Of.CalledAs, " | ")}});
  To.add(inclusiveFields(Of, In));
}

void addRow(Line &&To, const TreeNode &Of, const Report &In) {
  To.add(fieldsOf(Of, In.Loops.empty() ? Loop() : In.Loops[Of.Loop]));
}

template <typename T>
void printTable(raw_ostream &Out, const std::vector<T> &All,
                ArrayRef<uint32_t> Chosen, const Report &In) {
  addRow(Line(Out, /*IsHeader=*/true), T(), In);
  for (uint32_t Index : Chosen)
    addRow(Line(Out, /*IsHeader=*/false), All[Index], In);
}

} // namespace

void printCsv(raw_ostream &Out, const Report &Report, const Selection &Chosen) {
  switch (Chosen.Shown) {
  case View::Loops:
    return printTable(Out, Report.Loops, Chosen.Loops, Report);
  case View::Tree:
    return printTable(Out, Report.Tree, Chosen.Tree, Report);
  case View::Functions:
    return printTable(Out, Report.Functions, Chosen.Functions, Report);
  }
}

} // namespace loopreport::views
