//===- Workers.cpp - Threads and ranks as tables --------------------------===//
//
//   Thread  Rank  Host  CPU     Time   Work   Wait  Off CPU  Hottest loop
//        0     0  n01     0   4.01 s  97.2%   2.1%    12 ms  dot.c:12, 61.0%
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/text/Layout.h"
#include "tools/views/text/Numbers.h"
#include "tools/views/text/Sections.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views::text {
namespace {

using enum Table::Kind;

/// Of a loop's threads or ranks, the slowest and the fastest so many are named.
constexpr size_t MostAtEachEnd = 4;

std::string shareOf(Figure Seconds, const Worker &Worker) {
  return Seconds && Worker.Cpu > 0 ? percentage(100 * *Seconds / Worker.Cpu)
                                   : "";
}

std::string cpuList(const Worker &Worker) {
  return join(map_range(Worker.Cpus, [](uint32_t Cpu) { return utostr(Cpu); }),
              ",");
}

/// Those other than the user's that have a twentieth of the time.
std::string libraries(const Worker &Worker) {
  std::vector<std::string> Parts;
  for (auto [Name, Seconds] : drop_begin(zip(CategoryNames, Worker.Categories)))
    if (Seconds > Worker.Cpu / 20)
      Parts.push_back(Name.str() + " " + shareOf(Seconds, Worker));
  return join(Parts, ", ");
}

} // namespace

Table workerTable(const Report &Report, const Selection &Chosen) {
  bool OfRanks = Chosen.Shown == View::Ranks;
  const std::vector<Worker> &All = OfRanks ? Report.Ranks : Report.Threads;
  bool ShowsRanks = OfRanks || Report.Ranks.size() > 1;
  if (Chosen.Workers.empty())
    return Table::empty("Nothing was run.");
  Table Rows;
  for (uint32_t Index : Chosen.Workers) {
    const Worker &Worker = All[Index];
    Rows.add(
        {{"Thread", onlyIf(!OfRanks, utostr(Worker.Number))},
         {"Rank", onlyIf(ShowsRanks, utostr(Worker.Rank))},
         {"Host", onlyIf(ShowsRanks, Worker.Host), Name},
         {"Threads", onlyIf(OfRanks, utostr(Worker.Threads))},
         {OfRanks ? "CPUs" : "CPU", cpuList(Worker), Name},
         metricCell("cpu_s", &Worker).onlyIf(!Report.Ran.ClockRefused),
         {"In loops", shareOf(Worker.InLoops, Worker)},
         {"Waiting", shareOf(Worker.Wait, Worker)},
         metricCell("off_cpu_s", &Worker).onlyIf(Worker.OffCpu.has_value()),
         {"Libraries", libraries(Worker), Name},
         {"Hottest loop",
          Worker.Hottest ? placeOf(Report.Loops[Worker.Hottest->first]) : "",
          Path}});
  }
  std::string One = OfRanks ? "rank" : "thread";
  for (uint32_t Index : Chosen.Workers)
    if (std::string Text = eventsPhrase(All[Index].Events, Report.Ran);
        !Text.empty())
      Rows.note("Events of " + One + " " + utostr(All[Index].Number) + ": " +
                Text);
  if (size_t More = All.size() - Chosen.Workers.size())
    Rows.note("... and " + counted(More, One, One + "s") +
              " with less time; --top N lists more.");
  Rows.note("Time is CPU time, and CPU is where a thread was last seen. --" +
            One + " N reports on one alone.");
  return Rows;
}

std::string portionsPhrase(ArrayRef<Portion> Portions, StringRef Whole) {
  std::vector<Portion> Sorted = Portions;
  sort(Sorted, [](Portion A, Portion B) {
    return std::tie(B.second, A.first) < std::tie(A.second, B.first);
  });
  std::vector<std::string> Parts;
  for (auto [Place, Share] : enumerate(Sorted))
    if (Place < MostAtEachEnd || Place + MostAtEachEnd >= Sorted.size())
      Parts.push_back(duration(Share.second) + " on " +
                      (Place ? "" : Whole.str() + " ") + utostr(Share.first));
    else if (Place == MostAtEachEnd)
      Parts.emplace_back("...");
  return join(Parts, ", ");
}

} // namespace loopreport::views::text
