#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "io/errors.hpp"
#include "io/mesh/model.hpp"
#include "io/text.hpp"

// Wavefront OBJ: a statement on each line. `v` gives a vertex, `vt` texture coordinates, and `f` a
// face, whose corners are `v`, `v/vt`, `v//vn` or `v/vt/vn`.
//
// tinyobjloader (2.0.0rc10) is not used: it does not round numbers correctly, which would change
// results, reads "0,5" as 0 with no error, and fails on continued lines and comments after a face.

namespace taut {
namespace {

constexpr std::size_t max_face_corners = 1024;
constexpr std::string_view blanks = " \t\f\v";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

// Removes the first word from the text, and returns it.
std::string_view next_word(std::string_view& text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find_first_of(blanks));
  text = trimmed(text.substr(word.size()));
  return word;
}

// Calls visit(keyword, rest, line). A line that ends in a backslash continues on the next.
template <typename Visit>
void for_each_statement(std::string_view text, const Visit& visit) {
  std::string joined;
  for (int number = 1; !text.empty(); ++number) {
    const auto* end = std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; });
    std::string_view line(text.begin(), end);
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    line = trimmed(line.substr(0, line.find('#')));
    if (line.ends_with('\\') && !text.empty()) {
      joined.append(line.substr(0, line.size() - 1)).push_back(' ');
      continue;
    }
    if (!joined.empty()) line = joined.append(line);
    const std::string_view keyword = next_word(line);
    if (!keyword.empty()) visit(keyword, line, number);
    joined.clear();
  }
}

class ObjReader {
 public:
  ObjReader(const std::string& source, const FileLoader& read) : source_(source), read_(read) {}

  RawModel read(std::string_view text) {
    for_each_statement(text, [&](std::string_view keyword, std::string_view rest, int line) {
      line_ = line;
      const auto is = [&](std::string_view word) { return equal_ignoring_case(keyword, word); };
      if (is("v")) add_point(rest);
      if (is("vt")) add_uv(rest);
      if (is("f")) add_face(rest);
      if (is("mtllib")) libraries_.emplace(rest);
      if (is("usemtl")) materials_.emplace(rest);
    });
    if (max_index_.first > model_.points.size()) {
      line_ = max_index_.second;
      refuse(fmt::format("a face names vertex {}, but there are only {}", max_index_.first,
                         model_.points.size()));
    }
    for (const std::string& library : libraries_) read_materials(library);
    return std::move(model_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", source_, line_, cause));
  }

  [[nodiscard]] double number(std::string_view word) const {
    if (word.empty()) refuse("a number is missing");
    const std::optional<double> value = parse_number(word);
    if (!value) {
      const bool comma = word.find(',') != std::string_view::npos;
      refuse(fmt::format("\"{}\" is not a number{}", word.substr(0, 40),
                         comma ? "; write a decimal point, and spaces between numbers" : ""));
    }
    return *value;
  }

  void add_point(std::string_view words) {
    if (model_.points.size() == max_model_vertices) {
      refuse(fmt::format("there are more than the limit of {} vertices", max_model_vertices));
    }
    Vec3& point = model_.points.emplace_back();
    for (int axis = 0; axis < 3; ++axis) point[axis] = number(next_word(words));
  }

  void add_uv(std::string_view words) {
    const double u = number(next_word(words));
    const double v = words.empty() ? 0 : number(next_word(words));
    uvs_.emplace_back(u, 1 - v);
  }

  // A negative index counts back from the last element so far. The result counts from 1.
  [[nodiscard]] std::size_t parse_index(std::string_view word, std::size_t so_far) const {
    const double given = number(word);
    const double index = given < 0 ? given + static_cast<double>(so_far) + 1 : given;
    if (index < 1 || index > 1e15 || index != std::floor(index)) {
      refuse(fmt::format("a face names vertex {}; they count from 1, and there are {} so far",
                         word.substr(0, 40), so_far));
    }
    return static_cast<std::size_t>(index);
  }

  void add_face(std::string_view words) {
    Index size = 0;
    for (; !words.empty(); ++size) {
      if (size == max_face_corners) {
        refuse(fmt::format("a face has more than the limit of {} corners", max_face_corners));
      }
      model_.corners.push_back(corner(next_word(words)));
    }
    model_.face_sizes.push_back(size);
    triangles_ += std::max<Index>(size, 3) - 2;
    if (triangles_ > max_model_triangles) {
      refuse(fmt::format("there are more than the limit of {} triangles", max_model_triangles));
    }
  }

  FaceCorner corner(std::string_view word) {
    const std::size_t slash = std::min(word.find('/'), word.size());
    const std::size_t point = parse_index(word.substr(0, slash), model_.points.size());
    if (point > max_index_.first) max_index_ = {point, line_};  // the vertex may be defined later
    FaceCorner result{.point = static_cast<Index>(point - 1)};
    word.remove_prefix(std::min(slash + 1, word.size()));
    word = word.substr(0, word.find('/'));
    if (word.empty() || uvs_.empty() || word == "0") return result;
    const std::size_t uv = parse_index(word, uvs_.size());
    if (uv > uvs_.size()) {
      refuse(fmt::format("a face names texture vertex {}, but there are only {} so far", uv,
                         uvs_.size()));
    }
    result.uv = uvs_[uv - 1];
    model_.has_uvs = true;
    return result;
  }

  // Only the textures are read. A failure becomes a note, not an error.
  void read_materials(const std::string& library) {
    const std::filesystem::path folder = std::filesystem::path(library).parent_path();
    bool used = false;
    const auto visit = [&](std::string_view keyword, std::string_view rest, int /*line*/) {
      if (equal_ignoring_case(keyword, "newmtl")) used = materials_.contains(rest);
      if (!used || !equal_ignoring_case(keyword, "map_Kd")) return;
      if (rest.starts_with('-')) rest.remove_prefix(rest.find_last_of(blanks) + 1);  // options
      // A second texture is enough to show that there are too many.
      if (texture_files_.emplace(rest).second && model_.textures.size() < 2) {
        model_.textures.push_back(read_((folder / rest).string()));
      }
    };
    try {
      for_each_statement(decode_text(read_(library), library, "an MTL file"), visit);
    } catch (const InputError& error) {
      model_.notes.push_back(fmt::format("skipped its materials ({})", error.what()));
    }
  }

  const std::string& source_;
  const FileLoader& read_;
  RawModel model_;
  std::vector<glm::vec2> uvs_;
  std::set<std::string, std::less<>> libraries_;
  std::set<std::string, std::less<>> materials_;  // those in use
  std::set<std::string, std::less<>> texture_files_;
  std::pair<std::size_t, int> max_index_{0, 0};  // the largest vertex index, and its line
  std::size_t triangles_ = 0;
  int line_ = 0;
};

}  // namespace

RawModel parse_obj(std::string_view text, const std::string& source, const FileLoader& read) {
  return ObjReader(source, read).read(text);
}

}  // namespace taut
