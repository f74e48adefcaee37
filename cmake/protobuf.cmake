# Defines the target k8s_messages: protobuf-c's descriptors for the Kubernetes kinds that are typed.
pkg_check_modules(PROTOBUF_C REQUIRED IMPORTED_TARGET libprotobuf-c)
find_program(PROTOC NAMES protoc-c protoc REQUIRED)

set(proto_folder ${PROJECT_SOURCE_DIR}/server/apis/k8s/protobuf)
set(message_folder ${PROJECT_BINARY_DIR}/generated/messages)
file(GLOB proto_files CONFIGURE_DEPENDS ${proto_folder}/*.proto)
list(TRANSFORM proto_files REPLACE "^.*/([^/]+)\\.proto$" "${message_folder}/\\1.pb-c"
     OUTPUT_VARIABLE message_stems)
list(TRANSFORM message_stems APPEND .c OUTPUT_VARIABLE message_sources)
list(TRANSFORM message_stems APPEND .h OUTPUT_VARIABLE message_headers)

file(MAKE_DIRECTORY ${message_folder})
add_custom_command(OUTPUT ${message_sources} ${message_headers} DEPENDS ${proto_files} VERBATIM
  COMMAND ${PROTOC} --proto_path=${proto_folder} --c_out=${message_folder} ${proto_files})
add_library(k8s_messages STATIC ${message_sources} ${message_headers})
target_include_directories(k8s_messages SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/generated ${message_folder})
target_link_libraries(k8s_messages PUBLIC PkgConfig::PROTOBUF_C)
