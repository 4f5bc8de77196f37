//===- Effects.cpp - How much of a variation a grouping explains ----------===//

#include "tools/stats/Effects.h"

#include "tools/stats/Spread.h"

#include "llvm/ADT/STLExtras.h"

#include <boost/math/special_functions/beta.hpp>

using namespace llvm;

namespace loopreport::stats {

Variation::Variation(ArrayRef<std::vector<double>> Points) {
  std::vector<double> All;
  for (const std::vector<double> &Repeats : Points) {
    Means.push_back(mean(Repeats));
    Sizes.push_back(Repeats.size());
    Within += squaredDistances(Repeats);
    append_range(All, Repeats);
  }
  Count = All.size();
  Mean = mean(All);
  Total = squaredDistances(All);
}

Effect Variation::of(ArrayRef<uint32_t> Groups) const {
  // Of each group, its size and its sum of distances from the mean.
  std::vector<std::pair<double, double>> Sums(*max_element(Groups) + 1);
  for (auto [Group, Own, Size] : zip_equal(Groups, Means, Sizes)) {
    Sums[Group].first += Size;
    Sums[Group].second += Size * (Own - Mean);
  }
  double Between = 0;
  for (auto [Size, Sum] : Sums)
    Between += Sum * Sum / Size;
  double Freedom = Sums.size() - 1.0;
  bool Repeated = Count > Means.size();
  double Noise = Repeated ? Within : std::max(Total - Between, 0.0);
  double NoiseFreedom = Count - (Repeated ? Means.size() : Sums.size());
  if (Freedom == 0 || NoiseFreedom == 0 || Between <= 0 || Total <= 0)
    return {};
  return {std::clamp((Between - (Freedom * Noise / NoiseFreedom)) / Total, 0.0,
                     1.0),
          boost::math::ibeta(NoiseFreedom / 2, Freedom / 2,
                             Noise / (Noise + Between))};
}

std::optional<double> Variation::noiseShare() const {
  if (Count == Means.size())
    return std::nullopt;
  return Total > 0
             ? std::min((Count - 1) * Within / (Count - Means.size()) / Total,
                        1.0)
             : 1;
}

} // namespace loopreport::stats
