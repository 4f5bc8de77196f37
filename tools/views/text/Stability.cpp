//===- Stability.cpp - How times vary between repeats ---------------------===//
//
//   Over 10 runs  Median     Min     Max  Spread  Histogram
//   wall time     3.02 s  2.98 s  3.31 s   10.9%  521.1....1
//   dot.c:12      1.83 s  1.79 s  2.02 s   12.6%  4311.....1
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/text/Numbers.h"
#include "tools/views/text/Sections.h"

#include <numeric>

#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views::text {

Table stabilityTable(const Report &Report, const Selection &Chosen) {
  using enum Table::Kind;
  Table Rows;
  auto Add = [&](const std::string &What, const stats::Spread &Spread,
                 bool Vary) {
    std::string Digits;
    // Many ranges are taken a few at a time, to fit the page.
    constexpr size_t MostDigits = 32;
    size_t Step = divideCeil(Spread.Histogram.size(), MostDigits);
    for (size_t First = 0; First < Spread.Histogram.size(); First += Step) {
      ArrayRef<uint32_t> Ranges =
          ArrayRef(Spread.Histogram).drop_front(First).take_front(Step);
      uint32_t Runs = std::accumulate(Ranges.begin(), Ranges.end(), 0U);
      Digits += Runs > 9 ? '#' : Runs ? static_cast<char>('0' + Runs) : '.';
    }
    Rows.add({{"Over " + grouped(Report.Ran.repeats()) + " runs", What, Path},
              metricCell("median_s", &Spread),
              metricCell("min_s", &Spread),
              metricCell("max_s", &Spread),
              metricCell("spread_pct", &Spread),
              {"Histogram", Digits, Word},
              {"Counts", onlyIf(Vary, "vary"), Word}});
  };
  Add("wall time", *Report.Ran.Stability, false);
  for (uint32_t Index : Chosen.Loops)
    if (const Loop &Loop = Report.Loops[Index]; Loop.Repeated.Stability)
      Add(placeOf(Loop), *Loop.Repeated.Stability, Loop.Repeated.CountsVary);
  std::string Note = "Spread is Max less Min, over the median. The histogram "
                     "counts runs from Min to Max; # is over 9.";
  if (size_t Outliers = Report.Ran.Stability->Outliers.size())
    Note += " Each row leaves out " + counted(Outliers, "outlier", "outliers") +
            ".";
  Rows.note(Note);
  return Rows;
}

} // namespace loopreport::views::text
