//===- Units.cpp - What a unit says of its metric -------------------------===//
//
// The lists are closed, since a wrong guess would turn the gate around: a
// simulation's "ns/day" starts as a time does, and more of it is better.
//
//===----------------------------------------------------------------------===//

#include "tools/bench/Units.h"

#include "tools/support/Strings.h"

#include <string>

using namespace llvm;

namespace loopreport::bench {
namespace {

constexpr StringLiteral TimeUnits =
    "s ms us µs μs ns ps sec secs msec msecs usec usecs nsec nsecs second "
    "seconds millisecond milliseconds microsecond microseconds nanosecond "
    "nanoseconds min mins minute minutes h hr hour hours cycle cycles ticks";
/// A time for each of these is a time too.
constexpr StringLiteral WorkUnits =
    "op operation it iter iteration call step "
    "item element byte frame token request query";
constexpr StringLiteral SizeUnits =
    "b kb mb gb tb kib mib gib tib byte bytes kbytes mbytes gbytes kilobytes "
    "megabytes gigabytes terabytes bit bits";

} // namespace

bool isTimeUnit(StringRef Unit) {
  std::string Lowered = Unit.lower();
  auto [Time, Work] =
      StringRef(Lowered).split(Unit.contains('/') ? "/" : " per ");
  return isOneOf(Time.trim(), TimeUnits) &&
         (Work.empty() || isOneOf(Work.trim(), WorkUnits));
}

bool isSizeUnit(StringRef Unit) {
  return isOneOf(Unit.trim().lower(), SizeUnits);
}

} // namespace loopreport::bench
