#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include <hilt/v1/error.hpp>

namespace hilt::v1 {

/// A port of the top module.
struct Port {
    std::string name;
    std::size_t width = 1;
    bool is_signed = false;
    bool is_reset = false;
};

/// An input of the top module that is a clock. `--clock NAME:PERIOD:PHASE` among a design's words gives it a period.
struct ClockPort {
    std::string name;
    bool is_toggled = false;   ///< It can tick by single edges, since the design uses both, or its level.
    std::uint64_t period = 0;  ///< 0 if it is related to no other.
    std::uint64_t phase = 0;
};

/// A design that has been read, with its options. Copies share it.
class Design {
public:
    /// One source file, or a project's `.toml` file.
    explicit Design(const std::filesystem::path& file);
    /// The words that would follow `hilt classes`, as in {"fifo.sv", "-G", "DEPTH=4"}. The first may be a `.toml` file.
    explicit Design(std::initializer_list<std::string> words);
    explicit Design(std::vector<std::string> words);

    /// The top module's name.
    [[nodiscard]] const std::string& top() const;
    /// In the order of their declarations. Resets are among them, and clocks are not.
    [[nodiscard]] const std::vector<Port>& inputs() const;
    /// In the order of their declarations.
    [[nodiscard]] const std::vector<Port>& outputs() const;
    /// Those that were named, and those that hilt inferred.
    [[nodiscard]] const std::vector<ClockPort>& clocks() const;

private:
    friend detail::Access;
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace hilt::v1
