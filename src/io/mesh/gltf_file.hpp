#pragma once

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/errors.hpp"
#include "io/mesh/model.hpp"
#include "io/value.hpp"

namespace taut {

// A glTF document and the data that it refers to, which is read on first use. tinygltf parses the
// nodes, meshes and accessors. It is not given the buffers and images, since it reads a + in a URI
// as a space, and loads images that are not needed. Everything throws InputError.
class GltfFile {
 public:
  // `binary_chunk` is a .glb's, and like `read` must outlive this.
  GltfFile(Value document, std::string_view binary_chunk, const FileLoader& read);

  [[nodiscard]] const Value& document() const { return document_; }
  [[nodiscard]] const tinygltf::Model& model() const { return model_; }

  // An item of one of the document's lists, such as "materials".
  [[nodiscard]] const Value& item(std::string_view list, int index) const;

  [[nodiscard]] std::size_t count(int accessor) const;

  // The numbers of an accessor, which must have `width` of them in each element, and at least
  // `least` elements.
  std::vector<double> numbers(int accessor, std::size_t width, std::size_t least = 0);

  std::string_view view_bytes(int view);

  // The contents of a data URI, or of the file that a relative one names.
  [[nodiscard]] std::string uri_bytes(const std::string& uri) const;

 private:
  std::string_view buffer_bytes(int buffer);

  Value document_;
  tinygltf::Model model_;
  std::string_view binary_chunk_;
  const FileLoader& read_;
  std::map<int, std::string> buffers_;
};

// Item `index` of one of a glTF file's lists.
template <typename T>
const T& gltf_item(const std::vector<T>& list, int index, std::string_view what) {
  if (index < 0 || index >= std::ssize(list))
    throw InputError(fmt::format("there is no {} {}", what, index));
  return list[static_cast<std::size_t>(index)];
}

// The member at the end of a path of keys; null if there is none.
const Value& gltf_member(const Value& value, std::initializer_list<std::string_view> path);

// The items of a member; none if it is not a list.
const Value::List& gltf_list(const Value& value, std::string_view key);

// A member that is a whole number from 0; `absent` if there is none, which some exporters write
// as -1.
int gltf_index(const Value& value, std::string_view key, int absent = -1);

// A member that has as many numbers as `absent`, which is returned if there is none.
std::vector<double> gltf_numbers(const Value& value, std::string_view key,
                                 std::vector<double> absent);

}  // namespace taut
