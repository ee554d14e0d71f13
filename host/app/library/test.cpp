#include <algorithm>
#include <ostream>
#include <utility>

#include <fmt/format.h>

#include "host/app/library/states.hpp"
#include "host/evidence/bundle/origins.hpp"
#include "host/model/text/names.hpp"
#include "host/model/vectors/ticks.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt::v1 {
namespace {

/// As ticks_text(), but the clocks of `pulses` have a whole cycle.
std::string cell_text(const Interface& interface, ClockSet levels, ClockSet ticks, ClockSet pulses,
                      bool follows_periods) {
    std::vector<Clock> clocks = interface.clocks;
    for (std::size_t i = 0; i < clocks.size(); ++i)
        clocks[i].is_toggled = clocks[i].is_toggled && (pulses & clock_bit(i)) == 0;
    return vectors::ticks_text(Clocking(std::move(clocks)), levels, ticks, follows_periods);
}

void require_steps(const hilt::Test& test) {
    if (test.rows.empty()) throw misuse(fmt::format("test '{}' has no steps", test.name), "call step() first");
}

/// A cell for what a row's cell gives after some of its steps. Its single edges come in turn.
std::string cell_after(const std::string& cell, std::uint64_t steps, const Interface& interface) {
    if (cell.empty() || steps % 2 == 0) return cell;
    const vectors::Ticks ticks = vectors::read_ticks(cell, Clocking(interface), {});
    return cell_text(interface, ticks.rises, ticks.named(), ticks.pulses, ticks.follows_periods);
}

/// The last step, in a row of its own.
Row& last_step(Script& script, const Interface& interface) {
    hilt::Test& test = script.test;
    require_steps(test);
    if (test.rows.back().repeat > 1) {
        Row last = test.rows.back();
        --test.rows.back().repeat;
        last.repeat = 1;
        script.add(std::move(last), cell_after(script.cell(test.rows.size() - 1), test.rows.back().repeat, interface));
    }
    return test.rows.back();
}

Row row_of(const Masked& inputs, const Interface& interface, std::uint64_t repeat) {
    return {.inputs = inputs.value & inputs.care,
            .expected = Masked::unchecked(interface.output_width()),
            .repeat = repeat,
            .unknown = inputs.care.all() ? Bits() : ~inputs.care};
}

Masked with_reset(Masked inputs, const Interface& interface, bool asserted) {
    for (const Reset& reset : interface.resets) inputs.care.set(reset.offset, true);
    return {interface.with_reset(std::move(inputs.value), asserted), std::move(inputs.care)};
}

/// The clocks as a step finds them, and what it asks of them.
std::pair<Ticker, vectors::Ticks> clocks_in(const Test& test, std::uint64_t step) {
    require_step(test, step);
    const auto& state = Access::state(test);
    const Clocking& clocking = Access::state(state.design).clocking;
    if (state.tickers.empty()) state.tickers = tickers_of(state.script, interface_of(state.design), clocking);
    const std::size_t row = state.script.row_of(step);
    const vectors::Ticks asked = vectors::read_ticks(state.script.cell(row), clocking, {});
    return {after_steps(state.tickers[row], clocking, asked, step - state.script.starts[row]), asked};
}

}  // namespace

Test::Test(const Design& design, std::string name) : Test(without_reset(design, std::move(name))) {
    if (interface_of(design).opening_steps() > 0) reset();
}

Test Test::without_reset(const Design& design, std::string name) {
    const Interface& interface = interface_of(design);
    return Access::make<Test>(design, Script{{std::move(name)}},
                              Masked::exactly(interface.with_reset(Bits(interface.input_width()), false)));
}

Test::State& Test::edit() {
    if (state_.use_count() > 1) state_ = std::make_shared<State>(*state_);
    state_->tickers.clear();
    return *state_;
}

Test& Test::step(const std::vector<PortValue>& inputs, std::string_view clocks) {
    State& state = edit();
    const Interface& interface = interface_of(state.design);
    Masked next = state.held;
    for (const auto& [name, value] : inputs) {
        const hilt::Port& port = input_named(interface, name);
        const Masked bits = Access::resolve(value, port);
        next.value.assign(port.offset, bits.value);
        next.care.assign(port.offset, bits.care);
    }
    if (!clocks.empty()) guarded([&] { vectors::read_ticks(clocks, Access::state(state.design).clocking, {}); });
    state.script.add(row_of(next, interface, 1), std::string(clocks));
    state.held = std::move(next);
    return *this;
}

Test& Test::expect(const std::vector<PortValue>& outputs) {
    State& state = edit();
    Row& row = last_step(state.script, interface_of(state.design));
    // A row has one origin, and these values must not approve the recorded ones beside them.
    const bool is_recorded = row.origin == Origin::recorded;
    Masked expected = is_recorded ? Masked::unchecked(row.expected.care.width()) : row.expected;
    for (const auto& [name, value] : outputs) {
        add_expected(expected, output_named(interface_of(state.design), name), value);
    }
    row.expected = std::move(expected);
    if (is_recorded) row.origin = Origin::person;
    return *this;
}

Test& Test::repeat(std::uint64_t times) {
    if (times == 0 || times > max_vector_steps) {
        throw misuse(fmt::format("a step cannot happen {} times", times),
                     fmt::format("give a number from 1 to {}", max_vector_steps));
    }
    State& state = edit();
    last_step(state.script, interface_of(state.design)).repeat = times;
    return *this;
}

Test& Test::reset() {
    State& state = edit();
    const Interface& interface = interface_of(state.design);
    if (interface.opening_steps() == 0) {
        throw misuse(fmt::format("'{}' has no reset", interface.top), "name one with --reset or --reset-low");
    }
    // With several clocks, the step in which toggled ones return ends no round.
    const std::size_t steps =
        has_lone_toggled_clock(interface) ? (interface.opening_steps() + 1) / 2 : interface.opening_steps();
    state.script.add(row_of(with_reset(state.held, interface, true), interface, steps));
    state.held = with_reset(state.held, interface, false);
    return *this;
}

const std::string& Test::name() const {
    return state_->script.test.name;
}

std::uint64_t Test::steps() const {
    return state_->script.steps();
}

Value Test::input(std::uint64_t step, std::string_view port) const {
    require_step(*this, step);
    const Row& row = state_->script.test.rows[state_->script.row_of(step)];
    return value_of(input_named(interface_of(state_->design), port), row.known_inputs());
}

bool Test::ticks(std::uint64_t step, std::string_view clock) const {
    const auto [ticker, asked] = clocks_in(*this, step);
    const ClockSet ticking = ticks_of(asked, ticker, Access::state(state_->design).clocking);
    return (ticking & clock_bit(clock_named(interface_of(state_->design), clock))) != 0;
}

std::string Test::clocks(std::uint64_t step) const {
    const auto [ticker, asked] = clocks_in(*this, step);
    const ClockSet ticking = ticks_of(asked, ticker, Access::state(state_->design).clocking);
    return cell_text(interface_of(state_->design), ticker.levels(), ticking, asked.pulses, false);
}

void require_step(const Test& test, std::uint64_t step) {
    if (step < test.steps()) return;
    require_steps(Access::state(test).script.test);
    throw misuse(fmt::format("test '{}' has no step {}", test.name(), step),
                 fmt::format("its steps are 0 to {}", test.steps() - 1));
}

Test public_test(const Design& design, hilt::Test test) {
    Script script = script_of(std::move(test), interface_of(design));
    Masked held = script.test.rows.back().known_inputs();
    return Access::make<Test>(design, std::move(script), std::move(held));
}

std::vector<Test> public_tests(const Design& design, std::vector<hilt::Test> tests) {
    std::vector<Test> result;
    result.reserve(tests.size());
    for (hilt::Test& test : tests) result.push_back(public_test(design, std::move(test)));
    return result;
}

Spelled spelled_for(const Design& design, const Test& test) {
    const auto& state = Access::state(test);
    require_same_ports(state.design, design, "a test");
    require_steps(state.script.test);
    return spell(state.script, interface_of(design));
}

std::vector<hilt::Test> internal_tests(const Design& design, std::span<const Test> tests) {
    std::vector<hilt::Test> result;
    result.reserve(tests.size());
    for (const Test& test : tests) result.push_back(spelled_for(design, test).test);
    return result;
}

std::ostream& operator<<(std::ostream& stream, const Test& test) {
    const auto& state = Access::state(test);
    const Spelled spelled = spell(state.script, interface_of(state.design));
    return stream << hilt::write_vectors(std::span(&spelled.test, 1), interface_of(state.design));
}

std::vector<Test> read_vectors(const Design& design, const std::filesystem::path& file) {
    VectorFile read =
        guarded([&] { return hilt::read_vectors(file, interface_of(design), origins_from_bundle(file)); });
    warn_once(design, read.warnings);
    return public_tests(design, std::move(read.tests));
}

void write_vectors(const std::vector<Test>& tests, const std::filesystem::path& file) {
    if (tests.empty()) throw misuse(fmt::format("there are no tests to write to '{}'", file.string()), "give some");
    const Design& design = Access::state(tests.front()).design;
    std::vector<hilt::Test> named = internal_tests(design, tests);
    // Rows with one name would read back as one test.
    std::set<std::string> taken;
    std::size_t number = 1;
    for (hilt::Test& test : named) {
        const std::string stem = trimmed(test.name).empty() ? "test" : std::string(trimmed(test.name));
        for (test.name = stem; !taken.insert(test.name).second;) test.name = fmt::format("{}_{}", stem, ++number);
    }
    guarded([&] { write_file(file, hilt::write_vectors(named, interface_of(design))); });
}

}  // namespace hilt::v1
