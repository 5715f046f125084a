# The layers, lowest first. Each uses only layers above it in this file.
add_layer(core
  LINKS absl::strings PkgConfig::libisal PkgConfig::libutf8proc PkgConfig::libxxhash simdjson::simdjson Threads::Threads)
add_layer(config USES core LINKS re2::re2 tomlplusplus::tomlplusplus)
add_layer(io USES core LINKS hwy::hwy PkgConfig::libarchive PkgConfig::libisal PkgConfig::libzstd ZLIB::ZLIB)
add_layer(render USES config)
add_layer(net/kafka USES config LINKS PkgConfig::rdkafka re2::re2)
add_layer(net/http USES core LINKS OpenSSL::Crypto)
add_layer(net USES core LINKS OpenSSL::SSL PkgConfig::hiredis PkgConfig::libcurl PkgConfig::libmariadb re2::re2)
add_layer(store USES config net LINKS aws-cpp-sdk-core aws-cpp-sdk-s3 re2::re2 simdjson::simdjson)
add_layer(geo USES io LINKS hwy::hwy PkgConfig::libmaxminddb simdjson::simdjson ${ICONV}
  EXCEPT make_builtin.cpp)
add_layer(engine/parse USES config LINKS hwy::hwy simdjson::simdjson)
add_layer(engine/steps USES engine/parse geo LINKS pugixml::pugixml re2::re2 simdjson::simdjson)
add_layer(engine/mask USES engine/parse LINKS OpenSSL::Crypto PkgConfig::libutf8proc re2::re2)
add_layer(detect/scoring USES engine/steps LINKS PkgConfig::libxxhash re2::re2 simdjson::simdjson)
add_layer(engine USES engine/mask engine/steps render)
add_layer(lake USES engine/steps LINKS Parquet::parquet_shared PkgConfig::libxxhash PkgConfig::libzstd PkgConfig::sqlite3
  re2::re2)
add_layer(detect/stored USES detect/scoring lake)
add_layer(detect/live USES detect/stored net)
add_layer(runtime/settings USES lake net)
add_layer(runtime/rules USES engine runtime/settings)
add_layer(runtime/status USES core LINKS simdjson::simdjson)
add_layer(runtime USES detect/live engine net/http net/kafka runtime/rules runtime/settings runtime/status store)
add_layer(sources/http/countly USES engine/steps net/http LINKS OpenSSL::Crypto simdjson::simdjson)
add_layer(sources/receive/protocols USES engine LINKS absl::log_globals ${OTLP_PROTO} protobuf::libprotobuf)
add_layer(sources USES runtime sources/http/countly sources/receive/protocols
  LINKS OpenSSL::Crypto re2::re2 simdjson::simdjson)
add_layer(query USES engine/steps lake render
  LINKS Arrow::arrow_shared PkgConfig::libxxhash re2::re2 simdjson::simdjson ${CMAKE_DL_LIBS} ${ICONV})
add_layer(alerts/state USES lake LINKS simdjson::simdjson)
add_layer(server USES alerts/state detect/stored net/http query runtime/status LINKS OpenSSL::Crypto simdjson::simdjson)
add_layer(alerts/webhook USES config net LINKS absl::strings OpenSSL::Crypto re2::re2 simdjson::simdjson)
add_layer(alerts USES alerts/webhook runtime server LINKS re2::re2 simdjson::simdjson)
add_layer(outputs USES alerts runtime)
add_layer(delta USES lake store LINKS Parquet::parquet_shared re2::re2 simdjson::simdjson)
add_layer(publish USES delta LINKS re2::re2)
add_layer(erase USES alerts/state engine/mask publish query LINKS re2::re2)
add_layer(simulate USES net)
add_layer(cli USES erase outputs server simulate sources LINKS CLI11::CLI11 EXCEPT main.cpp)

# Every line passes through these layers. GCC clears small structs with `rep stos`, which is slow to start.
foreach(layer core engine_parse engine_steps engine_mask lake detect_scoring detect_stored query render)
  target_compile_options(logsmelt_${layer} PRIVATE
    $<$<CONFIG:Release>:-O3 -mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign>)
endforeach()
target_compile_definitions(logsmelt_sources_receive_protocols PRIVATE OPENTELEMETRY_PROTO_API=)
# GCC 15 takes std::generator's own operator new and operator delete for a mismatched pair.
target_compile_options(logsmelt_simulate PRIVATE -Wno-mismatched-new-delete)
# Highway includes these once for each instruction set.
set_source_files_properties(geo/start_index.cpp io/lines.cpp engine/parse/ipv4_parser.cpp engine/parse/prefilter.cpp
  engine/parse/scanner.cpp engine/parse/unquote.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Apart, so that the Python modules do not load libcurl.
set_source_files_properties(net/http_client.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(cli/dispatch.cpp PROPERTIES
  COMPILE_DEFINITIONS LOGSMELT_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -O1)

add_executable(logsmelt cli/main.cpp)
target_link_libraries(logsmelt PRIVATE logsmelt::cli)

# Built-in data, made from the packages that data/package.json pins.
set(data ${PROJECT_SOURCE_DIR}/data)
set(made ${CMAKE_CURRENT_BINARY_DIR})
set(countries ${data}/node_modules/@ip-location-db/dbip-country/dbip-country)

foreach(name agents countries crawlers)
  add_custom_command(OUTPUT ${made}/${name}.txt
    COMMAND ${NODE} ${data}/${name}.js ${made}/${name}.txt
    DEPENDS ${data}/${name}.js ${data}/package-lock.json)
endforeach()

add_executable(make_builtin geo/make_builtin.cpp)
set_target_properties(make_builtin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${made})
target_link_libraries(make_builtin PRIVATE logsmelt::geo)
add_custom_command(OUTPUT ${made}/builtin.lsgeo
  COMMAND make_builtin ${made}/builtin.lsgeo ${countries}-ipv4.csv ${countries}-ipv6.csv
  DEPENDS make_builtin ${data}/package-lock.json)

add_custom_command(OUTPUT ${made}/networks.lsgeo
  COMMAND make_builtin ${made}/networks.lsgeo --networks ${data}/networks.csv.xz
  DEPENDS make_builtin ${data}/networks.csv.xz)

embed(engine/parse FILE formats ${CMAKE_CURRENT_SOURCE_DIR}/engine/parse/formats.toml FILE proxies ${data}/proxies.txt)
embed(geo FILE countries ${made}/countries.txt)
embed(engine/steps FILE builtin_geo ${made}/builtin.lsgeo FILE crawlers ${made}/crawlers.txt
  FILE builtin_networks ${made}/networks.lsgeo)
embed(engine FOLDER presets ${PROJECT_SOURCE_DIR}/presets/*.toml)
embed(lake FILE catalog_tables ${CMAKE_CURRENT_SOURCE_DIR}/lake/catalog.sql)
set(site ${CMAKE_CURRENT_SOURCE_DIR}/query/site)
embed(query FILE macros ${CMAKE_CURRENT_SOURCE_DIR}/query/macros.sql
  FILE flagged_periods ${CMAKE_CURRENT_SOURCE_DIR}/query/flagged_periods.sql
  FILE visits ${CMAKE_CURRENT_SOURCE_DIR}/query/visits/visits.sql
  FILE sources ${site}/sources.toml FILE own_hosts ${site}/own_hosts.sql FILE not_found ${site}/not_found.sql
  FILE agents ${made}/agents.txt FOLDER reports ${PROJECT_SOURCE_DIR}/reports/*.sql)

set(web ${PROJECT_SOURCE_DIR}/web)
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS ${web}/src/*)
add_custom_command(OUTPUT ${made}/page.html ${made}/policy.txt
  COMMAND ${NODE} node_modules/vite/bin/vite.js build --logLevel warn
  COMMAND ${CMAKE_COMMAND} -E copy dist/index.html ${made}/page.html
  COMMAND ${CMAKE_COMMAND} -E copy dist/policy.txt ${made}/policy.txt
  WORKING_DIRECTORY ${web}
  DEPENDS ${web_sources} ${web}/index.html ${web}/panels.json ${web}/vite.config.ts ${web}/package-lock.json)
embed(server FILE page ${made}/page.html FILE policy ${made}/policy.txt FILE panels ${web}/panels.json
  FILE openapi ${CMAKE_CURRENT_SOURCE_DIR}/server/openapi.json)
