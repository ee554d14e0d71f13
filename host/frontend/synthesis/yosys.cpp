#include "host/frontend/synthesis/yosys.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <functional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>

#include "hil/core/cache.hpp"
#include "hil/core/disk.hpp"
#include "hil/core/tools.hpp"
#include "host/frontend/synthesis/cells_json.hpp"
#include "host/frontend/synthesis/deviations.hpp"
#include "host/frontend/synthesis/implied_zeros.hpp"
#include "host/frontend/synthesis/processes.hpp"
#include "host/frontend/synthesis/refusals.hpp"
#include "host/model/design/promises.hpp"

namespace hilt {
namespace {

/// Some designs that are small as text would have Yosys take all the machine's memory or disk.
void run_yosys(const SourceSet& sources, const std::string& commands, const fs::path& folder) {
    Process yosys(tool_command(Tool::yosys, {"-Q", "-T", "-p", commands}, folder));
    const auto tighten = [&](auto resource, rlim_t bytes) {
        rlimit limit{};
        getrlimit(resource, &limit);
        return bytes < std::exchange(limit.rlim_cur, bytes) && prlimit(yosys.id(), resource, &limit, nullptr) == 0;
    };
    const bool limits_memory = tighten(RLIMIT_AS, rlim_t{4} << 30U);
    const bool limits_files = tighten(RLIMIT_FSIZE, rlim_t{1} << 30U);
    const ProcessResult result = yosys.wait({}).value();
    require_room(folder);
    if (result.ok()) return;
    const bool is_too_large = (limits_memory && result.output.find("bad_alloc") != std::string::npos) ||
                              (limits_files && result.signal == SIGXFSZ);
    if (!is_too_large) throw synthesis_error(sources, result.output);
    throw input_error("too-large"_name, sources.top,
                      "Yosys needs more than 4 GiB of memory, or a file of more than 1 GiB, to read this design",
                      "make its arrays and loops smaller with -G, or test a part of it with --top or --black-box");
}

void require_ending(const fs::path& file, std::string_view ending) {
    std::string last(ending.size(), ' ');
    const auto size = static_cast<std::streamsize>(last.size());
    std::ifstream(file, std::ios::binary).seekg(-size, std::ios::end).read(last.data(), size);
    if (last != ending)
        throw tool_error("bad-tool-output"_name, "Yosys did not write the whole netlist", "check the free disk space");
}

void rewrite_file(const fs::path& file, const std::function<void(std::istream&, std::ostream&)>& rewrite) {
    const fs::path next = fs::path(file).replace_extension("next");
    std::ifstream read(file, std::ios::binary);
    std::ofstream written(next, std::ios::binary);
    rewrite(read, written);
    if (!written.flush()) throw write_error(next, errno);
    fs::rename(next, file);
}

bool has_promises(const SourceSet& sources) {
    return std::ranges::any_of(
        sources.files, [](const SourceFile& file) { return file.text.find(promise_attribute) != std::string::npos; });
}

}  // namespace

std::uint64_t Cell::number(const std::string& parameter) const {
    std::uint64_t value = 0;
    for (const char digit : parameters.at(parameter)) value = (value * 2) + (digit == '1' ? 1 : 0);
    return value;
}

bool Cell::flag(const std::string& parameter, std::size_t bit) const {
    const auto found = parameters.find(parameter);
    return found != parameters.end() && bit < found->second.size() &&
           found->second.rbegin()[static_cast<std::ptrdiff_t>(bit)] == '1';
}

fs::path synthesise_to_file(const SourceSet& sources, std::size_t most_branches, Amendments amendments) {
    // The passes are those that read_slang runs without --no-proc.
    constexpr std::string_view reading =
        "read_slang --top hilt__top --single-unit --compat vcs -Wno-index-oob -Wno-range-oob -Wno-range-width-oob "
        "--allow-genblk-reference --ignore-timing --ignore-assertions --unroll-limit 1000000 --max-parse-depth 16384 "
        "--max-constexpr-steps {} --no-proc -j 1 {}";
    // Yosys counts the steps of all calls together. Past the limit it synthesises a constant function, which is far
    // slower. A design that is not amended keeps the limit that stored certificates were made with.
    const int constant_steps = amendments.copy != nullptr ? 100'000'000 : 1'000'000;
    const std::string pruning = "proc_clean; tribuf; proc_rmdead; ";
    const std::string lowering =
        "read_rtlil read.il; proc_clean; proc_prune; proc_init; proc_rom; proc_mux; proc_clean; opt_expr -keepdc; "
        "memory_collect; opt_clean; write_json cells.json";
    const bool deviates = amendments.deviates && has_promises(sources);
    const std::string settings = fmt::format("{} {} {}", most_branches, amendments.copy != nullptr, deviates);
    const auto build = [&](const fs::path& folder) {
        const fs::path text = folder / "read.il";
        const auto write_text = [&](const std::string& commands) {
            run_yosys(sources, commands + "write_rtlil read.il", folder);
            require_ending(text, "\nend\n");
        };
        write_text(fmt::format(reading, constant_steps, fmt::join(sources.write(folder), " ")) + "; " +
                   (deviates ? "" : pruning));
        if (amendments.copy != nullptr)
            rewrite_file(text, [&](auto& from, auto& to) { untie_undriven_bits(from, to, *amendments.copy); });
        if (deviates) {
            rewrite_file(text, add_deviations);
            write_text("read_rtlil read.il; " + pruning);
        }
        rewrite_file(text, [&](auto& from, auto& to) { lower_large_processes(from, to, most_branches); });
        run_yosys(sources, lowering, folder);
        require_ending(folder / "cells.json", "\n}\n");
        fs::remove(text);
    };
    const fs::path built = cached_build(
        "yosys", {tool_stamp(Tool::yosys), std::string(reading), pruning, lowering, settings, sources.digest()}, build);
    return built / "cells.json";
}

Cells synthesise(const SourceSet& sources, std::size_t most_branches, Amendments amendments) {
    return read_cells(synthesise_to_file(sources, most_branches, amendments));
}

}  // namespace hilt
