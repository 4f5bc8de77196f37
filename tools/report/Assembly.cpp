//===- Assembly.cpp - The instructions of a loop's versions ---------------===//

#include "tools/report/Assembly.h"

#include "tools/report/Threads.h"

using namespace llvm;

namespace loopreport::report {

std::vector<AssemblyLine> assemblyOf(const Version &Version, bool IsBody,
                                     ArrayRef<binary::Binary> Binaries,
                                     Sources &Text) {
  if (!Version.Code || !Version.Code->Machine)
    return {};
  auto [Module, Function, Tag] = Version.Origin;
  std::vector<machine::Line> Lines =
      IsBody ? Binaries[Module]
                   .ReadBody(Version.Code->Machine->Address, true)
                   ->Listing
             : Binaries[Module].List(Function, Tag);
  uint64_t Samples = 0;
  for (const machine::Line &Line : Lines)
    Samples += Line.Samples;
  std::vector<AssemblyLine> Listing;
  for (machine::Line &Line : Lines) {
    ArrayRef<StringRef> Source = Text.lines(Line.At.File);
    AssemblyLine &Added = Listing.emplace_back();
    if (Line.At.Line - 1 < Source.size())
      Added.Source = Source[Line.At.Line - 1].trim();
    if (Line.Samples) {
      Added.SamplesPct = percent(Line.Samples, Samples);
      Added.Frames = Binaries[Module].FramesAt(Line.At.Address);
    }
    Added.Code = std::move(Line);
  }
  return Listing;
}

} // namespace loopreport::report
