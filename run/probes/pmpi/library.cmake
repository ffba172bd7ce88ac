# The library that `reverb-sweep --mpi` preloads into the user's ranks. It must suit any program, so
# it is linked to no MPI, sanitizer or C++ runtime.

file(GLOB pmpi_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(reverb-pmpi MODULE ${pmpi_sources})
target_include_directories(reverb-pmpi PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(reverb-pmpi PRIVATE OMPI_SKIP_MPICXX)
target_compile_options(reverb-pmpi PRIVATE -O1 -fno-sanitize=all -fno-exceptions -fvisibility=hidden
                                           -ftls-model=initial-exec)
target_link_options(reverb-pmpi PRIVATE -fno-sanitize=all LINKER:--as-needed)
target_link_libraries(reverb-pmpi PRIVATE Boost::headers Threads::Threads ${CMAKE_DL_LIBS})

# The same place beside bin/ in a build folder and in an install, whatever the system's libdir.
set_target_properties(reverb-pmpi PROPERTIES UNITY_BUILD ON
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/reverbmp)
install(TARGETS reverb-pmpi LIBRARY DESTINATION lib/reverbmp)
