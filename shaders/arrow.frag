in vec2 local;
flat in vec3 shape;
flat in vec4 color;

out vec4 result;

// Each term is a distance outside one edge, in pixels.
void main() {
  float to_tip = shape.x - local.x;
  float across = abs(local.y);
  float shaft = max(across - shape.y, max(-local.x, 0.8 * shape.z - to_tip));
  float head = max((across - 0.42 * to_tip) * 0.92, to_tip - shape.z);
  result = vec4(color.rgb, color.a * clamp(0.5 - min(shaft, head), 0.0, 1.0));
}
