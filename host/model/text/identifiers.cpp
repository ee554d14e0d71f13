#include "host/model/text/identifiers.hpp"

#include <algorithm>
#include <cstddef>
#include <set>
#include <utility>

#include <fmt/format.h>

namespace hilt {
namespace {

// Models that users have written depend on these lists: a word that is added renames a port under them.
constexpr std::string_view keywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
    " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int"
    " long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template"
    " this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile"
    " wchar_t while xor xor_eq Inputs Outputs ";

constexpr std::string_view macros =
    " errno stdin stdout stderr linux unix i386 math_errhandling NULL EOF WEOF BUFSIZ NDEBUG NAN INFINITY HUGE_VAL"
    " SEEK_SET SEEK_CUR SEEK_END EXIT_SUCCESS EXIT_FAILURE RAND_MAX CHAR_BIT CLOCKS_PER_SEC BIG_ENDIAN LITTLE_ENDIAN"
    " BYTE_ORDER M_E M_PI EACCES EAGAIN EBUSY EDOM EEXIST EFAULT EINTR EINVAL EIO ENODATA ENODEV ENOENT ENOMEM ENOSPC"
    " EOVERFLOW EPERM EPIPE ERANGE ETIME ETIMEDOUT SIGABRT SIGFPE SIGILL SIGINT SIGSEGV SIGTERM HILT_MODEL_HPP ";

/// The macros of <cstdint> and <climits> are these, followed by _MIN, _MAX or _WIDTH.
constexpr std::string_view integer_types =
    " CHAR SCHAR UCHAR SHRT USHRT INT UINT LONG ULONG LLONG ULLONG SIZE PTRDIFF WCHAR WINT SIG_ATOMIC INTPTR UINTPTR"
    " INTMAX UINTMAX INT_LEAST UINT_LEAST INT_FAST UINT_FAST ";

bool listed(std::string_view list, std::string_view word) {
    return list.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

bool is_limit_macro(std::string_view name) {
    const std::size_t split = name.rfind('_');
    if (split == std::string_view::npos || !listed(" MIN MAX WIDTH ", name.substr(split + 1))) return false;
    std::string_view type = name.substr(0, split);
    while (!type.empty() && is_digit(type.back())) type.remove_suffix(1);
    return listed(integer_types, type);
}

std::string plain_spelling(std::string name) {
    const auto is_other = [](char c) { return !is_digit(c) && !is_upper(c) && (c < 'a' || c > 'z'); };
    std::ranges::replace_if(name, is_other, '_');
    return name.empty() || is_digit(name.front()) ? "port_" + name : name;
}

std::string cpp_spelling(std::string name) {
    name = plain_spelling(std::move(name));
    if (name.size() > 1 && name[0] == '_' && (name[1] == '_' || is_upper(name[1]))) return "port" + name;
    return listed(keywords, name) || listed(macros, name) || is_limit_macro(name) ? name + "_" : name;
}

/// Names that need no change are placed first, so an odd neighbour never renames an ordinary port.
std::vector<std::string> distinct(const std::vector<std::string>& names, std::string (*spell)(std::string)) {
    std::vector<std::string> result(names.size());
    std::set<std::string> taken;
    for (const bool unchanged : {true, false}) {
        for (std::size_t i = 0; i < names.size(); ++i) {
            const std::string base = spell(names[i]);
            if ((base == names[i]) != unchanged) continue;
            result[i] = base;
            for (int number = 2; !taken.insert(result[i]).second; ++number) {
                result[i] = fmt::format("{}{}{}", base, base.ends_with('_') ? "" : "_", number);
            }
        }
    }
    return result;
}

}  // namespace

std::vector<std::string> plain_identifiers(const std::vector<std::string>& names) {
    return distinct(names, plain_spelling);
}

std::vector<std::string> cpp_identifiers(const std::vector<std::string>& names) {
    return distinct(names, cpp_spelling);
}

std::string quoted_for_comment(std::string_view name) {
    std::string text(name);
    std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, '?');
    return "'" + text + "'";
}

}  // namespace hilt
