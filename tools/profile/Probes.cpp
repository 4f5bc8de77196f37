//===- Probes.cpp - What an opt-in build's probes recorded ----------------===//

#include "tools/profile/Probes.h"

#include "tools/profile/Bytes.h"

using namespace llvm;
using namespace loopreport::format;

namespace loopreport::profile {

bool Probes::addInstances(StringRef Chunk) {
  ProbedInstances Read = {};
  if (!consume(Chunk, Read.Record) || Read.Record.Streams > MaxProbedStreams)
    return false;
  Read.Streams.resize(Read.Record.Streams);
  for (StreamRecord &Stream : Read.Streams)
    if (!consume(Chunk, Stream))
      return false;
  if (!facts::decode(Chunk, Read.Facts) ||
      Read.Facts.Streams.size() != Read.Streams.size())
    return false;
  if (!Read.Record.Void)
    Instances.push_back(std::move(Read));
  return true;
}

bool Probes::addReplay(StringRef Chunk) {
  ProbedReplay &Read = Replays.emplace_back();
  return consume(Chunk, Read.Record) && facts::decode(Chunk, Read.Facts);
}

} // namespace loopreport::profile
