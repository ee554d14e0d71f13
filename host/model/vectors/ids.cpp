#include <algorithm>
#include <utility>

#include "host/model/text/names.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt {

std::set<std::string> split_ids(std::string_view cell) {
    std::set<std::string> ids;
    while (!cell.empty()) {
        const std::size_t end = std::min(cell.find_first_of(",;\n"), cell.size());
        if (const std::string_view id = trimmed(cell.substr(0, end)); !id.empty()) ids.emplace(id);
        cell.remove_prefix(std::min(end + 1, cell.size()));
    }
    return ids;
}

std::set<std::string> requirements_of(const Test& test) {
    std::set<std::string> ids;
    std::string_view last;
    for (const Row& row : test.rows) {
        if (std::exchange(last, row.requirement) != row.requirement) ids.merge(split_ids(row.requirement));
    }
    return ids;
}

}  // namespace hilt
