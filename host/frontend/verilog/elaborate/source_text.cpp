// The part of Elaboration that leads from slang's trees back to what the user wrote.

#include <algorithm>

#include <fmt/format.h>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace hilt {
namespace {

void append_on_one_line(std::string& out, std::string_view text) {
    for (const char character : text) {
        const bool blank = character == ' ' || character == '\t' || character == '\n' || character == '\r';
        if (!blank || !out.ends_with(' ')) out += blank ? ' ' : character;
    }
}

}  // namespace

slang::SourceLocation Elaboration::written_at(slang::SourceLocation location) const {
    while (sources_->isMacroLoc(location)) {
        location = sources_->isMacroArgLoc(location) ? sources_->getOriginalLoc(location)
                                                     : sources_->getExpansionLoc(location);
    }
    return location;
}

std::string Elaboration::file_name(slang::BufferID buffer) const {
    const auto given = given_names_.find(sources_->getFullPath(buffer));
    return given != given_names_.end() ? given->second : std::string(sources_->getRawFileName(buffer));
}

std::vector<std::string> Elaboration::files() const {
    std::vector<std::string> names;
    for (const slang::BufferID buffer : sources_->getAllBuffers()) {
        if (!sources_->isFileLoc({buffer, 0}) || !sources_->getFullPath(buffer).is_absolute()) continue;
        if (std::string name = file_name(buffer); std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
    return names;
}

std::set<std::string> Elaboration::library_files() const {
    std::set<std::string> names;
    std::set<std::string> others;
    for (const slang::BufferID buffer : sources_->getAllBuffers()) {
        if (!sources_->isFileLoc({buffer, 0})) continue;
        slang::BufferID root = buffer;
        while (sources_->getIncludedFrom(root).valid())
            root = sources_->getFullyExpandedLoc(sources_->getIncludedFrom(root)).buffer();
        (library_buffers_.contains(root) ? names : others).insert(file_name(buffer));
    }
    std::erase_if(names, [&](const std::string& name) { return others.contains(name); });
    return names;
}

Place Elaboration::place(slang::SourceLocation location) const {
    if (!location.valid() || location == slang::SourceLocation::NoLocation) return {};
    location = written_at(location);
    if (const auto added = additions_.find(location.buffer()); added != additions_.end())
        return added->second.place(sources_->getLineNumber(location), sources_->getColumnNumber(location));
    // A `line directive renames the file along with the lines.
    const std::string_view claimed = sources_->getFileName(location);
    const bool renamed = claimed != sources_->getRawFileName(location.buffer());
    return {renamed ? std::string(claimed) : file_name(location.buffer()), sources_->getLineNumber(location),
            sources_->getColumnNumber(location)};
}

std::string Elaboration::line_at(slang::SourceLocation location) const {
    if (!location.valid() || location == slang::SourceLocation::NoLocation) return {};
    location = written_at(location);
    const std::string_view rest =
        sources_->getSourceText(location.buffer()).substr(location.offset() + 1 - sources_->getColumnNumber(location));
    return std::string(rest.substr(0, rest.find_first_of(std::string_view("\r\n\0", 3))));
}

std::string Elaboration::text(const syntax::SyntaxNode& node) const {
    const std::vector<slang::parsing::Token> tokens(node.tokens_begin(), node.tokens_end());
    std::string text;
    for (auto token = tokens.begin(); token != tokens.end();) {
        std::string_view written = token->rawText();
        bool spaced = !token->trivia().empty();
        auto next = token + 1;
        if (sources_->isMacroLoc(token->location())) {
            const slang::SourceLocation use = sources_->getFullyExpandedLoc(token->location());
            const auto end = std::find_if(token, tokens.end(), [&](const slang::parsing::Token& other) {
                return sources_->getFullyExpandedLoc(other.location()) != use;
            });
            const auto size = macro_sizes_.find(use);
            if (size != macro_sizes_.end() && size->second == static_cast<std::size_t>(end - token)) {
                slang::SourceRange range = sources_->getExpansionRange(token->location());
                while (sources_->isMacroLoc(range.start())) range = sources_->getExpansionRange(range.start());
                const std::string_view file = sources_->getSourceText(use.buffer());
                written = file.substr(use.offset(), range.end().offset() - use.offset());
                spaced = use.offset() > 0 && std::isspace(static_cast<unsigned char>(file[use.offset() - 1])) != 0;
                next = end;
            }
        }
        if (spaced && !text.empty()) append_on_one_line(text, " ");
        append_on_one_line(text, written);
        token = next;
    }
    return text;
}

Error Elaboration::error(DiagnosticName name, slang::SourceLocation location, std::string message,
                         std::string hint) const {
    const Place where = place(location);
    std::string line = line_at(location);
    std::size_t column = line.empty() ? 0 : sources_->getColumnNumber(written_at(location));
    if (is_added(location) && line.ends_with(" endmodule")) {
        // The user's text ended too soon, and the error is in what follows it.
        const std::string& text = additions_.at(written_at(location).buffer()).text;
        line = text.substr(text.rfind('\n') + 1);
        column = line.size() + 1;
    }
    std::string excerpt;
    if (!line.empty() && line.size() <= 200) {
        std::ranges::replace_if(line, [](unsigned char character) { return character < ' '; }, ' ');
        excerpt = fmt::format("  {}\n  {:>{}}\n", line, "^", column);
    }
    return input_error(name, where, std::move(message), std::move(hint), excerpt);
}

}  // namespace hilt
