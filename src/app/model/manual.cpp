#include "app/model/manual.hpp"

#include <fmt/format.h>
#include <md4c.h>

#include <cctype>
#include <utility>

namespace taut::app {
namespace {

std::string_view page_name(std::string_view address) {
  return address.substr(0, address.find('#'));
}

// As GitHub makes it.
std::string anchor_of(std::span<const TextRun> heading) {
  std::string anchor;
  for (const TextRun& run : heading) {
    for (const char letter : run.text) {
      const auto code = static_cast<unsigned char>(letter);
      if (std::isalnum(code) != 0 || letter == '_') anchor += static_cast<char>(std::tolower(code));
      if (letter == ' ' || letter == '-') anchor += '-';
    }
  }
  return anchor;
}

// Gathers blocks from the callbacks of the Markdown parser, MD4C.
struct PageReader {
  std::string_view page;
  std::vector<TextBlock> blocks;
  std::vector<unsigned> lists;  // the next number in each that is open; 0 for bullets
  TextRun style;
  bool in_figure = false;

  void begin(TextBlock::Kind kind, int level, std::string marker = {}) {
    blocks.push_back({.kind = kind, .level = level, .marker = std::move(marker), .cells = {{}}});
  }

  void enter_block(MD_BLOCKTYPE type, void* detail) {
    const auto depth = static_cast<int>(lists.size());
    if (type == MD_BLOCK_UL) lists.push_back(0);
    if (type == MD_BLOCK_OL) lists.push_back(static_cast<MD_BLOCK_OL_DETAIL*>(detail)->start);
    if (type == MD_BLOCK_LI)
      begin(TextBlock::Kind::paragraph, depth,
            lists.back() == 0 ? "•" : fmt::format("{}.", lists.back()++));
    if (type == MD_BLOCK_H)
      begin(TextBlock::Kind::heading,
            static_cast<int>(static_cast<MD_BLOCK_H_DETAIL*>(detail)->level));
    if (type == MD_BLOCK_CODE) begin(TextBlock::Kind::code, depth);
    const bool starts_item = depth > 0 && !blocks.empty() && !blocks.back().marker.empty() &&
                             blocks.back().cells.back().empty();
    if (type == MD_BLOCK_P && !starts_item) begin(TextBlock::Kind::paragraph, depth);
    if (type == MD_BLOCK_TABLE) blocks.push_back({.kind = TextBlock::Kind::table});
    if (type == MD_BLOCK_TH) ++blocks.back().columns;
    if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) blocks.back().cells.emplace_back();
  }

  void leave_block(MD_BLOCKTYPE type) {
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) lists.pop_back();
    if (type == MD_BLOCK_H) blocks.back().marker = anchor_of(blocks.back().cells.back());
    if (type == MD_BLOCK_P && blocks.back().cells.back().empty()) blocks.pop_back();
  }

  // Pages are known by their file names, whatever their folders.
  [[nodiscard]] std::string address_of(const MD_ATTRIBUTE& href) const {
    std::string_view link(href.text, href.size);
    if (link.starts_with('#')) return fmt::format("{}{}", page, link);
    if (link.find("://") != std::string_view::npos) return {};
    link.remove_prefix(link.rfind('/') + 1);
    return find_embedded(manual_files(), page_name(link)).empty() ? "" : std::string(link);
  }

  void mark_span(MD_SPANTYPE type, void* detail, bool enters) {
    if (type == MD_SPAN_STRONG || type == MD_SPAN_EM) style.bold = enters;
    if (type == MD_SPAN_CODE) style.code = enters;
    if (type == MD_SPAN_IMG) in_figure = enters;
    if (type == MD_SPAN_A)
      style.link = enters ? address_of(static_cast<MD_SPAN_A_DETAIL*>(detail)->href) : "";
  }

  void add_text(MD_TEXTTYPE type, std::string_view text) {
    if (in_figure || blocks.empty()) return;
    std::vector<TextRun>& runs = blocks.back().cells.back();
    runs.push_back(style);
    runs.back().text = type == MD_TEXT_SOFTBR || type == MD_TEXT_BR ? " " : text;
  }
};

PageReader& reader_of(void* data) {
  return *static_cast<PageReader*>(data);
}

}  // namespace

std::vector<TextBlock> read_manual_page(std::string_view address) {
  const MD_PARSER parser{.flags = MD_FLAG_TABLES | MD_FLAG_NOHTML,
                         .enter_block =
                             [](MD_BLOCKTYPE type, void* detail, void* data) {
                               reader_of(data).enter_block(type, detail);
                               return 0;
                             },
                         .leave_block =
                             [](MD_BLOCKTYPE type, void* /*detail*/, void* data) {
                               reader_of(data).leave_block(type);
                               return 0;
                             },
                         .enter_span =
                             [](MD_SPANTYPE type, void* detail, void* data) {
                               reader_of(data).mark_span(type, detail, true);
                               return 0;
                             },
                         .leave_span =
                             [](MD_SPANTYPE type, void* detail, void* data) {
                               reader_of(data).mark_span(type, detail, false);
                               return 0;
                             },
                         .text =
                             [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* data) {
                               reader_of(data).add_text(type, {text, size});
                               return 0;
                             }};
  PageReader reader{.page = page_name(address)};
  const std::string_view text = find_embedded(manual_files(), reader.page);
  if (!text.empty()) md_parse(text.data(), static_cast<MD_SIZE>(text.size()), &parser, &reader);
  return std::move(reader.blocks);
}

}  // namespace taut::app
