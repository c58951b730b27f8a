# The sources of cuda/, compiled again as host C++. Each is included by a generated .cpp file, since a source
# file has one language in a CMake build.
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS context)
find_path(THRUST_INCLUDE_DIR thrust/system/cpp/execution_policy.h REQUIRED)

add_library(coexkit_cuda_host STATIC)
coexkit_add_folders(coexkit_cuda_host .)
foreach(kernel_file IN LISTS COEXKIT_CUDA_SOURCES)
  cmake_path(GET kernel_file STEM name)
  file(CONFIGURE OUTPUT cuda_${name}.cpp CONTENT "#include \"${kernel_file}\"  // NOLINT(bugprone-suspicious-include)\n")
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/cuda_${name}.cpp PROPERTIES UNITY_GROUP kernels)
  target_sources(coexkit_cuda_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/cuda_${name}.cpp)
endforeach()

target_include_directories(coexkit_cuda_host PUBLIC include ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR})
target_include_directories(coexkit_cuda_host SYSTEM PUBLIC ${THRUST_INCLUDE_DIR})
target_compile_definitions(coexkit_cuda_host PUBLIC THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
target_link_libraries(coexkit_cuda_host PRIVATE coexkit_whole Boost::context)

# Thrust 1.17 chooses its overloads by binding references to null pointers, which it never reads.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/cuda_standardise.cpp PROPERTIES
  COMPILE_OPTIONS -fno-sanitize=null,object-size)
