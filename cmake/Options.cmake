# What every target of the project is compiled with. Headers are included by
# their path from the top of the tree.
add_library(LoopReportOptions INTERFACE)
target_include_directories(LoopReportOptions INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_features(LoopReportOptions INTERFACE cxx_std_20)
target_compile_options(LoopReportOptions INTERFACE
  -Wall -Wextra $<$<BOOL:${LOOPREPORT_WERROR}>:-Werror>)
