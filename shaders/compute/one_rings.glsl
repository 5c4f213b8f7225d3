// For each particle, the other two corners of each of its triangles, in their order. A link that is
// on no surface gives its other end twice.
BUFFER(uint, one_ring_start);
BUFFER(uvec2, one_ring);
