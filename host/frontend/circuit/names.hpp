#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace hilt::circuit {

/// The nearest plain Verilog name that is no keyword of any tool, and none of hilt's own names.
std::string verilog_spelling(std::string_view name);

/// Hands out the names of one module.
class Names {
public:
    /// verilog_spelling(), with a number after it if that is taken.
    std::string take(std::string_view wanted);
    [[nodiscard]] bool is_taken(const std::string& name) const { return taken_.contains(name); }

private:
    std::set<std::string> taken_;
    std::map<std::string, std::size_t> repeats_;
};

}  // namespace hilt::circuit
