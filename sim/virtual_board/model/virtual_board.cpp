// Board time passes in slices of simulation while anything is going on, and with real time while the board sleeps. It
// goes on simulating for a while after the last activity, so that the gateware's own time-outs run out, and so that
// the time that a host takes to answer is charged to it.

#include "sim/virtual_board/model/virtual_board.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include <fmt/format.h>

#include "sim/virtual_board/model/descriptors.hpp"

namespace hilt::emulator {
namespace {

constexpr double slice_seconds = 50e-6;
constexpr double idle_seconds = 20e-3;
constexpr double nap_seconds = 1e-3;
constexpr double unconfigured_hz = 1e6;

void complain(std::string_view message) {
    fmt::println(stderr, "hilt virtual-board: {}", message);
}

}  // namespace

VirtualBoard::VirtualBoard(const BoardOptions& options)
    : loader_(options.loader),
      flipped_steps_(options.faults.flipped_steps),
      port_(options.flash),
      chip_(ft2232h_identity(options.serial), port_),
      injector_(options.faults, options.seed),
      thread_([this] { run(); }) {}

VirtualBoard::~VirtualBoard() {
    power_off();
}

void VirtualBoard::power_off() {
    stopping_ = true;
    host_acted_.notify_all();
    if (thread_.joinable()) thread_.join();
    if (loading_.valid()) loading_.wait();
}

bool VirtualBoard::unplugged() const {
    const Lock lock(mutex_);
    return injector_.counts().unplugged;
}

bool VirtualBoard::configured() const {
    const Lock lock(mutex_);
    return port_.configured();
}

std::optional<Bytes> VirtualBoard::control(const Setup& setup) {
    const Lock lock(mutex_);
    return chip_.control(setup);
}

void VirtualBoard::submit(Transfer transfer) {
    const Lock lock(mutex_);
    chip_.submit(std::move(transfer));
    advance_chip();
    if (chip_.uart().waiting() > 0) host_acted_.notify_all();
}

void VirtualBoard::cancel(std::uint64_t id) {
    const Lock lock(mutex_);
    chip_.cancel(id);
    advance_chip();
}

std::vector<Transfer> VirtualBoard::collect(Deadline::Seconds wait) {
    Lock lock(mutex_);
    if (wait.count() > 0) transfer_finished_.wait_for(lock, wait, [&] { return chip_.has_finished(); });
    return chip_.take_finished();
}

Statistics VirtualBoard::statistics() const {
    const Lock lock(mutex_);
    Statistics all = statistics_;
    all.flash_erases = port_.flash().erases();
    all.flipped_steps = std::ranges::lower_bound(flipped_steps_, all.design_steps) - flipped_steps_.begin();
    all.overruns = chip_.uart().overruns();
    all.wires = injector_.counts();
    all.baud = chip_.uart().baud();
    return all;
}

void VirtualBoard::run() {
    Lock lock(mutex_);
    // How far board time has fallen behind. It never makes that up, since it would then run faster than real time.
    double lag = 0;
    while (!stopping_) {
        follow_configuration();
        lag = std::max(lag, real_time() - time_ - nap_seconds);
        if (!has_work()) {
            const double before = real_time();
            host_acted_.wait_for(lock, Deadline::Seconds(nap_seconds));
            time_ += real_time() - before;
        } else if (const double early = time_ + slice_seconds + lag - real_time(); early > 0) {
            host_acted_.wait_for(lock, Deadline::Seconds(early));
        } else {
            run_slice(lock);
        }
        advance_chip();
    }
}

void VirtualBoard::follow_configuration() {
    if (!port_.configured()) logic_.reset();
    if (loading_.valid()) {
        if (loading_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) finish_loading();
    } else if (std::optional<Bytes> bitstream = port_.take_bitstream()) {
        loading_ =
            std::async(std::launch::async, loader_, std::move(*bitstream),
                       StepPlan{statistics_.design_steps, flipped_steps_}, Deadline(std::chrono::hours(1), &stopping_));
    }
}

void VirtualBoard::finish_loading() {
    std::unique_ptr<Logic> logic;
    std::string problem = "the FPGA was given bytes that are no bitstream in hilt's cache, so CDONE stays low";
    try {
        logic = loading_.get();
    } catch (const std::exception& error) {
        problem = fmt::format("the bitstream's sources cannot be simulated, so CDONE stays low\n{}", error.what());
    }
    if (!port_.loaded(logic != nullptr)) return;
    logic_ = std::move(logic);
    if (!logic_) {
        complain(problem);
        return;
    }
    ++statistics_.configurations;
    last_activity_ = time_;
}

bool VirtualBoard::has_work() const {
    if (injector_.dead()) return false;
    return (chip_.uart().is_uart() && chip_.uart().waiting() > 0) || time_ < last_activity_ + idle_seconds;
}

void VirtualBoard::run_slice(Lock& lock) {
    Channel& channel = chip_.uart();
    const double clock_hz = logic_ ? logic_->clock_hz() : unconfigured_hz;
    const double bits_per_cycle = channel.baud() / clock_hz;
    cycles_.resize(static_cast<std::size_t>(std::ceil(slice_seconds * clock_hz)));

    const bool sent = transmitter_.drive(cycles_, bits_per_cycle, [&] {
        std::optional<std::uint8_t> byte;
        while (!byte && channel.is_uart() && channel.waiting() > 0 && !injector_.dead()) {
            byte = injector_.pass(Direction::to_board, *channel.take());
        }
        return byte;
    });
    run_logic(lock);
    const bool received = receiver_.sample(cycles_, bits_per_cycle, [&](std::uint8_t byte, bool framing_error) {
        if (!channel.is_uart()) return;
        if (const auto arrived = injector_.pass(Direction::to_host, byte)) channel.give(*arrived, framing_error);
    });
    const bool busy = count_steps(clock_hz);

    time_ += static_cast<double>(cycles_.size()) / clock_hz;
    if (sent || received || busy) last_activity_ = time_;
    if (injector_.counts().unplugged) chip_.unplug();
}

void VirtualBoard::run_logic(Lock& lock) {
    lock.unlock();
    try {
        if (logic_) logic_->run(cycles_);
    } catch (const std::exception& error) {
        complain(fmt::format("the FPGA's simulation stopped: {}", error.what()));
        logic_.reset();
    }
    if (!logic_) std::ranges::fill(cycles_, abi::tx_high);
    lock.lock();
}

/// Says whether the FPGA was at work in this slice.
bool VirtualBoard::count_steps(double clock_hz) {
    bool busy = false;
    for (std::size_t i = 0; i < cycles_.size(); ++i) {
        busy = busy || (cycles_[i] & (abi::busy | abi::stepped)) != 0;
        if ((cycles_[i] & abi::stepped) == 0) continue;
        const double when = time_ + static_cast<double>(i) / clock_hz;
        if (statistics_.design_steps++ == 0) first_step_ = when;
        statistics_.stepping_seconds = when - first_step_;
    }
    return busy;
}

// Programming is not slowed down by a busy FPGA, so channel A keeps real time.
void VirtualBoard::advance_chip() {
    chip_.advance(real_time(), time_);
    if (chip_.has_finished()) transfer_finished_.notify_all();
}

double VirtualBoard::real_time() const {
    return Deadline::Seconds(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace hilt::emulator
