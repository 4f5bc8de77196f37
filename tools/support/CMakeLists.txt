add_library(LoopReportSupport STATIC
  Compilers.cpp Files.cpp OutOfMemory.cpp Patterns.cpp Redaction.cpp Replace.cpp Strings.cpp
  Topology.cpp)
target_link_libraries(LoopReportSupport PUBLIC LoopReportOptions LoopReportLLVMHeaders LLVM
  PRIVATE Boost::regex)
set_source_files_properties(Compilers.cpp PROPERTIES
  COMPILE_DEFINITIONS LOOPREPORT_PLUGINS=${LOOPREPORT_PLUGIN_LIST})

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
