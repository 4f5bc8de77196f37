//===- LibraryCalls.cpp - What to do at a line that calls a library -------===//

#include "tools/diagnose/LibraryCalls.h"

#include "tools/support/Strings.h"

using namespace llvm;

namespace loopreport::diagnose {

StringRef adviceFor(const report::LibraryCall &Call) {
  struct Remedy {
    /// How the name starts, and how it may end; empty for any end.
    StringRef Starts;
    StringRef Ends;
    StringRef Advice;
  };
  static constexpr Remedy Remedies[] = {
      {"std::", "sort stable_sort",
       "if only the first few or the median are needed, use "
       "`std::partial_sort` or `std::nth_element`; if the elements are large, "
       "sort their keys or indices"},
      {"std::map:: std::set:: std::multimap::", "",
       "if the order of the keys is not needed, use a hash table; if they "
       "seldom change, use a sorted `std::vector`"},
      {"std::unordered_", "",
       "call `reserve` before filling it; if the keys are small integers, "
       "index "
       "a `std::vector` with them"},
      {"std::", "push_back emplace_back",
       "call `reserve` first, or keep the container between uses"},
      {"std::vector::", "insert erase",
       "each call moves all later elements, so make the changes in one pass, "
       "as "
       "`std::remove_if` does"},
      {"std::", "find find_if count count_if",
       "if the same range is searched often, sort it and use "
       "`std::lower_bound`, or keep a hash table"},
      {"std::", "accumulate inner_product",
       "it must keep the order of a floating-point sum; `std::reduce` and "
       "`std::transform_reduce` need not, which can change the last bits"},
      {"Eigen::", "",
       "build with `-DNDEBUG` and `-march=native` if you do not; give small "
       "matrices fixed sizes; and assign a product with `noalias()` if its "
       "operands are other matrices"},
      {"pybind11 nanobind", "pybind11 nanobind",
       "containers are copied element by element in each call, so pass a NumPy "
       "array, or bind the container's type as opaque"}};
  StringRef Name = Call.Called;
  StringRef End = Name.substr(Name.rfind(':') + 1);
  for (const Remedy &Known : Remedies)
    if (startsAsOneOf(Name, Known.Starts) &&
        (Known.Ends.empty() || isOneOf(End, Known.Ends)))
      return Known.Advice;
  return "";
}

} // namespace loopreport::diagnose
