// Covers an arrow with a quad on the screen. Its attributes are those of stroke.vert.
layout(location = 0) in vec3 from_in;
layout(location = 1) in vec3 to_in;
layout(location = 2) in vec2 size;
layout(location = 4) in vec4 color_in;

out vec2 local;       // pixels along the arrow from its tail, and across it
flat out vec3 shape;  // length, the shaft's radius, the head's length
flat out vec4 color;

void main() {
  vec3 from = (to_eye * vec4(from_in, 1.0)).xyz;
  vec3 to = (to_eye * vec4(to_in, 1.0)).xyz;
  bool visible = clip_to_near_plane(from, to);
  End a = project_end(from, size);
  End b = project_end(to, size);
  float span = distance(a.pixel, b.pixel);
  vec2 along = (b.pixel - a.pixel) / max(span, 1.0);
  float head = min(9.0 * b.radius, 0.7 * span);
  float margin = max(0.42 * head, b.radius) + 1.0;

  bool at_tail = gl_VertexID < 2;
  local = vec2(at_tail ? -1.0 : span + 1.0, (gl_VertexID & 1) == 0 ? -margin : margin);
  shape = vec3(span, b.radius, head);
  color = color_in;
  vec2 pixel = a.pixel + along * local.x + vec2(-along.y, along.x) * local.y;
  float depth = at_tail ? a.depth - a.radius_depth : b.depth - b.radius_depth;
  gl_Position = visible && span >= 1.0 ? vec4(2.0 * pixel / viewport, 2.0 * depth - 1.0, 1.0)
                                       : out_of_view;
}
