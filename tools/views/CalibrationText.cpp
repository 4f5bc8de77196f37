//===- CalibrationText.cpp - A machine's roofs for a terminal -------------===//
//
//   Roof              Size  1 thread  2 threads
//   vector double               58.1        115  GFLOP/s
//   L1              32 KiB       341        679  GB/s
//
//===----------------------------------------------------------------------===//

#include "tools/views/Views.h"
#include "tools/views/text/Layout.h"
#include "tools/views/text/Numbers.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::views::text;

namespace loopreport::views {

void printCalibrationText(raw_ostream &Out, const roofline::Calibration &Of) {
  paragraph(Out, "", Of.Of.CpuName + ", on " + Of.Of.Host, Style::Plain,
            Style::Strong);
  Table Rows({{"Roof", Table::Kind::Word},
              {"Size"},
              {"1 thread"},
              {utostr(Of.Threads) + " threads"},
              {"", Table::Kind::Word}});
  auto Add = [&](const roofline::Rates &Each, StringRef Unit) {
    Rows.add({Each.Name, onlyIf(Each.Bytes, grouped(Each.Bytes >> 10) + " KiB"),
              number(Each.OneThread),
              onlyIf(Of.Threads > 1, number(Each.AllThreads)), Unit});
  };
  for (const roofline::Rates &Each : Of.Peaks)
    Add(Each, &Each == &Of.Peaks.back() ? "GOP/s" : "GFLOP/s");
  for (const roofline::Rates &Each : Of.Levels)
    Add(Each, "GB/s");
  Rows.print(Out << '\n');
}

} // namespace loopreport::views
