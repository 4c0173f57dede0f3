# What `cmake --install` installs. Each of the two components is one Debian package.
include(CMakePackageConfigHelpers)

# The library. Its package config finds the libraries that it links anew, under this name.
target_link_libraries(pinhole INTERFACE
  $<INSTALL_INTERFACE:$<LINK_ONLY:PkgConfig::pinhole_libraries>>)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pinhole)
write_basic_package_version_file(pinhole-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS pinhole EXPORT pinhole-targets COMPONENT library)
install(DIRECTORY include/pinhole TYPE INCLUDE COMPONENT library)
install(EXPORT pinhole-targets NAMESPACE pinhole:: DESTINATION ${config_folder} COMPONENT library)
install(FILES cmake/pinhole-config.cmake ${PROJECT_BINARY_DIR}/pinhole-config-version.cmake
  DESTINATION ${config_folder} COMPONENT library)

if(NOT PINHOLE_PROGRAM)
  return()
endif()

install(TARGETS pinhole_program COMPONENT program)
install(DIRECTORY scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/pinhole COMPONENT program)
file(GLOB top_pages CONFIGURE_DEPENDS *.md)
install(FILES ${top_pages} TYPE DOC COMPONENT program)
install(DIRECTORY docs examples TYPE DOC COMPONENT program PATTERN build EXCLUDE)
# The font is built in, and its terms must go with every copy.
install(FILES /usr/share/doc/fonts-dejavu-core/copyright TYPE DOC RENAME DejaVu-copyright
  COMPONENT program OPTIONAL)
install(PROGRAMS scripts/slurm-animate.sbatch DESTINATION ${CMAKE_INSTALL_DOCDIR}/scripts
  COMPONENT program)

# Installs what `pinhole ARGUMENTS` prints. It runs while installing, so building never needs to.
function(install_printed arguments folder name)
  set(file ${PROJECT_BINARY_DIR}/${name})
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "\" \"" emulator)
  if(emulator)
    set(emulator "\"${emulator}\"")
  endif()
  # The file is removed first, since an earlier install may have left it owned by root.
  install(CODE "
    file(REMOVE \"${file}\")
    execute_process(COMMAND ${emulator} \"$<TARGET_FILE:pinhole_program>\" ${arguments}
      OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)" COMPONENT program)
  install(FILES ${file} DESTINATION ${folder} COMPONENT program)
endfunction()

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "No man page or completions to install without CMAKE_CROSSCOMPILING_EMULATOR")
else()
  install_printed("man" ${CMAKE_INSTALL_MANDIR}/man1 pinhole.1)
  install_printed("completion bash" ${CMAKE_INSTALL_DATADIR}/bash-completion/completions pinhole.bash)
  install_printed("completion zsh" ${CMAKE_INSTALL_DATADIR}/zsh/site-functions _pinhole)
  install_printed("completion fish" ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d pinhole.fish)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/debian_packages.cmake)
endif()
