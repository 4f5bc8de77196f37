//===- Stacks.cpp - Call stacks, with loops as frames ---------------------===//
//
// Each function is followed by the loops that the sample is in there, from the
// outermost.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Stacks.h"

#include "tools/report/Frames.h"
#include "tools/report/Query.h"
#include "tools/support/Strings.h"

using namespace llvm;

namespace loopreport::report {
namespace {

/// A loop that was inlined also names the function that it is from.
std::string frameOf(const Loop &Each, StringRef Holder) {
  std::string Own = shortFunctionName(Each.Function);
  return "loop " + label(Each) +
         (Own == Holder || !Each.Where.Line ? "" : " in " + Own);
}

} // namespace

void attachStacks(Report &To, const profile::Profile &Profile,
                  ArrayRef<binary::Binary> Binaries) {
  Inventory Loops(Binaries);
  Counters Counted(Profile);
  Frames Code(Profile, Binaries, Loops, Counted);
  StringMap<const Loop *> ById;
  for (const Loop &Each : To.Loops)
    ById[Each.Id] = &Each;

  /// Innermost first.
  DenseMap<const FrameInfo *, std::vector<std::string>> Names;
  auto NamesOf = [&](const FrameInfo &Frame) -> ArrayRef<std::string> {
    std::vector<std::string> &Own = Names[&Frame];
    if (!Own.empty())
      return Own;
    std::string Holder = shortFunctionName(Code.Functions[Frame.Function].Name);
    std::optional<uint32_t> Index;
    if (Frame.Version)
      Index = Frame.Version->first;
    for (; Index; Index = Loops.Copies[*Index].Parent)
      if (!Code.neverRan(*Index))
        Own.push_back(
            frameOf(*ById.at(Loops.Rows[Loops.Copies[*Index].Row].Id), Holder));
    Own.push_back(Holder);
    return Own;
  };

  std::map<std::vector<std::string>, uint64_t> NsByStack;
  for (const profile::Process &Process : Profile.Processes)
    for (const profile::Thread &Thread : Process.Threads)
      for (const profile::Stack &Sample : Thread.Stacks) {
        std::vector<std::string> Chain;
        if (Sample.Truncated || Sample.Frames.empty())
          Chain.emplace_back("[unknown callers]");
        for (profile::Frame Frame : reverse(Sample.Frames))
          append_range(Chain, reverse(NamesOf(Code.resolve(Frame))));
        NsByStack[Chain] += Sample.CpuNs;
      }
  for (const auto &[Chain, Ns] : NsByStack)
    To.Stacks.push_back({Chain, Ns});
}

} // namespace loopreport::report
