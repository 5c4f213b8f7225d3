#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "io/errors.hpp"
#include "io/mesh/mtl_reader.hpp"
#include "io/mesh/raw_model.hpp"
#include "io/mesh/statements.hpp"
#include "io/text.hpp"

// Wavefront OBJ: a statement on each line. `v` gives a vertex, `vt` texture coordinates, and `f` a
// face, whose corners are `v`, `v/vt`, `v//vn` or `v/vt/vn`.
//
// tinyobjloader (2.0.0rc10) is not used: it does not round numbers correctly, which would change
// results, reads "0,5" as 0 with no error, and fails on continued lines and comments after a face.

namespace taut {
namespace {

class ObjReader {
 public:
  ObjReader(const std::string& source, const FileLoader& read) : place_{source}, read_(read) {}

  RawModel read(std::string_view text) {
    for_each_statement(text, [&](std::string_view keyword, std::string_view rest, int line) {
      place_.line = line;
      read_statement(keyword, rest);
    });
    check_indices();
    model_.note_skipped(lines_, "set of points or lines", "sets of points or lines");
    model_.note_skipped(free_forms_, "free-form curve or surface", "free-form curves or surfaces");
    if (has_colours_) model_.note("skipped its vertex colours");
    set_uvs(read_materials());
    return std::move(model_);
  }

 private:
  // The largest index that the faces name, and its line. What it names may be defined later.
  struct LargestIndex {
    std::size_t index = 0;
    int line = 0;
  };

  // The faces up to the next `usemtl`.
  struct MaterialRun {
    std::size_t first_corner = 0;
    const std::string* material = nullptr;
  };

  void read_statement(std::string_view keyword, std::string_view rest) {
    const auto is = [&](std::string_view word) { return equal_ignoring_case(keyword, word); };
    if (is("v")) {
      add_point(numbers_before_comment(rest));
    } else if (is("vt")) {
      add_uv(numbers_before_comment(rest));
    } else if (is("f") || is("fo")) {
      add_face(numbers_before_comment(rest));
    } else if (is("usemtl")) {
      material_ = rest;
    } else if (is("mtllib")) {
      for (std::string& name : mtl_file_names(rest)) {
        if (named_libraries_.insert(name).second) libraries_.push_back(std::move(name));
      }
    } else if (is("l") || is("p")) {
      ++lines_;
    } else if (is("curv") || is("surf")) {
      ++free_forms_;
    }
  }

  void add_point(std::string_view words) {
    if (model_.points.size() == max_model_vertices) {
      place_.refuse(
          fmt::format("there are more than the limit of {} vertices", max_model_vertices));
    }
    Vec3& point = model_.points.emplace_back();
    for (int axis = 0; axis < 3; ++axis) point[axis] = place_.number_or_nan(next_word(words));
    if (any(isnan(point))) nan_lines_[model_.points.size() - 1] = place_.line;
    next_word(words);  // one more number is a weight, and three are a colour
    has_colours_ = has_colours_ || !words.empty();
  }

  void add_uv(std::string_view words) {
    const double u = place_.number_or_nan(next_word(words));
    uvs_.emplace_back(u, words.empty() ? 0 : place_.number_or_nan(next_word(words)));
  }

  // A negative index counts back from the last element so far. The result counts from 1.
  Index parse_index(std::string_view word, std::string_view what, std::size_t so_far,
                    LargestIndex& largest) const {
    const double given = place_.number(word);
    const double index = given < 0 ? given + static_cast<double>(so_far) + 1 : given;
    if (index < 1 || index > 1e15 || index != std::floor(index)) {
      place_.refuse(fmt::format("a face names {} {}; they count from 1, and there are {} so far",
                                what, word.substr(0, 40), so_far));
    }
    const auto whole = static_cast<std::size_t>(index);
    if (whole > largest.index) largest = {.index = whole, .line = place_.line};
    return static_cast<Index>(whole);
  }

  void add_face(std::string_view words) {
    if (material_) {
      const std::string& name = faces_by_material_.try_emplace(*material_).first->first;
      runs_.push_back({.first_corner = model_.corners.size(), .material = &name});
      material_.reset();
    }
    if (!runs_.empty()) ++faces_by_material_.at(*runs_.back().material);
    Index size = 0;
    for (; !words.empty(); ++size) {
      if (size == max_face_corners) {
        place_.refuse(
            fmt::format("a face has more than the limit of {} corners", max_face_corners));
      }
      add_corner(next_word(words));
    }
    model_.face_sizes.push_back(size);
    triangles_ += std::max<Index>(size, 3) - 2;
    if (triangles_ > max_model_triangles) {
      place_.refuse(
          fmt::format("there are more than the limit of {} triangles", max_model_triangles));
    }
  }

  void add_corner(std::string_view word) {
    const std::size_t slash = std::min(word.find('/'), word.size());
    const Index point =
        parse_index(word.substr(0, slash), "vertex", model_.points.size(), largest_point_);
    model_.corners.push_back({.point = point - 1});
    word.remove_prefix(std::min(slash + 1, word.size()));
    word = word.substr(0, word.find('/'));
    const bool has_uv = !word.empty() && word != "0" && !(word.starts_with('-') && uvs_.empty());
    corner_uvs_.push_back(has_uv ? parse_index(word, "texture vertex", uvs_.size(), largest_uv_)
                                 : 0);
  }

  void check_indices() {
    const auto check = [&](const LargestIndex& largest, std::string_view what, std::size_t count) {
      if (largest.index <= count) return;
      place_.line = largest.line;
      place_.refuse(
          fmt::format("a face names {} {}, but there are only {}", what, largest.index, count));
    };
    check(largest_point_, "vertex", model_.points.size());
    // Some exporters write the indices even with no texture coordinates.
    if (!uvs_.empty()) check(largest_uv_, "texture vertex", uvs_.size());
    for (const FaceCorner& corner : model_.corners) {
      const auto invalid = nan_lines_.find(corner.point);
      if (invalid == nan_lines_.end()) continue;
      place_.line = invalid->second;
      place_.refuse("a face uses this vertex, whose position is not a number");
    }
  }

  // A file that was renamed with its model is found by the model's name.
  MtlLibrary read_libraries() {
    MtlLibrary library;
    std::vector<std::string> failures;
    const auto load = [&](const std::string& file) {
      try {
        library.load(file, read_);
        return true;
      } catch (const InputError& error) {
        failures.emplace_back(error.what());
        return false;
      }
    };
    const auto has_all = [&] {
      return std::ranges::all_of(faces_by_material_, [&](const auto& used) {
        return library.find(used.first) != nullptr;
      });
    };
    std::ranges::for_each(libraries_, load);
    if (!has_all() && !load(std::filesystem::path(place_.source).stem().string() + ".mtl")) {
      failures.pop_back();
    }
    if (has_all()) return library;
    for (const std::string& cause : failures) {
      model_.note(fmt::format("skipped its materials ({})", cause));
    }
    for (const auto& [name, faces] : faces_by_material_) {
      if (!failures.empty() || uvs_.empty() || library.find(name) != nullptr) continue;
      model_.note(fmt::format("skipped its material \"{:.60}\", which no MTL file defines", name));
    }
    return library;
  }

  // Returns the colour map of each material in use that has one. A failure becomes a note.
  std::map<std::string, MtlMap> read_materials() {
    const MtlLibrary library = read_libraries();
    std::map<std::string, MtlMap> maps;
    for (const auto& [name, faces] : faces_by_material_) {
      const MtlMaterial* material = library.find(name);
      if (material == nullptr) continue;
      for (const std::string& other : material->other_maps) model_.note("skipped its " + other);
      if (!material->colour) continue;
      const MtlMap& map = maps[name] = *material->colour;
      if (model_.has_several_images()) continue;
      try {
        const Wrap wrap = map.clamp ? Wrap::clamp : Wrap::repeat;
        model_.add_image({.name = map.file, .bytes = map.load(read_), .wraps = {wrap, wrap}});
        model_.textured_faces += faces;
      } catch (const InputError& error) {
        model_.note(fmt::format("skipped an image ({})", error.what()));
      }
    }
    return maps;
  }

  void set_uvs(const std::map<std::string, MtlMap>& maps) {
    if (uvs_.empty()) return;
    const MtlMap identity;
    const MtlMap* map = &identity;
    auto run = runs_.begin();
    for (std::size_t i = 0; i < corner_uvs_.size(); ++i) {
      for (; run != runs_.end() && run->first_corner == i; ++run) {
        const auto found = maps.find(*run->material);
        map = found != maps.end() ? &found->second : &identity;
      }
      if (corner_uvs_[i] == 0) continue;
      const glm::dvec2 uv = map->offset + map->scale * uvs_[corner_uvs_[i] - 1];
      model_.corners[i].uv = {uv.x, 1 - uv.y};
      model_.has_uvs = true;
    }
  }

  TextPlace place_;
  const FileLoader& read_;
  RawModel model_;
  std::vector<glm::dvec2> uvs_;            // with v upward
  std::vector<Index> corner_uvs_;          // from 1; 0 for none
  std::map<std::size_t, int> nan_lines_;   // by vertex
  std::vector<std::string> libraries_;     // in the file's order
  std::set<std::string> named_libraries_;  // the same
  std::optional<std::string> material_;    // of a `usemtl` that has no face yet
  std::map<std::string, std::size_t> faces_by_material_;
  std::vector<MaterialRun> runs_;
  LargestIndex largest_point_;
  LargestIndex largest_uv_;
  std::size_t triangles_ = 0;
  std::size_t lines_ = 0;
  std::size_t free_forms_ = 0;
  bool has_colours_ = false;
};

}  // namespace

RawModel parse_obj(std::string_view text, const std::string& source, const FileLoader& read) {
  return ObjReader(source, read).read(text);
}

}  // namespace taut
