//===- Progress.cpp - How far a long job has got --------------------------===//

#include "tools/launch/Progress.h"

#include "tools/support/Strings.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

#include <cmath>

using namespace llvm;
using namespace std::chrono_literals;

namespace loopreport::launch {
namespace {

std::string roughly(double Seconds) {
  auto Whole = static_cast<uint64_t>(std::ceil(Seconds));
  if (Whole >= 3600)
    return formatv("{0} h {1} min", Whole / 3600, Whole / 60 % 60);
  return Whole >= 60 ? formatv("{0} min {1} s", Whole / 60, Whole % 60).str()
                     : formatv("{0} s", Whole).str();
}

} // namespace

Progress::Progress() : InPlace(errs().is_displayed()) {}

void Progress::show(const Twine &Done, std::optional<double> SecondsLeft,
                    bool IsLeast) {
  auto Now = std::chrono::steady_clock::now();
  if (!Wanted || (Now < Next && (HasEstimated || !SecondsLeft || IsLeast)))
    return;
  Next = Now + (InPlace ? 200ms : 15s);
  HasEstimated |= SecondsLeft && !IsLeast;
  std::string Line = printable(("loopreport: " + Done).str());
  if (SecondsLeft)
    Line += (IsLeast ? "; over " : "; ") + roughly(*SecondsLeft) + " left";
  clear();
  unsigned Width = sys::Process::StandardErrColumns();
  errs() << (InPlace ? elideStart(Line, (Width ? Width : 80) - 1)
                     : Line + '\n');
  Showing = InPlace;
}

void Progress::say(const Twine &Message) {
  clear();
  errs() << "loopreport: " + printable(Message.str()) + '\n';
}

void Progress::clear() {
  if (std::exchange(Showing, false))
    errs() << "\r\033[K";
}

} // namespace loopreport::launch
