#include "host/run/targets/simulators.hpp"

#include <exception>
#include <system_error>

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include "hil/core/cache.hpp"
#include "hil/core/parallel.hpp"
#include "hil/core/tools.hpp"
#include "host/frontend/load.hpp"
#include "sim/systemc/systemc_target.hpp"
#include "sim/verilator/verilator_target.hpp"

namespace hilt {
namespace {

/// Changes when the program or shared library that holds this code is replaced. Absent if that file cannot be found.
std::optional<std::string> own_stamp() {
    static constexpr char anchor = 0;
    Dl_info info{};
    void* map = nullptr;
    if (dladdr1(&anchor, &info, &map, RTLD_DL_LINKMAP) == 0) return std::nullopt;
    const std::string_view library = static_cast<const link_map*>(map)->l_name;
    const fs::path file = library.empty() ? "/proc/self/exe" : library;
    std::error_code code;
    const auto written = fs::last_write_time(file, code);
    if (code) return std::nullopt;
    return fmt::format("{} {}", fs::file_size(file, code), written.time_since_epoch().count());
}

/// Only a proof is kept: with more time, or a quieter machine, an undecided design may yet be proved.
bool prove_or_recall(const Design& design) {
    const auto prove = [&] { return prove_instrumentation(design, Deadline(Deadline::Seconds(60))); };
    const std::optional<std::string> stamp = own_stamp();
    if (!stamp) return prove();

    std::vector<std::string> key{*stamp,
                                 tool_stamp(Tool::yosys),
                                 tool_stamp(Tool::abc),
                                 design.for_synthesis(Variant::plain).digest(),
                                 design.for_synthesis(Variant::instrumented).digest(),
                                 std::to_string(static_cast<int>(design.power_up))};
    for (const Clock& clock : design.interface.clocks) key.push_back(fmt::format("{} {}", clock.rising, clock.name));
    struct Undecided : std::exception {};
    try {
        cached_build("proof", key, [&](const fs::path&) {
            if (!prove()) throw Undecided();
        });
    } catch (const Undecided&) {
        return false;
    }
    return true;
}

}  // namespace

Simulators open_simulators(const Design& design, std::size_t jobs, SimulatorKind kind) {
    const auto open_target = kind == SimulatorKind::systemc ? open_systemc : open_verilator;
    const auto open = [&](Variant variant, std::optional<ProbeKeys> keys) {
        return open_target(design.for_simulation(variant), design.interface, std::move(keys), jobs);
    };
    const auto proof = in_background(jobs, [&] { return prove_or_recall(design); });
    Simulators simulators{.measuring = open(Variant::instrumented, design.table.keys)};
    if (proof.get()) {
        simulators.equivalence = Equivalence::proved;
    } else {
        simulators.judged = open(Variant::plain, std::nullopt);
    }
    return simulators;
}

}  // namespace hilt
