//===- TracedArrays.cpp - Which accesses walk one array -------------------===//

#include "tools/report/TracedArrays.h"

#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;

namespace loopreport::report {
namespace {

/// Whether most of the smaller range lies in the other, in some trace.
bool overlap(const TracedSite &A, const TracedSite &B) {
  return any_of(A.Records, [&](const auto &Entry) {
    auto Other = B.Records.find(Entry.first);
    if (Other == B.Records.end())
      return false;
    const format::TracedAccess &X = Entry.second;
    const format::TracedAccess &Y = Other->second;
    auto Common = static_cast<int64_t>(std::min(X.Highest, Y.Highest) -
                                       std::max(X.Lowest, Y.Lowest));
    return 2 * Common >= static_cast<int64_t>(std::min(X.Highest - X.Lowest,
                                                       Y.Highest - Y.Lowest));
  });
}

struct Walk {
  const TracedSite &Site;
  const machine::Stream *Stream;
  std::optional<int64_t> Step;
};

bool walkAlike(const Walk &A, const Walk &B) {
  if (A.Stream && A.Stream == B.Stream)
    return true;
  if (A.Site.Callee != B.Site.Callee)
    return false;
  if (A.Site.Origin == B.Site.Origin) {
    // Two arguments may be the same array in some calls.
    bool Apart = A.Stream && B.Stream && A.Stream->Object && B.Stream->Object &&
                 A.Stream->Object != B.Stream->Object;
    return !Apart && A.Step == B.Step && overlap(A.Site, B.Site);
  }
  auto Kind = [](std::optional<int64_t> Step) {
    return Step ? 1 + (*Step != 0) + (std::abs(*Step) > format::LongestRowStep)
                : 0;
  };
  return Kind(A.Step) == Kind(B.Step) && A.Site.Where == B.Site.Where &&
         overlap(A.Site, B.Site);
}

} // namespace

const Version *versionOf(const TracedPlace &Place, const Loop &Traced) {
  auto Found =
      std::ranges::find(Traced.Versions, Place.Origin, &Version::Origin);
  return Place.Callee.empty() && Found != Traced.Versions.end() ? &*Found
                                                                : nullptr;
}

const machine::Stream *streamOf(const TracedSite &Site, const Loop &Traced) {
  const Version *Holder = versionOf(Site, Traced);
  if (Holder && Holder->Code && Holder->Code->Machine)
    for (const machine::Stream &Stream : Holder->Code->Machine->Streams)
      if (is_contained(Stream.Instructions, Site.Address))
        return &Stream;
  return nullptr;
}

std::vector<TracedArray> groupIntoArrays(std::vector<TracedSite> Sites,
                                         const Loop &Traced,
                                         const ByLevel &CacheBytes) {
  std::vector<Walk> Walks;
  Walks.reserve(Sites.size());
  IntEqClasses Classes(Sites.size());
  for (auto [Index, Site] : enumerate(Sites)) {
    Walks.push_back({Site, streamOf(Site, Traced), Site.step()});
    for (size_t Earlier = 0; Earlier < Index; ++Earlier)
      if (walkAlike(Walks[Earlier], Walks.back()))
        Classes.join(Earlier, Index);
  }
  Classes.compress();
  std::vector<TracedArray> Arrays(Classes.getNumClasses());
  for (auto [Index, Site] : enumerate(Sites))
    Arrays[Classes[Index]].Sites.push_back(std::move(Site));
  for (TracedArray &Array : Arrays)
    Array.Totals = trafficOf(Array.Sites, CacheBytes);
  return Arrays;
}

} // namespace loopreport::report
