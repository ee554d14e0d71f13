#include "host/evidence/html/parts.hpp"

namespace hilt {

std::string escape_html(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    for (const char c : text) {
        if (c == '&') {
            result += "&amp;";
        } else if (c == '<') {
            result += "&lt;";
        } else if (c == '>') {
            result += "&gt;";
        } else if (c == '"') {
            result += "&quot;";
        } else if (c == '\'') {
            result += "&#39;";
        } else if (static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') {
            result += "&#xFFFD;";
        } else {
            result += c;
        }
    }
    return result;
}

}  // namespace hilt
