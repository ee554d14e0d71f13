#include "hil/core/error.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace hilt {

std::string to_text(const Place& place) {
    if (place.file.empty()) return "hilt";
    if (place.line == 0) return place.file;
    if (place.column == 0) return fmt::format("{}:{}", place.file, place.line);
    return fmt::format("{}:{}:{}", place.file, place.line, place.column);
}

std::string to_text(const Diagnostic& diagnostic, const std::string& severity) {
    std::string text = fmt::format("{}: {}: {}", to_text(diagnostic.place), severity, diagnostic.message);
    if (!diagnostic.name.text.empty())
        text.insert(std::min(text.find('\n'), text.size()), fmt::format(" [{}]", diagnostic.name.text));
    if (!diagnostic.detail.empty()) text += "\n" + diagnostic.detail;
    while (text.ends_with('\n')) text.pop_back();
    if (!diagnostic.hint.empty()) text += "\n  hint: " + diagnostic.hint;
    return text;
}

Error::Error(ExitStatus status, Diagnostic diagnostic)
    : std::runtime_error(to_text(diagnostic, "error")), status_(status), diagnostic_(std::move(diagnostic)) {}

Diagnostic warning_of(DiagnosticName name, Place place, std::string message, std::string hint, std::string detail) {
    return {std::move(place), std::move(message), std::move(hint), std::move(detail), name};
}

Error input_error(DiagnosticName name, Place place, std::string message, std::string hint, std::string detail) {
    return {ExitStatus::bad_input, {std::move(place), std::move(message), std::move(hint), std::move(detail), name}};
}

Error tool_error(DiagnosticName name, std::string message, std::string hint, std::string detail) {
    return {ExitStatus::tool_failed, {{}, std::move(message), std::move(hint), std::move(detail), name}};
}

}  // namespace hilt
