#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/frontend/load.hpp"
#include "host/frontend/verilog/read.hpp"
#include "host/model/design/design.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {

using Texts = std::vector<std::string>;

/// Inline Verilog as a file, with the options that read it.
struct Source {
    explicit Source(std::string_view text, DesignOptions given = {}, const fs::path& name = "top.sv")
        : options(std::move(given)) {
        options.files.push_back(workspace.write(name, text));
    }

    [[nodiscard]] DecisionTable table() const { return read_verilog(options).table; }
    [[nodiscard]] Design design() const { return load_design(options); }

    Workspace workspace;
    DesignOptions options;
};

/// Each decision and arm as "instance: text".
inline Texts points_of(const DecisionTable& table) {
    Texts texts;
    for (const Point& point : table.points) texts.push_back(point.instance + ": " + point.text);
    return texts;
}

}  // namespace hilt::testing
