// A change to a 3MF file's bytes nearly always fails a checksum. Here the input is the files within
// it as text, each after a line `=== NAME`.
#include <sstream>

#include "../tests/models/zip_writer.hpp"
#include "pinhole/image_io.hpp"
#include "unpacking.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pinhole;
  static const Bytes png = encode_png(Image({2, 2}, Channels::rgba, Rgba8{255, 0, 0, 128}));
  test::ZipEntries entries{{"t.png", std::string(as_text(png))}, {"3D/3dmodel.model", ""}};
  std::istringstream lines(std::string(as_text({data, size})));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("=== ")) {
      entries.emplace_back(line.substr(4), "");
    } else {
      entries.back().second += line + "\n";
    }
  }
  const std::string file = test::zip_of(entries, {.deflates = false});
  return fuzz::read_and_draw(fuzz::read_little<read_3mf>, as_bytes(file));
}
