# With the fuzz preset these are libFuzzer programs. Elsewhere they only run their seeds, among which is
# every input that once found a fault.
add_custom_target(fuzz_targets)
foreach(name alerts archives captures countly error_log formats geo_library guess lines masking query_text received
    wrappers)
  add_executable(fuzz_${name} ${name}.cpp)
  add_dependencies(fuzz_targets fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE logsmelt::engine fmt::fmt)
  if(LOGSMELT_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE run_seeds)
    add_test(NAME seeds_${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
  endif()
endforeach()
target_link_libraries(fuzz_alerts PRIVATE logsmelt::alerts_state logsmelt::alerts_webhook)
target_link_libraries(fuzz_countly PRIVATE logsmelt::sources_http_countly)
target_link_libraries(fuzz_masking PRIVATE simdjson::simdjson)
target_link_libraries(fuzz_query_text PRIVATE logsmelt::query)
target_link_libraries(fuzz_received PRIVATE logsmelt::sources_receive_protocols)

add_library(run_seeds OBJECT run_seeds.cpp)
