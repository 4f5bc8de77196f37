//===- Numbers.cpp - Figures as people read them --------------------------===//
//
// Nothing above zero is rounded to it. html/numbers.js does the same for the
// page, and says why. test/unit/numbers.json holds the two together.
//
//===----------------------------------------------------------------------===//

#include "tools/views/text/Numbers.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views::text {
namespace {

constexpr const char *Unknown = "n/a";
/// Below this many samples a time is shown with its uncertainty.
constexpr uint64_t FewSamples = 100;

} // namespace

std::string number(Figure Value) {
  if (!Value)
    return Unknown;
  if (*Value > 0 && *Value < 0.001)
    return "<0.001";
  if (*Value >= 99.95 || *Value == std::floor(*Value))
    return formatv("{0:f0}", *Value);
  if (*Value >= 9.995)
    return formatv("{0:f1}", *Value);
  return formatv(*Value >= 0.9995 ? "{0:f2}" : "{0:f3}", *Value);
}

std::string scaled(Figure Value) {
  if (!Value || *Value < 9999.5)
    return number(Value);
  StringRef Prefixes = "kMGTPE";
  double Rest = *Value / 1000;
  while (Rest >= 999.5 && Prefixes.size() > 1) {
    Rest /= 1000;
    Prefixes = Prefixes.drop_front();
  }
  return number(Rest) + Prefixes.front();
}

std::string grouped(Count Value) {
  return Value ? formatv("{0:N}", *Value).str() : Unknown;
}

std::string percentage(Figure Value) {
  if (!Value)
    return Unknown;
  return *Value > 0 && *Value < 0.05 ? "<0.1%"
                                     : formatv("{0:f1}%", *Value).str();
}

std::string wholePercentage(Figure Value) {
  return Value ? formatv("{0:f0}%", *Value).str() : Unknown;
}

std::string factor(Figure Value) {
  return Value ? formatv(*Value < 1.1 ? "{0:f2}x" : "{0:f1}x", *Value).str()
               : Unknown;
}

std::string duration(Figure Seconds) {
  if (!Seconds)
    return Unknown;
  if (*Seconds == 0 || *Seconds >= 0.9995)
    return number(Seconds) + " s";
  // Samples are about a millisecond apart, so finer digits would be noise.
  double Milliseconds = std::round(*Seconds * 1000);
  return Milliseconds == 0 ? "<1 ms" : number(Milliseconds) + " ms";
}

std::string sampledTime(Figure Seconds) {
  return Seconds == 0.0 ? "-" : duration(Seconds);
}

std::string uncertainty(const std::optional<Time> &Timing,
                        Figure Time::*Error) {
  return Timing && *Timing.*Error && Timing->Samples < FewSamples
             ? duration(*Timing.*Error)
             : "";
}

std::string rate(Figure Value, const std::optional<Time> &Over) {
  if (!Value || !Over || !Over->supportsRates())
    return Unknown;
  std::string Digits = number(Value);
  return Over->Samples < FewSamples && !Digits.starts_with('<') ? "~" + Digits
                                                                : Digits;
}

} // namespace loopreport::views::text
