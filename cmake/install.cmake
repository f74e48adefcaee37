# What `cmake --install` and the packages hold.
include(GNUInstallDirs)

# The program prints its own man page and schema, so they cannot fall behind it.
set(manual ${PROJECT_BINARY_DIR}/raceway.1)
set(schema ${PROJECT_BINARY_DIR}/scenario.schema.json)
add_custom_command(OUTPUT ${manual}.gz ${schema} DEPENDS raceway VERBATIM
  COMMAND raceway --manual > ${manual}
  COMMAND gzip -9nf ${manual}
  COMMAND raceway schema > ${schema})
add_custom_target(printed_files ALL DEPENDS ${manual}.gz ${schema})

set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS raceway)
install(FILES ${manual}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${schema} DESTINATION ${data}/raceway)
install(FILES packaging/completion/raceway.bash DESTINATION ${data}/bash-completion/completions
        RENAME raceway)
install(FILES packaging/completion/raceway.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's zsh looks in the first under /usr, and in the second under /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES packaging/completion/_raceway DESTINATION ${data}/zsh/${folder})
endforeach()

install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs scenarios clients TYPE DOC
        PATTERN CMakeLists.txt EXCLUDE PATTERN .terraform* EXCLUDE PATTERN *.tfstate* EXCLUDE)

# Each BUG-FORM of clients/ becomes libexec/raceway/BUG/FORM.
if(RACEWAY_EXAMPLES OR RACEWAY_TESTS)
  get_directory_property(client_targets DIRECTORY clients BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS client_targets)
    if(target MATCHES "^(.+)-(naive|fixed)$")
      install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/raceway/${CMAKE_MATCH_1})
    endif()
  endforeach()
endif()
