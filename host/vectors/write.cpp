#include <fmt/format.h>

#include "host/vectors/columns.hpp"
#include "host/vectors/table.hpp"
#include "host/vectors/vector_file.hpp"

namespace hilt {

std::string write_vectors(std::span<const Test> tests, const Interface& interface) {
    using vectors::guard_text;
    using vectors::heading_of;
    using vectors::quote_cell;

    std::string text = "test,requirement,repeat";
    for (const Port& port : interface.inputs) text += ',' + quote_cell(heading_of(port));
    for (const Port& port : interface.outputs) text += ',' + quote_cell(heading_of(port));
    text += '\n';
    for (const Test& test : tests) {
        const std::string name = quote_cell(guard_text(test.name));
        for (const Row& row : test.rows) {
            text += fmt::format("{},{},{}", name, quote_cell(guard_text(row.requirement)), row.repeat);
            for (const Port& port : interface.inputs) text += ',' + to_text(row.inputs.slice(port.offset, port.width));
            for (const Port& port : interface.outputs)
                text += ',' + to_text(row.expected.slice(port.offset, port.width));
            text += '\n';
        }
    }
    return text;
}

}  // namespace hilt
