#pragma once

#include <cstdint>
#include <functional>
#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/parallel.hpp"
#include "io/models/references.hpp"

namespace pinhole {

using XmlNode = pugi::xml_node;

/// Without its namespace prefix.
std::string_view local_name(std::string_view name);
inline std::string_view name_of(XmlNode node) {
  return local_name(node.name());
}

/// By local name. Both are empty where there is none.
XmlNode child_of(XmlNode parent, std::string_view name);
std::string_view attribute_of(XmlNode node, std::string_view name);
std::vector<XmlNode> children_of(XmlNode parent, std::string_view name);

/// Throws Error with the line of `offset`.
[[noreturn]] void fail_on_xml(std::string_view text, std::size_t offset,
                              const pugi::xml_parse_result& result);

/// An element that may hold millions of records, by their local names.
struct XmlList {
  std::string_view name;
  std::string_view record;
};

/// An XML file whose long lists never become a tree. Stretches of their records are set aside
/// unparsed, and threads then parse them one at a time, each into a tree that fits the cache.
class XmlFile {
 public:
  /// `bytes` must outlive this. Throws Error with the line of any fault outside the lists.
  XmlFile(std::span<const std::uint8_t> bytes, References& references,
          std::span<const XmlList> lists = {});

  XmlNode root() const { return document_.document_element(); }

  /// Calls `read(record, piece)` for each record of a list, in parallel, and returns the pieces in
  /// the file's order. Walking the list's children would miss the records set aside.
  template <class Piece, class Read>
  std::vector<Piece> read_list(XmlNode list, std::string_view record, const Read& read) const {
    const std::vector<XmlNode> starts = stretches_of(list);
    std::vector<Piece> pieces(starts.size());
    parallel_tasks(starts.size(), [&](std::size_t k) {
      Piece piece;
      visit_stretch(starts[k], record, [&](XmlNode node) { read(node, piece); });
      pieces[k] = std::move(piece);
    });
    return pieces;
  }

  /// What `read(record)` returns for each record.
  template <class T, class Read>
  Buffer<T> read_values(XmlNode list, std::string_view record, const Read& read) const {
    const auto pieces = read_list<Buffer<T>>(
        list, record, [&](XmlNode node, Buffer<T>& piece) { piece.push_back(read(node)); });
    std::size_t count = 0;
    for (const Buffer<T>& piece : pieces) count += piece.size();
    Buffer<T> values(count);
    T* next = values.data();
    for (const Buffer<T>& piece : pieces) next = std::copy(piece.begin(), piece.end(), next);
    return values;
  }

 private:
  /// Text that the outline lacks. A stretch of records leaves `<?cut INDEX?>` in its place.
  struct Cut {
    std::string_view text;
    std::size_t resumes_at;  ///< Where the outline goes on after it.
  };

  void make_outline(std::span<const XmlList> lists);
  std::vector<XmlNode> stretches_of(XmlNode list) const;
  void visit_stretch(XmlNode start, std::string_view record,
                     const std::function<void(XmlNode)>& visit) const;

  std::string_view text_;
  std::string outline_;
  std::vector<Cut> cuts_;
  pugi::xml_document document_;
};

}  // namespace pinhole
