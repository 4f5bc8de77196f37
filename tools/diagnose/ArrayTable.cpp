//===- ArrayTable.cpp - A traced loop's arrays, by name -------------------===//

#include "tools/diagnose/ArrayTable.h"

#include "tools/diagnose/AccessNames.h"
#include "tools/report/TracedArrays.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// Of the loop's accesses, or of its fills.
constexpr double LeastShare = 0.01;

std::pair<uint64_t, uint64_t> weightOf(const TracedSite &Site) {
  const format::TracedAccess &Record = Site.mainRecord();
  return {
      std::accumulate(Record.Fills, std::end(Record.Fills), Record.ColdFills) +
          Record.BlockedLoads + Record.FalselyShared + Record.TrulyShared,
      Record.Count};
}

class Namer {
public:
  explicit Namer(const RuleContext &C) : C(C) {}

  NamedAccess nameOf(const TracedSite &Site) {
    const machine::Stream *Stream = streamOf(Site, C.Loop);
    if (!Stream) {
      // Only the access at exactly this position is certain.
      const Location &At = Site.Where;
      return {Site.Callee.empty() ? ""
                                  : C.around(At).accessAt(At.Line, At.Column),
              At};
    }
    const Shape &Code = *versionOf(Site, C.Loop)->Code;
    auto [Known, New] = ByVersion.try_emplace(&Code);
    if (New)
      Known->second = nameStreams(C, Code);
    return Known->second[Stream - Code.Machine->Streams.data()];
  }

private:
  const RuleContext &C;
  std::map<const Shape *, std::vector<NamedAccess>> ByVersion;
};

bool matters(const TracedArray &Array, const RuleContext &C) {
  const Traffic &Own = Array.Totals;
  const Traffic &All = C.Loop.Traced->Totals;
  if (Own.BlockedLoads + Own.FalselyShared + Own.TrulyShared >=
      LeastShare * All.Accesses)
    return true;
  bool IsScalar = Own.FootprintBytes <= format::CacheLineBytes &&
                  none_of(Array.Sites, [&](const TracedSite &Site) {
                    return streamOf(Site, C.Loop) || Site.step() != 0;
                  });
  return !IsScalar &&
         (Own.Accesses >= LeastShare * All.Accesses ||
          (Own.level() != 0U && Own.allFills() >= LeastShare * All.allFills()));
}

} // namespace

const TracedSite &mainSite(const TracedArray &Array) {
  return *std::ranges::max_element(Array.Sites, {}, weightOf);
}

std::vector<TracedArray> nameArrays(const RuleContext &C) {
  const LoopTrace &Trace = *C.Loop.Traced;
  Namer Names(C);
  std::vector<TracedArray> Arrays;
  for (TracedArray Array : Trace.Arrays) {
    std::ranges::sort(Array.Sites, std::greater(), weightOf);
    Array.Where = Array.Sites.front().Where;
    for (const TracedSite &Site : Array.Sites)
      if (NamedAccess Named = Names.nameOf(Site); !Named.Name.empty()) {
        Array.Name = std::move(Named.Name);
        Array.Where = std::move(Named.Where);
        break;
      }
    Array.Where = C.place(Array.Where);
    auto Twin = std::ranges::find(Arrays, Array.Name, &TracedArray::Name);
    if (Array.Name.empty() || Twin == Arrays.end()) {
      Arrays.push_back(std::move(Array));
      continue;
    }
    append_range(Twin->Sites, Array.Sites);
    Twin->Totals = trafficOf(Twin->Sites, Trace.CacheBytes);
  }
  erase_if(Arrays,
           [&](const TracedArray &Array) { return !matters(Array, C); });
  std::ranges::sort(Arrays, std::greater(), [](const TracedArray &Array) {
    const Traffic &Totals = Array.Totals;
    return std::tuple(Totals.level().value_or(format::Dram), Totals.allFills(),
                      Totals.AccessedBytes);
  });
  return Arrays;
}

} // namespace loopreport::diagnose
