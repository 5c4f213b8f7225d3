// STL: separate triangles, with no unit and no texture. Their normals are not read, as the repair
// finds the outside from the shape.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "io/errors.hpp"
#include "io/mesh/raw_model.hpp"
#include "io/mesh/statements.hpp"
#include "io/text.hpp"

namespace taut {
namespace {

// A binary file has a header of 80 bytes and a count of 4. Each triangle is then a normal and three
// corners, as floats, and 2 bytes more.
constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t stl_triangle_bytes = 50;

std::size_t stated_triangles(std::string_view bytes) {
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[80], sizeof count);
  return count;
}

void add_stl_vertex(RawModel& model, const Vec3& point) {
  model.corners.push_back({.point = static_cast<Index>(model.points.size())});
  model.points.push_back(point);
}

//   solid NAME
//     facet normal X Y Z / outer loop / vertex X Y Z, three times / endloop / endfacet
//   endsolid NAME
// A file may hold several solids, and break its lines between any two keywords.
class TextStlReader {
 public:
  explicit TextStlReader(const std::string& source) : place_{source} {}

  RawModel read(std::string_view text) {
    for_each_statement(text, [&](std::string_view keyword, std::string_view rest, int line) {
      place_.line = line;
      for (; !keyword.empty() && !keyword.starts_with('#'); keyword = next_word(rest)) {
        read_keyword(keyword, rest);
      }
    });
    if (corners_ > 0) place_.refuse("the file is truncated: it ends inside a facet");
    if (in_solid_) model_.note("found no endsolid, so the file may be truncated");
    return std::move(model_);
  }

 private:
  // Removes the keyword's arguments from `rest`.
  void read_keyword(std::string_view keyword, std::string_view& rest) {
    const auto is = [&](std::string_view word) { return equal_ignoring_case(keyword, word); };
    if (is("vertex")) {
      add_vertex(rest);
    } else if (is("endloop") || is("endfacet") || is("end") || is("facet")) {
      end_face();
      if (is("end") && equal_ignoring_case(next_word(rest), "solid"))
        read_keyword("endsolid", rest);
    } else if (is("solid") || is("endsolid")) {
      in_solid_ = is("solid");
      rest.remove_prefix(std::min(rest.find("facet normal"), rest.size()));  // its name
    } else if (is("normal") || is("color")) {
      for (std::string_view after = rest; is_argument(next_word(after));) rest = after;
    } else if (!is("outer") && !is("loop")) {
      place_.refuse(fmt::format("\"{}\" is not a keyword of STL", keyword.substr(0, 40)));
    }
  }

  // Exporters write normals in every way, NaN included.
  static bool is_argument(std::string_view word) {
    return !word.empty() && !equal_ignoring_case(word, "outer") &&
           !equal_ignoring_case(word, "vertex") && !equal_ignoring_case(word, "facet");
  }

  void add_vertex(std::string_view& words) {
    Vec3 point(0);
    for (int axis = 0; axis < 3; ++axis) point[axis] = place_.number(next_word(words));
    add_stl_vertex(model_, point);
    if (++corners_ > max_face_corners) {
      place_.refuse(fmt::format("a facet has more than the limit of {} corners", max_face_corners));
    }
    if (corners_ >= 3 && ++triangles_ > max_model_triangles) {
      place_.refuse(
          fmt::format("there are more than the limit of {} triangles", max_model_triangles));
    }
  }

  void end_face() {
    if (corners_ == 0) return;
    if (corners_ < 3) place_.refuse("a facet needs three vertices");
    model_.face_sizes.push_back(std::exchange(corners_, 0));
  }

  TextPlace place_;
  RawModel model_;
  Index corners_ = 0;  // of the facet so far
  std::size_t triangles_ = 0;
  bool in_solid_ = false;
};

}  // namespace

// Text cannot match by its length: any four characters make a count past the limit on bytes. A
// count's last byte is zero, which text has only in UTF-16 and UTF-32.
bool is_binary_stl(std::string_view bytes, bool named_stl) {
  if (bytes.size() < stl_header_bytes) return false;
  if (bytes.size() == stl_header_bytes + stl_triangle_bytes * stated_triangles(bytes)) return true;
  const bool wide_text = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
                         bytes.substr(2, 2) == "\xFE\xFF";
  return named_stl && bytes[stl_header_bytes - 1] == '\0' && !wide_text;
}

RawModel parse_binary_stl(std::string_view bytes, const std::string& source) {
  const std::size_t present = (bytes.size() - stl_header_bytes) / stl_triangle_bytes;
  // An exporter that writes to a stream cannot go back to fill the count in.
  const std::size_t count = stated_triangles(bytes) == 0 ? present : stated_triangles(bytes);
  if (count > present) {
    throw InputError(fmt::format(
        "{}: the file is truncated: it should hold {}, and has room for {}. If it is text in "
        "UTF-16, save it as UTF-8",
        source, pluralize(count, "triangle", "triangles"), present));
  }
  if (count > max_model_triangles) {
    throw InputError(fmt::format("{}: there are more than the limit of {} triangles", source,
                                 max_model_triangles));
  }
  RawModel model{.face_sizes = std::vector<Index>(count, 3)};
  for (std::size_t i = 0; i < count; ++i) {
    std::array<float, 12> numbers{};
    std::memcpy(numbers.data(), &bytes[stl_header_bytes + i * stl_triangle_bytes], sizeof numbers);
    for (const std::size_t x : {3U, 6U, 9U}) {
      add_stl_vertex(model, {numbers[x], numbers[x + 1], numbers[x + 2]});
    }
  }
  if (present > count) {
    const std::size_t extra = bytes.size() - stl_header_bytes - count * stl_triangle_bytes;
    model.note(fmt::format("skipped {} bytes after its last triangle", extra));
  }
  return model;
}

RawModel parse_text_stl(std::string_view text, const std::string& source) {
  return TextStlReader(source).read(text);
}

}  // namespace taut
