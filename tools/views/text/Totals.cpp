//===- Totals.cpp - The run as a whole ------------------------------------===//
//
//   ./app 512: 3.02 s wall, 3.01 s CPU, 1 thread, on AMD EPYC 9B45
//   97.1% in loops (85.0% innermost), 2.5% outside, 0.4% unsampled; 752 samples
//   at 250 Hz
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/text/Numbers.h"
#include "tools/views/text/Sections.h"

#include <cmath>

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views::text {
namespace {

std::string sharesPhrase(const Report &Report) {
  const Summary &Totals = Report.Totals;
  std::string Samples = counted(Totals.Samples, "sample", "samples");
  if (Totals.SampleRate >= 1.0)
    Samples += " at " + grouped(std::llround(*Totals.SampleRate)) + " Hz";
  if (Report.Loops.empty())
    return "no loops are known; " + Samples;
  if (!Report.timesLoops())
    return counted(Report.Loops.size(), "loop", "loops") + ", not timed; " +
           Samples;
  std::string Text = percentage(Totals.Loops->Pct) + " in loops (" +
                     percentage(Totals.Innermost->Pct) + " innermost), " +
                     percentage(Totals.Outside->Pct) + " outside";
  if (Totals.Wait->Seconds > 0)
    Text += " (" + percentage(Totals.Wait->Pct) + " waiting)";
  return Text + ", " + percentage(Totals.Unsampled.Pct) + " unsampled; " +
         Samples;
}

} // namespace

std::string runPhrase(const Run &Ran) {
  std::string Rest = (Ran.Part.empty() ? "" : ", " + Ran.Part + " only");
  if (Ran.ClockRefused)
    return Rest + ": its wall and CPU times are unknown";
  Rest += ": " + duration(Ran.Wall) + " wall, " + duration(Ran.Cpu) + " CPU, ";
  if (Ran.Processes > 1)
    Rest += counted(Ran.Processes, "process", "processes") + ", ";
  Rest += counted(Ran.Threads, "thread", "threads");
  if (Ran.Threads < Ran.Processes)
    Rest += " at a time";
  if (!Ran.CpuName.empty())
    Rest += ", on " + printable(Ran.CpuName);
  return Rest;
}

std::vector<std::string> totalsPhrases(const Report &Report) {
  std::vector<std::string> Lines = {sharesPhrase(Report)};
  if (Report.Ran.Stability)
    Lines.push_back("This is the median of " + grouped(Report.Ran.repeats()) +
                    " runs, by wall time.");
  if (Report.Ran.HasRegionOfInterest)
    Lines.emplace_back(
        Report.Ran.Wall > 0 || Report.Ran.ClockRefused
            ? "All figures are of the region of interest."
            : "The region of interest never began; is LOOPREPORT_START "
              "longer than the run?");
  if (std::string Text = eventsPhrase(Report.Totals.Events, Report.Ran);
      !Text.empty())
    Lines.push_back("Events: " + Text);
  return Lines;
}

std::string binaryPhrase(const Report &Report) {
  auto Vectorized = [](const Loop &Loop) {
    return Loop.Code && Loop.Code->vectorized();
  };
  return Report.Ran.Name +
         ", not run: " + counted(Report.Loops.size(), "loop", "loops") + ", " +
         grouped(count_if(Report.Loops, Vectorized)) +
         " vectorized; the most deeply nested come first";
}

std::string projectedPhrase(const Summary &Totals) {
  std::string Text = projectionsPhrase(
      [&](size_t Index) {
        const std::optional<Projection> &Projection = Totals.Projections[Index];
        return Projection ? Figure(Projection->Speedup) : std::nullopt;
      },
      [&](size_t Index) {
        return " (" +
               counted(Totals.Projections[Index]->LoopsFor80Pct, "loop",
                       "loops") +
               ")";
      });
  if (Totals.BalanceSpeedup >= 1.05)
    Text += (Text.empty() ? "" : ", ") + factor(Totals.BalanceSpeedup) +
            " with perfect balance";
  return Text;
}

} // namespace loopreport::views::text
