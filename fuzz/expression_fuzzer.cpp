#include "fuzzing.hpp"
#include "scene/values/expression.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pinhole;
  return fuzz::attempt([&] {
    const Vocabulary vocabulary{{{"x", 2}}, {800, 600}, 4, {10, 10}};
    Column values;
    Expression(as_text({data, size}), vocabulary).evaluate({{1.5, 45}, 2, 8, 10}, values);
  });
}
