add_subdirectory(facts)
