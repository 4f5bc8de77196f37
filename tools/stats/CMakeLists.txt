add_library(LoopReportStats STATIC Effects.cpp Ranks.cpp Ratios.cpp Spread.cpp)
target_link_libraries(LoopReportStats PUBLIC LoopReportSupport PRIVATE Boost::headers)
