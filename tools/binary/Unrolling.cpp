//===- Unrolling.cpp - The iterations in a trip of machine code -----------===//

#include "tools/binary/Unrolling.h"

#include <numeric>

using namespace llvm;

namespace loopreport::binary {
namespace {

uint64_t byStreams(const machine::AnalysedLoop &Loop) {
  uint64_t Common = 0;
  for (const machine::Stream &Stream : Loop.Code.Streams) {
    uint64_t Step = Stream.StepBytes;
    uint64_t Moved = std::abs(Stream.TripBytes.value_or(0));
    // A vector that is only moved does not show the size of its elements.
    if (Stream.Kind == facts::StreamKind::Unit && Loop.Lanes > 1 &&
        8 * Step >= facts::LeastVectorBits)
      Step = Loop.Code.WidestBits / 8 / Loop.Lanes;
    if (Step && Moved % Step == 0)
      Common = std::gcd(Common, Moved / Step);
  }
  return Common;
}

uint64_t byOperators(ArrayRef<machine::DataOperation> All, bool Stores,
                     const FunctionSource &Source) {
  std::map<std::tuple<uint32_t, uint32_t, uint32_t, machine::Operation>,
           uint64_t>
      Lanes;
  for (const machine::DataOperation &Each : All)
    if (const SourceRow &Row = Source.rowAt(Each.Address);
        Each.Stores == Stores && Row.Where.Line)
      Lanes[{Row.Scope, Row.Where.Line, Row.Where.Column, Each.Does}] +=
          Each.Lanes;
  return Lanes.empty() ? 0 : *min_element(make_second_range(Lanes));
}

} // namespace

uint32_t iterationsPerTrip(const machine::AnalysedLoop &Loop,
                           const FunctionSource &Source) {
  if (!Loop.Code.Repeats || !Loop.Code.Innermost || Source.Rows.empty())
    return 0;
  uint64_t Operators = byOperators(Loop.Operations, /*Stores=*/false, Source);
  if (!Operators)
    Operators = byOperators(Loop.Operations, /*Stores=*/true, Source);
  uint64_t Elements = byStreams(Loop);
  return Operators == (Elements ? Elements : Loop.Lanes) ? Operators : 0;
}

} // namespace loopreport::binary
