#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <future>
#include <mutex>
#include <string>
#include <thread>

#include "sim/virtual_board/faults.hpp"
#include "sim/virtual_board/model/fault_injector.hpp"
#include "sim/virtual_board/model/ft2232h.hpp"
#include "sim/virtual_board/model/logic.hpp"
#include "sim/virtual_board/model/statistics.hpp"
#include "sim/virtual_board/model/uart.hpp"

namespace hilt::emulator {

struct BoardOptions {
    LogicLoader loader;
    Faults faults;
    std::uint64_t seed = 0;
    std::string serial = "VIRTUAL1";
    Bytes flash;  ///< What the flash holds at power-up.
};

/// An FT2232H, a flash and an iCE40, wired together. The FPGA runs on a thread of its own, in board time.
class VirtualBoard final : public DeviceModel {
public:
    explicit VirtualBoard(const BoardOptions& options);
    ~VirtualBoard() override;

    [[nodiscard]] Identity identity() const override { return chip_.identity(); }
    [[nodiscard]] bool unplugged() const override;
    std::optional<Bytes> control(const Setup& setup) override;
    void submit(Transfer transfer) override;
    void cancel(std::uint64_t id) override;
    std::vector<Transfer> collect(Deadline::Seconds wait) override;

    /// Stops the FPGA for good, and any compile for it.
    void power_off();
    [[nodiscard]] Statistics statistics() const;
    [[nodiscard]] bool configured() const;

private:
    using Lock = std::unique_lock<std::mutex>;

    void run();
    void follow_configuration();
    void finish_loading();
    [[nodiscard]] bool has_work() const;
    void run_slice(Lock& lock);
    void run_logic(Lock& lock);
    bool count_steps(double clock_hz);
    void advance_chip();
    [[nodiscard]] double real_time() const;

    LogicLoader loader_;
    std::vector<std::uint64_t> flipped_steps_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

    mutable std::mutex mutex_;
    std::condition_variable host_acted_;
    std::condition_variable transfer_finished_;
    ConfigPort port_;
    Ft2232h chip_;
    FaultInjector injector_;
    Statistics statistics_;
    double time_ = 0;  ///< Board time, in seconds.
    std::atomic<bool> stopping_ = false;

    // Only the board's thread uses these.
    UartTransmitter transmitter_;
    UartReceiver receiver_;
    Bytes cycles_;
    double last_activity_ = 0;
    double first_step_ = 0;
    std::unique_ptr<Logic> logic_;
    std::future<std::unique_ptr<Logic>> loading_;

    std::thread thread_;
};

}  // namespace hilt::emulator
