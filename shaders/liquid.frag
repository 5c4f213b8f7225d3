uniform bool far_side;

in vec3 normal;
in vec3 to_viewer;
in vec3 shadow_coord;
in vec4 color;
in vec2 uv;

out vec4 result;

// The surface of a liquid reflects the sky, the more so at a grazing angle (Schlick 1994), and tints
// what is seen through it. Its far side tints that again, so a deep body is darker than a film.
void main() {
  vec3 viewer = normalize(to_viewer);
  vec3 n = normal * inversesqrt(max(dot(normal, normal), 1e-12));
  float grazing = 1.0 - abs(dot(n, viewer));
  float fresnel = 0.04 + 0.7 * pow(max(grazing, 0.0), 4.0);
  vec3 reflected = reflect(-viewer, n);
  vec3 sky = mix(color.rgb, vec3(0.92, 0.96, 1.0), 0.55 + 0.45 * reflected.y);
  float glint = pow(max(dot(n, normalize(to_light.xyz + viewer)), 0.0), 90.0);
  vec3 body = color.rgb * (0.88 + 0.3 * dot(n, to_light.xyz));
  vec4 near = vec4(mix(body, sky, fresnel + 0.12 * max(n.y, 0.0)) + 0.7 * glint,
                   min(0.48 + 0.6 * fresnel + 0.5 * glint, 1.0));
  result = far_side ? vec4(0.75 * color.rgb, 0.3) : near;
}
