#pragma once

#include <charconv>
#include <memory>
#include <string_view>
#include <system_error>

namespace hilt {

/// Reads `text` as std::from_chars does, with any base or format. False unless all of it is one number that fits.
template <typename Number>
bool read_number(std::string_view text, Number& number, auto... format) {
    const auto [end, error] =
        std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number, format...);
    return error == std::errc() && end == std::to_address(text.end());
}

}  // namespace hilt
