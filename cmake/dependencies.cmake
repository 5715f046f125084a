# Versions are pinned in environment.yml.
set(THREADS_PREFER_PTHREAD_FLAG ON) # as Arrow sets it later, or a second configure would change the flags
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto SSL)
foreach(package Arrow CLI11 Parquet absl aws-cpp-sdk-core aws-cpp-sdk-s3 fmt hwy protobuf pugixml re2 simdjson tomlplusplus)
  find_package(${package} CONFIG REQUIRED)
endforeach()
foreach(module hiredis libarchive libcurl libisal libmariadb libmaxminddb libutf8proc libxxhash libzstd rdkafka sqlite3)
  pkg_check_modules(${module} REQUIRED IMPORTED_TARGET ${module})
endforeach()
find_path(BOOST_HEADERS boost/beast.hpp REQUIRED)
find_library(ICONV iconv REQUIRED)
find_library(OTLP_PROTO opentelemetry_proto REQUIRED) # OTLP's generated classes. Arrow depends on it too
find_program(NODE node REQUIRED)

# Log fields are short, so AVX-512 gains nothing, and on Skylake it slows the whole core by a sixth.
set_property(TARGET hwy::hwy APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
  "HWY_DISABLED_TARGETS=(HWY_AVX2-1)" # every better target
)
