#include "io/png_reader.hpp"
#include "pinhole/error.hpp"

// A fuzzer cannot guess checksums, so the input is also read as chunks without them: a byte that
// picks the type, a byte of length, and the data.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pinhole;
  constexpr std::array<std::string_view, 5> kTypes{"IDAT", "PLTE", "tRNS", "tEXt", "IHDR"};
  std::vector<PngChunk> chunks;
  for (std::span rest(data, size); rest.size() >= 2 && rest.size() - 2 >= rest[1];) {
    chunks.push_back({kTypes[rest[0] % kTypes.size()], rest.subspan(2, rest[1])});
    rest = rest.subspan(2 + rest[1]);
  }
  try {
    if (size > 0 && data[0] == 0x89) chunks = split_png({data, size});
    png_text(chunks);
    if (!chunks.empty()) decode_png(chunks);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
