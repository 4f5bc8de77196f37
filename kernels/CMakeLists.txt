# Plain builds, without the plugin. scripts/demo and scripts/overhead compile
# the kernels as a user would.
foreach(Kernel attention nbody qgemv spmv stencil triad)
  add_executable(kernel-${Kernel} ${Kernel}.c)
  set_target_properties(kernel-${Kernel} PROPERTIES OUTPUT_NAME ${Kernel})
  target_compile_features(kernel-${Kernel} PRIVATE c_std_11)
  target_link_libraries(kernel-${Kernel} PRIVATE LoopReportOptions m)
endforeach()

# The tests and the benchmark build these. They are here for the linters.
file(GLOB Others CONFIGURE_DEPENDS causes/*.c findings/*.c hard/*.c limits/*.c)
add_library(kernel-findings OBJECT EXCLUDE_FROM_ALL ${Others}
  ${PROJECT_SOURCE_DIR}/scripts/lib/benchmark/crowd.c)
set_target_properties(kernel-findings PROPERTIES UNITY_BUILD OFF)
target_compile_features(kernel-findings PRIVATE c_std_11)
target_link_libraries(kernel-findings PRIVATE LoopReportOptions)

add_library(kernel-gather OBJECT EXCLUDE_FROM_ALL gather/src/main.c)
target_compile_options(kernel-gather PRIVATE -mavx2)
target_include_directories(kernel-gather PRIVATE ${PROJECT_SOURCE_DIR}/runtime/harness/include)
target_link_libraries(kernel-gather PRIVATE LoopReportOptions)
