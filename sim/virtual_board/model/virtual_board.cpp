// Board time passes in slices of simulation while anything is going on, and with real time while the board sleeps. It
// goes on simulating for a while after the last activity, so that the gateware's own time-outs run out, and so that
// the time that a host takes to answer is charged to it.

#include "sim/virtual_board/model/virtual_board.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include <fmt/format.h>

#include "sim/virtual_board/fx2/glasgow_bridge.hpp"
#include "sim/virtual_board/model/ft245_bridge.hpp"
#include "sim/virtual_board/model/uart_bridge.hpp"

namespace hilt::emulator {
namespace {

constexpr double slice_seconds = 50e-6;
constexpr double idle_seconds = 20e-3;
/// A harness that is busy, and yet takes no step and moves no byte for this long, waits for a host that has gone.
constexpr double stuck_seconds = 50e-3;
constexpr double nap_seconds = 1e-3;
/// As long as Linux waits for its own requests.
constexpr std::chrono::seconds control_patience(5);

std::unique_ptr<Bridge> bridge_for(const BoardOptions& options, ConfigPort& port) {
    if (options.usb.kind == LinkKind::ft245) return ft245_bridge(options.usb, options.serial, port, options.name);
    if (options.usb.kind == LinkKind::fx2) return glasgow_bridge(options.serial, port);
    return uart_bridge(options.serial, port, options.name);
}

}  // namespace

void complain(std::string_view message) {
    fmt::println(stderr, "hilt virtual-board: {}", message);
}

VirtualBoard::VirtualBoard(const BoardOptions& options)
    : loader_(options.loader),
      flipped_steps_(options.faults.flipped_steps),
      port_(options.flash),
      bridge_(bridge_for(options, port_)),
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

VirtualBoard::Lock VirtualBoard::enter() const {
    const std::scoped_lock turn(turnstile_);
    return Lock(mutex_);
}

Identity VirtualBoard::identity() const {
    const Lock lock = enter();
    return bridge_->identity();
}

std::uint64_t VirtualBoard::connection() const {
    const Lock lock = enter();
    return injector_.counts().unplugged ? 0 : bridge_->connection();
}

void VirtualBoard::reset_port() {
    const Lock lock = enter();
    bridge_->reset_port();
    advance_chip();
    host_acted_.notify_all();
}

bool VirtualBoard::configured() const {
    const Lock lock = enter();
    return port_.configured();
}

std::optional<Bytes> VirtualBoard::control(const Setup& setup) {
    Lock lock = enter();
    const std::uint64_t id = --last_awaited_;
    const std::optional<Transfer>& ended = awaited_[id];
    start({.id = id, .setup = setup});
    while (!transfer_finished_.wait_for(lock, control_patience, [&] { return ended.has_value(); })) {
        if (port_.is_loading() && !stopping_) continue;
        bridge_->cancel(id);
        advance_chip();
    }
    Transfer transfer = *std::move(awaited_.extract(id).mapped());
    if (transfer.outcome != Outcome::done) return std::nullopt;
    return std::move(transfer.data);
}

void VirtualBoard::submit(Transfer transfer) {
    const Lock lock = enter();
    start(std::move(transfer));
}

void VirtualBoard::start(Transfer transfer) {
    if (transfer.setup && !bridge_->queues_control()) {
        const std::optional<Bytes> reply = bridge_->control(*transfer.setup);
        transfer.outcome = reply ? Outcome::done : Outcome::stalled;
        transfer.data = reply.value_or(Bytes());
        transfer.moved = reply ? reply->size() + transfer.setup->data.size() : 0;
        finish(std::move(transfer));
    } else {
        bridge_->submit(std::move(transfer));
    }
    advance_chip();
    if (bridge_->has_input()) host_acted_.notify_all();
}

void VirtualBoard::cancel(std::uint64_t id) {
    const Lock lock = enter();
    bridge_->cancel(id);
    advance_chip();
}

std::vector<Transfer> VirtualBoard::collect(Deadline::Seconds wait) {
    Lock lock = enter();
    if (wait.count() > 0) transfer_finished_.wait_for(lock, wait, [&] { return !finished_.empty(); });
    return std::exchange(finished_, {});
}

Statistics VirtualBoard::statistics() const {
    const Lock lock = enter();
    Statistics all = statistics_;
    all.flash_erases = port_.flash().erases();
    all.flipped_steps = std::ranges::lower_bound(flipped_steps_, all.design_steps) - flipped_steps_.begin();
    all.wires = injector_.counts();
    bridge_->count(all);
    return all;
}

void VirtualBoard::run() {
    Lock lock = enter();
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
        problem = fmt::format("the FPGA's configuration cannot be simulated, so CDONE stays low\n{}", error.what());
    }
    if (!port_.loaded(logic != nullptr)) return;
    logic_ = std::move(logic);
    if (!logic_) {
        complain(problem);
        return;
    }
    ++statistics_.configurations;
    last_activity_ = last_progress_ = time_;
}

bool VirtualBoard::has_work() const {
    // A chip that has stalled still has its control transfers to answer.
    if (injector_.dead()) return bridge_->queues_control() && bridge_->has_input();
    return bridge_->has_input() || time_ < std::min(last_activity_ + idle_seconds, last_progress_ + stuck_seconds);
}

void VirtualBoard::run_slice(Lock& lock) {
    const auto crossed = [&] { return injector_.counts().to_board + injector_.counts().to_host; };
    const std::uint64_t before = crossed();
    Slice slice;
    try {
        slice = bridge_->run(logic_.get(), injector_, lock);
    } catch (const std::exception& error) {
        complain(fmt::format("the FPGA's simulation stopped: {}", error.what()));
        logic_.reset();
    }
    if (lock) lock.unlock();
    lock = enter();

    if (slice.steps > 0) {
        if (statistics_.design_steps == 0) first_step_ = time_ + slice.first_step;
        statistics_.design_steps += slice.steps;
        statistics_.stepping_seconds = time_ + slice.last_step - first_step_;
    }
    time_ += slice.seconds;
    if (slice.was_active) last_activity_ = time_;
    if (slice.steps > 0 || crossed() != before) last_progress_ = time_;
    if (injector_.counts().unplugged) bridge_->unplug();
}

void VirtualBoard::advance_chip() {
    bridge_->advance(real_time(), time_);
    if (!bridge_->has_finished()) return;
    for (Transfer& transfer : bridge_->take_finished()) finish(std::move(transfer));
}

void VirtualBoard::finish(Transfer transfer) {
    if (const auto awaited = awaited_.find(transfer.id); awaited != awaited_.end()) {
        awaited->second = std::move(transfer);
    } else {
        finished_.push_back(std::move(transfer));
    }
    transfer_finished_.notify_all();
}

double VirtualBoard::real_time() const {
    return Deadline::Seconds(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace hilt::emulator
