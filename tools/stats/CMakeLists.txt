add_library(LoopReportStats STATIC Effects.cpp Ranks.cpp Ratios.cpp Speedup.cpp Spread.cpp)
target_link_libraries(LoopReportStats PUBLIC LoopReportSupport PRIVATE Boost::headers)
# Exact distributions take minutes without it.
target_compile_options(LoopReportStats PRIVATE -O2)
