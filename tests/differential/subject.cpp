#include "tests/differential/subject.hpp"

#include <cctype>

#include <fmt/format.h>

#include "host/engine/graph/random.hpp"

namespace hilt::testing {
namespace {

Bits random_value(Random& random, std::size_t width) {
    Bits value(width);
    const std::uint64_t style = random.below(8);
    const std::size_t random_bits = style < 4 ? width : random.below(style == 7 ? 2 : 7);
    const bool fill = random.one_in(3);
    for (std::size_t i = 0; i < width; ++i) value.set(i, i < random_bits ? random.one_in(2) : fill);
    if (style == 7) value.flip(width - 1);
    return value;
}

}  // namespace

bool mentions(std::string_view text, std::string_view name) {
    const auto continues = [&](std::size_t at) {
        return at < text.size() && (std::isalnum(text[at]) != 0 || text[at] == '_' || text[at] == '\'');
    };
    for (std::size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
        if (!continues(at - 1) && !continues(at + name.size())) return true;
    }
    return false;
}

std::string declaration(const Input& input) {
    return fmt::format("{}{}{}", input.is_signed ? "signed " : "",
                       input.width > 1 || input.is_signed ? fmt::format("[{}:0] ", input.width - 1) : "", input.name);
}

std::string module_text(const std::string& name, const std::string& items, int width) {
    std::string ports = mentions(items, "clk") ? "input clk, " : "";
    for (const Input& input : all_inputs) {
        if (mentions(items, input.name)) ports += fmt::format("input {}, ", declaration(input));
    }
    return fmt::format("module {}({}output logic [{}:0] y);\n{}\nendmodule\n", name, ports, width - 1, items);
}

std::vector<Bits> random_steps(std::uint64_t seed, std::size_t count) {
    std::size_t width = 0;
    for (const Input& input : all_inputs) width += input.width;
    Random random(seed);
    std::vector<Bits> steps(count, Bits(width));
    for (Bits& step : steps) {
        std::size_t offset = 0;
        for (const Input& input : all_inputs) {
            step.assign(offset, random_value(random, input.width));
            offset += input.width;
        }
        step.set(0, random.one_in(12));
    }
    return steps;
}

std::string describe_step(const Bits& step, std::string_view text) {
    std::string description;
    std::size_t offset = 0;
    for (const Input& input : all_inputs) {
        const Bits value = step.slice(offset, input.width);
        if (mentions(text, input.name))
            description += fmt::format(" {}={}", input.name, input.width > 8 ? to_text(value) : value.binary());
        offset += input.width;
    }
    return description;
}

}  // namespace hilt::testing
