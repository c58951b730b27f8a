find_package(GTest REQUIRED CONFIG)
include(GoogleTest)
add_subdirectory(cuda_host)
# clang-tidy looks for its settings from the generated files that hold each folder.
configure_file(.clang-tidy .clang-tidy COPYONLY)

add_executable(coexkit_tests)
coexkit_add_folders(coexkit_tests support backend methods io cli)
target_compile_definitions(coexkit_tests PRIVATE COEXKIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(coexkit_tests PRIVATE coexkit_whole coexkit_cuda_host GTest::gmock GTest::gtest_main)
# Test code takes longer to optimise than to run.
target_compile_options(coexkit_tests PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Sanitize>:-O0>)
add_dependencies(coexkit_tests coexkit_cli coexkit_own_statistic)
add_test(NAME Report.InABrowser COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/browser/report_test.py $<TARGET_FILE:coexkit_cli>)
# Tests run side by side with more threads than cores, so waiting threads must not spin.
gtest_discover_tests(coexkit_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  PROPERTIES TIMEOUT 300 ENVIRONMENT OMP_WAIT_POLICY=passive)
