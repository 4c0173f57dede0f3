# Builds that stop at the first memory error or undefined behaviour. Include before any target.
option(PINHOLE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PINHOLE_FUZZ "Build the fuzzers, with those sanitizers; needs Clang" OFF)

if(PINHOLE_SANITIZE OR PINHOLE_FUZZ)
  # Checks of dynamic types need every library to be built with them.
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=vptr
    -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -O1 -g1 -UNDEBUG -fno-omit-frame-pointer)
  add_compile_definitions(PINHOLE_SANITIZE _GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
  link_libraries(hwy::hwy)  # For its assertions, which other builds leave out.
  if(PINHOLE_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
  endif()
  # Sanitized kernels take minutes to compile, so there is one copy, for this machine's processor.
  add_compile_options(-march=native)
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC=)
endif()
