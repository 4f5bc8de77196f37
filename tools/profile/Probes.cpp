//===- Probes.cpp - What an opt-in build's probes recorded ----------------===//

#include "tools/profile/Probes.h"

#include "tools/profile/Bytes.h"
#include "tools/support/Files.h"

using namespace llvm;
using namespace loopreport::format;

namespace loopreport::profile {
namespace {

bool readFacts(StringRef Text, facts::Probe &Probe) {
  std::optional<json::Value> Parsed = expectedToStdOptional(parseJson(Text));
  return Parsed && facts::decode(*Parsed, Probe);
}

} // namespace

bool Probes::addInstances(StringRef Chunk) {
  ProbedInstances Read = {};
  if (!consume(Chunk, Read.Record) || Read.Record.Streams > MaxProbedStreams)
    return false;
  Read.Streams.resize(Read.Record.Streams);
  for (StreamRecord &Stream : Read.Streams)
    if (!consume(Chunk, Stream))
      return false;
  if (!readFacts(Chunk, Read.Facts) ||
      Read.Facts.Streams.size() != Read.Streams.size())
    return false;
  if (!Read.Record.Void)
    Instances.push_back(std::move(Read));
  return true;
}

bool Probes::addReplay(StringRef Chunk) {
  ProbedReplay &Read = Replays.emplace_back();
  return consume(Chunk, Read.Record) && readFacts(Chunk, Read.Facts);
}

} // namespace loopreport::profile
