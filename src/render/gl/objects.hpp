#pragma once

#include <glad/gl.h>

#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "render/draw_list.hpp"
#include "render/pixels.hpp"

namespace taut::gl {

// Owns one OpenGL object.
class Handle {
 public:
  Handle(PFNGLGENBUFFERSPROC generate, PFNGLDELETEBUFFERSPROC destroy) : destroy_(destroy) {
    generate(1, &name_);
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { destroy_(1, &name_); }

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  PFNGLDELETEBUFFERSPROC destroy_;
  GLuint name_ = 0;
};

// The binding point of the uniform block in shaders/common.glsl.
inline constexpr GLuint view_binding = 0;

// Made of files from shaders/, each prefixed with common.glsl. Throws SystemError.
class Program {
 public:
  explicit Program(std::initializer_list<std::string_view> files);

  void use() const { glUseProgram(handle_.name()); }
  [[nodiscard]] GLint uniform(const char* name) const {
    return glGetUniformLocation(handle_.name(), name);
  }

 private:
  Handle handle_{[](GLsizei, GLuint* name) { *name = glCreateProgram(); },
                 [](GLsizei, const GLuint* name) { glDeleteProgram(*name); }};
};

// A field of a vertex: floats, or the four bytes of a Color.
struct Attribute {
  std::size_t offset = 0;
  int floats = 0;  // 0 for a Color
};

// A buffer that is filled anew for each frame.
class Buffer {
 public:
  explicit Buffer(GLenum target) : target_(target) {}

  template <typename T>
  void fill(std::span<const T> items) {
    glBindBuffer(target_, handle_.name());
    glBufferData(target_, static_cast<GLsizeiptr>(items.size_bytes()), items.data(),
                 GL_STREAM_DRAW);
  }

  // Points the bound vertex array's attributes at this buffer, starting at `location`.
  void set_attributes(std::size_t stride, std::initializer_list<Attribute> attributes,
                      GLuint location = 0, GLuint divisor = 0) const;

  [[nodiscard]] GLuint name() const { return handle_.name(); }

 private:
  GLenum target_;
  Handle handle_{glGenBuffers, glDeleteBuffers};
};

// Three records make a triangle; one makes a quad, as an instance of four vertices.
enum class Primitive : std::uint8_t { triangles, quads };

// Vertices of one layout, ready to draw.
class VertexArray {
 public:
  VertexArray(Primitive primitive, std::size_t stride, std::initializer_list<Attribute> attributes);

  template <typename T>
  void fill(const std::vector<T>& vertices) {
    buffer_.fill(std::span(vertices));
    count_ = static_cast<GLsizei>(vertices.size());
  }

  void bind() const { glBindVertexArray(array_.name()); }
  void draw() const;

 private:
  Primitive primitive_;
  Handle array_{glGenVertexArrays, glDeleteVertexArrays};
  Buffer buffer_{GL_ARRAY_BUFFER};
  GLsizei count_ = 0;
};

VertexArray stroke_array();

// Binds a texture, and makes it one without mipmaps or repeats.
void bind_clamped_texture(const Handle& texture, GLint filter);

// On destruction, restores the framebuffers that were bound on construction.
class FramebufferGuard {
 public:
  FramebufferGuard();
  FramebufferGuard(const FramebufferGuard&) = delete;
  FramebufferGuard& operator=(const FramebufferGuard&) = delete;
  ~FramebufferGuard();

 private:
  GLint draw_ = 0;
  GLint read_ = 0;
};

// Takes one call to draw, however many instances it holds.
class MeshBatch {
 public:
  MeshBatch();

  void fill(const Mesh& mesh, std::span<const InstancedMesh::Instance> instances = identity);
  void draw() const;

 private:
  static inline const std::array<InstancedMesh::Instance, 1> identity{};

  VertexArray vertices_;
  Buffer indices_{GL_ELEMENT_ARRAY_BUFFER};
  Buffer instances_{GL_ARRAY_BUFFER};
  GLsizei index_count_ = 0;
  GLsizei instance_count_ = 0;
};

// The part of a picture that the bound framebuffer holds: all of it, or one tile of a large one.
struct Tile {
  Size image_size;
  Rect rect;  // in the picture's pixels

  // Makes clip space span `area` of the picture.
  void set_viewport(const Rect& area) const { apply(glViewport, area); }
  void set_scissor(const Rect& area) const { apply(glScissor, area); }

 private:
  void apply(PFNGLVIEWPORTPROC call, const Rect& area) const {
    call(static_cast<GLint>(area.x - rect.x), static_cast<GLint>(rect.bottom() - area.bottom()),
         static_cast<GLsizei>(area.width), static_cast<GLsizei>(area.height));
  }
};

}  // namespace taut::gl
