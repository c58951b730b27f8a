find_package(benchmark REQUIRED CONFIG)

add_executable(coexkit_bench benchmarks.cpp networks.cpp patients.cpp permutations.cpp)
target_link_libraries(coexkit_bench PRIVATE coexkit_whole benchmark::benchmark)

add_executable(coexkit_timer timer.cpp)
target_link_libraries(coexkit_timer PRIVATE coexkit_io coexkit_internal)

add_executable(coexkit_calibration calibration.cpp)
target_link_libraries(coexkit_calibration PRIVATE coexkit_whole)

add_executable(coexkit_peaks peaks.cpp)
target_include_directories(coexkit_peaks PRIVATE .)
target_link_libraries(coexkit_peaks PRIVATE coexkit coexkit_internal coexkit_highway benchmark::benchmark OpenMP::OpenMP_CXX)
set_target_properties(coexkit_peaks PROPERTIES UNITY_BUILD OFF)

find_library(LIBSVM_LIBRARY svm)
if(LIBSVM_LIBRARY)
  add_executable(coexkit_libsvm peers/libsvm.cpp)
  target_link_libraries(coexkit_libsvm PRIVATE coexkit coexkit_internal ${LIBSVM_LIBRARY})
endif()

if(TARGET coexkit_mpi)
  add_executable(coexkit_messages messages.cpp)
  target_link_libraries(coexkit_messages PRIVATE coexkit_mpi coexkit_internal)
endif()

add_executable(coexkit_reader reader.cpp)
target_link_libraries(coexkit_reader PRIVATE coexkit_io coexkit_internal)
