# `tune` preloads it into the user's build command.
add_library(LoopReportOverlay SHARED CacheEntry.cpp Command.cpp Overlay.cpp Serve.cpp Store.cpp)
target_link_libraries(LoopReportOverlay PRIVATE LoopReportRuntimeOptions)
target_link_options(LoopReportOverlay PRIVATE -fno-sanitize=all LINKER:--as-needed,-z,defs)
set_target_properties(LoopReportOverlay PROPERTIES OUTPUT_NAME loopreport_overlay)
loopreport_ship_libraries(LoopReportOverlay)
