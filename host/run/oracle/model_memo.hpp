#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "hil/core/files.hpp"

namespace hilt {

/// Remembers which cache entry a model's source led to, for as long as preprocessing it would give the same text.
class ModelMemo {
public:
    /// Make it before the preprocessor runs. `key` lists all that the entry depends on beside the included files.
    ModelMemo(fs::path source, const std::vector<std::string>& key);

    /// The entry, if it is known and still right.
    [[nodiscard]] std::optional<fs::path> recall() const;

    /// Notes the entry, given the preprocessor's text and what it printed for `-v`. Does nothing in case of doubt.
    void keep(const fs::path& entry, const std::string& preprocessed, const std::string& log) const;

private:
    fs::path source_;
    fs::path file_;
    std::chrono::system_clock::time_point began_ = std::chrono::system_clock::now();
};

}  // namespace hilt
