add_library(LoopReportSupport STATIC Files.cpp Patterns.cpp Strings.cpp)
target_link_libraries(LoopReportSupport PUBLIC LoopReportOptions LoopReportLLVMHeaders LLVM
  PRIVATE Boost::regex)

# The other libraries reuse these.
target_precompile_headers(LoopReportSupport PRIVATE
  <algorithm> <cmath> <functional> <map> <memory> <ranges> <set>
  <llvm/ADT/DenseMap.h>
  <llvm/ADT/STLExtras.h>
  <llvm/ADT/StringExtras.h>
  <llvm/ADT/StringMap.h>
  <llvm/Support/Error.h>
  <llvm/Support/FileSystem.h>
  <llvm/Support/FormatVariadic.h>
  <llvm/Support/Path.h>)
