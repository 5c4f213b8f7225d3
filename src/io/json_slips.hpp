#pragma once

#include <string>
#include <string_view>

namespace taut {

// UTF-8 for a strict parser that allows comments, with every slip mended that can mean only one
// thing. Everything stays on its line.
std::string mended_json(std::string_view bytes);

bool has_comments(std::string_view text);

// What the writer probably did, if the parser gave up after `consumed` bytes; empty if unknown.
std::string_view likely_slip(std::string_view text, std::size_t consumed);

}  // namespace taut
