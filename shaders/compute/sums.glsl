// Sums to which any thread may add. A sum of floats depends on its order, so these are of integers.

// One with 32 bits on each side of the point, in two words of an array from `index` on.
#define ADD_WIDE(array, index, value)                                  \
  {                                                                    \
    double units = roundEven(double(value) * 4294967296.0lf);          \
    double whole = floor(units / 4294967296.0lf);                      \
    uint low = uint(units - whole * 4294967296.0lf);                   \
    uint carry = atomicAdd(array[index], low) + low < low ? 1u : 0u;   \
    uint high = uint(int(whole)) + carry;                              \
    if (high != 0u) atomicAdd(array[(index) + 1u], high);              \
  }
#define READ_WIDE(array, index) \
  float(double(int(array[(index) + 1u])) + double(array[index]) / 4294967296.0lf)
