#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace hilt {

enum class ExitStatus : std::uint8_t { passed = 0, check_failed = 1, bad_input = 2, tool_failed = 3 };

/// A place in a user's file. Lines and columns count from 1; 0 and an empty name mean "not known".
struct Place {
    std::string file;
    std::size_t line = 0;
    std::size_t column = 0;

    friend std::strong_ordering operator<=>(const Place&, const Place&) = default;
};

/// `file:line:column` as far as it is known, else `hilt`.
std::string to_text(const Place& place);

/// What kind of fault a diagnostic is about, such as `"value-too-wide"_name`. It stays when the wording changes.
struct DiagnosticName {
    constexpr explicit DiagnosticName(std::string_view name) : text(name) {}

    std::string_view text;
};

consteval DiagnosticName operator""_name(const char* text, std::size_t size) {
    if (std::string_view(text, size).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") < size)
        throw std::logic_error("a diagnostic's name has small letters, digits and hyphens");
    return DiagnosticName({text, size});
}

/// Where, what, and what to do next.
struct Diagnostic {
    Place place;
    std::string message;
    std::string hint;
    std::string detail;  ///< Further lines, shown as they are: a source excerpt, or a tool's output.
    DiagnosticName name{""};
};

/// A diagnostic that does not end the command.
Diagnostic warning_of(DiagnosticName name, Place place, std::string message, std::string hint, std::string detail = {});

/// The lines that the user reads, with no final newline. The first ends in ` [name]`. `severity` is "error" or
/// "warning".
std::string to_text(const Diagnostic& diagnostic, const std::string& severity);

/// A failure that ends the command. `what()` is the whole message.
class Error : public std::runtime_error {
public:
    Error(ExitStatus status, Diagnostic diagnostic);
    [[nodiscard]] ExitStatus status() const { return status_; }
    [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }

private:
    ExitStatus status_;
    Diagnostic diagnostic_;
};

/// The user's files or options are at fault.
Error input_error(DiagnosticName name, Place place, std::string message, std::string hint, std::string detail = {});
/// A tool, a model or a board failed, or hilt's own cross-checks did.
Error tool_error(DiagnosticName name, std::string message, std::string hint, std::string detail = {});

}  // namespace hilt
