# The components `command` and `python`, which the target `installable` builds. What is installed loads its
# libraries from the toolchain; packaging/ makes packages that do not.
set(bin bin)
set(share share)
if(SKBUILD)
  set(bin ${SKBUILD_SCRIPTS_DIR})
  set(share ${SKBUILD_DATA_DIR}/share)
endif()

add_custom_target(installable DEPENDS logsmelt python_package)
install(TARGETS logsmelt RUNTIME DESTINATION ${bin} COMPONENT command)
install(FILES LICENSE NOTICE README.md README.zh-CN.md DESTINATION ${share}/doc/logsmelt COMPONENT command)
install(DIRECTORY deploy docs examples DESTINATION ${share}/doc/logsmelt COMPONENT command)

# Installs what `logsmelt ARGN` prints.
function(install_printed folder name)
  set(file ${PROJECT_BINARY_DIR}/printed/${name})
  add_custom_command(OUTPUT ${file} COMMAND logsmelt ${ARGN} > ${file} DEPENDS logsmelt)
  target_sources(installable PRIVATE ${file})
  install(FILES ${file} DESTINATION ${share}/${folder} COMPONENT command)
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/printed)
install_printed(man/man1 logsmelt.1 manual)
install_printed(bash-completion/completions logsmelt.bash completions bash)
install_printed(zsh/site-functions _logsmelt completions zsh)
install_printed(fish/vendor_completions.d logsmelt.fish completions fish)
