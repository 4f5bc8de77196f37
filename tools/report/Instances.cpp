//===- Instances.cpp - Merging what a loop's entries were like ------------===//

#include "tools/report/Instances.h"

#include "llvm/Support/Path.h"

#include <map>
#include <numeric>

using namespace llvm;
using namespace loopreport::format;

namespace loopreport::report {
namespace {

using Records = ArrayRef<const profile::ProbedInstances *>;

constexpr uint32_t SmallestVectorBytes = 16;

void addRanges(Records All, Instances &Into) {
  for (size_t Index = 0; Index < std::size(InstancesRecord().Buckets);
       ++Index) {
    TripRange Range = {.Least = UINT64_MAX, .Cycles = {}};
    double Trips = 0;
    double Cycles = 0;
    for (const profile::ProbedInstances *Instances : All) {
      const TripBucket &Bucket = Instances->Record.Buckets[Index];
      if (!Bucket.Entries)
        continue;
      Range.Least = std::min(Range.Least, Bucket.Least);
      Range.Most = std::max(Range.Most, Bucket.Most);
      Range.Entries += Bucket.Entries;
      Range.Iterations += Bucket.Trips;
      Trips += Bucket.TimedTrips;
      Cycles += Bucket.TimedCycles;
    }
    if (!Range.Entries)
      continue;
    if (Trips > 0)
      Range.Cycles = Cycles / Trips;
    Into.Entries += Range.Entries;
    Into.Iterations += Range.Iterations;
    Into.Ranges.push_back(Range);
  }
  for (TripRange &Range : Into.Ranges)
    Range.EntriesPct = 100.0 * Range.Entries / Into.Entries;
}

Figure paceUnder(double Share, Records All) {
  std::vector<double> Sums(PaceBuckets);
  for (const profile::ProbedInstances *Instances : All)
    for (auto [Sum, Weight] : zip(Sums, Instances->Record.Paces))
      Sum += Weight;
  std::partial_sum(Sums.begin(), Sums.end(), Sums.begin());
  if (Sums.back() == 0)
    return std::nullopt;
  unsigned Bucket = lower_bound(Sums, Share * Sums.back()) - Sums.begin();
  return (leastPace(Bucket) + leastPace(Bucket + 1)) / 2.0 / PaceScale;
}

Figure meanCycles(const Instances &Merged) {
  double Cycles = 0;
  double Iterations = 0;
  for (const TripRange &Range : Merged.Ranges)
    if (Range.Cycles) {
      Cycles += *Range.Cycles * Range.Iterations;
      Iterations += Range.Iterations;
    }
  return Iterations > 0 ? Figure(Cycles / Iterations) : std::nullopt;
}

/// Timing an entry stops it from overlapping its neighbours, which slows a
/// short entry. The time of a short entry is therefore kept only if the samples
/// agree with it.
bool timesHold(const Instances &Merged, const Loop &Loop) {
  Figure MeanCycles = meanCycles(Merged);
  constexpr double LongEntryCycles = 1000;
  constexpr double MostGap = 1.3;
  return MeanCycles &&
         (*MeanCycles * Merged.Iterations / Merged.Entries >= LongEntryCycles ||
          (Loop.MeasuredCycles &&
           *MeanCycles <= MostGap * *Loop.MeasuredCycles));
}

/// One access, over all threads and copies.
struct StreamSum {
  facts::ProbedStream Facts;
  std::map<int64_t, double> Steps;
  std::array<double, LineBits + 1> Alignments = {};

  double trips() const {
    return std::accumulate(Alignments.begin(), Alignments.end(), 0.0);
  }
};

std::vector<StreamSum> sumStreams(Records All) {
  using Key = std::tuple<facts::SourcePosition, bool, uint32_t>;
  // The accesses of one macro have one position, and go by their order.
  std::map<std::pair<Key, unsigned>, StreamSum> Sums;
  for (const profile::ProbedInstances *Instances : All) {
    std::map<Key, unsigned> Repeats;
    for (auto [Facts, Seen] :
         zip(Instances->Facts.Streams, Instances->Streams)) {
      Key Place = {Facts.Where, Facts.Stores, Facts.Bytes};
      StreamSum &Sum = Sums[{Place, Repeats[Place]++}];
      bool SetAtRunTime = Sum.Facts.SetAtRunTime || Facts.SetAtRunTime;
      Sum.Facts = Facts;
      Sum.Facts.SetAtRunTime = SetAtRunTime;
      for (auto [Bytes, Trips] : Seen.Steps)
        if (Trips)
          Sum.Steps[Bytes] += Trips;
      for (auto [Total, Trips] : zip(Sum.Alignments, Seen.Alignments))
        Total += Trips;
    }
  }
  std::vector<StreamSum> Ran;
  for (StreamSum &StreamSum : make_second_range(Sums))
    if (StreamSum.trips() > 0)
      Ran.push_back(std::move(StreamSum));
  return Ran;
}

uint32_t vectorBytesOf(const SeenStream &Stream, const Loop &Loop) {
  if (Stream.Bytes >= SmallestVectorBytes)
    return std::min(bit_floor(Stream.Bytes), CacheLineBytes);
  if (!Loop.Code || Loop.Code->VectorizedBy != facts::Vectorizer::Loop ||
      !Loop.Code->Machine || Stream.UnitPct < 100)
    return 0;
  return bit_floor(
      std::min({Stream.Bytes * Loop.Code->Lanes,
                Loop.Code->Machine->WidestBits / 8, CacheLineBytes}));
}

SeenStream describe(const StreamSum &Sum, const Loop &Loop) {
  const facts::ProbedStream &Facts = Sum.Facts;
  SeenStream Seen;
  Seen.Where = Facts.Where;
  Seen.Where.ShortFile = sys::path::filename(Facts.Where.File);
  Seen.Bytes = Facts.Bytes;
  Seen.Stores = Facts.Stores;
  Seen.SetAtRunTime = Facts.SetAtRunTime;
  double Unit = 0;
  for (auto [Bytes, Trips] : Sum.Steps) {
    Seen.StepsPct.emplace_back(Bytes, 100 * (Trips / Sum.trips()));
    Unit += Bytes == Facts.Bytes || Bytes == -int64_t{Facts.Bytes} ? Trips : 0;
  }
  Seen.UnitPct = 100 * (Unit / Sum.trips());
  std::ranges::sort(Seen.StepsPct, std::greater(),
                    &std::pair<int64_t, double>::second);
  Seen.Alignment =
      1U << (find_if(Sum.Alignments, [](double Trips) { return Trips > 0; }) -
             Sum.Alignments.begin());

  Seen.VectorBytes = vectorBytesOf(Seen, Loop);
  if (!Seen.VectorBytes)
    return Seen;
  // The starts of vectors that are written as such move by their step.
  bool StaysAligned = Seen.UnitPct == 100 || all_of(Sum.Steps, [&](auto Step) {
                        return Step.first % Seen.VectorBytes == 0;
                      });
  if (StaysAligned)
    Seen.AlignedPct =
        100 *
        (std::accumulate(Sum.Alignments.begin() + Log2_32(Seen.VectorBytes),
                         Sum.Alignments.end(), 0.0) /
         Sum.trips());
  return Seen;
}

void judgeStreams(Instances &Into, bool Missed, const Loop &Loop) {
  auto SetAtRunTime =
      make_filter_range(Into.Streams, std::mem_fn(&SeenStream::SetAtRunTime));
  uint32_t Unknown = Loop.Code ? Loop.Code->strides().Unknown : 0;
  if (any_of(SetAtRunTime, [](const SeenStream &SeenStream) {
        return SeenStream.UnitPct < 100;
      }))
    Into.StridesAreUnit = false;
  else if (!Missed && Unknown && range_size(SetAtRunTime) >= Unknown)
    Into.StridesAreUnit = true;

  double Loads = 0;
  double MisalignedPct = 0;
  for (const SeenStream &Stream : Into.Streams) {
    if (Stream.Stores)
      continue;
    ++Loads;
    Missed |= !Stream.AlignedPct;
    MisalignedPct += 100 - Stream.AlignedPct.value_or(100);
  }
  // Loads that were not seen could only add to it.
  if (Loads > 0 &&
      (!Missed || MisalignedPct / Loads > Instances::MostMisalignedPct))
    Into.MisalignedPct = MisalignedPct / Loads;
}

} // namespace

std::shared_ptr<const Instances> mergeInstances(Records All, const Loop &Loop) {
  Instances Merged;
  addRanges(All, Merged);
  if (!Merged.Entries)
    return nullptr;
  Merged.Exact = Loop.Entries == Merged.Entries &&
                 Loop.Work.Iterations == Merged.Iterations;
  if (timesHold(Merged, Loop))
    Merged.Cycles = {paceUnder(0.1, All), paceUnder(0.5, All),
                     paceUnder(0.9, All)};
  else
    for (TripRange &Range : Merged.Ranges)
      Range.Cycles.reset();
  for (const StreamSum &SumStream : sumStreams(All))
    Merged.Streams.push_back(describe(SumStream, Loop));
  judgeStreams(Merged,
               any_of(All,
                      [](const profile::ProbedInstances *Instances) {
                        return Instances->Facts.MissesStreams;
                      }),
               Loop);
  return std::make_shared<const Instances>(std::move(Merged));
}

} // namespace loopreport::report
