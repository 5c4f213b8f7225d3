#pragma once

#include <array>
#include <cstddef>
#include <functional>

// Two doubles or four floats, with arithmetic element by element. GCC and Clang keep one in a
// register on any 64-bit processor; other compilers get an array, with the same results.
namespace taut {

template <typename T, std::size_t Size>
struct ArrayVector {
  std::array<T, Size> elements;

  T& operator[](std::size_t i) { return elements[i]; }
  T operator[](std::size_t i) const { return elements[i]; }

  template <typename Operation>
  friend ArrayVector each(ArrayVector a, const ArrayVector& b, const Operation& operation) {
    for (std::size_t i = 0; i < Size; ++i) a[i] = operation(a[i], b[i]);
    return a;
  }
  friend ArrayVector operator+(ArrayVector a, ArrayVector b) { return each(a, b, std::plus()); }
  friend ArrayVector operator-(ArrayVector a, ArrayVector b) { return each(a, b, std::minus()); }
  friend ArrayVector operator*(ArrayVector a, ArrayVector b) {
    return each(a, b, std::multiplies());
  }
  friend ArrayVector operator*(T scale, ArrayVector a) {
    return each(a, a, [scale](T x, T) { return scale * x; });
  }
  friend ArrayVector operator-(ArrayVector a) { return T{-1} * a; }
  friend void operator-=(ArrayVector& a, ArrayVector b) { a = a - b; }
  friend ArrayVector lesser(ArrayVector a, ArrayVector b) {
    return each(a, b, [](T x, T y) { return x < y ? x : y; });
  }
  friend ArrayVector greater(ArrayVector a, ArrayVector b) {
    return each(a, b, [](T x, T y) { return x > y ? x : y; });
  }
};

#if defined(__GNUC__) && !defined(TAUT_STANDARD_VECTORS)

using TwoDoubles [[gnu::vector_size(16)]] = double;
using FourFloats [[gnu::vector_size(16)]] = float;

inline FourFloats lesser(FourFloats a, FourFloats b) {
  return a < b ? a : b;
}

inline FourFloats greater(FourFloats a, FourFloats b) {
  return a > b ? a : b;
}

#else

using TwoDoubles = ArrayVector<double, 2>;
using FourFloats = ArrayVector<float, 4>;

#endif

// Asks for memory that will soon be read.
inline void prefetch_memory([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

}  // namespace taut
