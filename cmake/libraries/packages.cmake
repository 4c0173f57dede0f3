if(PINHOLE_ASSIMP)
  # Loaded on first use, by the name that the linker would have recorded.
  find_package(assimp REQUIRED)
  target_include_directories(pinhole_private SYSTEM INTERFACE
    $<TARGET_PROPERTY:assimp::assimp,INTERFACE_INCLUDE_DIRECTORIES>)
  set_property(SOURCE src/io/models/assimp_library.cpp APPEND PROPERTY COMPILE_DEFINITIONS
    PINHOLE_ASSIMP_SONAME="$<TARGET_SONAME_FILE_NAME:assimp::assimp>")
  target_compile_definitions(pinhole_private INTERFACE PINHOLE_ASSIMP)
  target_link_libraries(pinhole PRIVATE ${CMAKE_DL_LIBS})
endif()
