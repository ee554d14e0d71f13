#include "host/model/vectors/stream.hpp"

#include <system_error>

#include "host/model/vectors/reader.hpp"

namespace hilt {

bool can_stream(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

std::vector<Diagnostic> stream_vectors(const fs::path& path, const Interface& interface, std::size_t part_bytes,
                                       const std::function<bool(const Excerpt&)>& visit,
                                       const ImpliedOrigins& origins) {
    VectorReader reader(path, interface, origins);
    for (Rows rows{interface.input_width(), interface.output_width()}; reader.next(rows, part_bytes / 16);
         rows.clear()) {
        std::vector<Test> tests;
        for (const Rows::Part& part : rows.parts) tests.push_back(rows.test(part.test));
        if (!visit({tests, rows.parts.front().test, rows.parts.front().first_step, !rows.parts.back().ends_test}))
            break;
    }
    return reader.warnings();
}

void append_rows(std::string& text, const std::string& test, std::span<const Row> rows, const Interface& interface) {
    const Test part{test, {rows.begin(), rows.end()}};
    append_rows(text, rows_of({&part, 1}, interface.input_width(), interface.output_width()), interface);
}

}  // namespace hilt
