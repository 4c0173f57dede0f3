#include "io/file.hpp"
#include "pinhole/error.hpp"
#include "scene/expression.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const pinhole::Vocabulary vocabulary{{{"x", 2}}, {800, 600}, 4, {10, 10}};
    pinhole::Column values;
    pinhole::Expression(pinhole::as_text({data, size}), vocabulary)
        .evaluate({{1.5, 45}, 2, 8, 10}, values);
  } catch (const pinhole::Error&) {
    return 0;
  }
  return 0;
}
