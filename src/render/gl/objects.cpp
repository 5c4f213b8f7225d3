#include "render/gl/objects.hpp"

#include <fmt/format.h>

#include <string>

#include "io/embedded.hpp"
#include "io/errors.hpp"
#include "platform/opengl.hpp"

namespace taut {

std::span<const EmbeddedFile> shader_files();  // made by the build

namespace gl {
namespace {

void attach(GLuint program, std::string_view file) {
  const std::string source =
      fmt::format("{}\n{}\n#line 1\n{}", glsl_version, find_embedded(shader_files(), "common.glsl"),
                  find_embedded(shader_files(), file));
  const char* text = source.c_str();
  const GLuint shader =
      glCreateShader(file.ends_with(".vert") ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);

  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glDeleteShader(shader);  // it goes when the program does
  if (compiled != 0) return;
  throw SystemError(fmt::format("the OpenGL driver cannot compile {}: {}", file, log.data()));
}

}  // namespace

Program::Program(std::initializer_list<std::string_view> files) {
  const GLuint program = handle_.name();
  for (const std::string_view file : files) attach(program, file);
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == 0) {
    std::array<char, 2048> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    throw SystemError(
        fmt::format("the OpenGL driver cannot link {}: {}", *files.begin(), log.data()));
  }
  const GLuint block = glGetUniformBlockIndex(program, "View");
  if (block != GL_INVALID_INDEX) glUniformBlockBinding(program, block, view_binding);
}

void Buffer::set_attributes(std::size_t stride, std::initializer_list<Attribute> attributes,
                            GLuint location, GLuint divisor) const {
  glBindBuffer(target_, handle_.name());
  for (const Attribute& attribute : attributes) {
    const bool color = attribute.floats == 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
    const auto* offset = reinterpret_cast<const void*>(attribute.offset);
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, color ? 4 : attribute.floats,
                          color ? GL_UNSIGNED_BYTE : GL_FLOAT, color ? GL_TRUE : GL_FALSE,
                          static_cast<GLsizei>(stride), offset);
    glVertexAttribDivisor(location++, divisor);
  }
}

VertexArray::VertexArray(Primitive primitive, std::size_t stride,
                         std::initializer_list<Attribute> attributes)
    : primitive_(primitive) {
  bind();
  buffer_.set_attributes(stride, attributes, 0, primitive == Primitive::quads ? 1 : 0);
}

void VertexArray::draw() const {
  if (count_ == 0) return;
  bind();
  primitive_ == Primitive::quads ? glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count_)
                                 : glDrawArrays(GL_TRIANGLES, 0, count_);
}

void bind_clamped_texture(const Handle& texture, GLint filter) {
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

FramebufferGuard::FramebufferGuard() {
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &draw_);
  glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &read_);
}

FramebufferGuard::~FramebufferGuard() {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, static_cast<GLuint>(draw_));
  glBindFramebuffer(GL_READ_FRAMEBUFFER, static_cast<GLuint>(read_));
}

VertexArray stroke_array() {
  return VertexArray(Primitive::quads, sizeof(Stroke),
                     {{offsetof(Stroke, from), 3},
                      {offsetof(Stroke, to), 3},
                      {offsetof(Stroke, radius), 2},
                      {offsetof(Stroke, from_color)},
                      {offsetof(Stroke, to_color)},
                      {offsetof(Stroke, shading), 1},
                      {offsetof(Stroke, inner_fraction), 1}});
}

MeshBatch::MeshBatch()
    : vertices_(Primitive::triangles, sizeof(MeshVertex),
                {{offsetof(MeshVertex, position), 3},
                 {offsetof(MeshVertex, normal), 3},
                 {offsetof(MeshVertex, color)},
                 {offsetof(MeshVertex, uv), 2}}) {
  constexpr std::size_t column = sizeof(glm::vec3);
  instances_.set_attributes(sizeof(InstancedMesh::Instance),
                            {{0, 3},
                             {column, 3},
                             {2 * column, 3},
                             {3 * column, 3},
                             {offsetof(InstancedMesh::Instance, tint)}},
                            4, 1);
}

void MeshBatch::fill(const Mesh& mesh, std::span<const InstancedMesh::Instance> instances) {
  index_count_ = static_cast<GLsizei>(mesh.indices.size());
  instance_count_ = static_cast<GLsizei>(instances.size());
  if (index_count_ == 0) return;
  vertices_.bind();  // the index buffer belongs to the vertex array
  vertices_.fill(mesh.vertices);
  indices_.fill(std::span(mesh.indices));
  instances_.fill(instances);
}

void MeshBatch::draw() const {
  if (index_count_ == 0 || instance_count_ == 0) return;
  vertices_.bind();
  glDrawElementsInstanced(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr, instance_count_);
}

}  // namespace gl
}  // namespace taut
