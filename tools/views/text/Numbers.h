//===- Numbers.h - Figures as people read them ------------------*- C++ -*-===//
//
// Three significant digits, and "n/a" for what is unknown.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_VIEWS_TEXT_NUMBERS_H
#define LOOPREPORT_TOOLS_VIEWS_TEXT_NUMBERS_H

#include "tools/report/Report.h"

namespace loopreport::views::text {

/// 0.123, 4, 12.3, 1234
std::string number(report::Figure Value);
/// 999, 12.3k, 4.56G
std::string scaled(report::Figure Value);
/// 1,234,567
std::string grouped(report::Count Value);
/// 12.3%
std::string percentage(report::Figure Value);
/// 12%
std::string wholePercentage(report::Figure Value);
/// 1.04x, 3.8x
std::string factor(report::Figure Value);
/// 12 ms, 4.56 s
std::string duration(report::Figure Seconds);
/// The same, but "-" if no sample fell there.
std::string sampledTime(report::Figure Seconds);

/// One of a Time's errors; empty if it has many samples or none.
std::string uncertainty(const std::optional<report::Time> &Timing,
                        report::Figure report::Time::*Error);
/// A rate over that self time: marked ~ if it has few samples, and unknown if
/// it has so few that the rate could be out by half.
std::string rate(report::Figure Value, const std::optional<report::Time> &Over);

} // namespace loopreport::views::text

#endif // LOOPREPORT_TOOLS_VIEWS_TEXT_NUMBERS_H
