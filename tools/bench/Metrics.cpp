//===- Metrics.cpp - Taking figures from a launch's output ----------------===//

#include "tools/bench/Metrics.h"

#include "tools/stats/Spread.h"
#include "tools/support/Files.h"
#include "tools/support/Patterns.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

#include <boost/tokenizer.hpp>
#include <charconv>
#include <cmath>

using namespace llvm;

namespace loopreport::bench {
namespace {

using Figures = std::vector<Figure>;

std::string quoted(StringRef Text) {
  constexpr size_t Longest = 60;
  return "'" + elideEnd(printable(Text.take_front(2 * Longest)), Longest) + "'";
}

std::string whyNoRatio(double Value) {
  return Value > 0 && std::isfinite(Value)
             ? ""
             : "the metric is " + exactDigits(Value) +
                   ", and a ratio needs a value above 0";
}

Expected<Figures> parseNumber(StringRef Text) {
  std::string Plain = Text.trim().str();
  // Fortran's exponent; and commas, unless one might be a decimal point.
  if (holdsPattern(R"(\A[-+\d.]+[dD][-+]?\d+\z)", Plain))
    std::ranges::replace_if(Plain, isAlpha, 'e');
  if (holdsPattern(R"(\A\d{1,3},\d{3}((,\d{3})+(\.\d*)?|\.\d+)\z)", Plain))
    llvm::erase(Plain, ',');
  StringRef Digits = Plain;
  Digits.consume_front("+");
  double Value = 0;
  auto [End, Fault] = std::from_chars(Digits.begin(), Digits.end(), Value);
  // A pattern such as [0-9.]+ takes a sentence's full stop too.
  if (StringRef Rest(End, Digits.end() - End);
      Fault != std::errc() || (!Rest.empty() && Rest != "."))
    return createStringError(quoted(Text) + " is no number");
  if (std::string Why = whyNoRatio(Value); !Why.empty())
    return createStringError(Why);
  return Figures{{"", Value}};
}

Expected<Figures> byPattern(const Metric &Wanted, const Launch &From) {
  for (StringRef Text : {From.Output, From.Errors}) {
    Expected<std::optional<StringRef>> Found =
        findPattern(Wanted.Key, Text, Wanted.TakesLast);
    if (!Found)
      return Found.takeError();
    if (!*Found)
      continue;
    constexpr size_t Near = 8;
    StringRef Before =
        Text.take_front((*Found)->begin() - Text.begin()).take_back(Near);
    StringRef After =
        Text.drop_front((*Found)->end() - Text.begin()).take_front(Near);
    // A pattern that has a comma knows of those around its number.
    bool MayBeGrouped = !StringRef(Wanted.Key).contains(',');
    if (holdsPattern(R"((\d\.?([eEdD][-+]?)?|(\A|[\s:=(])-)\z)", Before) ||
        holdsPattern(R"(\A([eEdD][-+]?|\.)?\d)", After) ||
        (MayBeGrouped && ((!(*Found)->contains('.') &&
                           holdsPattern(R"(\A,\d{3}(?!\d))", After)) ||
                          (holdsPattern(R"(\d,\z)", Before) &&
                           holdsPattern(R"(\A\d{3}(?!\d))", **Found)))))
      return createStringError(
          "the regex takes only " + quoted(**Found) + " of the number in " +
          quoted(Before.substr(Before.rfind('\n') + 1).str() + (*Found)->str() +
                 After.split('\n').first.str()) +
          "; try ([-+\\d.,eE]+)");
    return parseNumber(**Found);
  }
  return createStringError("the output has no match for " + quoted(Wanted.Key));
}

Words cellsOf(StringRef Line) {
  Words Cells;
  using Separator = boost::escaped_list_separator<char>;
  std::string Text = Line.str();
  for (const std::string &Word :
       boost::tokenizer<Separator>(Text, Separator("", ",", "\"")))
    Cells.push_back(StringRef(Word).trim().str());
  return Cells;
}

/// Other lines may stand around the table. A column that is given by its number
/// needs no header.
Expected<Figures> byColumn(const Metric &Wanted, StringRef Output) {
  size_t Column = 0;
  bool Numbered = to_integer(Wanted.Key, Column, 10) && Column > 0;
  size_t Width = 0;
  Words Values;
  bool HadHeader = false;
  Output.consume_front("\xef\xbb\xbf");
  for (StringRef Line : split(Output, '\n')) {
    Words Cells = cellsOf(Line);
    // What follows an empty line is another table.
    if (!Numbered && Line.trim().empty())
      Column = 0;
    if (size_t At = find(Cells, Wanted.Key) - Cells.begin();
        !Numbered && At < Cells.size()) {
      Column = At + 1;
      Width = Cells.size();
      HadHeader = true;
    } else if (double Any = 0;
               Column && Cells.size() >= std::max(Column, Width) &&
               (Wanted.Row.empty() ? to_float(Cells[Column - 1], Any) &&
                                         !Cells[Column - 1].empty()
                                   : is_contained(Cells, Wanted.Row))) {
      Values.push_back(Cells[Column - 1]);
    }
  }
  if (Values.size() == 1)
    return parseNumber(Values.front());
  if (!Numbered && !HadHeader)
    return createStringError("the output has no CSV column " +
                             quoted(Wanted.Key));
  if (Values.empty())
    return createStringError("the output has no CSV row with " +
                             (Wanted.Row.empty()
                                  ? "a number in column " + quoted(Wanted.Key)
                                  : quoted(Wanted.Row)));
  return createStringError(
      "the output has " + Twine(Values.size()) +
      " CSV rows; give the metric a `row` that only one of them holds");
}

/// The median of a case's repetitions is one sample, since they share a
/// process.
Expected<Figures> byGoogleBenchmark(const Metric &Wanted, StringRef Output) {
  size_t Start = Output.rfind(
      '{', std::min(Output.find("\"context\""), Output.find("\"benchmarks\"")));
  std::string Text = Output.slice(Start, Output.rfind("}") + 1).str();
  // It writes these for some counters, and JSON has no such numbers.
  for (StringRef Odd : {": NaN", ": -NaN", ": Infinity", ": -Infinity"})
    Text = join(split(Text, Odd), ": null");
  std::optional<json::Value> Parsed = expectedToStdOptional(parseJson(Text));
  const json::Array *Entries =
      Parsed && Parsed->getAsObject()
          ? Parsed->getAsObject()->getArray("benchmarks")
          : nullptr;
  if (!Entries)
    return createStringError("the output is not Google Benchmark's JSON; add "
                             "--benchmark_format=json");

  struct Case {
    std::vector<double> Values;
    std::string Problem;
    std::optional<std::string> SkipMessage;
  };
  MapVector<StringRef, Case> Cases;
  for (const json::Value &Element : *Entries) {
    const json::Object *Entry = Element.getAsObject();
    if (!Entry ||
        Entry->getString("aggregate_name").value_or("median") != "median")
      continue;
    Case &Own = Cases[Entry->getString("run_name")
                          .value_or(Entry->getString("name").value_or(""))];
    StringRef Unit = is_contained({"real_time", "cpu_time"}, Wanted.Key)
                         ? Entry->getString("time_unit").value_or("ns")
                         : "ns";
    if (Entry->getBoolean("error_occurred").value_or(false))
      Own.Problem =
          "it says " + quoted(Entry->getString("error_message").value_or(""));
    else if (Entry->getBoolean("skipped").value_or(false))
      Own.SkipMessage = Entry->getString("skip_message").value_or("");
    else if (std::optional<double> Value = Entry->getNumber(Wanted.Key))
      Own.Values.push_back(*Value * (Unit == "s"    ? 1e9
                                     : Unit == "ms" ? 1e6
                                     : Unit == "us" ? 1e3
                                                    : 1));
  }
  Figures All;
  for (const auto &[Name, Own] : Cases)
    if (!Own.Problem.empty())
      All.push_back({Name.str(), 0, Own.Problem});
    else if (Own.SkipMessage && !Own.Values.empty())
      All.push_back({Name.str(), 0, "only some of its repetitions skip it"});
    else if (Own.SkipMessage)
      All.push_back({Name.str(), 0, "", Own.SkipMessage});
    else if (!Own.Values.empty())
      All.push_back({Name.str(), stats::median(Own.Values),
                     whyNoRatio(stats::median(Own.Values))});
  // Skipped cases alone must not hide a key that is misspelled.
  if (All.empty() ||
      (All.size() < Cases.size() && all_of(All, [](const Figure &Found) {
         return Found.SkipMessage.has_value();
       })))
    return createStringError("no benchmark in the JSON has " +
                             quoted(Wanted.Key));
  return All;
}

} // namespace

Expected<Figures> extract(const Metric &Wanted, const Launch &From) {
  switch (Wanted.From) {
  case Metric::Source::Regex:
    return byPattern(Wanted, From);
  case Metric::Source::Csv:
    return byColumn(Wanted, From.Output);
  case Metric::Source::GoogleBenchmark:
    return byGoogleBenchmark(Wanted, From.Output);
  case Metric::Source::WallTime:
    break;
  }
  return Figures{{"", From.Seconds}};
}

} // namespace loopreport::bench
