#include "io/models/assimp/faults.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/package/values.hpp"
#include "io/models/scalar.hpp"

namespace pinhole {
namespace {

constexpr auto kHarmless = std::to_array<std::string_view>(
    {// Cameras, lights and metadata.
     "camera", "Camera", "light for ID", "cannot represent", "FOV animation", "IfcComplexProperty",
     "comment section",
     // What a file may leave out.
     "no material assigned", "No material specified", "material layer", "no GlobalSettings",
     "no Definitions", "property table", "shading mode", "No hierarchy information",
     "Empty material name", "base color", "empty geometry", "empty line", "mesh with no",
     "skipping null geometry", "has zero length", "Failed to read MD5ANIM", "shader record",
     "did not find any transformation key", "no animation curves assigned",
     "empty animation channel", "unable to determine UV channel", "Quake",
     // What is drawn all the same.
     "normal layer", "tangent layer", "tangent stream", "additional geometry layers",
     "failed to resolve vertex layer element", "newer format version", "duplicate property name",
     "could not read property name", "expected only a single material index", "trimming length",
     "UVs are declared to be 3D", "format hint", "Unknown image file format", "TCB animation",
     "pivot subchunk", "scaling in the", "unsupported <bind>", "Unknown vertex input type",
     "Expected different index count", "poly2tri fallback", "duplicate opening", "degenerate",
     "surface side marker", "primary site element", "direction vector magnitude",
     "Unknown surface shader", "unknown CLIP sub-chunk", "ENVL", "SPAN chunk",
     "Skipping unknown VMAP", "Weight Channel", "did not find UV channel", "with the same contents",
     // FBX links to objects of kinds that show nothing.
     "failed to read source object for incoming Model link", "for connection does not exist",
     "source object for model link is neither", "for AnimationCurveNode",
     "AnimationCurveNode->Model link",
     // We warn of the texture itself.
     "Unable to resolve effect texture entry"});

std::uint64_t number_at(std::span<const std::uint8_t> bytes, std::size_t at) {
  return bytes.size() < at + 4 ? 0 : load_scalar<std::uint32_t>(&bytes[at]);
}

/// The length that the file's outermost chunk gives it, or 0.
std::uint64_t stated_size(std::span<const std::uint8_t> bytes, std::string_view extension) {
  const std::string_view text = as_text(bytes);

  if (extension == ".3ds" && text.starts_with("MM")) return number_at(bytes, 2);
  if (text.starts_with("BB3D")) return number_at(bytes, 4) + 8;
  if (text.starts_with("IDP2")) return number_at(bytes, 64);
  if (text.starts_with("IDP3")) return number_at(bytes, 104);
  if (text.starts_with("FORM") && bytes.size() >= 8) {
    return std::uint64_t{load_scalar<std::uint32_t, std::endian::big>(&bytes[4])} + 8;
  }
  return 0;
}

/// Of a text that is made of blocks in braces, with strings in quotes.
bool ends_within_block(std::string_view text, std::string_view comment) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == '{' ? 1 : text[at] == '}' ? -1 : 0;
    if (text[at] == '"') {
      at = std::min(text.find('"', at + 1), text.size());
    } else if (text[at] == comment[0] && text.substr(at).starts_with(comment)) {
      at = std::min(text.find_first_of("\r\n", at), text.size());
    }
  }
  return depth > 0;
}

bool lacks_md5_meshes(std::string_view text) {
  const std::vector<std::string_view> words = words_of(text);
  const auto key = std::ranges::find(words, "numMeshes");
  if (words.end() - key < 2) return false;
  return static_cast<double>(std::ranges::count(words, "numverts")) <
         try_number(key[1]).value_or(0);
}

/// The name of each set of curves in an FBX file, which is that of the property that it drives.
std::set<std::string_view> fbx_curve_names(std::string_view text) {
  constexpr std::string_view kKind = "AnimCurveNode";
  constexpr std::size_t kLongest = 64;
  std::set<std::string_view> names;
  for (std::size_t at = text.find(kKind); at != text.npos; at = text.find(kKind, at + 1)) {
    const std::string_view after = text.substr(at + kKind.size(), kLongest);
    std::string_view before = text.substr(0, at).substr(at - std::min(at, kLongest));
    if (after.starts_with("::")) {
      names.insert(after.substr(2, after.find('"') - 2));
    } else if (before.ends_with(std::string_view("\0\1", 2))) {
      // A binary file has the name first, after a length whose last byte is 0.
      before.remove_suffix(2);
      names.insert(before.substr(before.rfind('\0') + 1));
    }
  }
  return names;
}

/// Whether any blend shape of an FBX file has a weight at rest.
bool has_shape_at_rest(std::string_view text) {
  constexpr std::string_view kKey = "DeformPercent";
  for (std::size_t at = text.find(kKey); at != text.npos; at = text.find(kKey, at + 1)) {
    const std::string_view after = text.substr(at + kKey.size(), 32);
    // In a binary file the key has its length before it, and then D and a double.
    if (at > 0 && text[at - 1] == std::ssize(kKey) && after.starts_with('D') && after.size() > 8) {
      if (load_scalar<double>(&after[1]) != 0) return true;
    } else if (after.starts_with(':')) {
      const std::string_view value = after.substr(1, after.find_first_of("\r\n") - 1);
      if (try_number(without_blanks(value)).value_or(0) != 0) return true;
    }
  }
  return false;
}

void report_unused_fbx_values(std::string_view text, References& references) {
  const std::set<std::string_view> curves = fbx_curve_names(text);
  if (!curves.contains("DeformPercent") && has_shape_at_rest(text)) {
    references.warn("blend shapes are drawn without the weights that they have at rest");
  }
  // Exporters bake curves for properties that never change, so these get no warning.
  constexpr auto kShown = std::to_array<std::string_view>(
      {"visib", "diffuse", "emiss", "specular", "shininess", "transparen", "opacity", "basecolor",
       "base_color", "rough", "metal"});
  for (const std::string_view name : curves) {
    const std::string lower = lower_case(name);
    if (std::ranges::any_of(kShown, [&](auto part) { return lower.find(part) != lower.npos; })) {
      references.note(fmt::format("its keys for {} are not played", in_quotes(name)));
    }
  }
}

}  // namespace

void check_is_whole(std::span<const std::uint8_t> bytes, std::string_view extension) {
  const std::string_view text = as_text(bytes);
  if (const std::uint64_t size = stated_size(bytes, extension); size > bytes.size()) {
    fail("the file is truncated: it has {} of {} bytes", bytes.size(), size);
  }
  if (text.starts_with("Kaydara FBX Binary") && bytes.size() > 20 && bytes[20] != 0) {
    fail("the binary FBX file is damaged: its zero bytes were replaced, as if it were text");
  }
  const bool is_text_fbx = extension == ".fbx" && !text.starts_with("Kaydara FBX Binary");
  if ((is_text_fbx && ends_within_block(text, ";")) ||
      (extension == ".md5mesh" && (ends_within_block(text, "//") || lacks_md5_meshes(text))) ||
      (extension == ".ifc" && !text.starts_with("PK") &&
       text.rfind("END-ISO-10303-21") == text.npos)) {
    fail("the file is truncated");
  }
}

void warn_of_what_assimp_skips(std::span<const std::uint8_t> bytes, std::string_view extension,
                               References& references) {
  const std::string_view text = as_text(bytes);
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (extension == ".fbx" && (has("NurbsSurfaceVersion") || has("NurbVersion"))) {
    references.warn("NURBS surfaces are not drawn");
  }
  if (extension == ".fbx" && has("NurbsCurveVersion")) {
    references.warn("NURBS curves are not drawn");
  }
  if (extension == ".fbx") report_unused_fbx_values(text, references);
  if (text.starts_with("FORM") && text.size() > 12) {
    // A list of polygons has its size, and then its type.
    for (std::size_t at = 0; (at = text.find("POLS", at + 1)) < text.size() - 12;) {
      const std::string_view type = text.substr(at + 8, 4);
      if (type == "PTCH" || type == "SUBD") {
        references.warn("subdivision surfaces are drawn as their cages");
      }
    }
  }
  const std::uint64_t frames = text.starts_with("IDP2")   ? number_at(bytes, 40)
                               : text.starts_with("IDP3") ? number_at(bytes, 76)
                                                          : 0;
  if (frames > 1) references.warn(fmt::format("only the first of {} frames is drawn", frames));
}

void pass_on_log(std::span<const std::string> log, References& references) {
  for (const std::string_view line : log) {
    const std::string_view cause = without_blanks(line.substr(line.find(':') + 1));
    const auto says = [&](std::string_view part) { return cause.find(part) != cause.npos; };

    const bool is_fault = line.starts_with("Warn") || line.starts_with("Error");
    if (!is_fault || std::ranges::any_of(kHarmless, says)) continue;
    std::string printable(cause);
    std::ranges::replace_if(
        printable, [](unsigned char letter) { return letter < ' '; }, ' ');
    references.warn("Assimp: " + printable);
  }
}

}  // namespace pinhole
