#include <algorithm>
#include <ostream>
#include <utility>

#include <fmt/format.h>

#include "host/app/library/states.hpp"
#include "host/evidence/bundle/origins.hpp"
#include "host/model/text/names.hpp"
#include "host/model/vectors/vector_file.hpp"

namespace hilt::v1 {
namespace {

void require_steps(const hilt::Test& test) {
    if (test.rows.empty()) throw misuse(fmt::format("test '{}' has no steps", test.name), "call step() first");
}

/// The last step, in a row of its own.
Row& last_step(auto& state) {
    hilt::Test& test = state.test;
    require_steps(test);
    if (test.rows.back().repeat > 1) {
        Row last = test.rows.back();
        --test.rows.back().repeat;
        last.repeat = 1;
        state.add(std::move(last));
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

}  // namespace

Test::Test(const Design& design, std::string name) : Test(without_reset(design, std::move(name))) {
    if (interface_of(design).opening_steps() > 0) reset();
}

Test Test::without_reset(const Design& design, std::string name) {
    const Interface& interface = interface_of(design);
    return Access::make<Test>(design, hilt::Test{std::move(name)},
                              Masked::exactly(interface.with_reset(Bits(interface.input_width()), false)));
}

Test::State& Test::edit() {
    if (state_.use_count() > 1) state_ = std::make_shared<State>(*state_);
    return *state_;
}

Test& Test::step(const std::vector<PortValue>& inputs) {
    State& state = edit();
    const Interface& interface = interface_of(state.design);
    Masked next = state.held;
    for (const auto& [name, value] : inputs) {
        const hilt::Port& port = input_named(interface, name);
        const Masked bits = Access::resolve(value, port);
        next.value.assign(port.offset, bits.value);
        next.care.assign(port.offset, bits.care);
    }
    state.add(row_of(next, interface, 1));
    state.held = std::move(next);
    return *this;
}

Test& Test::expect(const std::vector<PortValue>& outputs) {
    State& state = edit();
    Row& row = last_step(state);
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
    last_step(edit()).repeat = times;
    return *this;
}

Test& Test::reset() {
    State& state = edit();
    const Interface& interface = interface_of(state.design);
    if (interface.opening_steps() == 0) {
        throw misuse(fmt::format("'{}' has no reset", interface.top), "name one with --reset or --reset-low");
    }
    state.add(row_of(with_reset(state.held, interface, true), interface, interface.opening_steps()));
    state.held = with_reset(state.held, interface, false);
    return *this;
}

const std::string& Test::name() const {
    return state_->test.name;
}

std::uint64_t Test::steps() const {
    return state_->steps();
}

Value Test::input(std::uint64_t step, std::string_view port) const {
    require_step(*this, step);
    const auto begun = std::ranges::upper_bound(state_->starts, step) - state_->starts.begin();
    const auto row = state_->test.rows.begin() + (begun - 1);
    return value_of(input_named(interface_of(state_->design), port), row->known_inputs());
}

void require_step(const Test& test, std::uint64_t step) {
    if (step < test.steps()) return;
    require_steps(Access::state(test).test);
    throw misuse(fmt::format("test '{}' has no step {}", test.name(), step),
                 fmt::format("its steps are 0 to {}", test.steps() - 1));
}

Test public_test(const Design& design, hilt::Test test) {
    Masked held = test.rows.back().known_inputs();
    std::vector<std::uint64_t> starts;
    starts.reserve(test.rows.size());
    for (std::uint64_t step = 0; const Row& row : test.rows) starts.push_back(std::exchange(step, step + row.repeat));
    return Access::make<Test>(design, std::move(test), std::move(held), std::move(starts));
}

std::vector<Test> public_tests(const Design& design, std::vector<hilt::Test> tests) {
    std::vector<Test> result;
    result.reserve(tests.size());
    for (hilt::Test& test : tests) result.push_back(public_test(design, std::move(test)));
    return result;
}

std::vector<hilt::Test> internal_tests(const Design& design, std::span<const Test> tests) {
    std::vector<hilt::Test> result;
    result.reserve(tests.size());
    for (const Test& test : tests) {
        const auto& state = Access::state(test);
        require_same_ports(state.design, design, "a test");
        require_steps(state.test);
        result.push_back(state.test);
    }
    return result;
}

std::ostream& operator<<(std::ostream& stream, const Test& test) {
    const auto& state = Access::state(test);
    return stream << hilt::write_vectors(std::span(&state.test, 1), interface_of(state.design));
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
