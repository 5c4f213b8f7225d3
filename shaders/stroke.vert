// Covers a stroke with a quad on the screen. The fragment shader draws the capsule in it. An
// instance is a whole stroke, and its four vertices are the quad's corners.
layout(location = 0) in vec3 from_in;
layout(location = 1) in vec3 to_in;
layout(location = 2) in vec2 size;  // the radius in metres, and its minimum in pixels
layout(location = 3) in vec4 from_color_in;
layout(location = 4) in vec4 to_color_in;
layout(location = 5) in float shading;
layout(location = 6) in float inner_fraction;

out vec2 local;        // pixels along the stroke from its start, and across it
flat out vec4 shape;   // length, the radius at each end, inner_fraction
flat out vec4 depths;  // at each end, then radius_depth at each end
flat out vec3 light;   // along, across and out of the screen, times the shading
flat out vec4 from_color;
flat out vec4 to_color;

void main() {
  vec3 from = (to_eye * vec4(from_in, 1.0)).xyz;
  vec3 to = (to_eye * vec4(to_in, 1.0)).xyz;
  bool visible = clip_to_near_plane(from, to);
  End a = project_end(from, size);
  End b = project_end(to, size);
  float span = distance(a.pixel, b.pixel);
  vec2 along = span > 1e-3 ? (b.pixel - a.pixel) / span : vec2(1.0, 0.0);
  vec2 across = vec2(-along.y, along.x);
  float margin = max(max(a.radius, b.radius), 0.5) + 0.6;
  vec3 to_lamp = normalize(vec3(-0.4, 0.6, 0.7));  // over the viewer's left shoulder

  local = vec2(gl_VertexID < 2 ? -margin : span + margin, (gl_VertexID & 1) == 0 ? -margin : margin);
  shape = vec4(span, a.radius, b.radius, inner_fraction);
  depths = vec4(a.depth, b.depth, a.radius_depth, b.radius_depth);
  light = vec3(dot(to_lamp.xy, along), dot(to_lamp.xy, across), to_lamp.z) * shading;
  from_color = from_color_in;
  to_color = to_color_in;
  vec2 pixel = a.pixel + along * local.x + across * local.y;
  gl_Position = visible ? vec4(2.0 * pixel / viewport, 0.0, 1.0) : out_of_view;
}
