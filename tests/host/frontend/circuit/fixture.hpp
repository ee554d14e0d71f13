#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host/frontend/circuit/diagram.hpp"
#include "tests/support/workspace.hpp"

namespace hilt::testing {

/// Writes a diagram with one block a line, so that block N is on line N + 1. Its methods return the block's id.
class Sheet {
public:
    /// `fields` is JSON without its braces. A source is an id, with `.N` after it for output N.
    std::string block(const std::string& kind, const std::string& name, const std::string& fields = {},
                      const std::vector<std::pair<std::string, std::string>>& sources = {});
    std::string input(const std::string& name, const std::string& type = "bool");
    std::string constant(const std::string& value, const std::string& type = "int");
    std::string gate(const std::string& op, const std::vector<std::string>& sources, const std::string& name = {});
    std::string output(const std::string& name, const std::string& source);
    void wire(const std::string& source, const std::string& to, const std::string& port);

    [[nodiscard]] std::string text() const;
    [[nodiscard]] circuit::Loaded load() const;

    std::string parent;   ///< Of the blocks that follow.
    std::string testgen;  ///< JSON without its braces.

private:
    std::vector<std::string> nodes_;
    std::vector<std::string> edges_;
    std::shared_ptr<Workspace> workspace_ = std::make_shared<Workspace>();  ///< A run bundles the file.
};

/// Fails the test unless Verilator, Icarus and Yosys all read the Verilog without a word.
void require_clean(const Emitted& emitted);

}  // namespace hilt::testing
