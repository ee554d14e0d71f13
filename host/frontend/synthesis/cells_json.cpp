#include "host/frontend/synthesis/cells_json.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "hil/core/error.hpp"

namespace hilt {
namespace {

class CellReader final : public nlohmann::json::json_sax_t {
public:
    bool start_object(std::size_t /*size*/) override { return ++depth_ != 0; }
    bool end_object() override { return depth_-- != 0; }

    bool key(std::string& text) override {
        if (depth_ <= path_.size()) path_.at(depth_ - 1) = text;
        if (depth_ == name + 1 && is_in("cells")) cells.cells.push_back({.name = text});
        if (depth_ == name + 1 && is_in("netnames")) cells.wires.push_back({.name = text});
        return true;
    }

    bool start_array(std::size_t /*size*/) override {
        nets_.clear();
        is_in_array_ = true;
        return true;
    }

    bool end_array() override {
        is_in_array_ = false;
        if (is_in("cells") && path_[field] == "connections") cells.cells.back().pins[path_[member]] = nets_;
        if (is_in("netnames")) cells.wires.back().nets = nets_;
        if (is_in("ports") && path_[name] == "hilt_in") cells.inputs = nets_;
        if (is_in("ports") && path_[name] == "hilt_out") cells.outputs = nets_;
        return true;
    }

    bool number_unsigned(number_unsigned_t number) override {
        if (is_in_array_) nets_.push_back(static_cast<Net>(number));
        return true;
    }

    bool string(std::string& text) override {
        if (is_in_array_) {
            nets_.push_back(text == "0" || text == "1" ? static_cast<Net>(text == "1") : unknown_net);
        } else if (is_in("cells")) {
            Cell& cell = cells.cells.back();
            if (path_[field] == "type") cell.type = text;
            if (path_[field] == "parameters") cell.parameters[path_[member]] = text;
            if (is_attribute("src")) cell.source = text;
        } else if (is_in("netnames")) {
            if (is_attribute("src")) cells.wires.back().source = text;
            if (is_attribute("init")) cells.wires.back().initial = text;
        }
        return true;
    }

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*number*/) override { return true; }
    bool number_float(number_float_t /*number*/, const std::string& /*text*/) override { return true; }
    bool binary(binary_t& /*bytes*/) override { return true; }
    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        throw tool_error("bad-tool-output"_name, "the netlist that Yosys wrote cannot be read",
                         "run 'hilt doctor' to check the tools", error.what());
    }

    Cells cells;

private:
    // Places in a path such as modules, hilt__top, cells, $12, connections, A.
    static constexpr std::size_t top = 1;
    static constexpr std::size_t section = 2;
    static constexpr std::size_t name = 3;
    static constexpr std::size_t field = 4;
    static constexpr std::size_t member = 5;

    [[nodiscard]] bool is_in(std::string_view wanted) const {
        return depth_ > name && path_[section] == wanted && path_[top] == std::string_view("hilt__top");
    }
    [[nodiscard]] bool is_attribute(std::string_view wanted) const {
        return path_[field] == "attributes" && path_[member] == wanted;
    }

    std::array<std::string, member + 1> path_;  ///< The latest key at each depth.
    std::size_t depth_ = 0;
    std::vector<Net> nets_;
    bool is_in_array_ = false;
};

}  // namespace

Cells read_cells(const fs::path& file) {
    CellReader reader;
    nlohmann::json::sax_parse(read_file(file), &reader);
    std::ranges::sort(reader.cells.cells, {}, &Cell::name);
    std::ranges::sort(reader.cells.wires, {}, &Wire::name);
    return std::move(reader.cells);
}

}  // namespace hilt
