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

void printCalibrationText(raw_ostream &Out,
                          const roofline::Calibration &Calibration) {
  paragraph(Out, "",
            Calibration.Machine.CpuName + ", on " + Calibration.Machine.Host,
            Style::Plain, Style::Strong);
  Table Rows;
  auto Add = [&](const roofline::Rates &Rates, StringRef Unit) {
    Rows.add(
        {{"Roof", Rates.Name, Table::Kind::Word},
         {"Size", onlyIf(Rates.Bytes, grouped(Rates.Bytes >> 10) + " KiB")},
         {"1 thread", number(Rates.OneThread)},
         {utostr(Calibration.Threads) + " threads",
          onlyIf(Calibration.Threads > 1, number(Rates.AllThreads))},
         {"", Unit, Table::Kind::Word}});
  };
  for (const roofline::Rates &Rates : Calibration.Peaks)
    Add(Rates, &Rates == &Calibration.Peaks.back() ? "GOP/s" : "GFLOP/s");
  for (const roofline::Rates &Rates : Calibration.Levels)
    Add(Rates, "GB/s");
  Rows.print(Out << '\n');
}

} // namespace loopreport::views
