#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <ranges>
#include <source_location>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>

namespace hilt::v1 {
namespace detail {

/// Whether the text of such a value is the same in every run, as an address is not.
template <typename T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::convertible_to<const T&, std::string_view>;

/// Empty for a value that cannot be printed.
template <typename T>
std::string text_of(const T& value) {
    if constexpr (std::same_as<T, bool>) {
        return value ? "true" : "false";
    } else if constexpr (std::is_integral_v<T>) {
        return std::to_string(+value);
    } else if constexpr (std::is_enum_v<T>) {
        return std::to_string(+static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (requires(std::ostream& stream) { stream << value; }) {
        if constexpr (std::is_pointer_v<T>) {
            if (value == nullptr) return "nullptr";
        }
        std::ostringstream text;
        text << value;
        return text.str();
    } else {
        return {};
    }
}

/// The index of the alternative for this run.
std::size_t choose(std::size_t count, const std::function<std::string(std::size_t)>& text_at, bool plain,
                   std::source_location where);

/// Has a test framework show each choice for as long as what `show` returns is kept. Returns true.
bool show_choices_with(std::shared_ptr<void> (*show)(const std::string& choice));

}  // namespace detail

/// Runs `body` once for every combination of its calls of either(), in the order of nested loops, and returns the
/// number of runs. The same choices must lead to the same calls. A std::exception from `body` ends the sketch, and
/// comes out nested in an Error that lists the choices.
std::uint64_t sketch(const std::function<void()>& body);

/// One element of a range that is not empty. Call it in a sketch, on the sketch's thread.
template <std::ranges::forward_range Range>
std::ranges::range_value_t<Range> either(Range&& alternatives,
                                         std::source_location where = std::source_location::current()) {
    using Element = std::ranges::range_value_t<Range>;
    const auto at = [&](std::size_t index) -> Element {
        return *std::ranges::next(std::ranges::begin(alternatives),
                                  static_cast<std::ranges::range_difference_t<Range>>(index));
    };
    const auto text_at = [&](std::size_t index) { return detail::text_of(at(index)); };
    const auto count = static_cast<std::size_t>(std::ranges::distance(alternatives));
    return at(detail::choose(count, text_at, detail::Plain<Element>, where));
}

/// One of {a, b, c}.
template <typename T>
T either(std::initializer_list<T> alternatives, std::source_location where = std::source_location::current()) {
    return either(std::views::all(alternatives), where);
}

/// The choices of the current run so far, one on each line. Empty outside a sketch.
std::string choices();

}  // namespace hilt::v1
