// Before 12.3, GCC's std::filesystem::path reads a narrow name in the C locale, though it writes
// one as UTF-8 (its bug 95048). cmake/windows.cmake has the linker call this in place of that
// conversion.
#include <codecvt>

#ifdef __GLIBCXX__

using PathConverter = std::codecvt<wchar_t, char, std::mbstate_t>;

extern "C" PathConverter::result taut_widen_path(const PathConverter* /*converter*/,
                                                 std::mbstate_t& state, const char* from,
                                                 const char* from_end, const char*& from_next,
                                                 wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
  return std::codecvt_utf8_utf16<wchar_t>().in(state, from, from_end, from_next, to, to_end,
                                               to_next);
}

#endif
