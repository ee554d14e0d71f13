#include "sim/virtual_board/model/gateware.hpp"

#include <algorithm>
#include <cstdio>
#include <set>
#include <thread>

#include <dlfcn.h>
#include <fmt/format.h>

#include "embedded/gateware_abi_hpp.hpp"
#include "embedded/virtual_fpga_cpp_in.hpp"
#include "embedded/virtual_fpga_sv_in.hpp"
#include "hil/bitstream/link_kind.hpp"
#include "hil/core/template.hpp"

namespace hilt::emulator {
namespace {

VerilatedRecipe recipe_for(const BuiltImage& image) {
    const auto port = [](std::size_t width) { return std::max<std::size_t>(width, 1); };
    const std::string models = render_template(embedded::virtual_fpga_sv_in, {{"link", to_text(image.link)},
                                                                              {"clocks", image.clock_count},
                                                                              {"inputs", port(image.input_width)},
                                                                              {"outputs", port(image.output_width)},
                                                                              {"probes", port(image.probe_width)}});
    // -O3 would inline as much, but would also bring back the faulty passes that hilt turns off.
    VerilatedRecipe recipe{
        .files = clocking_files(image.link),
        .verilator_arguments = {"--top-module", "hilt_virtual_fpga", "--inline-mult", "0", "+1364-2005ext+v",
                                "-DHILT_DESIGN=hilt_virtual_design", "virtual_fpga.sv"}};
    recipe.files.push_back({"virtual_fpga.sv", models});
    // An I/O cell's pin is an inout, even where the top level's port is an input.
    recipe.verilator_arguments.emplace_back("-Wno-ASSIGNIN");
    std::set<std::string> names(image.verilog.begin(), image.verilog.end());
    for (const fs::directory_entry& entry : fs::directory_iterator(image.folder)) {
        if (entry.path().extension() == ".vh") names.insert(entry.path().filename());
    }
    for (const std::string& name : names) recipe.files.push_back({name, read_file(image.folder / name)});
    recipe.verilator_arguments.insert(recipe.verilator_arguments.end(), image.verilog.begin(), image.verilog.end());
    return recipe;
}

double pll_or_warning(double reference_hz, int divr, int divf, int divq) {
    const double output = pll_output_hz(reference_hz, divr, divf, divq);
    if (output == 0) {
        fmt::println(stderr, "hilt virtual-board: the PLL does not lock with DIVR {}, DIVF {} and DIVQ {} from {} MHz",
                     divr, divf, divq, reference_hz / 1e6);
    }
    return output;
}

class VerilatedLogic final : public Logic {
public:
    VerilatedLogic(const abi::Gateware& gateware, const abi::PowerUp& power_up)
        : gateware_(gateware), fpga_(gateware.create(&power_up), gateware.destroy) {}

    [[nodiscard]] double clock_hz() const override { return gateware_.clock_hz(fpga_.get()); }

    void run(std::span<std::uint8_t> cycles) override {
        if (gateware_.run == nullptr) {
            Logic::run(cycles);
        } else {
            gateware_.run(fpga_.get(), cycles.data(), cycles.size());
        }
    }

    abi::FpgaPins bus_cycle(abi::ChipPins chip) override {
        return gateware_.bus_cycle != nullptr ? gateware_.bus_cycle(fpga_.get(), chip) : abi::FpgaPins();
    }

    [[nodiscard]] abi::FpgaPins bus_pins() const override {
        return gateware_.bus_pins != nullptr ? gateware_.bus_pins(fpga_.get()) : abi::FpgaPins();
    }

private:
    abi::Gateware gateware_;
    std::unique_ptr<void, void (*)(void*)> fpga_;
};

}  // namespace

double pll_output_hz(double reference_hz, int divr, int divf, int divq) {
    if (divq < 1 || divq > 6) return 0;
    const double detector = reference_hz / (divr + 1);
    const double vco = detector * (divf + 1);
    const double output = vco / (1 << divq);
    const bool locks =
        reference_hz <= 133e6 && detector >= 10e6 && vco >= 533e6 && vco <= 1066e6 && output >= 16e6 && output <= 275e6;
    return locks ? output : 0;
}

std::vector<SourceFile> clocking_files(LinkKind link) {
    return {{"virtual_fpga.cpp", render_template(embedded::virtual_fpga_cpp_in, {{"link", to_text(link)}})},
            {"gateware_abi.hpp", std::string(embedded::gateware_abi_hpp)}};
}

std::unique_ptr<Logic> load_verilated(const VerilatedRecipe& recipe, LinkKind link, double oscillator_hz,
                                      const StepPlan& steps, const Deadline& deadline) {
    const std::size_t jobs = std::max(std::thread::hardware_concurrency(), 1U);
    const fs::path library = build_library(recipe, jobs, deadline);
    // Verilator's runtime has thread-local objects, so the library stays loaded.
    void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    const void* gateware = handle == nullptr ? nullptr : dlsym(handle, "hilt_gateware");
    if (gateware == nullptr) {
        throw tool_error("cannot-load"_name, fmt::format("cannot load the Verilated board: {}", dlerror()),
                         fmt::format("delete '{}' and run again", library.parent_path().string()));
    }
    return std::make_unique<VerilatedLogic>(*static_cast<const abi::Gateware*>(gateware),
                                            abi::PowerUp{oscillator_hz, steps.first, steps.flipped.data(),
                                                         steps.flipped.size(), pll_or_warning, bus_hz(link)});
}

std::unique_ptr<Logic> load_gateware(const BuiltImage& image, double oscillator_hz, const StepPlan& steps,
                                     const Deadline& deadline) {
    return load_verilated(recipe_for(image), image.link, oscillator_hz, steps, deadline);
}

}  // namespace hilt::emulator
