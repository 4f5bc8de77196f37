# A parent project's flags are for its own code: -ffast-math or a sanitizer would
# spoil the figures or the plugin.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_directory_properties(PROPERTIES COMPILE_OPTIONS "" COMPILE_DEFINITIONS "" LINK_OPTIONS ""
                                      LINK_LIBRARIES "" INCLUDE_DIRECTORIES "")
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
  set(CMAKE_UNITY_BUILD OFF)
  foreach(Config "" _DEBUG _RELEASE _RELWITHDEBINFO _MINSIZEREL)
    foreach(Step C CXX EXE_LINKER SHARED_LINKER MODULE_LINKER)
      set(CMAKE_${Step}_FLAGS${Config} "")
    endforeach()
  endforeach()
  set(CMAKE_CXX_FLAGS -O2)
endif()

# What every target of the project is compiled with. Headers are included by
# their path from the top of the tree.
add_library(LoopReportOptions INTERFACE)
target_include_directories(LoopReportOptions INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_features(LoopReportOptions INTERFACE cxx_std_20)
target_compile_options(LoopReportOptions INTERFACE
  -Wall -Wextra $<$<BOOL:${LOOPREPORT_WERROR}>:-Werror>)
