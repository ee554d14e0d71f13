#pragma once

// A JSON file whose values know their places. It is a heavy header, for the one file that reads diagrams.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "hil/core/error.hpp"
#include "hil/core/files.hpp"
#include "host/model/text/utf8.hpp"

namespace hilt::circuit {

class JsonFile {
public:
    using Value = nlohmann::json;

    explicit JsonFile(const fs::path& path) : name_(path.string()) {
        constexpr std::uintmax_t most_megabytes = 32;
        if (std::error_code failed; fs::file_size(path, failed) > most_megabytes << 20U && !failed) {
            throw input_error("too-large"_name, {name_}, fmt::format("the file is larger than {} MB", most_megabytes),
                              "is it a diagram?");
        }
        text_ = read_text(path);
        for (std::size_t i = 0; i < text_.size();) {
            if (text_[i] == '\n') line_starts_.push_back(i + 1);
            const std::size_t end = i + first_characters(std::string_view(text_).substr(i)).size();
            while (++i < end) continuations_.push_back(i);
        }
        try {
            root_ = Value::parse(text_, nullptr, true, true);
        } catch (const Value::parse_error& error) {
            throw malformed(place_at(error.byte - 1), error.what(), ": ");
        } catch (const Value::exception& error) {
            throw malformed({name_}, error.what(), "] ");
        }
    }

    [[nodiscard]] const Value& root() const { return root_; }
    [[nodiscard]] Place place_of(const Value& value) const { return place_at(value.start_pos()); }

    /// Null if the key is absent or its value is null.
    static const Value* find(const Value& object, const char* key) {
        const auto found = object.find(key);
        return found == object.end() || found->is_null() ? nullptr : &*found;
    }

private:
    [[nodiscard]] Place place_at(std::size_t offset) const {
        offset = std::min(offset, text_.size());
        const auto line = std::ranges::upper_bound(line_starts_, offset);
        const std::size_t start = *(line - 1);
        const auto extra =
            std::ranges::lower_bound(continuations_, offset) - std::ranges::lower_bound(continuations_, start);
        return {name_, static_cast<std::size_t>(line - line_starts_.begin()),
                offset - start - static_cast<std::size_t>(extra) + 1};
    }

    /// The library's own message starts after `separator`.
    static Error malformed(Place place, const std::string& message, std::string_view separator) {
        return input_error("bad-json"_name, std::move(place),
                           "this is not JSON: " + message.substr(message.find(separator) + separator.size(), 200),
                           "look for a missing or extra comma, quote or bracket just before this place");
    }

    std::string name_;
    std::string text_;
    std::vector<std::size_t> line_starts_{0};
    std::vector<std::size_t> continuations_;  ///< The bytes that start no character.
    Value root_;
};

}  // namespace hilt::circuit
