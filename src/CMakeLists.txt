coexkit_add_library(coexkit coexkit)
coexkit_add_folders(coexkit core runtime prepare stats network permute egonet stratify study cluster)
# Highway includes each of these once per instruction set, so they compile alone.
file(GLOB cpu_sources CONFIGURE_DEPENDS cpu/*.cpp)
target_sources(coexkit PRIVATE ${cpu_sources})
# The public headers keep to C++20, the newest standard that nvcc compiles.
target_compile_features(coexkit INTERFACE cxx_std_20)
target_include_directories(coexkit PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_definitions(coexkit PRIVATE EIGEN_USE_BLAS COEXKIT_LIBRARY_FOLDER="${CMAKE_INSTALL_LIBDIR}")
target_link_libraries(coexkit PRIVATE
  $<BUILD_LOCAL_INTERFACE:coexkit_highway> hwy::hwy hwy::hwy_contrib OpenMP::OpenMP_CXX Eigen3::Eigen Boost::headers Threads::Threads
  cereal::cereal ${XXHASH_LIBRARY} ${LAPACKE_LIBRARY} LAPACK::LAPACK ${CMAKE_DL_LIBS})

coexkit_add_library(coexkit_io io)
coexkit_add_folders(coexkit_io io report report/draw report/workflows)
target_link_libraries(coexkit_io
  PUBLIC coexkit
  PRIVATE Boost::headers FastFloat::fast_float nlohmann_json::nlohmann_json ZLIB::ZLIB PNG::PNG EXPAT::EXPAT ${ZIP_LIBRARY})
# Instrumented code takes twice as long to compile with optimisation, which only the kernels repay.
target_compile_options(coexkit_io PRIVATE $<$<CONFIG:Sanitize>:-O0>)
# Each report carries its own style sheet and script.
file(READ report/page.css PAGE_STYLE)
file(READ report/page.js PAGE_SCRIPT)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page.css report/page.js)
configure_file(report/page_assets.cpp.in page_assets.cpp @ONLY)
target_sources(coexkit_io PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp)

# Both libraries with their private symbols, for the tests and benchmarks.
add_library(coexkit_whole INTERFACE)
target_include_directories(coexkit_whole INTERFACE ${PROJECT_SOURCE_DIR}/include)
foreach(library IN ITEMS coexkit coexkit_io)
  get_target_property(dependencies ${library} LINK_LIBRARIES)
  list(REMOVE_ITEM dependencies coexkit)
  target_link_libraries(coexkit_whole INTERFACE $<TARGET_OBJECTS:${library}> ${dependencies})
  add_dependencies(coexkit_whole ${library})
endforeach()

add_executable(coexkit_cli)
coexkit_add_folders(coexkit_cli cli)
set_target_properties(coexkit_cli PROPERTIES OUTPUT_NAME coexkit)
target_link_libraries(coexkit_cli PRIVATE
  coexkit_io coexkit_internal Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is hot, and these headers are slow to optimise.
target_compile_options(coexkit_cli PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Sanitize>:-O0>)

if(MPI_CXX_FOUND AND COEXKIT_MPI)
  coexkit_add_library(coexkit_mpi mpi)
  target_sources(coexkit_mpi PRIVATE mpi/communicator.cpp)
  target_link_libraries(coexkit_mpi PUBLIC coexkit MPI::MPI_CXX)

  # The command loads this at run time, and so starts where MPI is not installed.
  add_library(coexkit_world MODULE mpi/world.cpp)
  target_link_libraries(coexkit_world PRIVATE coexkit_mpi coexkit_internal)
  add_dependencies(coexkit_cli coexkit_world)
endif()
