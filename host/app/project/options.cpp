#include "host/app/project/options.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <ranges>

#include <fmt/format.h>

#include "host/app/project/values.hpp"
#include "host/model/text/names.hpp"

namespace hilt::cli {
namespace {

using enum Verb;
using enum Option::Type;
using enum Option::Count;
using Role = Predicate::Role;

constexpr Verbs measuring = testing_verbs | Verbs{measure};
constexpr Verbs reporting = measuring | Verbs{merge};
constexpr Verbs reading = testing_verbs | Verbs{waive, emit, board_build, board_program};
constexpr Verbs with_classes{classes, conform};
constexpr Verbs with_model{mcdc, run, measure, classes, relations, explain, mutate};

void add_exports(Project& project, const Setting& setting) {
    for (const auto name : std::views::split(setting.text, ',')) {
        Setting one = setting;
        one.text = trimmed({name.begin(), name.end()});
        const std::size_t format = choice(one, {"junit", "lcov", "ucis", "markdown", "testbench", "waivers"});
        project.exports.insert(static_cast<ExportFormat>(format));
    }
}

void set_power_up(Project& project, const Setting& setting) {
    constexpr std::string_view for_some = "zero:";
    DesignOptions& design = project.design;
    if (setting.text.starts_with(for_some) && setting.text != for_some) {
        if (design.power_up == PowerUp::zero) return;
        add_name(design.zero_patterns, {.text = setting.text.substr(for_some.size())});
    } else {
        design.power_up = static_cast<PowerUp>(choice(setting, {"zero", "unknown"}));
        design.zero_patterns.clear();
    }
}

// clang-format off
constexpr auto option_table = std::to_array<Option>({
    {.name = "design", .value = "FILE", .type = path, .count = list, .of_design = true, .only_for = design_verbs | Verbs{emit},
     .help = "Verilog or SystemVerilog source", .example = R"(["top.sv"])",
     .apply = [](Project& p, const Setting& s) { add_path(p.design.files, s); }},
    {.name = "file-list", .letter = 'f', .value = "FILE", .type = path, .count = list, .of_design = true,
     .help = "a list of sources, with paths from the current folder", .example = R"(["design.f"])"},
    {.name = "relative-file-list", .letter = 'F', .value = "FILE", .type = path, .count = list, .of_design = true,
     .help = "a list of sources, with paths from its own folder", .example = R"(["ip/core.f"])"},
    {.name = "include", .letter = 'I', .value = "DIR", .type = path, .count = search, .of_design = true,
     .help = "where to look for `include files", .example = R"(["include"])",
     .apply = [](Project& p, const Setting& s) { add_path(p.design.include_folders, s); }},
    {.name = "library-folder", .letter = 'y', .value = "DIR", .type = path, .count = search, .of_design = true,
     .help = "where to look for MODULE.v and MODULE.sv", .example = R"(["lib"])",
     .apply = [](Project& p, const Setting& s) { add_path(p.design.library_folders, s); }},
    {.name = "library-file", .letter = 'v', .value = "FILE", .type = path, .count = search, .of_design = true,
     .help = "a file whose modules are used only where needed", .example = R"(["cells.v"])",
     .apply = [](Project& p, const Setting& s) { add_path(p.design.library_files, s); }},
    {.name = "define", .letter = 'D', .value = "NAME[=VALUE]", .count = named, .of_design = true,
     .help = "define a macro", .example = R"(["FAST=1"])",
     .apply = [](Project& p, const Setting& s) { assign(p.design.defines, s, false); }},
    {.name = "parameter", .letter = 'G', .value = "NAME=VALUE", .count = named, .of_design = true,
     .help = "set a parameter of the top module", .example = R"(["WIDTH=8"])",
     .apply = [](Project& p, const Setting& s) { assign(p.design.parameters, s, true); }},
    {.name = "top", .value = "MODULE", .of_design = true,
     .help = "the module to test; inferred if not given", .example = R"("top")",
     .apply = [](Project& p, const Setting& s) { p.design.top = s.text; }},
    {.name = "clock", .value = "NAME[:PERIOD[:PHASE]]", .count = list, .of_design = true,
     .help = "a clock beside the inferred ones; periods relate clocks", .example = R"(["clk"])",
     .apply = [](Project& p, const Setting& s) { add_clock(p.design.clocks, s); }},
    {.name = "reset", .value = "PORT", .count = list, .of_design = true,
     .help = "an active-high reset; inferred if none is given", .example = R"(["rst"])",
     .apply = [](Project& p, const Setting& s) { add_name(p.design.resets_high, s); }},
    {.name = "reset-low", .value = "PORT", .count = list, .of_design = true,
     .help = "an active-low reset", .example = R"(["rst_n"])",
     .apply = [](Project& p, const Setting& s) { add_name(p.design.resets_low, s); }},
    {.name = "no-reset", .type = flag, .of_design = true,
     .help = "infer no reset: every input is an ordinary one", .example = "false", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.design.no_reset = s.text == "true"; }},
    {.name = "reset-steps", .value = "N", .type = number, .of_design = true,
     .help = "clock pulses of reset that open a test; 1 for a plain clock", .example = "1",
     .apply = [](Project& p, const Setting& s) { p.design.reset_steps = whole_number(s, 1, 100'000); }},
    {.name = "power-up", .value = "unknown|zero[:PATTERN]", .count = list, .of_design = true,
     .help = "registers with no initial value", .example = R"("unknown")", .example_is_default = true,
     .apply = set_power_up},
    {.name = "black-box", .value = "MODULE", .count = list, .of_design = true,
     .help = "a module to leave unread; tests drive its outputs", .example = R"(["vendor_ram"])",
     .apply = [](Project& p, const Setting& s) { add_name(p.design.black_boxes, s); }},
    {.name = "only", .value = "PATTERN", .count = list, .of_design = true,
     .help = "count only these instances or files", .example = R"(["top.core"])",
     .apply = [](Project& p, const Setting& s) { add_name(p.design.only, s); }},
    {.name = "exclude", .value = "PATTERN", .count = list, .of_design = true,
     .help = "do not count these instances or files", .example = R"(["vendor/*.v"])",
     .apply = [](Project& p, const Setting& s) { add_name(p.design.exclude, s); }},
    {.name = "regex", .value = "EXPR", .of_design = true, .only_for = reading,
     .help = "a regular expression, in place of an automaton's file", .example = R"("(0|1)*0")",
     .apply = [](Project& p, const Setting& s) { p.reading.regex = s.text; }},
    {.name = "alphabet", .value = "SYMBOLS", .of_design = true, .only_for = reading,
     .help = "further symbols of the automaton", .example = R"("a-z")",
     .apply = [](Project& p, const Setting& s) { p.reading.alphabet = s.text; }},
    {.name = "labels", .value = "list|sequence|name", .of_design = true, .only_for = reading,
     .help = "what a JFLAP label such as a,b stands for", .example = R"("list")",
     .apply = [](Project& p, const Setting& s) {
         p.reading.labels = static_cast<automata::Labels>(1 + choice(s, {"list", "sequence", "name"}));
     }},
    {.name = "initial", .value = "STATE", .of_design = true, .only_for = reading,
     .help = "the automaton's initial state, if it has none", .example = R"("q0")",
     .apply = [](Project& p, const Setting& s) { p.reading.initial = s.text; }},
    {.name = "decision", .value = "ID", .type = number, .count = list, .of_design = true, .only_for = reading,
     .help = "a block of the diagram, in place of its own decisions", .example = "[7]",
     .apply = [](Project& p, const Setting& s) {
         p.decisions.push_back(static_cast<std::int64_t>(whole_number(s, 0, std::numeric_limits<std::int64_t>::max())));
     }},
    {.name = "model", .value = "FILE.cpp", .type = path, .of_design = true, .only_for = with_model,
     .help = "a C++ model that says what the outputs should be", .example = R"("top_model.cpp")",
     .apply = [](Project& p, const Setting& s) { p.model = s.path(); }},
    {.name = "model-timeout", .value = "SECONDS", .type = number, .only_for = with_model,
     .help = "how long the model may take for a step", .example = "10", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.model_timeout = seconds(s); }},
    {.name = "vectors", .value = "FILE", .type = path, .of_design = true, .only_for = {run, explain, mutate},
     .help = "the tests to run", .example = R"("tests.csv")",
     .apply = [](Project& p, const Setting& s) { p.vectors = s.path(); }},
    {.name = "word", .value = "WORD", .count = list, .of_design = true, .only_for = {run, explain},
     .help = "a word to run on an automaton", .example = R"(["0110"])",
     .apply = [](Project& p, const Setting& s) { p.words.words.push_back(s.text); }},
    {.name = "words", .value = "FILE", .type = path, .of_design = true, .only_for = {run, explain},
     .help = "a file of such words", .example = R"("words.txt")",
     .apply = [](Project& p, const Setting& s) { p.words.file = s.path(); }},
    {.name = "assume", .value = "EXPR", .count = search, .of_design = true, .only_for = measuring,
     .help = "what every step of a test keeps to", .example = R"(["full -> !push"])",
     .apply = [](Project& p, const Setting& s) { add_predicate(p.design.predicates, s, Role::assumption); }},
    {.name = "monitor", .value = "FILE", .type = path, .of_design = true, .only_for = measuring,
     .help = "a module that remembers history for states", .example = R"("monitor.sv")",
     .apply = [](Project& p, const Setting& s) { p.design.monitor = s.path(); }},
    {.name = "proposition", .value = "'NAME: EXPR'", .count = list, .of_design = true, .only_for = with_classes,
     .help = "a fact about the inputs that divides classes", .example = R"(["small: size < 16"])",
     .apply = [](Project& p, const Setting& s) { add_predicate(p.design.predicates, s, Role::proposition); }},
    {.name = "state", .value = "'NAME: EXPR'", .count = list, .of_design = true, .only_for = {classes},
     .help = "a state in which to apply every class", .example = R"(["empty: level == 0"])",
     .apply = [](Project& p, const Setting& s) { add_predicate(p.design.predicates, s, Role::state); }},
    {.name = "representative", .value = "VALUES", .count = list, .of_design = true, .only_for = with_classes,
     .help = "values to use in each class that has them", .example = R"(["size=3, mode=1"])",
     .apply = [](Project& p, const Setting& s) { p.classes.representatives.push_back(assignment(s)); }},
    {.name = "boundaries", .type = flag, .only_for = with_classes,
     .help = "also apply each class's boundary values", .example = "false", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.classes.boundaries = s.text == "true"; }},
    {.name = "random-members", .value = "N", .type = number, .only_for = with_classes,
     .help = "also apply N random members of each class", .example = "0", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.classes.random_members = whole_number(s, 0, 1000); }},
    {.name = "length", .value = "K", .type = number, .only_for = {classes},
     .help = "run all sequences of K classes", .example = "1", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.classes.length = whole_number(s, 1, longest_sequence); }},
    {.name = "strength", .value = "T", .type = number, .only_for = {classes},
     .help = "run only enough that any T steps see all classes", .example = "2",
     .apply = [](Project& p, const Setting& s) { p.classes.strength = whole_number(s, 1, 30); }},
    {.name = "write-all", .type = flag, .only_for = {classes},
     .help = "write every sequence to vectors.csv", .example = "false", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.classes.write_all = s.text == "true"; }},
    {.name = "classify", .value = "VALUES", .of_design = true, .only_for = {classes},
     .help = "show the class of one vector, and run nothing", .example = R"("size=3, mode=1")",
     .apply = [](Project& p, const Setting& s) { p.classify = assignment(s); }},
    {.name = "relations", .value = "FILE.mrdsl", .type = path, .only_for = {relations},
     .help = "the relations; the flag can be left out", .example = R"("rules.mrdsl")",
     .apply = [](Project& p, const Setting& s) { p.relations.file = s.path(); }},
    {.name = "cases", .value = "N", .type = number, .only_for = {relations},
     .help = "random sources for each relation", .example = "200", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.relations.cases = whole_number(s, 0, 1'000'000); }},
    {.name = "specification", .value = "FILE", .type = path, .only_for = {conform},
     .help = "the automaton; the flag can be left out", .example = R"("protocol.dot")",
     .apply = [](Project& p, const Setting& s) { p.conform.specification = s.path(); }},
    {.name = "symbol", .value = "'NAME: VALUES'", .count = list, .of_design = true, .only_for = {conform},
     .help = "a symbol's inputs, or 'NAME: class CLASS'", .example = R"(["go: start=1"])",
     .apply = [](Project& p, const Setting& s) { p.conform.symbols.push_back(assignment(s)); }},
    {.name = "response", .value = "'NAME: VALUES'", .count = list, .of_design = true, .only_for = {conform},
     .help = "what an output of the automaton is on the ports", .example = R"(["ok: done=1"])",
     .apply = [](Project& p, const Setting& s) { p.conform.responses.push_back(assignment(s)); }},
    {.name = "idle", .value = "VALUES", .of_design = true, .only_for = {conform},
     .help = "inputs that are not 0 when no symbol sets them", .example = R"("enable=1")",
     .apply = [](Project& p, const Setting& s) { p.conform.idle = assignment(s); }},
    {.name = "delay", .value = "N", .type = number, .of_design = true, .only_for = {conform},
     .help = "steps by which the design's outputs are late", .example = "0", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.conform.delay = whole_number(s, 0, 1000); }},
    {.name = "extra-states", .value = "N", .type = number, .only_for = {conform},
     .help = "how many more states the design may have", .example = "0", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.conform.extra_states = whole_number(s, 0, 100); }},
    {.name = "test", .value = "NAME", .of_design = true, .only_for = {explain},
     .help = "the test to explain; all if not given", .example = R"("t0")",
     .apply = [](Project& p, const Setting& s) { p.question.test = s.text; }},
    {.name = "step", .value = "N", .type = number, .of_design = true, .only_for = {explain},
     .help = "the step to explain; all that are checked", .example = "3",
     .apply = [](Project& p, const Setting& s) { p.question.step = whole_number(s, 0, 1'000'000'000); }},
    {.name = "port", .value = "OUTPUT", .count = list, .of_design = true, .only_for = {explain},
     .help = "the output to explain; all that are checked", .example = R"(["data"])",
     .apply = [](Project& p, const Setting& s) { add_name(p.question.ports, s); }},
    {.name = "influence", .type = flag, .only_for = {explain},
     .help = "show what the tests used of the design", .example = "false", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.influence = s.text == "true"; }},
    {.name = "vary-free", .value = "N", .type = number, .only_for = {run},
     .help = "also run each test N times with its free bits refilled", .example = "0", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.vary_free = whole_number(s, 0, 100'000); }},
    {.name = "kill", .type = flag, .only_for = {mutate},
     .help = "generate a test for each mutant that survives", .example = "false", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.kill = s.text == "true"; }},
    {.name = "vcd", .value = "FILE", .type = path, .count = list, .of_design = true, .only_for = {measure},
     .help = "the waveform of one test", .example = R"(["smoke.vcd"])",
     .apply = [](Project& p, const Setting& s) { add_path(p.measure.waveforms, s); }},
    {.name = "testbench", .value = "FILE", .type = path, .count = list, .of_design = true, .only_for = {measure},
     .help = "a source of your testbench", .example = R"(["tb.sv"])",
     .apply = [](Project& p, const Setting& s) { add_path(p.measure.testbench, s); }},
    {.name = "testbench-top", .value = "MODULE", .of_design = true, .only_for = {measure},
     .help = "its top module; inferred if not given", .example = R"("tb")",
     .apply = [](Project& p, const Setting& s) { p.measure.testbench_top = s.text; }},
    {.name = "plusarg", .value = "TEXT", .count = list, .of_design = true, .only_for = {measure},
     .help = "an argument for it, without the +", .example = R"(["case=3"])",
     .apply = [](Project& p, const Setting& s) { p.measure.plusargs.push_back(s.text); }},
    {.name = "scope", .value = "PATH", .of_design = true, .only_for = {measure},
     .help = "the design's instance; inferred if not given", .example = R"("tb.dut")",
     .apply = [](Project& p, const Setting& s) { p.measure.scope = s.text; }},
    {.name = "pass-pattern", .value = "REGEX", .of_design = true, .only_for = {measure},
     .help = "a test passes only if a line of its log matches", .example = R"("TEST PASSED")",
     .apply = [](Project& p, const Setting& s) { p.measure.pass_pattern = s.text; }},
    {.name = "fail-pattern", .value = "REGEX", .of_design = true, .only_for = {measure},
     .help = "a test fails if a line of its log matches", .example = R"("TEST FAILED")",
     .apply = [](Project& p, const Setting& s) { p.measure.fail_pattern = s.text; }},
    {.name = "log", .value = "FILE", .type = path, .count = list, .of_design = true, .only_for = {measure},
     .help = "what a waveform's simulation printed", .example = R"(["smoke.log"])",
     .apply = [](Project& p, const Setting& s) { p.measure.logs.push_back(s.path()); }},
    {.name = "verdicts", .value = "JUNIT.xml", .type = path, .count = list, .of_design = true, .only_for = {measure},
     .help = "the results of cocotb or VUnit", .example = R"(["results.xml"])",
     .apply = [](Project& p, const Setting& s) { add_path(p.measure.verdicts, s); }},
    {.name = "requirement", .value = "ID", .count = list, .of_design = true, .only_for = {measure},
     .help = "a requirement that these tests verify", .example = R"(["REQ-1"])",
     .apply = [](Project& p, const Setting& s) { add_name(p.measure.requirements, s); }},
    {.name = "from", .value = "DIR", .type = path, .count = list, .only_for = {mcdc, merge},
     .help = "earlier results to build on", .example = R"(["measured"])",
     .apply = [](Project& p, const Setting& s) { add_path(p.results, s); }},
    {.name = "requirements", .value = "FILE.csv", .type = path, .of_design = true, .only_for = reporting,
     .help = "the requirements to trace", .example = R"("requirements.csv")",
     .apply = [](Project& p, const Setting& s) { p.requirements = s.path(); }},
    {.name = "waivers", .value = "FILE.toml", .type = path, .of_design = true, .only_for = reporting | Verbs{waive},
     .help = "reasons why holes may stay", .example = R"("waivers.toml")",
     .apply = [](Project& p, const Setting& s) { p.waivers = s.path(); }},
    {.name = "renew", .value = "STAMP", .count = list, .of_design = true, .only_for = {waive},
     .help = "give stale waivers this stamp, if their logic has it", .example = R"(["0123456789abcdef"])",
     .apply = [](Project& p, const Setting& s) { p.renewals.insert(s.text); }},
    {.name = "shard", .value = "I/N", .only_for = {mcdc, run, measure, classes, relations, conform, mutate},
     .help = "do only part I of N, for 'hilt merge' to unite", .example = R"("1/4")",
     .apply = [](Project& p, const Setting& s) { p.shard = shard(s); }},
    {.name = "criterion", .value = "NAME", .only_for = measuring,
     .help = "masking, unique-cause or observable", .example = R"("masking")", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) {
         p.criterion = static_cast<Criterion>(choice(s, {"masking", "unique-cause", "observable"}));
     }},
    {.name = "target", .value = "NAME", .only_for = testing_verbs,
     .help = "verilator, systemc or board", .example = R"("verilator")", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) {
         const std::size_t target = choice(s, {"verilator", "systemc", "board"});
         p.simulator = target == 1 ? SimulatorKind::systemc : SimulatorKind::verilator;
         p.on_board = target == 2;
     }},
    {.name = "board", .value = "NAME", .only_for = testing_verbs | Verbs{board_build, board_program, board_restore, board_selftest},
     .help = "one from 'hilt board list', or a .toml file", .example = R"("icebreaker")",
     .apply = [](Project& p, const Setting& s) { p.board.name = s.text.ends_with(".toml") ? s.path().string() : s.text; }},
    {.name = "serial", .value = "TEXT", .only_for = testing_verbs | Verbs{board_program, board_restore, board_selftest},
     .help = "the board's USB serial number, or its port as usb:1-4.2", .example = R"("FT1234AB")",
     .apply = [](Project& p, const Setting& s) { p.board.serial = s.text; }},
    {.name = "frequency", .value = "FREQUENCY", .only_for = testing_verbs | Verbs{board_build, board_program, board_selftest},
     .help = "the design's clock on the board; 12MHz if it can be", .example = R"("6MHz")",
     .apply = [](Project& p, const Setting& s) { p.board.frequency = hertz(s); }},
    {.name = "probes", .type = flag, .only_for = testing_verbs | Verbs{board_build, board_program},
     .help = "measure coverage on the FPGA itself", .example = "false", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.board.probes = s.text == "true"; }},
    {.name = "bitstream", .value = "FILE", .type = path, .of_design = true,
     .only_for = testing_verbs | Verbs{board_program, board_restore, board_selftest},
     .help = "one built from 'hilt board build', or a flash to restore", .example = R"("top.bit")",
     .apply = [](Project& p, const Setting& s) { p.board.bitstream = s.path(); }},
    {.name = "no-program", .type = flag, .only_for = testing_verbs,
     .help = "refuse a board that holds another design", .example = "false", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.board.no_program = s.text == "true"; }},
    {.name = "timeout", .value = "SECONDS", .type = number, .only_for = measuring,
     .help = "how long the whole search, or a testbench, may take", .example = "60", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.timeout = seconds(s); }},
    {.name = "seed", .value = "N", .type = number, .only_for = testing_verbs,
     .help = "the seed of the search", .example = "1", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) {
         p.seed = whole_number(s, 0, std::numeric_limits<std::uint64_t>::max());
     }},
    {.name = "jobs", .letter = 'j', .value = "N", .type = number, .only_for = measuring,
     .help = "how many cores to use; all if not given", .example = "4",
     .apply = [](Project& p, const Setting& s) { p.jobs = whole_number(s, 1, 1024); }},
    {.name = "fail-under", .value = "PERCENT", .type = number, .only_for = reporting,
     .help = "exit with status 1 if closure is below this", .example = "100",
     .apply = [](Project& p, const Setting& s) { p.fail_under = percentage(s); }},
    {.name = "out", .value = "DIR", .type = path, .only_for = reporting | Verbs{board_build},
     .help = "the folder for the results", .example = R"("hilt-out")", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.out = s.path(); }},
    {.name = "export", .value = "NAME", .count = list, .only_for = reporting,
     .help = "junit, lcov, ucis, markdown, testbench or waivers", .example = R"(["junit"])",
     .apply = add_exports},
    {.name = "output", .letter = 'o', .value = "FILE", .type = path, .only_for = {emit},
     .help = "a .v, .dot or .svg file; else standard output", .example = R"("top.v")",
     .apply = [](Project& p, const Setting& s) { p.output = s.path(); }},
    {.name = "format", .value = "summary|intrepyd", .only_for = {mcdc},
     .help = "what to print for a diagram", .example = R"("summary")", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.prints_intrepyd = choice(s, {"summary", "intrepyd"}) == 1; }},
    {.name = "quiet", .letter = 'q', .type = flag, .only_for = reporting | Verbs{board_build, board_program, board_restore, board_selftest},
     .help = "show no progress and list no holes", .example = "false", .example_is_default = true,
     .apply = [](Project& p, const Setting& s) { p.quiet = s.text == "true"; }},
});
// clang-format on

}  // namespace

fs::path Setting::path() const {
    std::error_code ignored;
    std::string name = text;
    // Lists that were written on Windows separate folders with backslashes.
    if (!place.file.empty() && !fs::exists(folder / name, ignored)) std::ranges::replace(name, '\\', '/');
    const fs::path joined = folder / name;
    // `link/..` is not where the link is, so the short form is used only if it is the same file.
    const fs::path tidy = joined.lexically_normal();
    return !folder.empty() && fs::equivalent(tidy, joined, ignored) ? tidy : joined;
}

std::span<const Option> all_options() {
    return option_table;
}

const Option* find_option(std::string_view name) {
    const auto* found = std::ranges::find(option_table, name, &Option::name);
    return found == option_table.end() ? nullptr : found;
}

const Option* find_option(char letter) {
    const auto* found = std::ranges::find(option_table, letter, &Option::letter);
    return found == option_table.end() || letter == 0 ? nullptr : found;
}

std::vector<Setting> plus_settings(std::string_view word, const Setting& origin) {
    const bool is_define = word.starts_with("+define+");
    if (!is_define && !word.starts_with("+incdir+")) return {};
    std::vector<Setting> settings;
    for (const auto part : std::views::split(word.substr(word.find('+', 1)), '+')) {
        if (part.empty()) continue;
        settings.push_back(
            {find_option(is_define ? 'D' : 'I'), {part.begin(), part.end()}, origin.place, origin.folder});
    }
    if (settings.empty()) {
        throw input_error("missing-value"_name, origin.place, fmt::format("{} has no value", excerpt(word)),
                          "write the value straight after the +, with no space");
    }
    return settings;
}

}  // namespace hilt::cli
